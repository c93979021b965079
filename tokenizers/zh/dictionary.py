"""What jieba's dictionary says of some words."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import rjieba

from pipeline.analysis.chars import Forms, one_of
from pipeline.arrays import Flags, Ints, bounds_of, integers, mapped, spread, where

from .characters import SYLLABLES

# Its parts of speech. A word that jieba only guessed has none, and any other counts as x.
_TAGS = (
    "- x a ad ag an b c d df dg e f g h i j k l m mg mq n ng nr nrfg nrt ns nt nz o p q r rg rr rz s t tg "
    "u ud ug uj ul uv uz v vd vg vi vn vq y z zg"
).split()
_NUMBER_OF_TAG = {tag: number for number, tag in enumerate(_TAGS)}
COMMON_NOUN, VERBAL_NOUN = _NUMBER_OF_TAG["n"], _NUMBER_OF_TAG["vn"]
_is_syllable, _makes_word_with_and = one_of(SYLLABLES), one_of("平田解事歌硕讯面")


def by_tag(values: Mapping[int, str], default: int) -> Ints:
    """A table by tag number, from each value's tags."""
    table = np.full(len(_TAGS), default)
    for value, tags in values.items():
        table[[_NUMBER_OF_TAG[tag] for tag in tags.split()]] = value
    return table


@cache
def _is_among(tags: str) -> Flags:
    return by_tag({True: tags}, False)


class Words(NamedTuple):
    forms: Forms
    size: Ints
    is_single: Flags  # one character
    first: Ints
    second: Ints  # the first again, in a word of one character
    last: Ints
    tag: Ints
    is_guess: Flags
    frequency: Ints
    is_transliteration: Flags  # all its characters are those of foreign names
    other_chars: Ints  # how many are not

    @classmethod
    def of(cls, forms: Forms) -> "Words":
        size, first, last = forms.size, forms.first, forms.last
        second = forms.text.codes.take(np.minimum(forms.start + 1, forms.end - 1))
        cuts = map(rjieba.tag, forms.string.tolist(), repeat(False))
        tag = integers([_NUMBER_OF_TAG.get(cut[0][1], 1) if len(cut) == 1 else 0 for cut in cuts])
        # The dictionary has hundreds of names with "and" before them, such as 和普京.
        if np.count_nonzero(with_and := first == ord("和")):
            tag[with_and & (size == 3) & _is_among("nr nz").take(tag) & ~_makes_word_with_and(second)] = 0
        known, frequency = where(tag), np.ones(len(tag), np.int64)
        frequency[known] = mapped(rjieba.suggest_freq, np.int64, forms.string.take(known))
        is_syllable = _is_syllable(forms.text.codes.take(spread(forms.start, size)))
        syllables = np.add.reduceat(is_syllable, bounds_of(size)[:-1], dtype=np.int64)
        return cls(
            forms, size, size == 1, first, second, last, tag, tag == 0, frequency, syllables == size, size - syllables
        )

    def those(self, may_pass: Flags, test: Callable[[str], bool]) -> Flags:
        """Which words pass a test, of the few that may."""
        if not len(tested := where(may_pass)):
            return may_pass
        passes = may_pass.copy()
        passes[tested] = list(map(test, self.forms.string.take(tested).tolist()))
        return passes

    def tagged(self, tags: str) -> Flags:
        return _is_among(tags).take(self.tag)


@lru_cache(50_000)
def entry(word: str) -> tuple[str, int]:
    """A word's part of speech and frequency, or "" and 0 if the dictionary lacks it."""
    cut = rjieba.tag(word, False)
    return (cut[0][1], rjieba.suggest_freq(word)) if len(cut) == 1 else ("", 0)
