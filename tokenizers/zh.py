"""Chinese: jieba's words and `cut_for_search` sub-words, through its Rust port."""

import math
import warnings
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import numpy as np
import rjieba
from opencc import OpenCC

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, Reading, ReadingFields, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, bounds_of, distinct, where
from pipeline.text.chars import HAN, CharTable, Text, class_of, codes_of, has_unspaced, sections, string_of

from .en import analyse_foreign
from .lists import word_list
from .unspaced import mended

_simplify = OpenCC("t2s").convert
_UNCHANGED, _TRADITIONAL = 1, 2
_script_of = CharTable(lambda c: _TRADITIONAL if class_of(c) == HAN and _simplify(c) != c else _UNCHANGED, np.uint8)

_STOP = word_list("zh")
_LISTED = {
    **dict.fromkeys(word_list("zh-generic"), Role.GENERIC),
    **dict.fromkeys(word_list("zh-verbs"), Role.OTHER),
    **dict.fromkeys(_STOP, Role.STOP),
}
_NO_EDGE = _STOP | word_list("zh-verbs")
_PERSON, _PLACE, _VERB = 1, 2, 4
_SURNAMES = "王李张刘陈杨赵吴徐孙胡朱何郭罗郑梁谢宋唐韩冯邓曹彭曾肖董袁"
_SURNAMES += "潘蒋蔡杜魏吕丁沈姚卢姜崔谭陆汪廖贾韦邹孟熊秦邱尹薛习"
_MEASURES = "年月日届次名位项条件张只辆艘架所座份亩吨岁号"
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
_NUMERALS = "〇零一二两三四五六七八九十百千万亿几"
_SUFFIXES = "化性率度量型式法器剂体学论者员家权制业力值场站机仪品物素类系层面线点区群流源期界链网端版库"
_PREFIXES = "非超微总多单双半反抗亚副全零"
# Latin words are long in characters for what they say, and the shortest are mostly units and symbols.
_FOREIGN_RARITY, _SYMBOL_RARITY = 0.4, 0.3
_DICTIONARY_TOTAL = 60_101_967
_RARE = 1500  # jieba's tags are unreliable for words less frequent than this
_RAW_CHARS = 2000  # jieba's HMM is quadratic in a run's length


@cache
def _jieba() -> Any:
    with warnings.catch_warnings(action="ignore"):
        import jieba

    # Filled by hand: jieba would otherwise trust a cache file that anyone can plant in /tmp.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


@lru_cache(64)
def _sub_word_slices(size: int) -> list[slice]:
    return [slice(at, at + n) for n in (2, 3) if size > n for at in range(size - n + 1)]


def _sub_words(word: str) -> tuple[str, ...]:
    """What `cut_for_search` adds to a word: the dictionary words of two or three characters in it."""
    pieces = filter(rjieba.has_word, map(word.__getitem__, _sub_word_slices(len(word))))
    return tuple([piece.lower() for piece in pieces if piece not in _STOP])


@cache
def _rarity(frequency: int) -> float:
    """From 0.7 for the commonest words of jieba's dictionary to 1.2 for those that it lacks."""
    return float((math.log(_DICTIONARY_TOTAL / frequency) / 12) ** 0.4)


def _character_role(char: str, role: int, frequency: int) -> int:
    if char in _NUMERALS or char in _MEASURES:
        return Role.NUMBER
    if role >= Role.NOUN or char in _SUFFIXES or frequency < _RARE:
        return Role.SUFFIX
    return Role.PREFIX if char in _PREFIXES or role in (Role.MODIFIER, Role.ACTION) else Role.OTHER


def _role(word: str, tag: str, frequency: int) -> int:
    role = _LISTED.get(word) or _ROLE_OF_TAG.get(tag, Role.NOUN)
    if word in _LISTED or role == Role.STOP:
        return role
    if len(word) == 1:
        return _character_role(word, role, frequency)
    if not tag and (word[0] in _NO_EDGE or word[-1] in _NO_EDGE):
        return Role.OTHER  # the HMM glued a function word to something
    return Role.NUMBER if word[0] in "万亿" and word[1:] in "人元吨亩户台辆" else role


def _grammar(word: str, tag: str) -> int:
    # jieba tags many common nouns as people, so a person must also start with a surname.
    if tag == "nrt" or (tag in ("nr", "nrfg", "") and word[0] in _SURNAMES and len(word) < 4):
        return _PERSON
    return _PLACE if tag == "ns" else _VERB if tag == "v" and len(word) > 1 else 0


class Chinese(Adapter):
    style = KeywordStyle(
        alone={Role.NOUN: 1, Role.NAME: 1.5, Role.ACTION: 0.7, Role.GENERIC: 0.5, Role.SUFFIX: 0.5, Role.MODIFIER: 0.3},
        first={
            Role.NOUN: 1,
            Role.NAME: 0.85,
            Role.ACTION: 0.6,
            Role.GENERIC: 0.3,
            Role.SUFFIX: 0.7,
            Role.PREFIX: 0.7,
            Role.MODIFIER: 0.9,
        },
        inner={
            Role.NOUN: 1,
            Role.NAME: 1,
            Role.ACTION: 0.9,
            Role.GENERIC: 0.55,
            Role.SUFFIX: 1.5,
            Role.LINK: 2,
            Role.PREFIX: 0.8,
            Role.MODIFIER: 0.8,
        },
        last={Role.NOUN: 1, Role.NAME: 0.65, Role.ACTION: 0.8, Role.GENERIC: 0.7, Role.SUFFIX: 1.2},
        by_size=(1, 1, 0.8),
        by_chars=(0.3, 1, 2.2, 2.6, 1.8, 1.8, 1.1, 0.9),
        tf_power=0.85,
        idf_power=1.3,
        early_boost=4,
        early_tokens=10,
        title_boost=1.3,
        cut_left={
            Role.LINK: 0.3,
            Role.NOUN: 0.6,
            Role.NAME: 0.7,
            Role.ACTION: 0.8,
            Role.GENERIC: 0.8,
            Role.SUFFIX: 0.55,
            Role.PREFIX: 0.35,
            Role.MODIFIER: 0.55,
        },
        cut_right={
            Role.LINK: 0.3,
            Role.NOUN: 0.6,
            Role.NAME: 0.8,
            Role.ACTION: 0.65,
            Role.GENERIC: 0.8,
            Role.SUFFIX: 0.2,
            Role.PREFIX: 0.7,
            Role.MODIFIER: 0.6,
        },
        nested=0.3,
        never_alone=1,
        one_off=0.4,
        relatives=2,
    )

    def fold(self, text: Text) -> Text:
        """Simplified characters, which are all that jieba's dictionary knows."""
        traditional = where(_script_of(text.codes) == _TRADITIONAL)
        if not len(traditional):
            return text
        bounds = np.concatenate(([0], where(text.codes == ord("\n")) + 1))
        codes = text.codes.copy()
        for line in distinct(bounds.searchsorted(traditional, "right")).tolist():
            start, end = bounds[line - 1 : line + 1].tolist()
            if len(simplified := _simplify(text.string[start:end])) == end - start:
                codes[start:end] = codes_of(simplified)
        return Text.from_codes(codes)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        # The dictionary spells its mixed words in capitals: T恤, 卡拉OK.
        is_small = (text.codes - np.uint32(ord("a"))) < 26
        capitals = string_of(text.codes - is_small * np.uint32(32)) if is_small.any() else text.string
        words = chain.from_iterable(map(rjieba.cut, capitals.splitlines(keepends=True)))
        start, end = mended(text, bounds_of(np.fromiter(map(len, words), np.int32))[:-1])
        return Cut(start, end, lexicon.span_ids(text, start, end))

    def analyse(self, form: str) -> Sequence[ReadingFields]:
        if not "一" <= form[-1] <= "鿿" and not has_unspaced(form):
            if form in "·•‧":  # between the parts of a foreign name
                return (Reading("·", Role.LINK),)
            return (
                analyse_foreign(form)._replace(grammar=0, rarity=_SYMBOL_RARITY if len(form) < 3 else _FOREIGN_RARITY),
            )
        tagged = rjieba.tag(form, False)
        tag = tagged[0][1] if len(tagged) == 1 else ""
        frequency = rjieba.suggest_freq(form) if tag else 1
        parts = _sub_words(form) if len(form) > 2 else ()
        return ((form.lower(), _role(form, tag, frequency), _rarity(frequency), parts, _grammar(form, tag), 1.0, 0),)

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A name with a verb is a clause, and a person after a title, or two places, are two things."""
        first, second = left.grammar, right.grammar
        is_clause = ((first | second) & _VERB > 0) & ((first | second) & (_PERSON | _PLACE) > 0)
        is_apart = is_clause | (first & second & _PLACE > 0) | ((first ^ second) & second & _PERSON > 0)
        joined: Flags = ~is_apart | (left.role == Role.LINK)
        return joined

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for offset, piece in sections(text, _RAW_CHARS):
            # `tokenize` in this mode is `cut_for_search` with offsets.
            for word, start, end in _jieba().tokenize(piece, mode="search"):
                yield offset + start, offset + end, word


ADAPTER = Chinese
