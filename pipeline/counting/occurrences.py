"""The one counting step: occurrences are sorted by term, and equal neighbours are a pair."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Hashes, Ints, changes, run_bounds, sizes_of, where
from pipeline.counting.counts import Counts


@dataclass(frozen=True)
class Counted:
    counts: Counts
    bounds: Ints  # of each pair's occurrences
    place: Ints  # by occurrence, in order of term, then of the text


def count(terms: Hashes, term: Ints, place: Ints, doc_of_place: Ints) -> Counted:
    """Count occurrences, given each one's term number and a place that rises through the text."""
    packed = term.astype(np.int64) << 32
    packed |= place
    packed.sort()
    place = packed.astype(np.int32)  # the low half
    packed >>= 32
    doc = doc_of_place.take(place)
    bounds = run_bounds(changes(packed) | changes(doc))
    firsts = bounds[:-1]
    counts = Counts.of_sorted(terms.take(packed.take(firsts)), doc.take(firsts), sizes_of(bounds).astype(np.int32))
    return Counted(counts, bounds, place)


@dataclass(frozen=True)
class Vocabulary:
    """The words of some tokens, stop words included, numbered in order of their hashes."""

    words: Ints  # their ids in the lexicon
    hashes: Hashes
    number_of_word: Ints

    @classmethod
    def of(cls, tokens: Tokens) -> "Vocabulary":
        is_used = np.zeros(tokens.lexicon.key.size, bool)
        is_used[tokens.word] = is_used[tokens.part_word] = True
        words = where(is_used)
        words = words.take(tokens.lexicon.hash[words].argsort())
        number_of_word = np.empty(len(is_used), np.int32)
        number_of_word[words] = np.arange(len(words))
        return cls(words, tokens.lexicon.hash[words], number_of_word)


def count_words(tokens: Tokens, vocabulary: Vocabulary) -> Counted:
    """A word's place is twice its token's number; a sub-word's is one more."""
    whole = where(tokens.is_word).astype(np.int32)
    word = np.concatenate((tokens.word.take(whole), tokens.part_word))
    place = np.concatenate((2 * whole, 2 * tokens.part_token + 1), dtype=np.int32)
    return count(vocabulary.hashes, vocabulary.number_of_word.take(word), place, tokens.doc.repeat(2))
