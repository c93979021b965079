"""What a reading's `grammar` holds: flags, a letter for the patterns of names, one for opinions, and a context id."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from pipeline.analysis.chars import one_of
from pipeline.arrays import Flags, Ints

STEM, PREFIX, SUFFIX, NUMERAL, COUNTER, ADJECTIVAL = (1 << bit for bit in range(6))
DENIED = 1 << 6  # by its prefix: 不親切
ATTRIBUTIVE = 1 << 7  # an opinion that describes the noun after it
NAME_LETTER, OPINION_LETTER, CONTEXT_ID = 8, 16, 24  # the bit at which each starts


def packed(flags: Ints | int, name_letter: Ints, opinion_letter: Ints, context_id: Ints | int = 0) -> Ints:
    grammar: Ints = flags | name_letter << NAME_LETTER | opinion_letter << OPINION_LETTER
    grammar |= np.asarray(context_id, np.int64) << CONTEXT_ID
    return grammar


def letters_of(grammar: Ints, which: int) -> Ints:
    return (grammar >> which).astype(np.uint8)


_test_for = cache(one_of)


def is_any(letters: Ints, wanted: str) -> Flags:
    return _test_for(wanted)(letters)


def letter_table(words_by_letter: Mapping[str, Iterable[str]]) -> dict[str, int]:
    return {word: ord(letter) for letter, words in words_by_letter.items() for word in words}


def extended_left(first: Ints, letters: Ints, over: str, most: int) -> Ints:
    """Each token, or the first of the tokens with these letters that come just before it."""
    for _ in range(most):
        # A text ends in a line break, which is what comes "before" its first token.
        if not (goes_on := is_any(letters.take(first - 1, mode="wrap"), over)).any():
            break
        first = first - goes_on
    return first
