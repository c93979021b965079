"""How often each term occurs in each document, term by term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.arrays import (
    Hashes,
    Ints,
    bounds_of,
    changes,
    locate,
    ordered_by,
    run_bounds,
    sizes_of,
    spread,
    sum_by_key,
    where,
)
from pipeline.hashes import range_edges

_ROWS_AT_ONCE = 200_000  # of a merge, so that it reuses its working memory


@dataclass(frozen=True)
class Postings:
    """A sparse matrix with a row for each term. A pair is one term in one document."""

    terms: Hashes  # in order
    bounds: Ints  # of each term's pairs
    doc: Ints  # by pair
    values: NDArray[Any]  # by pair

    @classmethod
    def of_sorted(cls, term: Hashes, doc: Ints, count: Ints) -> Self:
        """From pairs that are in order of term."""
        bounds = run_bounds(changes(term))
        return cls(term.take(bounds[:-1]), bounds, doc.astype(np.int32, copy=False), count)

    @property
    def df(self) -> Ints:
        return sizes_of(self.bounds)

    def only(self, terms: Hashes | None) -> Self:
        """The rows of the given terms, which are in order. None stands for all."""
        if terms is None:
            return self
        place, found = locate(self.terms, terms)
        place = place[found]
        starts, ends = self.bounds.take(place), self.bounds.take(place + 1)
        bounds = bounds_of(ends - starts)
        pairs = spread(starts, ends - starts)
        return type(self)(terms[found], bounds, self.doc.take(pairs), self.values.take(pairs))

    def split(self, ranges: int) -> list[Self]:
        """By equal ranges of the terms' hashes."""
        edges = [0, *range_edges(self.terms, ranges).tolist(), len(self.terms)]
        pairs = starmap(slice, pairwise(self.bounds.take(edges).tolist()))
        return [
            type(self)(self.terms[low:high], self.bounds[low : high + 1] - own.start, self.doc[own], self.values[own])
            for (low, high), own in zip(pairwise(edges), pairs, strict=True)
        ]

    def renumbered(self, new_doc: Ints) -> Self:
        """With documents renumbered, and without those whose new number is negative."""
        moved = replace(self, doc=new_doc.take(self.doc).astype(np.int32, copy=False))
        return moved if not len(new_doc) or new_doc.min() >= 0 else moved.with_pairs(where(moved.doc >= 0))

    def with_pairs(self, kept: Ints) -> Self:
        """Only the given pairs, which are in order."""
        df = sizes_of(kept.searchsorted(self.bounds))
        return type(self)(self.terms[df > 0], bounds_of(df[df > 0]), self.doc.take(kept), self.values.take(kept))


class Counts(Postings):
    """Its values say how often the term occurs in the document."""


class Weights(Postings):
    """Its values are what a weighting scheme makes of the counts."""


NO_COUNTS = Counts(np.zeros(0, np.uint64), np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int32))


def merge_counts(parts: Sequence[Counts]) -> Counts:
    """The counts of several sets of documents, which are already numbered apart."""
    if len(parts) <= 1:
        return parts[0] if parts else NO_COUNTS
    if (ranges := sum(len(part.terms) for part in parts) // _ROWS_AT_ONCE) > 1:
        return joined_ranges(list(map(_merged, zip(*(part.split(ranges) for part in parts), strict=True))))
    return _merged(parts)


def joined_ranges(ranges: Sequence[Counts]) -> Counts:
    """The counts of consecutive ranges of terms."""
    terms, df, doc, count = (
        np.concatenate([getattr(each, name) for each in ranges]) for name in ("terms", "df", "doc", "values")
    )
    return Counts(terms, bounds_of(df), doc, count)


def _merged(parts: Sequence[Counts]) -> Counts:
    # Whole rows are sorted, which is cheap, and their pairs are then moved once.
    order, term = ordered_by(np.concatenate([part.terms for part in parts]))
    row_bounds = bounds_of(np.concatenate([part.df for part in parts]).take(order))
    target = np.empty(len(order), np.int64)
    target[order] = row_bounds[:-1]
    doc, count = np.empty(row_bounds[-1], np.int32), np.empty(row_bounds[-1], parts[0].values.dtype)
    row = 0
    for part in parts:
        pairs = spread(target[row : row + len(part.terms)], part.df)
        doc[pairs], count[pairs] = part.doc, part.values
        row += len(part.terms)
    firsts = run_bounds(changes(term))
    return Counts(term.take(firsts[:-1]), row_bounds.take(firsts), doc, count)


def add_counts(sections: Sequence[Counts]) -> Counts:
    """The counts of one document, from those of its sections."""
    if len(sections) == 1:
        return sections[0]
    term, doc, count = map(np.concatenate, zip(*((c.terms, c.doc, c.values) for c in sections), strict=True))
    first, total = sum_by_key(term, count)
    return Counts.of_sorted(term.take(first), doc.take(first), total.astype(np.int32))
