"""The units that workers read: a whole file, or a run of lines of a large JSON Lines file."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, NamedTuple

import numpy as np

from pipeline.options import Intake
from pipeline.reading import records
from pipeline.reading.columns import Columns
from pipeline.reading.decoding import encoding_of
from pipeline.reading.formats import Item, guarded, read_file
from pipeline.reading.limits import DOCUMENT_BYTES, Unreadable


class Lines(NamedTuple):
    """Where a run of lines starts, and what the head of its file says about reading it."""

    offset: int
    first_row: int
    encoding: str
    columns: Columns


@dataclass(frozen=True, slots=True)
class Part:
    path: str
    file: str
    kind: str | None
    size: int
    lines: Lines | None = None
    content: bytes | None = None  # for a worker that cannot reach the path

    def with_content(self) -> "Part":
        try:
            return replace(self, content=self._bytes())
        except OSError:
            return self  # the worker will fail too, and name the file

    def _bytes(self) -> bytes:
        if self.content is not None:
            return self.content
        with open(self.path, "rb") as file:
            file.seek(self.lines.offset if self.lines else 0)
            return file.read(self.size if self.lines else -1)

    def _open(self) -> IO[bytes]:
        return open(self.path, "rb") if self.content is None else io.BytesIO(self.content)

    def _read_lines(self, lines: Lines, intake: Intake) -> Iterator[Item]:
        text = io.TextIOWrapper(io.BytesIO(self._bytes()), lines.encoding)
        found = records.line_records(text, self.file, lines.first_row)
        return records.record_documents(self.file, found, intake, lines.columns)

    def read(self, intake: Intake) -> Iterator[Item]:
        if self.lines:
            return guarded(partial(self._read_lines, self.lines, intake), self.file, self.kind)
        return read_file(self._open, self.file, self.kind, intake)


def split(part: Part, size: int, intake: Intake) -> list[Part]:
    """Runs of lines of about `size` bytes, if the file allows it. Any fault is left for the reader to name."""
    if part.kind not in ("jsonl", "ndjson") or part.size < 2 * size:
        return [part]
    try:
        with open(part.path, "rb") as file:
            encoding = encoding_of(file, intake.encoding)
            if not "a\n".encode(encoding).endswith(b"a\n"):
                return [part]
            text = io.TextIOWrapper(file, encoding)
            head = records.head_of(records.line_records(records.lines_of(text), part.file, 1))
            if not (columns := records.columns_of(head, intake)):
                return [part]
            file.seek(0)
            parts, row = [], 1
            while block := file.read(size) + file.readline(2 * DOCUMENT_BYTES):
                if len(block) >= 2 * DOCUMENT_BYTES:
                    return [part]
                lines = Lines(file.tell() - len(block), row, encoding, columns)
                parts.append(replace(part, size=len(block), lines=lines))
                row += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            return parts
    except (OSError, UnicodeError, Unreadable):
        return [part]
