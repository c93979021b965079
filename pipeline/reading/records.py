"""Tables that are records with named fields: JSON Lines, JSON and Parquet."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import IO, Any

from pipeline.analysis.chars import encodable
from pipeline.errors import require
from pipeline.options import ReadOptions
from pipeline.reading.columns import Columns, choose_columns, folded, names_text
from pipeline.reading.decoding import opened_as_text
from pipeline.reading.documents import BadRow, Document, Problem, Remark
from pipeline.reading.grids import cell_text
from pipeline.reading.limits import DOCUMENT_BYTES, JSON_DEPTH, Unreadable, check_expansion, too_large

_HEAD_RECORDS = 100
_TOO_DEEP = f"it nests JSON deeper than the limit of {JSON_DEPTH} levels"
# Not strict: people type tabs and line breaks straight into strings.
_DECODER = json.JSONDecoder(strict=False)

Record = tuple[int, dict[str, str] | Problem]


def _cells(value: Any, name: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > JSON_DEPTH:
        raise Unreadable(_TOO_DEEP)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name}.{key}" if name else str(key), depth + 1)
    elif isinstance(value, list):
        yield name, "\n".join(cell for inner in value for _, cell in _cells(inner, "", depth + 1))
    else:
        yield name or "text", value.decode() if isinstance(value, bytes) else cell_text(value)


def flattened(value: Any) -> dict[str, str]:
    """A record's fields as strings. Nested fields are named `outer.inner`, and a list is a line an item."""
    if type(value) is dict:
        for cell in value.values():
            if type(cell) is not str:
                break
        else:
            return value
    return dict(_cells(value if isinstance(value, dict) else {"text": value}, "", 0))


def line_records(lines: Iterable[tuple[int, str]], file: str) -> Iterator[Record]:
    for row, line in lines:
        try:
            if (line := line.lstrip("\ufeff")) and not line.isspace():
                yield row, flattened(_DECODER.decode(line))
        except (RecursionError, Unreadable):
            yield row, BadRow(file, f"line {row}: {_TOO_DEEP}")
        except ValueError as error:
            yield row, BadRow(file, f"line {row} is not JSON ({getattr(error, 'msg', error)})")


def columns_of(head: list[Record], options: ReadOptions) -> Columns | None:
    sample = [cells for _, cells in head if isinstance(cells, dict)]
    return choose_columns(list(dict.fromkeys(chain(*sample))), sample, options) if sample else None


def head_of(records: Iterator[Record]) -> list[Record]:
    return list(islice(records, _HEAD_RECORDS))


def _without_surrogates(document: Document) -> Document:
    """JSON can escape half of a surrogate pair, which nothing can store. Batching cleans the text itself."""
    file, text, row, given_id, others, title, date = document
    if not others and not title and (given_id or "").isascii():
        return document
    others = {encodable(name): encodable(cell) for name, cell in others.items()}
    return Document(file, text, row, given_id and encodable(given_id), others, encodable(title), encodable(date))


def record_documents(
    file: str, records: Iterator[Record], options: ReadOptions, columns: Columns | None = None
) -> Iterator[Document | Problem]:
    head = [] if columns else head_of(records)
    if not (columns := columns or columns_of(head, options)):
        yield from (cells for _, cells in head[:1] if isinstance(cells, Problem))
        return
    wanted = {folded(name): name for name in (*columns.text, columns.id, columns.title, columns.date) if name}
    textless = []
    for row, cells in chain(head, records):
        if isinstance(cells, Problem):
            yield cells
            continue
        if columns.text[-1] not in cells:
            cells = {wanted.get(folded(name), name): cell for name, cell in cells.items()}
            if cells.keys().isdisjoint(columns.text):
                textless.append(row)
        yield _without_surrogates(columns.document(file, row, cells))
    if textless:
        yield Remark(
            file, f"{len(textless)} rows, from row {textless[0]}, lack '{columns.text[-1]}' and count as empty"
        )


def lines_of(text: IO[str]) -> Iterator[tuple[int, str]]:
    for row in count(1):
        if not (line := text.readline(2 * DOCUMENT_BYTES)):
            return
        if len(line) == 2 * DOCUMENT_BYTES:
            raise Unreadable(too_large("a line"))
        yield row, line


def starts_array(stream: IO[bytes]) -> bool:
    """Whether a file that is named as JSON Lines holds one array."""
    head = stream.read(64).translate(None, b"\0 \t\r\n\xef\xbb\xbf\xff\xfe")
    stream.seek(0)
    return head.startswith(b"[{")


def json_lines(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    if starts_array(stream):
        return json_array(stream, file, options)
    return record_documents(file, line_records(lines_of(opened_as_text(stream, options.encoding)), file), options)


def _json_values(text: str) -> Iterator[Any]:
    """One value, or several: JSON Lines is often saved as .json."""
    at = 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, at = _DECODER.raw_decode(text, at)
        except RecursionError:
            raise Unreadable(_TOO_DEEP) from None
        except ValueError as error:
            raise Unreadable(f"it is not JSON ({error})") from None
        yield value


def json_array(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    values = list(_json_values(opened_as_text(stream, options.encoding).read()))
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    elif len(values) == 1 and isinstance(values[0], dict):
        # An API's answer, such as {"total": 2, "items": [...]}, unless it is itself a document.
        tables = [v for v in values[0].values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(tables) == 1 and not names_text(list(values[0]), options):
            values = tables[0]
    return record_documents(file, enumerate(map(flattened, values), 1), options)


def parquet(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    table = require("pyarrow.parquet", "parquet").ParquetFile(stream)
    groups = [table.metadata.row_group(at) for at in range(table.num_row_groups)]
    check_expansion(sum(group.total_byte_size for group in groups), stream.seek(0, 2))
    values = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(1024, use_threads=False))
    return record_documents(file, enumerate(map(flattened, values), 1), options)
