"""The exact top k of each row of a sparse product, with ties going to the earlier document."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from operator import call
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse._sparsetools import csc_matvec

from pipeline.arrays import Floats, Ints, best_per_row, bounds_of, sizes_of, spread, where
from pipeline.counting.counts import Counts

CELLS_AT_ONCE = 4_000_000
_CELLS_IN_CACHE = 200_000
# A sparse product spends as long on a pair as a dense one on this many documents.
_CELLS_PER_PAIR = 50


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


def top_products(left: csr_matrix, right: csr_matrix, top: int, threads: int = 1, least: float = 0) -> Matches:
    """For each row of `left`, the columns of `right` that score highest, above `least`, which is not negative."""
    left.sort_indices()
    met = right.indptr.take(left.indices + 1) - right.indptr.take(left.indices)
    pairs, columns = sizes_of(bounds_of(met).take(left.indptr)), right.shape[1]
    is_light = pairs * _CELLS_PER_PAIR < columns
    jobs = [
        partial(method, left, right, rows[at : at + step], top, least)
        for method, rows, step in (
            (_top_of_light_rows, where(is_light), max(1, _CELLS_PER_PAIR * CELLS_AT_ONCE // columns)),
            (_top_of_heavy_rows, where(~is_light), max(1, CELLS_AT_ONCE // columns)),
        )
        for at in range(0, len(rows), step)
    ]
    if len(jobs) == 1:
        return jobs[0]()
    with ThreadPoolExecutor(threads) as pool:
        found = joined(list(pool.map(call, jobs)))
    return found.where(found.row.argsort(kind="stable"))


def _top_of_light_rows(left: csr_matrix, right: csr_matrix, rows: Ints, top: int, least: float) -> Matches:
    product = left[rows] @ right
    found = Matches(rows.repeat(sizes_of(product.indptr)), product.indices, product.data)
    return found.where(where(found.score > least)).best(top)


def _top_of_heavy_rows(left: csr_matrix, right: csr_matrix, rows: Ints, top: int, least: float) -> Matches:
    """Each row is scored in a dense array, reading `right` in place: SciPy's public way would copy the terms' rows.

    Its kernel takes consecutive bounds. With the terms in falling order, the span between two is empty.
    """
    sizes, columns = left.indptr.take(rows + 1) - left.indptr.take(rows), right.shape[1]
    entry = spread(-left.indptr.take(rows + 1) + 1, sizes)
    terms, weights = left.indices.take(-entry), left.data.take(-entry).repeat(2)
    bounds = np.stack((right.indptr.take(terms), right.indptr.take(terms + 1)), axis=1).ravel()
    spans = list(pairwise((2 * bounds_of(sizes)).tolist()))
    width = min(columns, max(math.isqrt(columns * top), 2 * top))
    block = np.empty((min(len(rows), max(1, _CELLS_IN_CACHE // columns)), -(-columns // width), width), right.dtype)
    parts = []
    for at in range(0, len(rows), len(block)):
        scores = block[: len(rows) - at]
        scores.fill(0)
        for score, (low, high) in zip(scores.reshape(len(scores), -1), spans[at : at + len(block)], strict=True):
            csc_matvec(columns, high - low - 1, bounds[low:high], right.indices, right.data, weights[low:high], score)
        found = _near_the_top(scores, top, least)
        parts.append(found._replace(row=rows.take(at + found.row)))
    return joined(parts).best(top)


def _near_the_top(scores: Floats, top: int, least: float) -> Matches:
    """Each row is folded into a table. The best of its columns give a bound that few scores reach, in one pass."""
    width, best = scores.shape[2], scores.max(axis=1)
    above_least = np.nextafter(least, np.inf, dtype=scores.dtype)
    bound = np.maximum(np.partition(best, max(width - top, 0))[:, max(width - top, 0)], above_least)
    row, column = np.divmod(where((best >= bound[:, None]).ravel()), width)
    near = scores[row, :, column]
    at, depth = np.divmod(reached := where((near >= bound.take(row)[:, None]).ravel()), scores.shape[1])
    return Matches(row.take(at), depth * width + column.take(at), near.take(reached))
