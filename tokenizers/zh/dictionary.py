"""What jieba's dictionary says of some words."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import rjieba

from pipeline.analysis.chars import Forms
from pipeline.arrays import Flags, Ints, bounds_of, mapped, spread, where

# Its parts of speech. A word that jieba only guessed has none, and any other counts as x.
_TAGS = (
    "- x a ad ag an b c d df dg e f g h i j k l m mg mq n ng nr nrfg nrt ns nt nz o p q r rg rr rz s t tg "
    "u ud ug uj ul uv uz v vd vg vi vn vq y z zg"
).split()
_NUMBER_OF_TAG = {tag: number for number, tag in enumerate(_TAGS)}
COMMON_NOUN = _NUMBER_OF_TAG["n"]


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
    first: Ints
    second: Ints  # the first again, in a word of one character
    last: Ints
    tag: Ints
    is_guess: Flags
    frequency: Ints
    codes: Ints  # of all the words, one after another

    @classmethod
    def of(cls, forms: Forms) -> "Words":
        tag, frequency = np.zeros(len(forms.start), np.int64), np.ones(len(forms.start), np.int64)
        cuts = map(rjieba.tag, forms.string.tolist(), repeat(False))
        tag[:] = [_NUMBER_OF_TAG.get(cut[0][1], 1) if len(cut) == 1 else 0 for cut in cuts]
        known = where(tag)
        frequency[known] = mapped(rjieba.suggest_freq, np.int64, forms.string.take(known))
        second = forms.text.codes.take(np.minimum(forms.start + 1, forms.end - 1))
        codes = forms.text.codes.take(spread(forms.start, forms.size))
        return cls(forms, forms.size, forms.first, second, forms.last, tag, tag == 0, frequency, codes)

    def how_many(self, test: Callable[[Ints], Flags]) -> Ints:
        """How many of each word's characters pass a test."""
        return np.add.reduceat(test(self.codes), bounds_of(self.size)[:-1], dtype=np.int64)

    def those(self, may_pass: Flags, test: Callable[[str], bool]) -> Flags:
        """Which words pass a test, of the few that may."""
        passes, tested = may_pass.copy(), where(may_pass)
        passes[tested] = list(map(test, self.forms.string.take(tested).tolist()))
        return passes

    def tagged(self, tags: str) -> Flags:
        return _is_among(tags).take(self.tag)


@lru_cache(50_000)
def entry(word: str) -> tuple[str, int]:
    """A word's part of speech and frequency, or "" and 0 if the dictionary lacks it."""
    cut = rjieba.tag(word, False)
    return (cut[0][1], rjieba.suggest_freq(word)) if len(cut) == 1 else ("", 0)
