"""Tools for adapters that stand an ASCII letter for each token, and find names and opinions as patterns of letters."""

from collections.abc import Iterable, Mapping
from functools import cache, reduce

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, stacked
from pipeline.arrays import Flags, Hashes, Ints, clear_of_earlier, distinct, locate, where
from pipeline.hashes import chain, hash_numbers


def letter_table(words_by_letter: Mapping[str, Iterable[str]]) -> dict[str, int]:
    """Each word's letter. A word that is listed twice gets the later one."""
    return {word: ord(letter) for letter, words in words_by_letter.items() for word in words}


def letters_of(grammar: Ints, first_bit: int) -> Ints:
    return (grammar >> first_bit).astype(np.uint8)


@cache
def _flag_table(wanted: str) -> bytes:
    return bytes(chr(code) in wanted for code in range(256))


def is_any(letters: Ints, wanted: str) -> Flags:
    return np.frombuffer(
        bytearray(letters.astype(np.uint8, order="C", copy=False).data).translate(_flag_table(wanted)), bool
    )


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
    is_kept = clear_of_earlier(first, end)
    is_kept &= stopped.searchsorted(first) == stopped.searchsorted(end)
    return units.only(order[is_kept])


def in_document(tokens: Tokens, token: Ints, *words: Ints) -> Hashes:
    """A hash for each token of its document and some word ids."""
    return reduce(chain, hash_numbers(np.array([tokens.doc.take(token), *words])))


def repeated(tokens: Tokens, known: Units, is_free: Flags | bool = True) -> Units:
    """Every place where a document has the words of one of its units, which are two words long or more."""
    may_open, may_follow = np.zeros((2, tokens.lexicon.key.size), bool)
    may_open[tokens.word.take(known.first)] = may_follow[tokens.word.take(known.first + 1)] = True
    first = where(may_open.take(tokens.word) & is_free)
    first = first.compress(may_follow.take(tokens.word.take(first + 1, mode="clip")))

    def hashes(start: Ints, size: int) -> Hashes:
        words = (tokens.word.take(start + step, mode="clip") for step in range(size))
        return in_document(tokens, start, *words)

    unit = np.full(len(first), -1)
    for size in distinct(known.size).tolist():  # so that the longest wins
        own = where(known.size == size)
        order = (wanted := hashes(known.first.take(own), size)).argsort(kind="stable")
        place, is_found = locate(wanted.take(order), hashes(first, size))
        unit[is_found] = own.take(order.take(place.compress(is_found)))
    return known.only(unit.compress(unit >= 0))._replace(first=first.compress(unit >= 0))
