"""Small steps on sparse matrices and on tables of columns."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Floats, Ints, look_up, ordered_by, owners, sizes_of

ABSENT = -1  # in place of a row or column


def flag_matrix(row: Ints, column: Ints, shape: tuple[int, int]) -> csr_matrix:
    """Ones in the given cells, however often a cell is named."""
    matrix = csr_matrix((np.ones(len(row), np.float32), (row, column)), shape)
    matrix.data[:] = 1
    return matrix


def rows_of(matrix: csr_matrix) -> Ints:
    """The row of each stored value."""
    return owners(sizes_of(matrix.indptr))


def cells(matrix: csr_matrix, row: Ints, column: Ints) -> Floats:
    """The values in some cells. An ABSENT column gives 0."""
    matrix.sort_indices()
    stored = rows_of(matrix).astype(np.int64) * matrix.shape[1] + matrix.indices
    wanted = np.where(column < 0, -1, row.astype(np.int64) * matrix.shape[1] + column)
    return look_up(stored, matrix.data, wanted)


def column_sums(matrix: csr_matrix) -> Floats:
    return np.bincount(matrix.indices, matrix.data, matrix.shape[1])


def normalised(weight: Floats, row: Ints) -> Floats:
    """Scaled so that each row has length 1."""
    scaled: Floats = weight / np.sqrt(np.bincount(row, weight**2)).take(row)
    return scaled.astype(np.float32)


def picked(values: Floats, place: Ints) -> Floats:
    """Like `take`, with zeros for ABSENT."""
    found: Floats = np.append(values, np.zeros(1, values.dtype)).take(place)
    return found


def places_in(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted key is among keys in any order, or ABSENT."""
    order, ordered = ordered_by(keys)
    return look_up(ordered, order, wanted, ABSENT)


def records(columns: Mapping[str, Floats], dtype: type = np.float32) -> Floats:
    """Named columns as one array, whose rows can be picked together."""
    table = np.empty(len(next(iter(columns.values()))), [(name, dtype) for name in columns])
    for name, column in columns.items():
        table[name] = column
    return table


def columns_of(table: Floats) -> dict[str, Floats]:
    """The reverse of `records`."""
    return {name: table[name] for name in table.dtype.names or ()}
