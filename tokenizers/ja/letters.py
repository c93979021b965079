"""The letters that stand for tokens in the patterns of names.py and opinions.py. Any other token is a hyphen.

For names:
    S  surname            G  given name         P  other person       L  place
    c  one other kanji    d  two of them        n  other noun         9  15世
    T  title              E  天皇 and the like  O  大学 and the like  h  さん and the like
    .  dot or equals      I  initial            g  given name with 公, 卿 or 役, and f the same in katakana
  in katakana:
    F  person             W  place              C  country            U  other name, or unknown word
    K  common word        k  scrap of a word    D  unknown, with a dot inside

For opinions:
    A  adjective          B  one in -く         a  adjective in な    b  noun that can be one    e  evaluating noun
    V  verb               E  evaluating verb    s  する               D  できる                  R  ある
    Q  言う or 思う       l  light verb         X  すぎる             H  にくい, たい and the like
    N  ない, ず, ん       L  adjective ない     r  れる, せる, てる   m  ます                    t  て
    c  だ or です         y  な                 d  で, じゃ           g  が, and w は or も      q  と
    f  わけ or もの       i  ば, たら            k  か or でしょう     x  た, そう                j  ほしい
    n  noun               o  お or ご           v  adverb             z  的                      p  other particle
    G  adjective's stem   u  さ                 I  に                 P  の                      K  気
    O  を
"""

from collections.abc import Iterable
from functools import cache
from operator import itemgetter

import numpy as np

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.roles import Role
from pipeline.arrays import Ints, Strings, first_that_applies, mapped, numbered, picked, where

from ..letters import is_any, letter_table, letters_of
from ..lists import word_list
from . import mecab
from .folding import is_katakana
from .grammar import NAME_LETTER, OPINION_LETTER

OTHER = ord("-")
# By the first part of speech that matches: the letter, and the letter in katakana.
_NAME_KINDS = {
    "名詞,固有名詞,人名,姓": "SF",
    "名詞,固有名詞,人名,名": "GF",
    "名詞,固有名詞,人名": "PF",
    "名詞,固有名詞,地名,国": "nC",
    "名詞,固有名詞,地名": "LW",
    "名詞,固有名詞": "nU",
    "名詞,普通名詞,副詞可能": "-K",
    "名詞,普通名詞": "nK",
    "形状詞": "-K",
    "": "-k",
}
_NAME_WORDS = letter_table(
    {
        "T": word_list("ja-titles"),
        "E": "天皇 上皇 法皇 皇后 親王 内親王 大師 禅師 上人".split(),
        "O": "大学 学園 学院 高校 空港 財団 記念 美術 劇場 公園 病院 研究 協会 賞 杯 通り 航空 銀行 国際".split(),
        "h": "さん ちゃん くん 君 様 さま 氏 殿".split(),
        "n": "家 派 党 軍 邸 宅 作 役 流 式 系 側 等 他 対 戦 著 編 訳 像 展 説 前 元 後 間 内 的 社 組".split(),
        ".": "・=゠",
    }
)
_ENDINGS = letter_table({"T": "長官員者士師相", "g": "公卿役", "9": "世"})

_OPINION_KINDS = {
    "形容詞": "A",
    "形状詞,一般": "a",
    "形状詞,助動詞語幹": "x",
    "名詞,普通名詞,形状詞可能": "b",
    "名詞,普通名詞,サ変形状詞可能": "b",
    "名詞,普通名詞,副詞可能": "v",
    "名詞,普通名詞": "n",
    "名詞,固有名詞": "n",
    "動詞": "V",
    "副詞": "v",
    "接尾辞,形容詞的": "H",
    "助動詞,*,*,*,助動詞-ナイ": "N",
    "助動詞,*,*,*,助動詞-ヌ": "N",
    "助動詞,*,*,*,文語助動詞-ズ": "N",
    "助動詞,*,*,*,助動詞-タイ": "H",
    "助動詞,*,*,*,助動詞-マス": "m",
    "助動詞,*,*,*,助動詞-レル": "r",
    "助動詞,*,*,*,下一段": "r",
    "助動詞,*,*,*,助動詞-タ,": "x",
    "助動詞,*,*,*,助動詞-ダ": "c",
    "助動詞,*,*,*,助動詞-デス": "c",
    "助詞,接続助詞": "t",
    "助詞,準体助詞": "f",
    "助詞": "p",
    "接頭辞": "p",
    "接尾辞,名詞的": "p",
    "接尾辞,形状詞的": "p",
    "": "-",
}
# A word's letter by its key, where its part of speech gives the letter that the table stands under.
_OPINION_WORDS: dict[str, dict[str, Iterable[str]]] = {
    "V": {
        "s": ["為る", "致す"],
        "D": ["出来る"],
        "R": ["有る", "御座る"],
        "Q": ["言う", "思う", "感ずる", "感じる"],
        "X": ["過ぎる"],
        "r": ["得る"],
        "l": "居る 成る 知れる 済む 関わる 限る 因る 問う 仕舞う 構う".split(),
        "E": word_list("ja-opinions"),
    },
    "A": {"L": ["無い"], "j": ["欲しい"], "H": ["難い"]},
    "c": {"y": ["な"], "d": ["で", "じゃ"], "k": ["でしょう", "だろう"], "I": ["に"], "-": ["なら"]},
    "N": {"-": ["ざる"]},
    "t": {"i": "ばと", "-": "が から けど けれど し ながら つつ".split()},
    "x": {"i": ["たら"]},
    "p": {
        "g": "が",
        "w": "はも",
        "O": "を",
        "q": "と",
        "k": "か",
        "d": "で",
        "o": "おご御物",
        "u": "さ",
        "I": "に",
        "P": "の",
        "X": ["すぎ", "過ぎ"],
    },
    "n": {
        "e": word_list("ja-opinions"),
        "f": "訳 物 事 所 為 筈 方".split(),
        "L": ["無し"],
        "K": ["気"],
        "X": ["過ぎ"],
    },
    "b": {"e": word_list("ja-opinions"), "v": ["大変", "非常", "本当", "結構", "十分"], "n": ["必要", "可能"]},
    "a": {"v": ["大変", "可成", "結構", "余り", "非常"], "n": "可能 様々 色々 主 新た 同様 明らか 如何 確か".split()},
    "v": {"e": word_list("ja-opinions"), "X": ["すぎ", "過ぎ"]},
}
_is_finite_ending = one_of("いイっれ")  # 狭い, 狭かっ, 狭けれ
_OPINION_TABLES = {ord(letter): letter_table(words) for letter, words in _OPINION_WORDS.items()}

_name_kind, _opinion_kind = map(mecab.by_part_of_speech, (_NAME_KINDS, _OPINION_KINDS))


@cache
def _letters_of_context(context_id: int) -> tuple[int, ...]:
    pos = mecab.part_of_speech(context_id) if context_id else "名詞,普通名詞"
    return tuple((_name_kind(pos) + _opinion_kind(pos)).encode())


def _opinion_letters(of_context: Ints, forms: Forms, key: Strings) -> Ints:
    letters = of_context.copy()
    for letter, table in _OPINION_TABLES.items():
        if len(asked := where(of_context == letter)):
            letters[asked] = picked(table, key.take(asked), letter)
    is_adjective = letters == ord("A")
    letters[is_adjective & ~_is_finite_ending(forms.last)] = ord("G")
    letters[is_adjective & (forms.last == ord("く"))] = ord("B")
    return letters


def of_native(forms: Forms, key: Strings) -> tuple[Ints, Ints]:
    """Both letters of each of MeCab's tokens."""
    contexts, context = numbered(np.abs(forms.tag))
    name, in_katakana, opinion = mapped(_letters_of_context, (np.int64, 3), contexts).T.take(context, axis=1)
    is_foreign = ~forms.have(lambda codes: ~is_katakana(codes) & (codes != ord("・")))
    listed, is_known = picked(_NAME_WORDS, forms.string), forms.tag > 0
    rules = (
        (is_foreign & (forms.size == 1), ord("k")),
        (is_foreign & ~is_known, np.where(forms.have(lambda codes: codes == ord("・")), ord("D"), ord("U"))),
        ((listed > 0) & ~is_any(name, "SG"), listed),
        (is_foreign, in_katakana),
        ((forms.size == 1) & (forms.first >= ord("一")) & ~is_any(name, "SGP"), ord("c")),
        ((forms.size == 2) & ~is_known & (forms.first >= ord("一")), ord("d")),
    )
    return first_that_applies(rules, name), _opinion_letters(opinion, forms, key)


def of_foreign(forms: Forms, key: Strings, role: Ints) -> tuple[Ints, Ints]:
    """The same for Latin-script words, numbers and punctuation."""
    noun = np.where(role >= Role.MODIFIER, ord("n"), OTHER)
    is_initial = (forms.size == 1) & (forms.first >= ord("A")) & (forms.first <= ord("Z"))
    listed = picked(_NAME_WORDS, key)
    return first_that_applies(((is_initial, ord("I")), (listed > 0, listed)), noun), noun


def of_affixed(key: Strings, role: Ints, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """The same for a word with its affixes, given the grammar of its first and last members."""
    start, listed = letters_of(first, NAME_LETTER), picked(_NAME_WORDS, key)
    size, ending = mapped(len, np.int64, key), picked(_ENDINGS, mapped(itemgetter(-1), object, key))
    name_rules = (
        (role == Role.NUMBER, np.where(ending == ord("9"), ending, OTHER)),
        (role < Role.NUMBER, OTHER),
        (listed > 0, listed),
        ((ending == ord("T")) & (size > 2) & ~is_any(start, "SGP"), ord("T")),
        ((ending == ord("g")) & is_any(start, "GP"), ord("g")),
        ((ending == ord("g")) & is_any(start, "FUDWKk"), ord("f")),
        (start == ord("O"), ord("O")),
        ((size == 2) & (start == ord("c")) & (letters_of(last, NAME_LETTER) == ord("c")), ord("d")),
    )
    stem = letters_of(last, OPINION_LETTER).astype(np.int64)
    rules = ((role <= Role.NUMBER, OTHER), (is_any(stem, "abe"), stem), (role == Role.MODIFIER, ord("z")))
    return first_that_applies(name_rules, ord("n")), first_that_applies(rules, ord("n"))
