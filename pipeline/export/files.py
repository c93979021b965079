"""Exporting the document-term matrix to a file or a database."""

import zipfile
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_matrix
from xxhash import xxh3_64_hexdigest

from pipeline.arrays import Floats, Ints, owners, sizes_of
from pipeline.errors import require
from pipeline.export.matrix import Matrix
from pipeline.output.files import replacing

LONGEST_TERM = 200
_ROWS_AT_ONCE = 200


def bounded(term: str) -> str:
    """A term that fits a database key or a fixed-width array, and is still distinct."""
    term = term.replace("\0", "␀")
    return term if len(term) <= LONGEST_TERM else f"{term[: LONGEST_TERM - 17]}…{xxh3_64_hexdigest(term.encode())}"


def long_form(matrix: csr_matrix) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Row numbers, column numbers and values, some rows at a time."""
    for start in range(0, matrix.shape[0], _ROWS_AT_ONCE):
        rows = matrix[start : start + _ROWS_AT_ONCE]
        yield owners(sizes_of(rows.indptr)) + start, rows.indices, rows.data


def save_npz(matrix: Matrix, path: str) -> None:
    """`scipy.sparse.load_npz` reads the weights, and `numpy.load` the ids and vocabulary."""
    weights, vocabulary = matrix.weights, np.array(list(map(bounded, matrix.vocabulary)), str)
    arrays = {name: getattr(weights, name) for name in ("data", "indices", "indptr", "shape")}
    arrays |= {"format": b"csr", "ids": np.array(matrix.ids, str), "vocabulary": vocabulary}
    # `numpy.savez_compressed` has no choice of level, and takes several times as long.
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, array)


def save_parquet(matrix: Matrix, path: str) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    ids, terms = (arrow.array(names, arrow.large_string()) for names in (matrix.ids, matrix.vocabulary))
    cells, counts = matrix.weights.tocoo(), matrix.counts.tocoo()
    place = (counts.row.astype(np.int64) << 32 | counts.col).searchsorted(cells.row.astype(np.int64) << 32 | cells.col)
    table = arrow.table(
        {"id": ids.take(cells.row), "term": terms.take(cells.col), "count": counts.data[place], "tfidf": cells.data}
    )
    with replacing(path) as draft, open(draft, "wb") as file:
        parquet.write_table(table, file)
