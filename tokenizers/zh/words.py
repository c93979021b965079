"""What a Chinese word can do in a keyword, from jieba's tag and frequency for it."""

from itertools import repeat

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

PERSON, PLACE, VERB = 1, 2, 4
_FOREIGN_PERSON = 8
_GRAMMAR_OF_TAG = {"": PERSON, "nr": PERSON, "nrfg": PERSON, "nrt": _FOREIGN_PERSON, "ns": PLACE, "v": VERB}
_ROLE_OF_TAG = {
    tag: role
    for role, tags in {
        Role.STOP: "c e o p r rg rr rz u ud ug uj ul uv uz y",
        Role.NUMBER: "m mg mq q",
        Role.OTHER: "df dg f i t tg z zg",
        Role.MODIFIER: "a ad ag b d h s vd",
        Role.ACTION: "v vg vi vq",
        Role.NAME: "j nr nrfg nrt ns nt nz",
    }.items()
    for tag in tags.split()
}
_STOP = word_list("zh")
_LISTED = {
    **dict.fromkeys(word_list("zh-generic"), Role.GENERIC),
    **dict.fromkeys(word_list("zh-verbs"), Role.OTHER),
    **dict.fromkeys(_STOP, Role.STOP),
}
_is_function_word = one_of(word for word in _STOP | word_list("zh-verbs") if len(word) == 1)
_is_surname = one_of(
    "王李张刘陈杨赵吴徐孙胡朱何郭罗郑梁谢宋唐韩冯邓曹彭曾肖董袁潘蒋蔡杜魏吕丁沈姚卢姜崔谭陆汪廖贾韦邹孟熊秦邱尹薛习"
)
_is_numeral_or_measure = one_of("〇零一二两三四五六七八九十百千万亿几年月日届次名位项条件张只辆艘架所座份亩吨岁号")
_is_suffix = one_of("化性率度量型式法器剂体学论者员家权制业力值场站机仪品物素类系层面线点区群流源期界链网端版库")
_is_prefix = one_of("非超微总多单双半反抗亚副全零")
_is_large_numeral, _is_unit = one_of("万亿"), one_of("人元吨亩户台辆")
_is_name_dot = one_of("·•‧")  # between the parts of a foreign name
# Latin words are long in characters for what they say, and the shortest are mostly units and symbols.
_FOREIGN_RARITY, _SYMBOL_RARITY = 0.4, 0.3
_DICTIONARY_TOTAL = 60_101_967
_RARE = 1500  # jieba's tags are unreliable for words less frequent than this


def _foreign(forms: Forms) -> Readings:
    readings, is_dot = analyse_foreign(forms), _is_name_dot(forms.first)
    return readings._replace(
        key=np.where(is_dot, "·", readings.key),
        role=np.where(is_dot, Role.LINK, readings.role),
        grammar=0,
        rarity=np.where(is_dot, 1, np.where(forms.size < 3, _SYMBOL_RARITY, _FOREIGN_RARITY)),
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


def _character_roles(char: Ints, role: Ints, frequency: Ints) -> Ints:
    rules = (
        (_is_numeral_or_measure(char), Role.NUMBER),
        ((role >= Role.NOUN) | _is_suffix(char) | (frequency < _RARE), Role.SUFFIX),
        (_is_prefix(char) | (role == Role.MODIFIER) | (role == Role.ACTION), Role.PREFIX),
    )
    return first_that_applies(rules, Role.OTHER)


def _roles(words: Forms, tag: Strings, is_known: Flags, frequency: Ints) -> Ints:
    listed, tagged = picked(_LISTED, words.string), picked(_ROLE_OF_TAG, tag, Role.NOUN)
    first, last = words.first, words.last
    rules = (
        (listed > 0, listed),
        (tagged == Role.STOP, Role.STOP),
        (words.size == 1, _character_roles(first, tagged, frequency)),
        (~is_known & (_is_function_word(first) | _is_function_word(last)), Role.OTHER),  # the HMM glued it on
        ((words.size == 2) & _is_large_numeral(first) & _is_unit(last), Role.NUMBER),
    )
    return first_that_applies(rules, tagged)


def _grammar(words: Forms, tag: Strings) -> Ints:
    grammar = picked(_GRAMMAR_OF_TAG, tag)
    # jieba tags many common nouns as people, so a person must also start with a surname.
    grammar[(grammar == PERSON) & ~(_is_surname(words.first) & (words.size < 4))] = 0
    grammar[(grammar == VERB) & (words.size == 1)] = 0
    grammar[grammar == _FOREIGN_PERSON] = PERSON
    return grammar


def _native(words: Forms) -> Readings:
    tag = strings([cut[0][1] if len(cut) == 1 else "" for cut in map(rjieba.tag, words.string.tolist(), repeat(False))])
    is_known, frequency = tag.astype(bool), np.ones(len(tag), np.int64)
    frequency[is_known] = mapped(rjieba.suggest_freq, np.int64, words.string[is_known])
    # From 0.7 for the commonest words of jieba's dictionary to 1.2 for those that it lacks.
    rarity = (np.log(_DICTIONARY_TOTAL / frequency) / 12) ** 0.4
    key, role = mapped(str.lower, object, words.string), _roles(words, tag, is_known, frequency)
    part_count, parts = _sub_words(words)
    return Readings(words.number, key, role, _grammar(words, tag), rarity, part_count=part_count, parts=parts)


def analyse(forms: Forms) -> list[Readings]:
    return forms.split(forms.have_unspaced(), _native, _foreign)
