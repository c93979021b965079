"""Tables that are rows of cells: CSV, TSV and spreadsheets."""

import csv
import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from pipeline.options import ReadOptions
from pipeline.reading.columns import choose_columns, is_prose, names_text
from pipeline.reading.decoding import opened_as_text
from pipeline.reading.documents import BadRow, Document, Problem, Remark
from pipeline.reading.limits import DOCUMENT_BYTES, SHEET_CELLS, Unreadable

_HEAD_ROWS = 50
_HEADER_WITHIN = 15
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)

Row = tuple[int, list[str]]


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return "" if value is None else str(value)


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _header_place(head: list[Row], options: ReadOptions) -> int | None:
    """The header is the first row that names the text column, else the first that is as wide as the table."""
    widths = [_filled(cells) for _, cells in head]
    usual = max(Counter(widths).items(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))[0]
    naming = [at for at, (_, cells) in enumerate(head[:_HEADER_WITHIN]) if names_text(cells, options)]
    if naming:
        return next((at for at in naming if widths[at] >= min(2, usual)), naming[0])
    return next(at for at, width in enumerate(widths) if width >= usual - (usual > 2) or at == len(widths) - 1)


def _column_names(header: Sequence[str]) -> list[str]:
    names, uses = [], Counter[str]()
    for number, cell in enumerate(header, 1):
        name = cell.strip() or str(number)
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return names


def grid_documents(
    file: str, rows: Iterator[Row], options: ReadOptions, delimiter: str = ""
) -> Iterator[Document | Problem]:
    rows = (row for row in rows if any(map(str.strip, row[1])))
    if not (head := list(islice(rows, _HEAD_ROWS))):
        return
    place = _header_place(head, options) or 0
    header = head[place][1]
    if not names_text(header, options) and any(map(is_prose, header)):
        # No header: the columns go by their numbers, and no row is lost as a title.
        header, place = [""] * max(len(cells) for _, cells in head), -1
    names = _column_names(header)
    body = head[place + 1 :]
    used = [
        n for at, n in enumerate(names) if header[at].strip() or any(at < len(c) and c[at].strip() for _, c in body)
    ]
    columns = choose_columns(used, [dict(zip(names, cells, strict=False)) for _, cells in body], options)
    for number, cells in chain(body, rows):
        if any(map(str.strip, cells[len(names) :])):
            if names[-1] not in columns.text:
                yield BadRow(file, f"row {number} has more cells than the header; is a quote missing?")
                continue
            # Typed by hand, with no quotes around a text that holds the delimiter.
            cells = [*cells[: len(names) - 1], delimiter.join(cells[len(names) - 1 :])]
        if len(cells) == 1 and names[0] not in columns.text:
            yield Remark(file, f"left out row {number}, which is a single cell outside the text column")
        elif cells != header:  # files that were joined end to end repeat it
            yield columns.document(file, number, {name: cell for name, cell in zip(names, cells, strict=False) if cell})


def _csv_rows(lines: Iterable[str], dialect: dict[str, Any]) -> Iterator[list[str]]:
    """A line with quotes in mid-cell is taken as typed. An open quote, which would swallow rows, is an error."""
    taken: list[str] = []

    def noted(line: str) -> str:
        taken.append(line)
        return line

    reader = csv.reader(map(noted, lines), **dialect)
    while True:
        taken.clear()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1:
                raise Unreadable(
                    f"a quote on line {reader.line_num - len(taken) + 1} is not closed ({error})"
                ) from None
            yield taken[0].rstrip("\n").split(dialect["delimiter"])


def _dialect(lines: list[str], options: ReadOptions, preferred: str) -> dict[str, Any]:
    """The delimiter and quoting under which the first lines look most like a table."""

    def fitness(dialect: dict[str, Any]) -> tuple[bool, bool, float]:
        rows: list[list[str]] = []
        try:
            rows.extend(cells for cells in _csv_rows(lines, dialect) if _filled(cells))
        except Unreadable as error:
            if "unexpected end" not in str(error):
                return False, False, -1
        header = next(
            (cells for cells in rows[:_HEADER_WITHIN] if _filled(cells) > 1 and names_text(cells, options)), None
        )
        widths = Counter(map(len, rows))
        width = len(header) if header else max(widths, key=widths.__getitem__, default=0)
        return bool(header), width > 1, widths[width] / max(len(rows), 1)

    dialects = [
        {"delimiter": delimiter, "strict": True, "skipinitialspace": any(f'{delimiter} "' in line for line in lines)}
        for delimiter in dict.fromkeys(preferred + ",;\t|")
    ]
    # Many programs write tab-separated text with no quoting at all.
    dialects.append({"delimiter": "\t", "quoting": csv.QUOTE_NONE})
    scores = list(map(fitness, dialects))
    best = max(scores)
    # One column of text whose commas fall evenly is still one column.
    is_one_column = not best[0] and any(names_text([line.strip()], options) for line in lines[:1])
    return dialects[0 if is_one_column or not best[1] else scores.index(best)]


def delimited(stream: IO[bytes], file: str, options: ReadOptions, preferred: str) -> Iterator[Document | Problem]:
    csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_BYTES))
    text = opened_as_text(stream, options.encoding)
    lines = list(islice(text, 4 * _HEAD_ROWS))
    if lines and (declared := _DECLARED_DELIMITER.fullmatch(lines[0])):
        preferred, lines = declared[1], lines[1:]
    dialect = _dialect(lines, options, preferred)
    return grid_documents(file, enumerate(_csv_rows(chain(lines, text), dialect), 1), options, dialect["delimiter"])


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    if sheet.height * sheet.width > SHEET_CELLS:
        raise Unreadable(
            f"the sheet '{sheet.name}' spans over the limit of {SHEET_CELLS:,} cells; clear its stray far cells"
        )
    return enumerate((list(map(cell_text, cells)) for cells in sheet.iter_rows()), 1)


def spreadsheet(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(stream)
    except calamine.PasswordError:
        raise Unreadable("it is encrypted") from None
    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]
    sheets = [sheet for name in shown if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).height]
    # Beside a sheet that names the text column, one that does not is a cover or a legend.
    naming = [s for s in sheets if any(names_text(cells, options) for _, cells in islice(_sheet_rows(s), _HEAD_ROWS))]
    if naming and (others := [repr(sheet.name) for sheet in sheets if sheet not in naming]):
        yield Remark(file, f"left out the sheets with no text column: {', '.join(others)}")
    for sheet in (sheets := naming or sheets):
        name = file if len(sheets) == 1 else f"{file}/{sheet.name}"
        try:
            yield from grid_documents(name, _sheet_rows(sheet), options)
        except Unreadable as error:
            yield Problem(name, str(error))
