"""Adjectives and negated or evaluating predicates, each in its plain form. letters.py explains the patterns' letters.

部屋もとても狭かったです becomes three tokens: 部屋, a link with the key が, and an opinion with the key 狭い。
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pipeline.analysis.chars import one_of
from pipeline.analysis.contract import Written
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, find_runs
from pipeline.arrays import Flags, Ints, Strings, bounds_of, examples_of, first_that_applies, spread, strings, where
from pipeline.hashes import hash_numbers, hash_runs

from ..letters import extended_left, is_any
from . import mecab
from .grammar import ATTRIBUTIVE, CONTEXT_ID

_END = "。"  # of an opinion's key, which is its plain form and so can be shown
_NOT = "(?:(?:L|RmN)(?:wL)?)"  # ない, ありません, なくはない
_NO_QUESTION = "(?![tc]?f?k)"  # 問題ではないか affirms
_DENIED = f"(?:[xcy]{{0,2}}(?:qw{{0,2}}v?Qr?(?:m?N|H)|fdw?{_NOT}){_NO_QUESTION})"  # とは言えない, わけではない
_HELPERS = "[VEsDr]{0,3}(?:tw?[lVR]r?)?"  # されてい
_NO_DUTY = "(?!i|t[wl]|ql|Iwl|fd?w(?:L|RmN))"  # なければ, なくては and ないことはない deny nothing
# The first letter stands apart from the alternatives, which look back at it: `re` then scans several times faster.
_OPINION = re.compile(
    f"""[ABGjabezVEsDQRLdK](?:
        (?<=[ABj]) (?: w?{_NOT} | {_DENIED} | (?<=[Aj]) | (?![VEsDQABabe]) )      # 狭かった, but not 大きく変わる
      | (?<=G) (?: X | u | x(?:dw?{_NOT})? )                                  # 狭すぎる, 狭さ, 狭そう
      | (?<=[abez]) (?: dw?{_NOT}{_NO_QUESTION} | (?<!z)X | {_DENIED} )       # 静かではない
      | (?:(?<=[VEsDQ])|(?<=R)r) {_HELPERS} (?: m?N(?:wL)?{_NO_DUTY} | X )                # 使えません
      | (?<=[VEsDQ]) {_HELPERS} (?:H|tj) (?: w?{_NOT} | {_DENIED} )?          # 使いにくい, 直してほしい
      | (?<=[abe]) (?: y(?!f) | (?=[cdy]) | (?<=[ae])(?![nabezVEsDQLuI]) )        # 静かな, 静かです
      | (?<=e) (?=[VEsD](?!{_HELPERS}(?:m?N|H|tj)))                           # 満足しました
      | (?<=E) r?                                                             # 困った
      | (?<=oV) (?=c)                                                         # おすすめです
      | (?<=K) I[lVs] (?:m?N)?                                                # 気になる
      | (?<=R) mN | (?<=L) (?:wL)?(?!i)                                       # 売店もありません
      | (?:(?<=[gw][RD])|(?<=gs)) (?![irtV])                                       # 臭いがする
      | (?<=[nbe]d) w?{_NOT}{_NO_QUESTION}                                    # 好みではない
    )""".encode(),
    re.VERBOSE,
)
_NOUNS = "nabez"
_ends_attributive = one_of("いな")
_may_take_object = re.compile(r".+(?<![くはき少])ない|.+たい|.+ほしい|.+(?<![あすき])る|.+[うくすつぶむ]").fullmatch
_USUAL_SPELLINGS = {
    "いい": "良い",
    "よい": "良い",
    "おいしい": "美味しい",
    "うれしい": "嬉しい",
    "すばらしい": "素晴らしい",
    "綺麗": "きれい",
    "キレイ": "きれい",
    "奇麗": "きれい",
    "易い": "やすい",
    "難い": "にくい",
    "欲しい": "ほしい",
}
_BEFORE_NAI = str.maketrans(
    "いきぎしちにびみり", "わかがさたなばまら"
)  # a godan verb's last kana before ます, and ない


def _negated_verb(letters: str, words: list[str], context_ids: tuple[int, ...]) -> str:
    last = len(re.split("m?N", letters)[0]) - 1
    verb = words[last]
    if letters[last] == "R":
        verb = ""
    elif letters[last] == "s":
        verb = "し"
    elif verb in ("おり", "おら"):
        verb = "い"
    elif verb == "き" and "カ行変格" in mecab.part_of_speech(context_ids[last]):
        verb = "こ"
    elif letters[last + 1] == "m" and "五段" in mecab.part_of_speech(context_ids[last]):
        verb = verb[:-1] + verb[-1].translate(_BEFORE_NAI)
    return "".join(words[:last]) + verb + "ない"


@lru_cache(50_000)
def _plain_form(letters: str, surfaces: tuple[str, ...], context_ids: tuple[int, ...]) -> str:
    """狭い for 狭かっ, できない for できません, and 広くない for 広いとは言えない."""
    words = ["でき" if word == "出来" else word for word in surfaces]
    hedged = re.search("qw*v?Qr?H", letters)  # とは言い難い
    own = letters[: hedged.start()] if hedged else letters
    is_denied = (letters.count("N") + letters.count("L") + bool(hedged)) % 2 == 1

    def up_to(last: int, inflects: bool) -> str:
        word = mecab.dictionary_form(surfaces[last], context_ids[last]) if inflects else words[last]
        return "".join(words[:last]) + _USUAL_SPELLINGS.get(word, word)

    if "X" in own:
        return "".join(words[: own.index("X")]) + "すぎる"
    if "u" in own:
        return "".join(words)
    if adjective := re.search("[AGHj]|B(?![VEsDQ])", own):
        plain = up_to(adjective.start(), inflects=True)
        return plain.removesuffix("い") + "くない" if is_denied else plain
    if noun := re.match("o?[nabez]*[nabez](?=[^nabezVEsDQrLRIP]|$)", own):
        return up_to(noun.end() - 1, inflects=False) + "ではない" * is_denied
    if absent := re.match("(o?[nabez]*)P?(?:L|Rm)", own):
        if absent[1] and words[-1] in ("なし", "無し"):
            return "".join(words[:-1]) + "なし"
        return "".join(words[: absent.end(1)]) + ("ない" if is_denied else "なくはない")
    if "N" in own:
        return _negated_verb(own, words, context_ids).removesuffix("い") + ("い" if is_denied else "くはない")
    return up_to(len(own) - 1, inflects=own != "oV")


def _keys(tokens: Tokens, letters: Ints, first: Ints, size: Ints) -> Strings:
    example, kind = examples_of(
        hash_runs(hash_numbers(tokens.form.take(spread(first, size))), bounds_of(size)[:-1], size)
    )
    token, bounds = spread(first.take(example), size.take(example)), bounds_of(size.take(example)).tolist()
    columns = (
        letters.take(token).tobytes().decode(),
        tuple(tokens.folded.slices(tokens.start.take(token), tokens.end.take(token))),
        tuple((tokens.lexicon.grammar[tokens.reading.take(token)] >> CONTEXT_ID).tolist()),
    )
    runs = map(slice, bounds, bounds[1:])
    return strings(_plain_form(columns[0][run], columns[1][run], columns[2][run]) + _END for run in runs).take(kind)


def _starts(letters: Ints, head: Ints, is_negated: Flags) -> Ints:
    """Where each predicate starts, with the words before its head that belong to it."""
    kind, before = letters.take(head), letters.take(head - 1)
    is_denied_verb = is_any(kind, "VEsDQ") & is_negated
    is_wish = is_any(kind, "AB") & (before == ord("i"))
    is_after_clause = (before == ord("g")) & (letters.take(head - 2, mode="wrap") == ord("f")) & is_any(kind, "ABD")
    clause_end = np.where(is_wish, head - 1, head - 2)
    clause = extended_left(clause_end, letters, "VEsDRrx", 3)
    clause -= is_any(letters.take(clause, mode="wrap"), "sD") & is_any(letters.take(clause - 1, mode="wrap"), _NOUNS)
    rules = (
        ((is_wish | is_after_clause) & (clause < clause_end), clause),  # あれば良い, 見ることができない
        (is_denied_verb & (before == ord("I")) & is_any(letters.take(head - 2), "abe"), head - 2),  # きれいに洗えない
        (is_denied_verb & is_any(before, "Be"), head - 1),  # ゆっくり休めない
        ((kind == ord("L")) & (before == ord("P")), extended_left(head - 1, letters, _NOUNS, 3)),  # 清潔感のない
        (is_any(kind, "sDLRdabez"), extended_left(head, letters, _NOUNS, 3)),  # 温度調節できない, 問題ない
        (is_any(kind, "ABV") & is_any(before, "nbf"), head - 1),  # 気持ち良い, 物足りない
    )
    first = first_that_applies(rules, head)
    with_honorific: Ints = first - (letters.take(first - 1) == ord("o"))
    return with_honorific


def opinions(tokens: Tokens, letters: Ints) -> list[Units]:
    """The opinions, and the links to their subjects."""
    head, size = find_runs(_OPINION, letters)
    if not len(head):
        return []
    end, kind = head + size, letters.take(head)
    is_negated, previous_end = is_any(letters.take(end - 1), "NL"), np.append(0, end[:-1])
    first = _starts(letters, head, is_negated)
    first = np.where(first < previous_end, head, first)
    particle = extended_left(first, letters, "v", 3) - 1
    is_marked = is_any(letters.take(particle), "gw") | ((letters.take(particle) == ord("O")) & is_any(kind, "VEsQ"))
    has_subject = is_marked & is_any(letters.take(particle - 1, mode="wrap"), "nbe")
    has_subject &= particle > previous_end
    # A name before は is what the text is about, and so a keyword by itself.
    has_subject &= (tokens.role.take(particle - 1, mode="wrap") != Role.NAME) | (
        tokens.first_char.take(particle) != ord("は")
    )

    needs_subject = is_any(letters.take(first), "sLPR") & (letters.take(head + 1) != ord("r")) & ~is_any(kind, "AB")
    needs_subject |= (kind == ord("D")) & (size == 1)
    is_compound = is_any(kind, "abe") & ~is_negated & is_any(letters.take(head - 1), _NOUNS)
    is_compound &= (kind == ord("b")) | (letters.take(end - 1) == ord("y"))  # 持続可能な, but not 立地抜群
    kept = where((has_subject | ~needs_subject) & ~is_compound)
    first, end, particle, has_subject = (column.take(kept) for column in (first, end, particle, has_subject))
    role = np.where(needs_subject.take(kept), Role.PREDICATE, Role.OPINION)
    is_attributive = ~has_subject & _ends_attributive(tokens.last_char.take(end - 1))
    is_attributive &= letters.take(first - 1) != ord("P")  # in 足の悪い人 the person is not bad
    key = _keys(tokens, letters, first, end - first)
    link = particle[has_subject]
    return [
        Units(first, end - first, key, role, is_attributive * ATTRIBUTIVE, keeps_words=False),
        Units(link, first[has_subject] - link, strings("が" * len(link)), Role.LINK, keeps_words=False),
    ]


def _respelled(written: str, keys: tuple[str, ...]) -> str:
    opinion = keys[-1].removesuffix(_END)
    if len(keys) == 1:
        return opinion
    subject = mecab.before_particle(written)
    if not subject:
        return written
    particle = written[len(subject)]
    if particle != "を":
        # は and も may mark a verb's object, as in 朝食は食べない.
        particle = "は" if particle != "が" and _may_take_object(opinion) else "が"
    return subject + particle + opinion


def in_plain_form(keywords: Sequence[Written]) -> list[str]:
    return [_respelled(text, keys) if keys[-1].endswith(_END) else text for text, keys, _ in keywords]
