"""The exact top k of each row of a sparse product, with ties going to the earlier document."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from pipeline.arrays import Floats, Ints, best_per_row, bounds_of, owners, sizes_of, where
from pipeline.counting.counts import Counts

CELLS_AT_ONCE = 4_000_000


class Matches(NamedTuple):
    row: Ints
    doc: Ints
    score: Floats

    def where(self, kept: Ints) -> "Matches":
        return Matches(self.row[kept], self.doc[kept], self.score[kept])

    def best(self, top: int) -> "Matches":
        """By row, then by rank."""
        return self.where(best_per_row(self.row, self.score, self.doc, top))

    def by_row(self, rows: int) -> Iterator[slice]:
        return (slice(*span) for span in pairwise(bounds_of(np.bincount(self.row, minlength=rows)).tolist()))


def joined(parts: Sequence[Matches]) -> Matches:
    if len(parts) == 1:
        return parts[0]
    nothing = Matches(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
    return Matches(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def stacked(layers: Sequence[Counts], documents: int) -> csr_matrix:
    """The layers' rows, one layer after another, as a matrix of terms by documents."""
    weight, doc = (np.concatenate([getattr(layer, name) for layer in layers]) for name in ("count", "doc"))
    bounds = bounds_of(np.concatenate([layer.df for layer in layers]))
    return csr_matrix((weight, doc, bounds), shape=(len(bounds) - 1, documents))


def top_products(
    left: csr_matrix, right: csr_matrix, top: int, threads: int = 1, least: float = -np.inf
) -> Matches:
    """For each row of `left`, the columns of `right` that share a term with it and score highest, above `least`."""
    parts = []
    open_rows, asked = np.arange(left.shape[0]), min(top + 1, right.shape[1])
    while len(open_rows):
        tied = []
        for start in range(0, len(open_rows), step := max(1, CELLS_AT_ONCE // asked)):
            rows = open_rows[start : start + step]
            own = left if len(rows) == left.shape[0] else left[rows]
            product = sp_matmul_topn(
                own, right, asked, threshold=least, sort=True, n_threads=min(threads, len(rows))
            )
            sizes = sizes_of(product.indptr)
            # The library breaks ties its own way, so a row whose tie runs past what it returned is asked again.
            is_tied = (sizes == asked) & (asked < right.shape[1])
            ends = product.indptr[1:][is_tied]
            is_tied[is_tied] = product.data[ends - 1] == product.data[ends - asked + min(top, asked) - 1]
            tied.append(rows[is_tied])
            row = owners(sizes)
            kept = where(~is_tied.take(row))
            parts.append(Matches(rows.take(row[kept]), product.indices[kept], product.data[kept]).best(top))
        open_rows, asked = np.concatenate(tied), min(8 * asked, right.shape[1])
    return parts[0] if len(parts) == 1 else joined(parts).best(top)
