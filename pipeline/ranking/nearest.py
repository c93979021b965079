"""The exact top k of each row of a sparse product, with ties going to the earlier document."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse._sparsetools import csc_matvec
from sparse_dot_topn import sp_matmul_topn

from pipeline.arrays import Floats, Ints, best_per_row, bounds_of, numbered, owners, sizes_of, where
from pipeline.counting.counts import Counts

CELLS_AT_ONCE = 4_000_000
# A row that meets more pairs than this is scored faster in a dense array than in the library's linked list.
_HEAVY_ROW_PAIRS = 60_000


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


def top_products(left: csr_matrix, right: csr_matrix, top: int, threads: int = 1, least: float = -np.inf) -> Matches:
    """For each row of `left`, the columns of `right` that share a term with it and score highest, above `least`."""
    left.sort_indices()
    met = right.indptr.take(left.indices + 1) - right.indptr.take(left.indices)
    is_open, parts = np.ones(left.shape[0], bool), []
    heavy = (
        where(sizes_of(bounds_of(met).take(left.indptr)) > _HEAVY_ROW_PAIRS).tolist() if right.shape[1] > top else []
    )
    one_row = partial(_top_of_dense_row, left, right, top, max(least, 0))
    with ThreadPoolExecutor(threads) as pool:
        for row, found in zip(heavy, (pool.map if threads > 1 else map)(one_row, heavy), strict=True):
            if found:
                parts.append(found)
                is_open[row] = False
    if is_open.any():
        parts += _top_of_sparse_rows(left, right, where(is_open), top, threads, least)
    return joined(parts).best(top)


def _dense_row(left: csr_matrix, right: csr_matrix, row: int) -> Floats:
    """`left[row] @ right`, read in place: SciPy's public way copies the terms' rows, which triples the time.

    Its kernel takes consecutive bounds. With the terms in falling order, the span between two is empty.
    """
    own = slice(*left.indptr[row : row + 2])
    terms, score = left.indices[own][::-1], np.zeros(right.shape[1], right.dtype)
    bounds = right.indptr.take(terms[:, None] + (0, 1)).ravel()
    csc_matvec(len(score), len(bounds) - 1, bounds, right.indices, right.data, left.data[own][::-1].repeat(2), score)
    return score


def _top_of_dense_row(left: csr_matrix, right: csr_matrix, top: int, floor: float, row: int) -> Matches | None:
    """For a row that meets most documents. None if too few pass `floor`, since a 0 may or may not be a match."""
    score = _dense_row(left, right, row)
    # The best of each of some blocks give a bound that few others pass, far faster than a partition.
    blocks = min(8 * top, len(score))
    if (last := np.sort(score[: len(score) // blocks * blocks].reshape(blocks, -1).max(axis=1))[-top]) <= floor:
        return None
    doc = where(score >= last)
    found = Matches(np.full(len(doc), row), doc, score.take(doc))
    return found.best(top) if len(doc) > 4 * top else found


def _top_of_sparse_rows(
    left: csr_matrix, right: csr_matrix, rows: Ints, top: int, threads: int, least: float
) -> Iterator[Matches]:
    if len(left.indices) < right.shape[0] // 4:  # the library copies all of `right` on every call
        terms, column = numbered(left.indices)
        left, right = csr_matrix((left.data, column, left.indptr), (left.shape[0], len(terms))), right[terms]
    asked = min(top + 1, right.shape[1])
    while len(rows):
        tied, step = [], max(1, CELLS_AT_ONCE // asked)
        for chunk in (rows[start : start + step] for start in range(0, len(rows), step)):
            own = left if len(chunk) == left.shape[0] else left[chunk]
            product = sp_matmul_topn(own, right, asked, threshold=least, sort=True, n_threads=min(threads, len(chunk)))
            sizes = sizes_of(product.indptr)
            # The library breaks ties its own way, so a row whose tie runs past what it gave is asked again.
            is_tied = (sizes == asked) & (asked < right.shape[1])
            ends = product.indptr[1:][is_tied]
            is_tied[is_tied] = product.data[ends - 1] == product.data[ends - asked + min(top, asked) - 1]
            tied.append(chunk[is_tied])
            row = owners(sizes)
            kept = where(~is_tied.take(row))
            found = Matches(chunk.take(row[kept]), product.indices[kept], product.data[kept])
            yield found.best(top) if asked > top + 1 else found
        rows, asked = np.concatenate(tied), min(8 * asked, right.shape[1])
