"""The units that workers read: a whole file, or a run of lines of a large JSON Lines file."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from pipeline.arrays import Hashes, locate
from pipeline.options import ReadOptions
from pipeline.reading import records
from pipeline.reading.columns import Columns
from pipeline.reading.decoding import MARK_BAD_BYTES, encoding_of, opened_as_text
from pipeline.reading.documents import LineHashes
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
    stamp: int = 0  # changes whenever the file does; 0 if that cannot be known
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

    def _read_lines(
        self, lines: Lines, options: ReadOptions, known_lines: Mapping[str, Hashes] | None
    ) -> Iterator[Item]:
        raw = io.BytesIO(self._bytes()).readlines()
        wanted = np.ones(len(raw), bool)
        if known_lines is not None:
            seed = xxh3_64_intdigest(repr((lines.encoding, lines.columns)).encode())
            hashes = np.array([xxh3_64_intdigest(line, seed) for line in raw], np.uint64)
            wanted = ~locate(known_lines.get(self.file, hashes[:0]), hashes)[1]
            yield LineHashes(self.file, hashes)
        numbered = (
            (lines.first_row + at, raw[at].decode(lines.encoding, MARK_BAD_BYTES))
            for at in wanted.nonzero()[0].tolist()
        )
        yield from records.record_documents(
            self.file, records.line_records(numbered, self.file), options, lines.columns
        )

    def read(self, options: ReadOptions, known_lines: Mapping[str, Hashes] | None) -> Iterator[Item]:
        """With `known_lines`, lines are hashed, and those among the known ones are passed over."""
        if self.lines:
            return guarded(partial(self._read_lines, self.lines, options, known_lines), self.file, self.kind)
        return read_file(self._open, self.file, self.kind, options)


def split(part: Part, size: int, options: ReadOptions) -> list[Part]:
    """Runs of lines of about `size` bytes, if the file allows it. Any fault is left for the reader to name."""
    if part.kind not in ("jsonl", "ndjson") or part.size < 2 * size:
        return [part]
    try:
        with open(part.path, "rb") as file:
            encoding = encoding_of(file, options.encoding).removesuffix("-sig")
            if not "a\n".encode(encoding).endswith(b"a\n") or records.starts_array(file):
                return [part]
            text = opened_as_text(file, encoding)
            head = records.head_of(records.line_records(records.lines_of(text), part.file))
            if not (columns := records.columns_of(head, options)):
                return [part]
            file.seek(0)
            if b"\n" not in file.readline(2 * DOCUMENT_BYTES):  # lines that end in a bare carriage return
                return [part]
            file.seek(0)
            parts, row = [], 1
            while block := file.read(size):
                length = len(block) + len(file.readline(2 * DOCUMENT_BYTES))
                if length >= 2 * DOCUMENT_BYTES:
                    return [part]
                parts.append(replace(part, size=length, lines=Lines(file.tell() - length, row, encoding, columns)))
                row += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) + 1
            return parts
    except (OSError, UnicodeError, Unreadable):
        return [part]
