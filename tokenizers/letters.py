"""Tools for adapters that stand an ASCII letter for each token, and find names and opinions as patterns of letters."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from pipeline.analysis.chars import one_of
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, stacked
from pipeline.arrays import Flags, Ints, where

_test_for = cache(one_of)


def letter_table(words_by_letter: Mapping[str, Iterable[str]]) -> dict[str, int]:
    """Each word's letter. A word that is listed twice gets the later one."""
    return {word: ord(letter) for letter, words in words_by_letter.items() for word in words}


def letters_of(grammar: Ints, first_bit: int) -> Ints:
    return (grammar >> first_bit).astype(np.uint8)


def is_any(letters: Ints, wanted: str) -> Flags:
    return _test_for(wanted)(letters)


def extended_left(first: Ints, letters: Ints, over: str, most: int) -> Ints:
    """Each token, or the first of the tokens with these letters that come just before it."""
    for _ in range(most):
        # A text ends in a line break, which is what comes "before" its first token.
        if not (goes_on := is_any(letters.take(first - 1, mode="wrap"), over)).any():
            break
        first = first - goes_on
    return first


def apart(tokens: Tokens, found: list[Units]) -> Units:
    """All the units in order, less each that starts inside an earlier one or holds one of the user's stop words."""
    units = stacked(found)
    order = np.lexsort((-units.size, units.first))
    first, end = units.first.take(order), (units.first + units.size).take(order)
    stopped = where((tokens.role == Role.STOP) & (tokens.lexicon.role[tokens.reading] != Role.STOP))
    is_kept = first >= np.maximum.accumulate(np.append(0, end))[:-1]
    is_kept &= stopped.searchsorted(first) == stopped.searchsorted(end)
    return units.only(order[is_kept])
