"""The rows of a Parquet file, as plain Python values."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from pipeline.errors import require
from pipeline.reading.cells import is_mostly
from pipeline.reading.decoding import BAD_BYTE
from pipeline.reading.limits import check_expansion


def _plain_type(kind: Any, arrow: Any) -> Any:
    """Python's times stop at microseconds. Strings are taken as bytes, so that a bad one costs only its row."""
    types = arrow.types
    if types.is_timestamp(kind):
        return arrow.timestamp("us", kind.tz)
    if types.is_time64(kind):
        return arrow.time64("us")
    if types.is_duration(kind):
        return arrow.duration("us")
    if types.is_list(kind) or types.is_large_list(kind):
        return arrow.large_list(_plain_type(kind.value_type, arrow))
    if types.is_struct(kind):
        return arrow.struct([field.with_type(_plain_type(field.type, arrow)) for field in kind])
    return arrow.large_binary() if types.is_string(kind) or types.is_large_string(kind) else kind


def _decoded(value: Any, if_binary: str) -> Any:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return if_binary
    if isinstance(value, dict):
        return {key: _decoded(inner, "") for key, inner in value.items()}
    return [_decoded(inner, "") for inner in value] if isinstance(value, list | tuple) else value


def _values(column: Any, arrow: Any) -> list[Any]:
    is_string = arrow.types.is_string(column.type) or arrow.types.is_large_string(column.type)
    if is_string or arrow.types.is_integer(column.type):
        with suppress(UnicodeDecodeError):
            return list(column.to_pylist())
    plain = column.cast(_plain_type(column.type, arrow), safe=False)
    try:
        values = [_decoded(value, BAD_BYTE) for value in plain.to_pylist()]
    except OverflowError:  # a date outside Python's years
        return list(plain.cast(arrow.string()).to_pylist())
    if BAD_BYTE in values and not is_string and not is_mostly([_is_text(value) for value in values if value]):
        return [None] * len(values)  # pictures or hashes
    return values


def _is_text(value: str) -> bool:
    return value != BAD_BYTE and "\0" not in value


def parquet_rows(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    arrow = require("pyarrow", "parquet")
    table = require("pyarrow.parquet", "parquet").ParquetFile(stream)
    groups = [table.metadata.row_group(at) for at in range(table.num_row_groups)]
    check_expansion(sum(group.total_byte_size for group in groups), stream.seek(0, 2))
    for batch in table.iter_batches(1024, use_threads=False):
        names = batch.schema.names
        for values in zip(*(_values(column, arrow) for column in batch.columns), strict=True):
            yield dict(zip(names, values, strict=True))
