"""In how many documents each term occurs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pipeline.arrays import Hashes, Ints, changes, run_bounds, sizes_of, where
from pipeline.hashes import range_edges


@dataclass(frozen=True)
class Frequencies:
    terms: Hashes  # in order
    df: Ints
    documents: int = 0  # how many were counted, and how many words they have in all
    words: int = 0

    def of(self, terms: Hashes) -> Ints:
        """Most terms occur in one document, so they need not be listed: a term that is missing has a df of 1."""
        if not len(self.terms):
            return np.ones(len(terms), self.df.dtype)
        place = self._starts.take(self._range_of(terms))
        behind = np.arange(len(terms))
        while len(behind := behind.compress(self.terms.take(place.take(behind)) < terms.take(behind))):
            behind = behind.compress(place.take(behind) < len(self.terms) - 1)
            place[behind] += 1
        return np.where(self.terms.take(place) == terms, self.df.take(place), 1)

    def _range_of(self, terms: Hashes) -> Ints:
        return (terms >> (64 - len(self.terms).bit_length())).view(np.int64)

    @cached_property
    def _starts(self) -> Ints:
        """Where each range of hashes starts. Few hold two terms, so a search takes a step or two and not twenty."""
        sizes = np.bincount(self._range_of(self.terms), minlength=1 << len(self.terms).bit_length())
        starts = sizes.cumsum(dtype=np.uint32)
        np.subtract(starts, sizes, out=starts, casting="unsafe")  # in place, since there may be a billion
        return starts.clip(max=len(self.terms) - 1, out=starts)

    def split(self, ranges: int) -> list["Frequencies"]:
        """By equal ranges of the terms' hashes. The totals go with the first range."""
        edges = range_edges(self.terms, ranges)
        first, *others = map(Frequencies, np.split(self.terms, edges), np.split(self.df, edges))
        return [replace(first, documents=self.documents, words=self.words), *others]


def repeated_terms(*ranges: Frequencies) -> Frequencies:
    """The terms of consecutive ranges that are in two documents or more."""
    kept = [(part, where(part.df > 1)) for part in ranges]
    terms = np.concatenate([part.terms.take(rows) for part, rows in kept])
    return _with_totals(terms, np.concatenate([part.df.take(rows) for part, rows in kept]), ranges)


def merge_frequencies(*parts: Frequencies) -> Frequencies:
    # Most entries are 1, so a plain sort counts them, and only the rest need placing.
    term = np.concatenate([part.terms for part in parts])
    term.sort()
    bounds = run_bounds(changes(term))
    term, df = term.take(bounds[:-1]), sizes_of(bounds).astype(np.int32)
    for part in parts:
        repeated = where(part.df > 1)
        np.add.at(df, term.searchsorted(part.terms.take(repeated)), part.df.take(repeated).astype(np.int32) - 1)
    return _with_totals(term, df, parts)


def _with_totals(terms: Hashes, df: Ints, parts: tuple[Frequencies, ...]) -> Frequencies:
    return Frequencies(terms, df, sum(part.documents for part in parts), sum(part.words for part in parts))
