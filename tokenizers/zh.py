"""Chinese: jieba's words and `cut_for_search` sub-words, through its Rust port."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import rjieba
from opencc import OpenCC

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, Ints, bounds_of, distinct, where
from pipeline.text.chars import HAN, CharTable, Text, class_of, codes_of, sections, string_of

from .unspaced import mended
from .zh_words import PERSON, PLACE, VERB, analyse

_simplify = OpenCC("t2s").convert
_UNCHANGED, _TRADITIONAL = 1, 2
_script_of = CharTable(lambda c: _TRADITIONAL if class_of(c) == HAN and _simplify(c) != c else _UNCHANGED, np.uint8)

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


def _word_sizes(lines: list[str]) -> Ints:
    def sizes() -> Iterator[int]:
        return map(len, chain.from_iterable(map(rjieba.cut, lines)))

    try:
        return np.frombuffer(bytes(sizes()), np.uint8)  # the fastest way to collect them
    except ValueError:  # a word of over 255 characters
        return np.fromiter(sizes(), np.int32)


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
        start, end = mended(text, bounds_of(_word_sizes(capitals.splitlines(keepends=True)))[:-1])
        return Cut(start, end, lexicon.span_ids(text, start, end, analyse))

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A name with a verb is a clause, and a person after a title, or two places, are two things."""
        first, second = left.grammar, right.grammar
        is_clause = ((first | second) & VERB > 0) & ((first | second) & (PERSON | PLACE) > 0)
        is_apart = is_clause | (first & second & PLACE > 0) | ((first ^ second) & second & PERSON > 0)
        joined: Flags = ~is_apart | (left.role == Role.LINK)
        return joined

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for offset, piece in sections(text, _RAW_CHARS):
            # `tokenize` in this mode is `cut_for_search` with offsets.
            for word, start, end in _jieba().tokenize(piece, mode="search"):
                yield offset + start, offset + end, word


ADAPTER = Chinese
