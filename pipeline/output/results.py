"""What the commands return in Python."""

import marshal
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import chain, islice
from typing import Any, TypeVar, overload

from pipeline.errors import UsageError, require
from pipeline.execution.runner import RowJobs
from pipeline.execution.tuning import paused_collection
from pipeline.output import formats
from pipeline.output.layouts import LAYOUTS
from pipeline.output.question import Question
from pipeline.rows import Quality

Row = TypeVar("Row")
T = TypeVar("T")

_PREVIEW_LINES = 60
_NO_QUESTION = Question()


class _Chunk(list[Any]):
    """Rows hold only built-in types, which `marshal` sends from a worker three times faster than `pickle`."""

    def __reduce__(self) -> tuple[Any, ...]:
        return marshal.loads, (marshal.dumps(self.copy()),)


def _listed(rows: Iterable[Row], _: int) -> list[Row]:
    return _Chunk(rows)


class Results(Sequence[Row]):
    """A sequence of rows, each a dictionary like a line of `--format jsonl`.

    Streamed results are computed as they are iterated or saved, and are held only once indexed or measured.
    """

    def __init__(
        self, command: str, rows: list[Row] | RowJobs, check_output: Callable[[str], None] | None = None
    ) -> None:
        self.command, self._rows, self._check_output = command, rows, check_output
        self.quality: Quality | None = None  # with `learn`
        self.caller_index: tuple[Sequence[str], Any] | None = None  # the ids, and the pandas index that they came from
        self.question = _NO_QUESTION
        self.total: int | None = None  # of `contexts` and `documents`: how many there are, listed or not

    def chunks(self, formatter: Callable[[Iterable[Row], int], T]) -> Iterator[T]:
        return iter([formatter(self._rows, 0)]) if isinstance(self._rows, list) else self._rows.chunks(formatter)

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.chunks(_listed))

    def to_list(self) -> list[Row]:
        if not isinstance(self._rows, list):
            with paused_collection():
                self._rows = list(iter(self))
        return self._rows

    def __len__(self) -> int:
        return len(self.to_list())

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        return self.to_list()[at]

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self.command, self.to_list())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self.to_list() == list(other)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write .csv, .xlsx, .jsonl, .parquet or .html, by the name's ending. Terms can also be .png or .svg."""
        if self._check_output:
            self._check_output(os.fspath(path))
        formats.save(self, os.fspath(path), format)

    def to_pandas(self) -> Any:
        """A data frame with a line for each keyword, hit or neighbour. Ids from a pandas index keep their type."""
        layout = LAYOUTS[self.command]
        types = {name: {str: "string", int: "Int64", float: "float64"}[kind] for name, kind in layout.columns.items()}
        frame = require("pandas", "pandas").DataFrame(layout.cells(self), columns=list(layout.columns)).astype(types)
        if self.caller_index:
            ids, index = self.caller_index
            label_of = dict(zip(ids, index, strict=True))
            for name in {"id", "similar"} & types.keys():
                if frame[name].dropna().isin(label_of).all():  # and not groups' names or a new text's
                    frame[name] = frame[name].astype(object).map(label_of)
        return frame

    def keyword_lists(self) -> list[list[str]]:
        """Each row's keywords without their scores, ready to be a column of a data frame."""
        rows: Iterable[Any] = self
        if self.command not in ("keywords", "tags", "groups"):
            raise UsageError(f"the rows of {self.command} have no keywords")
        return [[keyword["term"] for keyword in row["keywords"]] for row in rows]

    def to_polars(self) -> Any:
        layout = LAYOUTS[self.command]
        return require("polars", "polars").DataFrame(list(layout.cells(self)), layout.columns, orient="row")

    def __repr__(self) -> str:
        from pipeline.output.terminal import table_lines

        lines = list(table_lines(islice(self, _PREVIEW_LINES), LAYOUTS[self.command], colour=False))
        return "".join(lines[:_PREVIEW_LINES] + ["…"] * (len(lines) > _PREVIEW_LINES)).rstrip("\n")

    def _repr_html_(self) -> str:
        from pipeline.output.terminal import shown

        layout = LAYOUTS[self.command]
        lines = list(islice(layout.cells(self), _PREVIEW_LINES + 1))
        head = "".join(f"<th>{name}</th>" for name in layout.columns)
        body = "".join(
            f"<tr>{''.join(f'<td>{escape(shown(cell))}</td>' for cell in cells)}</tr>"
            for cells in lines[:_PREVIEW_LINES]
        )
        more = "<p>… and more: see <code>to_pandas()</code></p>" if len(lines) > _PREVIEW_LINES else ""
        # The class keeps notebooks from reading dollar signs as mathematics.
        table = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
        return f'<table class="tex2jax_ignore mathjax_ignore">{table}</table>{more}'
