"""A command's rows in each output format."""

import codecs
import csv
import io
import os
import re
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from pipeline.errors import PipelineError, UsageError, require
from pipeline.output.escaping import inert, json_lines, spreadsheet_text
from pipeline.output.files import replacing
from pipeline.output.layouts import LAYOUTS

if TYPE_CHECKING:
    from pipeline.output.results import Results

Rows: TypeAlias = "Results[Any]"
FORMAT_OF_ENDING = {name: name for name in ("csv", "xlsx", "jsonl", "parquet", "html", "png", "svg")}
FORMAT_OF_ENDING |= {"ndjson": "jsonl", "txt": "table"}
REPORTED = ("keywords", "tags", "terms", "contexts", "search", "similar", "groups")
PICTURES = ("png", "svg")
_SHEET_ROWS = 1_048_576
_PART_NAME = re.compile(r"part-\d+\.parquet")


def _csv_chunk(command: str, rows: Iterable[Any], _: int) -> bytes:
    text = io.StringIO()
    lines = LAYOUTS[command].cells(rows)
    csv.writer(text).writerows([spreadsheet_text(c) if type(c) is str else c for c in cells] for cells in lines)
    return text.getvalue().encode()


def _arrow_table(command: str, rows: Iterable[Any], _: int = 0) -> Any:
    arrow, layout = require("pyarrow", "parquet"), LAYOUTS[command]
    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64()}
    columns = list(zip(*layout.cells(rows), strict=True)) or [()] * len(layout.columns)
    return arrow.table(
        {
            name: arrow.array(cells, types[kind])
            for (name, kind), cells in zip(layout.columns.items(), columns, strict=True)
        }
    )


def _write_jsonl(rows: Rows, file: IO[bytes]) -> None:
    file.writelines(rows.chunks(json_lines))


def _write_csv(rows: Rows, file: IO[bytes]) -> None:
    file.write(",".join(LAYOUTS[rows.command].columns).encode() + b"\r\n")
    file.writelines(rows.chunks(partial(_csv_chunk, rows.command)))


def _write_table(rows: Rows, file: IO[bytes]) -> None:
    from pipeline.output.terminal import table_lines

    # A terminal has its own encoding, which ASCII usually only means that nobody named.
    encoding = (os.device_encoding(file.fileno()) if file.isatty() and os.name != "nt" else None) or "utf-8"
    encoding = "utf-8" if codecs.lookup(encoding).name == "ascii" else encoding
    colour = file.isatty() and not os.environ.get("NO_COLOR")
    file.writelines(
        line.encode(encoding, "backslashreplace") for line in table_lines(rows, LAYOUTS[rows.command], colour)
    )


def _write_parquet(rows: Rows, file: IO[bytes]) -> None:
    with require("pyarrow.parquet", "parquet").ParquetWriter(file, _arrow_table(rows.command, []).schema) as writer:
        for table in rows.chunks(partial(_arrow_table, rows.command)):
            writer.write_table(table)


def _write_xlsx(rows: Rows, file: IO[bytes]) -> None:
    import xlsxwriter

    layout = LAYOUTS[rows.command]
    lines = layout.cells(rows)
    with (
        tempfile.TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
    ):
        first, bold = next(lines, None), book.add_format({"bold": True})
        while first or not book.worksheets():
            sheet = book.add_worksheet(f"{rows.command} {len(book.worksheets()) + 1}".removesuffix(" 1"))
            sheet.freeze_panes(1, 0)
            for at, kind in enumerate(layout.columns.values()):
                sheet.set_column(at, at, 28 if kind is str else 10)
            sheet.write_row(0, 0, list(layout.columns), bold)
            for row, cells in enumerate(chain(filter(None, [first]), islice(lines, _SHEET_ROWS - 2)), 1):
                for at, cell in enumerate(cells):
                    if type(cell) is str:
                        sheet.write_string(row, at, inert(cell))
                    elif cell is not None:
                        sheet.write_number(row, at, cell)
            first = next(lines, None)


def _write_html(rows: Rows, file: IO[bytes]) -> None:
    from pipeline.output.pages import report

    file.write(report(rows.command, list(rows), rows.question, rows.total).encode())


def _write_picture(format: str, rows: Rows, file: IO[bytes]) -> None:
    from pipeline.output.charts.captions import chart_of
    from pipeline.output.charts.figures import Picture, terms_chart

    file.write(terms_chart(chart_of(rows.question), rows, rows.question, Picture(format)))


WRITERS: dict[str, Callable[[Rows, IO[bytes]], None]] = {
    "table": _write_table,
    "jsonl": _write_jsonl,
    "csv": _write_csv,
    "html": _write_html,
    "xlsx": _write_xlsx,
    "parquet": _write_parquet,
    **{name: partial(_write_picture, name) for name in PICTURES},
}


def format_of(path: str, given: str | None) -> str:
    named = FORMAT_OF_ENDING.get(path.rstrip("/" + os.sep).rpartition(".")[2].lower())
    if given and given not in WRITERS:
        raise UsageError(f"unknown format '{given}': choose from {', '.join(WRITERS)}")
    if not (chosen := (given if named == "table" else None) or named or given):
        raise UsageError(f"{path}: end the name with .{', .'.join(FORMAT_OF_ENDING)}, or give --format")
    if chosen == "parquet":
        require("pyarrow", "parquet")
    return chosen


def check_format(command: str, chosen: str | None) -> None:
    if chosen == "html" and command not in REPORTED:
        raise UsageError(f"there is an HTML report only for {', '.join(REPORTED)}")
    if chosen in PICTURES:
        if command != "terms":
            raise UsageError("only the terms command draws pictures")
        for module in ("matplotlib", "networkx"):
            require(module, "charts")


def _write_part(command: str, folder: str, rows: Iterable[Any], number: int) -> str:
    name = f"part-{number:06}.parquet"
    if os.path.isdir(folder):
        require("pyarrow.parquet", "parquet").write_table(_arrow_table(command, rows), os.path.join(folder, name))
    return name


def _save_parts(rows: Rows, path: str) -> None:
    """Each worker writes its own chunks, so the rows never pass through this process."""
    if os.path.isdir(path) and not all(map(_PART_NAME.fullmatch, os.listdir(path))):
        raise PipelineError(f"{path}: it holds other files than an earlier run's parts")
    with replacing(path, folder=True) as draft:
        names = list(rows.chunks(partial(_write_part, rows.command, draft)))
        if set(names) != set(os.listdir(draft)):
            raise PipelineError(f"{path}: the workers cannot write there; name a shared folder, or one .parquet file")


def save(rows: Rows, path: str, given_format: str | None) -> None:
    chosen = format_of(path, given_format)
    check_format(rows.command, chosen)
    if chosen == "parquet" and (path.endswith(("/", os.sep)) or os.path.isdir(path)):
        return _save_parts(rows, path)
    with replacing(path) as draft, open(draft, "wb") as file:
        if chosen == "csv":
            file.write(codecs.BOM_UTF8)  # without it Excel assumes the local code page
        return WRITERS[chosen](rows, file)
