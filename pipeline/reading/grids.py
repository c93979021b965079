"""Tables that are rows of cells: CSV, TSV and spreadsheets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import IO

from pipeline.options import ReadOptions
from pipeline.reading.cells import Row, sample_of
from pipeline.reading.column_names import names_text
from pipeline.reading.columns import choose_columns
from pipeline.reading.decoding import BAD_BYTE, has_bad_byte, opened_as_text
from pipeline.reading.delimited import delimited_rows
from pipeline.reading.documents import BadRow, Document, Problem, Remark
from pipeline.reading.headers import find_header, width_of
from pipeline.reading.limits import Unreadable
from pipeline.reading.sheets import Sheet, visible_sheets

_TOTAL = re.compile(r"(?i)\W*(?:(?:grand |sub)?totals?|sum|average|[合总總総小][计計]|平均|итого|всего|среднее)\b")


def _head_of(rows: Iterator[Row]) -> list[Row]:
    return sample_of((row for row in rows if width_of(row[1])), lambda row: row[1])


def _units_row(body: list[Row]) -> int | None:
    """The number of the first row, if it has no digits and the next one has."""
    has_digits = [any(map(str.isdigit, "".join(cells))) for _, cells in body[:2]]
    return body[0][0] if has_digits == [False, True] else None


def _column_names(header: Sequence[str]) -> list[str]:
    names, uses = [], Counter[str]()
    for number, cell in enumerate(header, 1):
        name = cell.strip().replace(BAD_BYTE, "") or str(number)
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return names


def _remarks_on_header(head: list[Row], place: int | None, is_doubtful: bool) -> Iterator[str]:
    number, cells = head[place or 0]
    if is_doubtful:
        taken = "a document" if place is None else "the header"
        yield (
            f"took row {number} ({' | '.join(cells)[:60]!r}) for {taken}; "
            "to settle this, give --text-column the column's name, or its number if there is no header"
        )
    if above := [number for number, title in head[: place or 0] if width_of(title) >= width_of(cells)]:
        yield f"left out what is above the header in row {number}, from row {above[0]}"


def _rows_have_names(header: Sequence[str], body: list[Row]) -> bool:
    """R numbers the rows, and gives that column no cell in the header."""
    numbered = (len(cells) == len(header) + 1 and cells[0] == str(at) for at, (_, cells) in enumerate(body, 1))
    return len(body) > 2 and all(numbered) and all(cells[-1][:1].strip() for _, cells in body)


def grid_documents(
    file: str, rows: Iterator[Row], options: ReadOptions, delimiter: str = ""
) -> Iterator[Document | Problem]:
    if not (head := _head_of(rows)):
        return
    place, is_doubtful = find_header([cells for _, cells in head], options.text_columns)
    if place is None:
        body = head
        header = [""] * Counter(len(cells) for _, cells in head).most_common(1)[0][0]
    else:
        header, body = head[place][1], head[place + 1 :]
        header = ["", *header] if _rows_have_names(header, body) else header
    names = _column_names(header)
    sample = [dict(zip(names, cells, strict=False)) for _, cells in body if cells != header]
    used = [n for n, cell in zip(names, header, strict=True) if cell.strip() or any(row.get(n) for row in sample)]
    columns = choose_columns(used, sample, options)
    yield from (Remark(file, remark) for remark in _remarks_on_header(head, place, is_doubtful))
    units_row = _units_row(body)
    for number, cells in chain(body, rows):
        if not (content := "".join(cells)) or content.isspace():
            continue
        if BAD_BYTE in content:
            yield BadRow(file, has_bad_byte(f"row {number}"))
            continue
        if len(cells) > len(names) and width_of(cells[len(names) :]):
            if names[-1] not in columns.text:
                yield BadRow(file, f"row {number} has more cells than the header; is a quote missing?")
                continue
            # Typed by hand, with no quotes around a text that holds the delimiter.
            cells = [*cells[: len(names) - 1], delimiter.join(cells[len(names) - 1 :])]
        if len(cells) == 1 and names[0] not in columns.text:
            yield Remark(file, f"left out row {number}, which is a single cell outside the text column")
        elif cells != header:  # files that were joined end to end repeat it
            document = columns.document(file, number, {n: cell for n, cell in zip(names, cells, strict=False) if cell})
            if not document.text and (number == units_row or _TOTAL.match(" ".join(cells))):
                yield Remark(file, f"left out row {number}, which holds totals or units and no text")
            else:
                yield document


def delimited(stream: IO[bytes], file: str, options: ReadOptions, preferred: str) -> Iterator[Document | Problem]:
    rows, delimiter = delimited_rows(opened_as_text(stream, options.encoding), preferred, options.text_columns)
    return grid_documents(file, enumerate(rows, 1), options, delimiter)


def _sure_header(sheet: Sheet, options: ReadOptions) -> list[str]:
    head = [cells for _, cells in _head_of(sheet.rows())]
    place, is_doubtful = find_header(head, options.text_columns) if head else (None, False)
    return [] if place is None or (is_doubtful and len(head) < 3) else head[place]


def spreadsheet(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    sheets = visible_sheets(stream)
    # Beside a sheet that names the text column, one that does not is a cover or a legend.
    headers = {sheet.name: _sure_header(sheet, options) for sheet in sheets}
    naming = {name for name, header in headers.items() if names_text(header, options.text_columns)}
    naming = naming or {name for name, header in headers.items() if header}
    if naming and (others := [repr(sheet.name) for sheet in sheets if sheet.name not in naming]):
        yield Remark(file, f"left out the sheets with no text column: {', '.join(others)}")
        sheets = [sheet for sheet in sheets if sheet.name in naming]
    for sheet in sheets:
        name = file if len(sheets) == 1 else f"{file}/{sheet.name}"
        try:
            yield from grid_documents(name, sheet.rows(), options)
        except Unreadable as error:
            yield Problem(name, str(error))
