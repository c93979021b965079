"""The exact top k of each row of a sparse product, with ties going to the earlier document."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise, starmap
from operator import call
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import (
    Flags,
    Floats,
    Ints,
    best_per_row,
    bounds_of,
    changes,
    concatenated,
    only_rows,
    run_bounds,
    sizes_of,
    where,
)
from pipeline.counting.counts import Postings

CELLS_AT_ONCE = 4_000_000
_CELLS_IN_CACHE = 400_000
# A sparse product spends as long on a pair as a dense one on this many documents.
_CELLS_PER_PAIR = 50


class Matches(NamedTuple):
    row: Ints
    doc: Ints
    score: Floats

    def where(self, kept: Ints) -> "Matches":
        return only_rows(self, kept)

    def best(self, top: int) -> "Matches":
        """By row, then by rank."""
        return self.where(best_per_row(self.row, self.score, self.doc, top))


def joined(parts: Sequence[Matches]) -> Matches:
    return concatenated([Matches(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32)), *parts])


def stacked(layers: Sequence[Postings], documents: int) -> csr_matrix:
    """The layers' rows, one layer after another, as a matrix of terms by documents."""
    weight, doc = (np.concatenate([getattr(layer, name) for layer in layers]) for name in ("values", "doc"))
    bounds = bounds_of(np.concatenate([layer.df for layer in layers]))
    return csr_matrix((weight, doc, bounds), shape=(len(bounds) - 1, documents))


def only_columns(matrix: csr_matrix, is_kept: Flags | None) -> csr_matrix:
    """With the other columns emptied. None keeps all."""
    if is_kept is None or is_kept.all():
        return matrix
    kept = where(is_kept.take(matrix.indices))
    return csr_matrix(
        (matrix.data.take(kept), matrix.indices.take(kept), kept.searchsorted(matrix.indptr)), matrix.shape
    )


def as_ones(matrix: csr_matrix) -> csr_matrix:
    """With 1 for every entry."""
    return csr_matrix((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)


def _runs(work: Ints, limit: int) -> list[slice]:
    """Consecutive rows, in runs of about this much work."""
    return list(starmap(slice, pairwise(run_bounds(changes(bounds_of(work)[:-1] // limit)).tolist())))


def top_products(left: csr_matrix, right: csr_matrix, top: int, threads: int = 1, least: float = 0) -> Matches:
    """For each row of `left`, the columns of `right` that score highest, above `least`, which is not negative."""
    left.sort_indices()
    pairs, columns = (as_ones(left) @ sizes_of(right.indptr).astype(left.dtype)).astype(np.int64), right.shape[1]
    is_light = pairs * _CELLS_PER_PAIR < columns
    work = np.where(is_light, pairs + 1, pairs + columns)
    jobs = [
        partial(method, left, right, rows[run], work.take(rows[run]), top, least)
        for method, rows in ((_top_of_light_rows, where(is_light)), (_top_of_heavy_rows, where(~is_light)))
        for run in _runs(work.take(rows), CELLS_AT_ONCE)
    ]
    if len(jobs) == 1:
        return jobs[0]()
    with ThreadPoolExecutor(threads) as pool:
        found = joined(list(pool.map(call, jobs)))
    return found.where(found.row.argsort(kind="stable"))


def _top_of_light_rows(left: csr_matrix, right: csr_matrix, rows: Ints, _: Ints, top: int, least: float) -> Matches:
    product = left[rows] @ right
    found = Matches(rows.repeat(sizes_of(product.indptr)), product.indices, product.data)
    return found.where(where(found.score > least)).best(top)


def _top_of_heavy_rows(left: csr_matrix, right: csr_matrix, rows: Ints, work: Ints, top: int, least: float) -> Matches:
    """A few rows at a time are scored in a dense array: `toarray` adds up the entries of one cell."""
    left, columns, parts = left[rows], right.shape[1], []
    width = min(columns, max(math.isqrt(columns * top), 2 * top))
    depth = -(-columns // width)
    for run in _runs(work, _CELLS_IN_CACHE):
        bounds = left.indptr[run.start : run.stop + 1]
        entries = slice(bounds[0], bounds[-1])
        met = right[left.indices[entries]]
        met.data *= left.data[entries].repeat(sizes_of(met.indptr))
        cells = csr_matrix(
            (met.data, met.indices, met.indptr.take(bounds - bounds[0])), (len(bounds) - 1, depth * width)
        )
        found = _near_the_top(cells.toarray().reshape(-1, depth, width), top, least)
        parts.append(found._replace(row=rows.take(run.start + found.row)))
    return joined(parts).best(top)


def _near_the_top(scores: Floats, top: int, least: float) -> Matches:
    """Each row is folded into a table. The best of its columns give a bound that few scores reach, in one pass."""
    width, best = scores.shape[2], scores.max(axis=1)
    above_least = np.nextafter(least, np.inf, dtype=scores.dtype)
    bound = np.maximum(np.partition(best, max(width - top, 0))[:, max(width - top, 0)], above_least)
    row, column = np.divmod(where((best >= bound[:, None]).ravel()), width)
    near = scores[row, :, column]
    place, depth = np.divmod(reached := where((near >= bound.take(row)[:, None]).ravel()), scores.shape[1])
    return Matches(row.take(place), depth * width + column.take(place), near.take(reached))
