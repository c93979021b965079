"""The rows of CSV and TSV text: its delimiter, and quotes that were typed rather than escaped."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from pipeline.reading.cells import Shape, is_mostly, shape_of
from pipeline.reading.column_names import USUAL_NAMES, folded, names_text
from pipeline.reading.headers import HEADER_WITHIN, width_of
from pipeline.reading.limits import DOCUMENT_BYTES

_JUDGED_LINES = 200
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_NO_DELIMITER = "\x1f"  # for one column, whose commas are punctuation
_NEARLY_ALL = 0.8
_LONGEST_VALUE = 200
_LONGEST_LIST = 20  # in lines, within one cell

Dialect = dict[str, Any]


def _as_typed(line: str, dialect: Dialect) -> list[str]:
    """The cells of a line that is a whole row. Quotes that do not pair up are part of the text."""
    for attempt in (dialect, dialect | {"escapechar": "\\"}):
        try:
            return next(csv.reader([line], **attempt))
        except csv.Error:
            continue
    cells = line.rstrip("\n").split(dialect["delimiter"])
    return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]


def _is_value(cell: str) -> bool:
    return len(cell) < _LONGEST_VALUE and shape_of(cell) in (Shape.VALUE, Shape.CODE)


def _least_rows(lines: list[str], dialect: Dialect) -> int:
    """How many lines between two quotes must look like rows before they are taken for rows.

    A text seldom holds tabs, but its lines may well start `1,` and `2,`. A program that quotes such a text quotes
    others too.
    """
    delimiter = dialect["delimiter"]
    quoted = (line for line in lines if line.count('"') % 2 == 0 and '"' in line)
    is_escaped = any('""' in line or len(_as_typed(line, dialect)) <= line.count(delimiter) for line in quoted)
    return _LONGEST_LIST if is_escaped and delimiter != "\t" else 2


def _have_width(lines: list[str], width: int, delimiter: str) -> bool:
    """In prose and verse, a space or the line's end follows a comma."""
    even = [line.count(delimiter) == width - 1 and line.partition(delimiter)[2][:1].strip() for line in lines]
    return sum(map(bool, even)) >= _NEARLY_ALL * len(lines)


def _are_rows(lines: list[str], width: int, delimiter: str) -> bool:
    """Whether the lines between two quotes are rows of the table, and not the lines of one cell."""
    first = lines[0].split(delimiter)
    if width < 2 or len(first) < width or lines[-1].count(delimiter) < width - 1:
        return False
    if len(lines) >= _LONGEST_LIST and _have_width(lines[:_LONGEST_LIST], width, delimiter):
        return True
    if len(first) > width:
        return False
    places = [place for place, cell in enumerate(first) if _is_value(cell)]
    if delimiter != "\t" and len(lines) == 2:  # `"It cost 1,000` is no row, so only what precedes the quote counts
        places = [place for place in places if '"' not in "".join(first[:place])]

    def is_like_first(line: str) -> bool:
        cells = line.split(delimiter)
        is_punctuation = delimiter != "\t" and f"{delimiter} " in line and f"{delimiter} " not in lines[0]
        if len(cells) < width or is_punctuation:
            return False
        if places:
            return any(_is_value(cells[place]) for place in places)
        return delimiter == "\t" or cells[0] == first[0]

    if not is_like_first(lines[-1]):
        return False
    others = [line for line in lines[1:_JUDGED_LINES] if not line.isspace()]
    return sum(map(is_like_first, others)) >= _NEARLY_ALL * len(others)


def _rows(lines: Iterable[str], dialect: Dialect, least_rows: int = 2) -> Iterator[list[str]]:
    """A stray quote, as in `15" screen`, never swallows the rows that follow it."""
    lines, delimiter = iter(lines), dialect["delimiter"]
    taken: list[str] = []
    width = 0

    def noted(source: Iterable[str]) -> Iterator[str]:
        for line in source:
            taken.append(line)
            yield line

    reader = csv.reader(noted(lines), **dialect)
    while True:
        try:
            for cells in reader:
                if len(taken) < least_rows or not _are_rows(taken, width or len(cells), delimiter):
                    width = len(cells) if len(cells) > 1 else width
                    yield cells
                else:
                    yield from (_as_typed(line, dialect) for line in taken)
                taken.clear()
            return
        except csv.Error:
            # The quote that broke this row may be the one that opens the next.
            again = [taken.pop()] if len(taken) > 1 else []
            yield from (_as_typed(line, dialect) for line in taken)
            taken.clear()
            reader = csv.reader(noted(chain(again, lines)), **dialect)


def _is_key_column(cells: Sequence[str]) -> bool:
    """Whether the cells are ids, numbers or a few labels, as the start or end of a sentence is not."""
    return sum(map(_is_value, cells)) >= _NEARLY_ALL * len(cells) or 3 * len(set(cells)) <= len(cells)


def _fitness(lines: list[str], dialect: Dialect, text_columns: Sequence[str]) -> tuple[bool, bool, bool, float]:
    """Whether a dialect gives a header that names the text, gives a table, and gives it keys; and how even it is."""
    rows = [cells for cells in _rows(lines, dialect) if width_of(cells)]
    if not (wide := [at for at, cells in enumerate(rows) if len(cells) > 1]):
        return False, False, False, 0
    headers = [cells for cells in rows[:HEADER_WITHIN] if len(cells) > 1 and Shape.PROSE not in map(shape_of, cells)]
    is_named = any(names_text(cells, text_columns) for cells in headers)
    table = [rows[at] for at in wide]
    body = table[1:] or table
    has_keys = any(_is_key_column([cells[end] for cells in body]) for end in (0, -1))
    even_rows = max(Counter(map(len, table)).values())
    is_punctuation = dialect["delimiter"] in ",;" and is_mostly([cells[1].startswith(" ") for cells in table])
    is_labelled = not USUAL_NAMES.isdisjoint(map(folded, table[0]))
    is_even = even_rows >= _NEARLY_ALL * len(table)
    # Titles and totals have no delimiter, but they come before and after the table, and are few.
    is_solid = len(wide) >= _NEARLY_ALL * (wide[-1] + 1 - wide[0]) and (is_labelled or 2 * len(wide) > len(rows))
    is_table = is_solid and (has_keys or is_labelled or (is_even and not is_punctuation))
    return is_named, is_table, has_keys, even_rows / len(rows)


def _dialect(lines: list[str], delimiters: str, text_columns: Sequence[str]) -> Dialect:
    dialects = [{"delimiter": delimiter, "strict": True} for delimiter in dict.fromkeys(delimiters)]
    scores = [_fitness(lines, dialect, text_columns) for dialect in dialects]
    is_named, is_table, has_keys, _ = best = max(scores)
    # One column of text whose commas fall evenly is still one column.
    is_alone = not has_keys and any(names_text([line], text_columns) for line in lines[:1])
    if not is_named and (is_alone or not is_table):
        return {"delimiter": _NO_DELIMITER, "strict": True}
    dialect = dialects[scores.index(best)]
    return dialect | {"skipinitialspace": any(f'{dialect["delimiter"]} "' in line for line in lines)}


def delimited_rows(text: Iterator[str], preferred: str, text_columns: Sequence[str]) -> tuple[Iterator[list[str]], str]:
    """The rows, and their delimiter."""
    csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_BYTES))
    lines = list(islice(text, _JUDGED_LINES))
    delimiters = preferred + ",;\t|"
    if lines and (declared := _DECLARED_DELIMITER.fullmatch(lines[0])):
        delimiters, lines = declared[1], lines[1:]
    dialect = _dialect(lines, delimiters, text_columns)
    return _rows(chain(lines, text), dialect, _least_rows(lines, dialect)), dialect["delimiter"]
