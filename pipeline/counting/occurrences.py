"""Counting words and phrases: occurrences are sorted by term, and equal neighbours are a pair."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Hashes, Ints, changes, locate, ordered_by, run_bounds, sizes_of, where
from pipeline.counting.counts import Counts
from pipeline.hashes import hash_keys


class Counted(NamedTuple):
    counts: Counts
    bounds: Ints  # of each pair's occurrences
    place: Ints  # by occurrence, in order of term, then of the text


def count(term: Hashes | Ints, place: Ints, doc: Ints) -> Counted:
    """Count occurrences that are in order of term, then of the text."""
    bounds = run_bounds(changes(term) | changes(doc))
    firsts = bounds[:-1]
    counts = Counts.of_sorted(term.take(firsts), doc.take(firsts), sizes_of(bounds).astype(np.int32))
    return Counted(counts, bounds, place)


@cache
def _hashes_of(keys: frozenset[str]) -> Hashes:
    return hash_keys(list(keys))


class Vocabulary(NamedTuple):
    """The words of some tokens, stop words included, numbered in order of their hashes."""

    words: Ints  # their ids in the lexicon
    hashes: Hashes
    of_token: Ints
    of_part: Ints

    def tokens_among(self, keys: frozenset[str]) -> Flags:
        place, is_found = locate(self.hashes, _hashes_of(keys))
        is_among = np.zeros(len(self.hashes), bool)
        is_among[place[is_found]] = True
        return is_among.take(self.of_token)

    @classmethod
    def of(cls, tokens: Tokens) -> "Vocabulary":
        is_used = np.zeros(tokens.lexicon.key.size, bool)
        is_used[tokens.word] = is_used[tokens.part_word] = True
        words = where(is_used)
        order, hashes = ordered_by(tokens.lexicon.hash[words])
        words = words.take(order)
        number_of_word = np.empty(len(is_used), np.int64)
        number_of_word[words] = np.arange(len(words))
        return cls(words, hashes, number_of_word.take(tokens.word), number_of_word.take(tokens.part_word))


def count_words(tokens: Tokens, vocabulary: Vocabulary) -> Counted:
    """A word's place is twice its token's number; a sub-word's is one more."""
    whole = where(tokens.is_word)
    packed = np.concatenate((vocabulary.of_token.take(whole), vocabulary.of_part), dtype=np.int64) << 32
    packed |= np.concatenate((2 * whole, 2 * tokens.part_token + 1))
    packed.sort()
    place = packed & 0xFFFFFFFF
    packed >>= 32
    counted = count(packed, place, tokens.doc.take(place >> 1))
    return counted._replace(counts=replace(counted.counts, terms=vocabulary.hashes.take(counted.counts.terms)))
