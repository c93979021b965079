"""The cells of a workbook, as its user sees them."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple

from pipeline.reading.cells import Row, Shape, cell_text, shape_of
from pipeline.reading.limits import SHEET_CELLS, Unreadable

Overrides = dict[int, dict[int, str]]  # cells by row and column, both from 0

# A format such as 00000 or 000-0000, which shows a number as an id or a postcode.
_ZERO_PADDED = re.compile(r'(?:"[^"]*"|\\.)*00(?:0|-|\\.|"[^"]*")*')
_FORMAT_PIECE = re.compile(r'"([^"]*)"|\\(.)|(-)|0')
_MAY_PAD = re.compile(rb'formatCode="(?:&quot;[^&]*&quot;|\\.)*00')


def _padded(number: int, number_format: str) -> str:
    pieces = [piece[piece.lastindex] if piece.lastindex else None for piece in _FORMAT_PIECE.finditer(number_format)]
    places = pieces.count(None)
    digits = str(number).zfill(places)
    # Digits that have no place of their own go with the first.
    first = len(digits) - places + 1
    of_place = iter([digits[:first], *digits[first:]])
    return "".join(next(of_place) if piece is None else piece for piece in pieces)


def _pads_numbers(stream: IO[bytes]) -> bool:
    if not zipfile.is_zipfile(stream):
        return False
    with zipfile.ZipFile(stream) as archive:
        return "xl/styles.xml" in archive.namelist() and bool(_MAY_PAD.search(archive.read("xl/styles.xml")))


def _padded_numbers(stream: IO[bytes]) -> dict[str, Overrides]:
    """calamine knows no number formats. openpyxl does, but is too slow to read every workbook."""
    import openpyxl

    found: dict[str, Overrides] = defaultdict(lambda: defaultdict(dict))
    with warnings.catch_warnings(action="ignore"):  # about the features that it would not save
        for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            for cell in chain.from_iterable(sheet.iter_rows()):
                if type(cell.value) is int and cell.value >= 0 and _ZERO_PADDED.fullmatch(cell.number_format):
                    found[sheet.title][cell.row - 1][cell.column - 1] = _padded(cell.value, cell.number_format)
    return found


class Sheet(NamedTuple):
    name: str
    cells: Any
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # the first and last cell of each range
    padded: Overrides

    def rows(self) -> Iterator[Row]:
        """A label that is merged over several rows belongs to each of them."""
        left = self.cells.start[1]
        last_row_of = {(row, column - left): last for (row, column), (last, _) in self.merged if last > row}
        labels: dict[int, tuple[str, int]] = {}
        for row, values in enumerate(self.cells.iter_rows()):
            cells = list(map(cell_text, values))
            for column, cell in self.padded.get(row, {}).items():
                cells[column - left] = cell
            for column, cell in enumerate(cells if last_row_of and any(cells) else ()):
                if (row, column) in last_row_of and shape_of(cell) is not Shape.PROSE:
                    labels[column] = cell, last_row_of[row, column]
                elif column in labels and row <= labels[column][1]:
                    cells[column] = labels[column][0]
            yield row + 1, cells


def visible_sheets(stream: IO[bytes]) -> list[Sheet]:
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(stream)
    except calamine.PasswordError:
        raise Unreadable("it is encrypted") from None

    def loaded(name: str) -> tuple[Any, list[Any]]:
        try:
            cells = book.get_sheet_by_name(name, load_merged_cells=True)
            return cells, cells.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            return book.get_sheet_by_name(name, load_merged_cells=False), []
        except calamine.CalamineError as error:
            if "limit exceeded" not in str(error):
                raise
            raise Unreadable(
                f"the sheet '{name}' spans over the limit of {SHEET_CELLS:,} cells; clear its stray far cells"
            ) from None

    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == calamine.SheetVisibleEnum.Visible]
    contents = {name: loaded(name) for name in shown}
    padded = _padded_numbers(stream) if _pads_numbers(stream) else {}
    return [
        Sheet(name, cells, merged, padded.get(name, {})) for name, (cells, merged) in contents.items() if cells.height
    ]
