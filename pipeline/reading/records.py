"""Tables that are records with named fields: JSON Lines, JSON and Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import IO, Any

from pipeline.analysis.chars import encodable
from pipeline.options import ReadOptions
from pipeline.reading.cells import cell_text, sample_of
from pipeline.reading.column_names import folded
from pipeline.reading.columns import Columns, choose_columns
from pipeline.reading.decoding import BAD_BYTE, has_bad_byte, opened_as_text
from pipeline.reading.documents import BadRow, Document, Problem, Remark
from pipeline.reading.grids import grid_documents
from pipeline.reading.json_tables import rows_in
from pipeline.reading.limits import DOCUMENT_BYTES, JSON_DEPTH, Unreadable, too_large
from pipeline.reading.parquet import parquet_rows

_TOO_DEEP = f"it nests JSON deeper than the limit of {JSON_DEPTH} levels"
# Not strict: people type tabs and line breaks straight into strings.
_DECODER = json.JSONDecoder(strict=False)
_NOT_JSON = b"\0 \t\r\n\xef\xbb\xbf\xff\xfe"  # spaces and byte order marks, in any encoding
_OBJECT_A_LINE = re.compile(r"\s*\{.*\}[ \t]*\n\s*\S")

Record = tuple[int, dict[str, str] | Problem]


def _cells(value: Any, name: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > JSON_DEPTH:
        raise Unreadable(_TOO_DEEP)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name}.{key}" if name else str(key), depth + 1)
    elif isinstance(value, list):
        # A chat's message is a list of runs: plain strings, and objects such as {"type": "bold", "text": "Hi"}.
        runs = [inner["text"] if isinstance(inner, dict) and "text" in inner else inner for inner in value]
        joint = "" if runs != value and str in map(type, value) else "\n"
        yield name, joint.join(cell for inner in runs for _, cell in _cells(inner, "", depth + 1))
    else:
        yield name or "text", cell_text(value)


def flattened(value: Any) -> dict[str, str]:
    """A record's fields as strings. Nested fields are named `outer.inner`, and a list is a line an item."""
    if type(value) is dict:
        cells = value.copy()
        for name, cell in value.items():
            if type(cell) is not str:
                if isinstance(cell, (dict, list)):
                    break
                cells[name] = cell_text(cell)
        else:
            return cells
    return dict(_cells(value if isinstance(value, dict) else {"text": value}, "", 0))


def _bad_line(line: str, file: str, reason: str) -> Problem:
    """A file that stops inside a line was cut short, and an index must not take its missing rows for deleted."""
    return BadRow(file, reason) if line.endswith("\n") else Problem(file, f"{reason}; the file seems cut short")


def line_records(lines: Iterable[tuple[int, str]], file: str) -> Iterator[Record]:
    for row, line in lines:
        try:
            if BAD_BYTE in line:
                yield row, _bad_line(line, file, has_bad_byte(f"line {row}"))
            elif (line := line.lstrip("\ufeff")) and not line.isspace():
                yield row, flattened(_DECODER.decode(line))
        except (RecursionError, Unreadable):
            yield row, BadRow(file, f"line {row}: {_TOO_DEEP}")
        except ValueError as error:
            yield row, _bad_line(line, file, f"line {row} is not JSON ({getattr(error, 'msg', error)})")


def columns_of(head: list[Record], options: ReadOptions) -> Columns | None:
    sample = [cells for _, cells in head if isinstance(cells, dict)]
    return choose_columns(list(dict.fromkeys(chain(*sample))), sample, options) if sample else None


def head_of(records: Iterator[Record]) -> list[Record]:
    return sample_of(records, lambda record: record[1].values() if isinstance(record[1], dict) else ())


def _without_surrogates(document: Document) -> Document:
    """JSON can escape half of a surrogate pair, which nothing can store. Batching cleans the text itself."""
    file, text, row, given_id, others, title, date = document
    rest = "".join((given_id or "", *others, *others.values())) if others else given_id
    if not rest or encodable(rest) == rest:
        return document
    others = {encodable(name): encodable(cell) for name, cell in others.items()}
    return Document(file, text, row, given_id and encodable(given_id), others, encodable(title), encodable(date))


def record_documents(
    file: str, records: Iterator[Record], options: ReadOptions, columns: Columns | None = None
) -> Iterator[Document | Problem]:
    head = [] if columns else head_of(records)
    if not (columns := columns or columns_of(head, options)):
        yield from (Problem(*cells) for _, cells in head[:1] if isinstance(cells, Problem))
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
    """Whether a file that is named as JSON Lines holds one value, on one line or over many."""
    first, rest = stream.readline(2 * DOCUMENT_BYTES), stream.read(4096)
    stream.seek(0)
    start = first[:64].translate(None, _NOT_JSON)
    return start.startswith(b"[{") or start in (b"[", b"{") or not rest.translate(None, _NOT_JSON)


def _line_documents(text: IO[str], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    return record_documents(file, line_records(lines_of(text), file), options)


def json_lines(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    if starts_array(stream):
        return json_array(stream, file, options)
    return _line_documents(opened_as_text(stream, options.encoding), file, options)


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


def _checked_records(values: Iterable[Any], file: str) -> Iterator[Record]:
    for row, cells in enumerate(map(flattened, values), 1):
        is_damaged = BAD_BYTE in "".join(chain(cells, cells.values()))
        yield row, BadRow(file, has_bad_byte(f"row {row}")) if is_damaged else cells


def json_array(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    text = opened_as_text(stream, options.encoding)
    try:
        values, left_out = rows_in(list(_json_values(content := text.read())), options.text_columns)
    except Unreadable:
        if not _OBJECT_A_LINE.match(content):
            raise
        text.seek(0)
        yield from _line_documents(text, file, options)  # where a broken line costs only itself
        return
    if left_out:
        yield Remark(file, f"left out the text in {', '.join(left_out[:10])}; choose with --text-column")
    if values and all(isinstance(value, list) for value in values):
        rows = ([flattened([cell])["text"] for cell in cells] for cells in values)
        yield from grid_documents(file, enumerate(rows, 1), options)
    else:
        yield from record_documents(file, _checked_records(values, file), options)


def parquet(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    return record_documents(file, _checked_records(parquet_rows(stream), file), options)
