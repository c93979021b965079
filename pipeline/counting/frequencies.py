"""In how many documents each term occurs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.arrays import Hashes, Ints, bounds_of, changes, look_up, narrowed, run_bounds, sizes_of, where

_TERMS_PER_LOOK_UP = 200  # with more, a table of buckets costs more than it saves


def _range_of(terms: Hashes, ranges: int) -> Ints:
    numbers: Ints = (terms >> 32) * ranges >> 32
    return numbers.view(np.int64)


@dataclass(frozen=True)
class Frequencies:
    terms: Hashes  # in order
    df: Ints

    @cached_property
    def _first_of_bucket(self) -> Ints:
        buckets = 1 << len(self.terms).bit_length()
        return narrowed(bounds_of(np.bincount(_range_of(self.terms, buckets), minlength=buckets)))

    def of(self, terms: Hashes, default: int) -> Ints:
        if len(terms) * _TERMS_PER_LOOK_UP < len(self.terms) or not len(self.terms):
            return look_up(self.terms, self.df, terms, default)
        # Hashes are spread evenly, so a term is within a step or two of the first one with its high bits.
        place = self._first_of_bucket.take(_range_of(terms, len(self._first_of_bucket) - 1)).astype(np.int64)
        behind = where(self.terms.take(place, mode="clip") < terms)
        while len(behind := behind.compress(place.take(behind) < len(self.terms))):
            place[behind] += 1
            behind = behind.compress(self.terms.take(place.take(behind), mode="clip") < terms.take(behind))
        return np.where(self.terms.take(place, mode="clip") == terms, self.df.take(place, mode="clip"), default)

    def without_singles(self) -> "Frequencies":
        """Most terms occur in one document, and a default of 1 says the same in less memory."""
        return self._only(where(self.df > 1))

    def split(self, ranges: int) -> list["Frequencies"]:
        """By equal ranges of the terms' hashes."""
        number = _range_of(self.terms, ranges)
        return [self._only(where(number == own)) for own in range(ranges)]

    def _only(self, kept: Ints) -> "Frequencies":
        return Frequencies(self.terms.take(kept), self.df.take(kept))


def joined_frequencies(*parts: Frequencies) -> Frequencies:
    """One after another, which is in order only if they are of consecutive ranges."""
    terms = np.concatenate([np.zeros(0, np.uint64), *(part.terms for part in parts)])
    return Frequencies(terms, np.concatenate([np.zeros(0, np.int32), *(part.df for part in parts)], dtype=np.int32))


def merge_frequencies(*parts: Frequencies) -> Frequencies:
    """The parts may be in any order, and may repeat a term."""
    # Most entries are 1, so a plain sort counts them, and only the rest need placing.
    term = np.concatenate([part.terms for part in parts])
    term.sort()
    bounds = run_bounds(changes(term))
    term, df = term.take(bounds[:-1]), sizes_of(bounds).astype(np.int32)
    for part in parts:
        repeated = where(part.df > 1)
        np.add.at(df, term.searchsorted(part.terms.take(repeated)), part.df.take(repeated) - 1)
    return Frequencies(term, df)
