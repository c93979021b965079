"""What a Chinese word can do in a keyword, from jieba's tag and frequency for it."""

import numpy as np
import rjieba

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import (
    Flags,
    Ints,
    Strings,
    among,
    first_that_applies,
    mapped,
    owners,
    picked,
    spread,
    strings,
    where,
)

from ..en.words import analyse_foreign
from ..lists import word_list
from . import characters as chars
from . import compounds, opinions, people, transliterations
from .dictionary import COMMON_NOUN, Words, by_tag, entry
from .grammar import Flag, packed

_ROLE_OF_TAG = by_tag(
    {
        Role.STOP: "c e o p r rg rr rz u ud ug uj ul uv uz y",
        Role.NUMBER: "m mg mq q",
        Role.OTHER: "d df dg f i t tg z zg",
        Role.MODIFIER: "a ad ag b h s vd",
        Role.ACTION: "v vg vi vq",
        Role.NAME: "nrfg nrt ns nt",
    },
    Role.NOUN,
)
_STOP = word_list("zh")
_NO_TOPIC = word_list("zh-verbs") | word_list("zh-vague")
_LISTED = {
    **dict.fromkeys(word_list("zh-nouns"), Role.NOUN),
    **dict.fromkeys(word_list("zh-generic"), Role.GENERIC),
    **dict.fromkeys(_NO_TOPIC | opinions.FUNCTION_WORDS, Role.OTHER),
    **dict.fromkeys(_STOP, Role.STOP),
}
_OUTSIDE_COMPOUNDS = _NO_TOPIC | _STOP
_is_numeral = one_of("〇零一二两三四五六七八九十百千万亿几")
_is_measure = one_of("年月日届次名位项条件张只辆艘架所座份亩吨岁号人元户台个家批种类天点")
_is_suffix = one_of(
    "化性率度量型式法器剂体学论者员家权制业力值场站机仪品物素类系层面线区群流源期界链网端版库车包图波派谱病酶奖教"
    "山河湖海江岛港城县州省市村镇"
)
_ends_noun = one_of("性率度量器剂学症病果花")
_is_prefix = one_of("大小非微总多单双半反抗亚副全零")
_is_complement = one_of("到出上下来去成至于为给住完好开起过着了掉得满向往在自有")  # as in 增至, 走上
_ends_short_name = one_of("盟协军共委联行视")  # as in 欧盟, 政协
_is_glued_before, _is_glued_after = one_of(chars.GLUED_BEFORE), one_of(chars.GLUED_AFTER)
_is_country = one_of("美俄乌日韩英法德欧伊巴以朝印澳")
_OFFICES = word_list("zh-offices")
_ends_office, _ends_city = one_of(office[-1] for office in _OFFICES), one_of("省市")
_ends_title = one_of("长员师家")
_FLAGS_OF_WORDS = {
    Flag.TITLE: word_list("zh-titles"),
    Flag.BEFORE_NAME: "会见 接见 陪同 任命 采访 邀请 授予 战胜 击败 淘汰 叫 名叫 、",
    Flag.BESIDE_NAME: "和 与 同 及 ( / 的",
    Flag.AFTER_NAME: "说 表示 认为 指出 强调 介绍 告诉 称 等 出席 会见 率领 主持 参加 担任 摄 报道 、 (",
    Flag.AFTER_NOUN: "的 。 ) ”",
    Flag.BEFORE_VERB: "将 要 会 能 可 可以 能够 应 应该 必须 需 需要 正 正在 并 地 来 去 被 所 以 就 全力 大力 着力",
    Flag.COMMA: ", ;",
    Flag.NUMERAL: "中",
    Flag.AFTER_VERB: "了 着 过 到 得 出 起 好 为 成 于 给 在",
}
_FLAGS_OF: dict[str, int] = {}
for _flag, _words in _FLAGS_OF_WORDS.items():
    for _word in _words.split() if isinstance(_words, str) else _words:
        _FLAGS_OF[_word] = _FLAGS_OF.get(_word, 0) | _flag
# Latin words are long in characters for what they say, and the shortest are mostly units and symbols.
_RARITY_PER_LETTER, _LEAST_RARITY = 0.15, 0.35
_GUESS_RARITY = 0.85  # a word that the dictionary lacks is new, or else a scrap
_DICTIONARY_TOTAL = 60_101_967
_RARE = 1500  # jieba's tags are unreliable for characters less frequent than this


def _foreign(forms: Forms) -> Readings:
    readings, is_dot = analyse_foreign(forms), transliterations.is_name_dot(forms.first)
    role = np.asarray(readings.role)
    letters = (
        transliterations.foreign_letters(forms),
        opinions.foreign_letters(role),
        compounds.foreign_letters(forms, role),
    )
    flags = {Flag.NUMERAL | Flag.AFTER_VERB: role == Role.NUMBER, Flag.SUBJECT: role >= Role.GENERIC}
    return readings._replace(
        key=np.where(is_dot, "·", readings.key),
        grammar=packed(letters, flags) | picked(_FLAGS_OF, forms.string),
        rarity=np.clip(forms.size * _RARITY_PER_LETTER, _LEAST_RARITY, 1),
    )


def _sub_words(words: Forms) -> tuple[Ints, Strings]:
    """What `cut_for_search` adds to each word: the dictionary words of two or three characters in it."""
    width, size = np.tile((2, 3), len(words.size)), words.size.repeat(2)
    count = (size - width + 1) * (size > width)
    start, owner = spread(words.start.repeat(2), count), owners(count)
    pieces = strings(words.text.slices(start, start + width.take(owner)))
    kept = where(mapped(rjieba.has_word, bool, pieces))
    kept = kept[~among(_STOP, pieces[kept])]
    return np.bincount(owner[kept] // 2, minlength=len(words.size)), mapped(str.lower, object, pieces[kept])


def _character_roles(words: Words, tagged: Ints) -> Ints:
    char = words.forms.first
    rules = (
        (_is_suffix(char), Role.SUFFIX),
        (_is_numeral(char) | _is_measure(char), Role.NUMBER),
        (_is_country(char) | _is_prefix(char) | (tagged == Role.MODIFIER) | words.tagged("j nr nrt"), Role.PREFIX),
        (tagged == Role.ACTION, np.where(words.frequency < 4 * _RARE, Role.PREFIX, Role.OTHER)),
        ((tagged >= Role.NOUN) | (words.frequency < _RARE), Role.SUFFIX),
    )
    return first_that_applies(rules, Role.OTHER)


def _is_clause(word: str) -> bool:
    """The dictionary has many pieces of sentences as words: 发表声明, 今天上午, 有所提高."""
    return word[:2] in _OUTSIDE_COMPOUNDS or word[-2:] in _OUTSIDE_COMPOUNDS


def _has_predicate(word: str) -> bool:
    """Among its set expressions are terms, and sayings such as 形式多样."""
    return entry(word[:2])[0] in ("", "v", "d", "ad") or entry(word[-2:])[0] in ("", "a", "m")


def _is_long_for_a_place(word: str) -> bool:
    """北京市 is 北京, but 吉林 is the province."""
    return len(word) in (3, 4) and entry(word[:-1])[0] == "ns" and word != "吉林市"


def _is_office(words: Words) -> Flags:
    return words.those(_ends_office(words.last), lambda word: word[-2:] in _OFFICES or word[-3:] in _OFFICES)


def _roles(words: Words, listed: Ints, is_office: Flags) -> Ints:
    forms = words.forms
    tagged = _ROLE_OF_TAG.take(words.tag)
    first, last, is_new = words.first, words.last, words.is_guess
    rules = (
        (listed > 0, listed),
        (is_office, Role.PREFIX),
        (tagged == Role.STOP, Role.STOP),
        (forms.size == 1, _character_roles(words, tagged)),
        ((forms.size == 2) & _is_numeral(first) & _is_measure(last), Role.NUMBER),
        (people.is_known_person(words), Role.PERSON),
        (transliterations.is_transliteration(words) & words.tagged("- nr nz") & (forms.size > 2), Role.NAME),
        (is_new & (_is_glued_before(first) | _is_glued_after(last)), Role.OTHER),
        (((tagged == Role.ACTION) | words.tagged("l")) & _is_complement(last), Role.OTHER),
        (words.those((forms.size == 4) | ((forms.size > 4) & ~words.tagged("ns nt")), _is_clause), Role.OTHER),
        (words.those(words.tagged("l"), _has_predicate), Role.MODIFIER),
        (words.tagged("d i z") & _ends_noun(last), Role.NOUN),
        (words.tagged("j") & _ends_short_name(last), Role.NAME),
    )
    return first_that_applies(rules, tagged)


def _grammar(words: Words, role: Ints, is_office: Flags) -> Ints:
    listed = picked(_FLAGS_OF, words.forms.string)
    is_title = (
        is_office | (listed & Flag.TITLE > 0) | (_ends_title(words.last) & words.tagged("n") & (role == Role.NOUN))
    )
    is_name = (role == Role.NAME) | (role == Role.PERSON)
    flags = {
        **people.flags(words, role),
        Flag.TITLE | Flag.BEFORE_NAME | Flag.AFTER_NAME: is_title,
        Flag.PROPER: is_name | (transliterations.is_transliteration(words) & words.tagged("nr nz") & (words.size > 1)),
        Flag.LONG_PLACE: words.those(words.tagged("ns") & _ends_city(words.last), _is_long_for_a_place),
        Flag.PLACE: is_name & words.tagged("ns"),
        Flag.NUMERAL: role == Role.NUMBER,
        Flag.MEASURE: (words.size == 1) | (words.is_guess & _is_measure(words.first)),
        Flag.SUBJECT: (role >= Role.ACTION) & (role != Role.PERSON),
        Flag.VERB: (role == Role.ACTION),
        Flag.VERBAL_NOUN: words.tagged("vn"),
        Flag.BEFORE_VERB: words.tagged("d ad r t") | (role == Role.PERSON),
        Flag.AFTER_VERB: words.tagged("r m") | is_name,
    }
    letters = (transliterations.letters(words), opinions.letters(words, role), compounds.letters(words, role))
    bits: Ints = packed((*letters, people.dictionary_evidence(words)), flags) | listed
    return bits


def _native(forms: Forms) -> Readings:
    words = Words.of(forms)
    # From 0.8 for the commonest words of jieba's dictionary to 1.1 for the rarest.
    rarity = np.where(words.is_guess, _GUESS_RARITY, (np.log(_DICTIONARY_TOTAL / words.frequency) / 12) ** 0.3)
    listed, is_office = picked(_LISTED, forms.string), _is_office(words)
    key, role = mapped(str.lower, object, forms.string), _roles(words, listed, is_office)
    words.tag[(listed == Role.NOUN) | (listed == Role.GENERIC)] = COMMON_NOUN
    part_count, parts = _sub_words(forms)
    return Readings(
        forms.number, key, role, _grammar(words, role, is_office), rarity, part_count=part_count, parts=parts
    )


def analyse(forms: Forms) -> list[Readings]:
    return forms.split(forms.have_unspaced(), _native, _foreign)
