"""What a Chinese word can do in a keyword, from the word lists and from jieba's tag and frequency for it."""

import numpy as np

from pipeline.analysis.chars import one_of
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Ints, among, first_that_applies

from ..lists import word_list
from . import characters as chars
from . import opinions, people
from .dictionary import Words, by_tag, entry

_ROLE_OF_TAG = by_tag(
    {
        Role.STOP: "c e o p r rg rr rz u ud ug uj ul uv uz y",
        Role.NUMBER: "m mg mq q",
        Role.OTHER: "d df dg f i t tg z zg",
        Role.MODIFIER: "a ad ag an b h s vd",
        Role.ACTION: "v vg vi vq",
        Role.NAME: "nrfg nrt ns nt",
    },
    Role.NOUN,
)
STOP = word_list("zh")
_NO_TOPIC = word_list("zh-verbs") | word_list("zh-vague")
LISTED = {
    **dict.fromkeys(word_list("zh-nouns"), Role.NOUN),
    **dict.fromkeys(word_list("zh-generic"), Role.GENERIC),
    **dict.fromkeys(_NO_TOPIC, Role.OTHER),
    **dict.fromkeys(STOP, Role.STOP),
}
_OUTSIDE_COMPOUNDS = _NO_TOPIC | STOP
_is_numeral = one_of("〇零一二两三四五六七八九十百千万亿几")
_MEASURES = "年月日届次名位项条件张只辆艘架所座份亩吨岁号"
_is_plain_measure, is_measure = one_of(_MEASURES), one_of(_MEASURES + "人元户台个家批种类天点场万亿")
_is_estimate, _is_counted = one_of("数余"), one_of("人名事次年天")  # as in 数百人
_is_large_numeral, _is_unit = one_of("万亿"), one_of("人元吨亩户台辆")
_is_suffix = one_of(
    "化性率度量法器剂体学论者员家权制业力值场站机仪品物素类系层面线区群流源期界链网端版库车包图波派谱病酶奖教"
    "山河湖海江岛港城县州省市村镇"
)
_ends_noun = one_of("性率度量器剂学症病果花")
_is_prefix = one_of("大小非微总多单双半反抗亚副全零型式")  # the last two only lead to a noun: 流域型标准
_is_complement = one_of("到出上下来去成至于为给住完好开起过着了掉得满向往在自有")  # as in 增至, 走上
_ends_clause = one_of("于起了的着您内副")  # as in 致力于, 即日起
_is_light_verb = one_of("谋通致作促迎乘抓搞做有")
_ends_short_name = one_of("盟协军共委联行视")  # as in 欧盟, 政协
_is_glued_before, _is_glued_after = one_of(chars.GLUED_BEFORE), one_of(chars.GLUED_AFTER)
is_country = one_of("美俄乌日韩英法德欧伊巴以朝印澳柬缅叙")
_is_syllable, _ends_ranking = one_of(chars.SYLLABLES), one_of("大地")
_OFFICES = word_list("zh-offices")
_ends_office = one_of(office[-1] for office in _OFFICES)
_RARE = 1500  # jieba's tags are unreliable for characters less frequent than this


def _character_roles(words: Words, tagged: Ints, is_adverb: Flags) -> Ints:
    char = words.first
    rules = (
        (_is_suffix(char), Role.SUFFIX),
        (_is_numeral(char) | _is_plain_measure(char), Role.NUMBER),
        (is_measure(char) | is_adverb, Role.OTHER),
        (is_country(char) | _is_prefix(char) | (tagged == Role.MODIFIER) | words.tagged("j nr nrt"), Role.PREFIX),
        (tagged == Role.ACTION, np.where(words.frequency < 4 * _RARE, Role.PREFIX, Role.OTHER)),
        ((tagged >= Role.NOUN) | (words.frequency < _RARE), Role.SUFFIX),
    )
    return first_that_applies(rules, Role.OTHER)


def _is_clause(word: str) -> bool:
    """The dictionary has many pieces of sentences as words: 发表声明, 今天上午, 有所提高."""
    return word[:2] in _OUTSIDE_COMPOUNDS or word[-2:] in _OUTSIDE_COMPOUNDS


def _has_object(word: str) -> bool:
    """As in 通电话 and 作贡献."""
    return entry(word[1:])[0] in ("n", "vn", "t")


def _has_predicate(word: str) -> bool:
    """Among its set expressions are terms, and sayings such as 形式多样."""
    return entry(word[:2])[0] in ("", "v", "d", "ad") or entry(word[-2:])[0] in ("", "a", "m")


def offices(words: Words) -> Flags:
    return words.those(_ends_office(words.last), lambda word: word[-2:] in _OFFICES or word[-3:] in _OFFICES)


def roles(words: Words, listed: Ints, is_office: Flags) -> Ints:
    tagged = _ROLE_OF_TAG.take(words.tag)
    first, last, is_guess = words.first, words.last, words.is_guess
    is_amount = (words.size == 2) & _is_numeral(first) & is_measure(last)
    is_count = (
        (_is_numeral(first) | _is_estimate(first)) & _is_counted(last) & (words.size < 4) & ~words.tagged("nr ns")
    )
    is_count |= _is_numeral(first) & np.where(
        words.size == 2, _ends_ranking(last), words.second == last
    )  # 三大, 一座座
    is_count |= (first == ord("第")) & (words.size == 3)
    is_side = (words.size == 2) & (last == ord("方")) & (is_country(first) | _is_syllable(first))  # 俄方 repeats 俄罗斯
    is_adverb = among(opinions.FUNCTION_WORDS, words.forms.string)
    may_be_clause = (words.size == 4) | ((words.size > 4) & ~words.tagged("ns nt"))
    rules = (
        (listed > 0, listed),
        (is_office, Role.PREFIX),
        (tagged == Role.STOP, Role.STOP),
        (words.is_single, _character_roles(words, tagged, is_adverb)),
        ((tagged == Role.NUMBER) | (is_amount & _is_large_numeral(first) & _is_unit(last)), Role.NUMBER),
        (is_amount | is_count | is_side | is_adverb, Role.OTHER),
        ((words.size == 4) & (first == words.second) & ~words.tagged("nt nz"), Role.OTHER),  # 环环相扣
        (people.is_known_person(words), Role.PERSON),
        (words.is_transliteration & words.tagged("- nr nz") & (words.size > 2), Role.NAME),
        (is_guess & (_is_glued_before(first) | _is_glued_after(last)), Role.OTHER),
        (((tagged == Role.ACTION) | words.tagged("l")) & _is_complement(last), Role.OTHER),
        (_ends_clause(last) & (words.size > 2), Role.OTHER),
        (words.those(_is_light_verb(first) & (words.size == 3), _has_object), Role.OTHER),
        (words.those(may_be_clause, _is_clause), Role.OTHER),
        (words.those(words.tagged("l"), _has_predicate), Role.MODIFIER),
        (words.tagged("d i z") & _ends_noun(last), Role.NOUN),
        (words.tagged("j") & _ends_short_name(last), Role.NAME),
    )
    return first_that_applies(rules, tagged)
