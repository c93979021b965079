"""What an index remembers of a source's files, so that an update parses only what has changed.

It is a cache: forgetting it costs time and changes no result.
"""

from dataclasses import dataclass, replace

import numpy as np
import orjson

from pipeline.arrays import Hashes, Ints, distinct, locate, ordered_by, strings, where
from pipeline.execution.runner import Runner
from pipeline.index.blocks import pack, unpack
from pipeline.index.changes import under
from pipeline.index.database import Database
from pipeline.reading.catalog import ReadSource, size_of
from pipeline.reading.sources import Source

_LINE = np.dtype([("hash", "<u8"), ("digest", "<i8")])


@dataclass
class Arrivals:
    """A source's documents in order. `origins` has the place among those parsed, or -1 for a recalled line."""

    files: list[str]
    rows: list[int]
    ids: list[str | None]
    digests: list[int]
    origins: list[int]


def forget(database: Database, source: int | None = None) -> None:
    database.rows("DELETE FROM files WHERE source = coalesce(?, source)", source)


class FileCache:
    def __init__(self, database: Database, source: Source, number: int | None, runner: Runner) -> None:
        self._database = database
        self._stamps = dict(database.rows("SELECT file, stamp FROM files WHERE source = ?", number))
        self._parts = [part for part in source.parts if not part.stamp or self._stamps.get(part.file) != part.stamp]
        self.unchanged_files = {part.file for part in source.parts} - {part.file for part in self._parts}
        stored = database.rows("SELECT file, lines, ids FROM files WHERE source = ? AND lines NOT NULL", number)
        with database.decoding():
            self._lines = {
                file: (np.frombuffer(unpack(lines), _LINE), unpack(ids))
                for file, lines, ids in stored
                if file not in self.unchanged_files
            }
        known = {file: distinct(lines["hash"]) for file, (lines, _) in self._lines.items()}
        self.source = replace(source, parts=self._parts, has_more=bool(self.unchanged_files))
        runner.expect(size_of([self.source]))
        if not source.read_options.split:  # else a line is more than one document
            self.source.known_lines = runner.share(known)

    def _recalled(self, file: str, hashes: Hashes) -> tuple[Ints, ...]:
        """The columns of `Arrivals` for the lines of a file that were passed over."""
        lines, ids = self._lines[file]
        (order, known), (rows, asked) = ordered_by(lines["hash"]), ordered_by(hashes)
        place, found = locate(known, asked)  # four times faster with both in order
        line_of_row = np.full(len(hashes), -1)
        line_of_row[rows[found]] = order[place[found]]
        line = line_of_row[rows := where(line_of_row >= 0)]
        files, own_ids = strings([file]).repeat(len(line)), strings(orjson.loads(ids)).take(line)
        return files, rows + 1, own_ids, lines["digest"][line], np.full(len(line), -1)

    def arrivals(self, read: ReadSource) -> Arrivals:
        parsed = [read.column(name) for name in ("files", "rows", "ids", "digests")]
        parsed.append(list(range(len(parsed[0]))))
        recalled = {
            file: self._recalled(file, hashes) for file, hashes in read.line_hashes.items() if file in self._lines
        }
        if not recalled:
            return Arrivals(*parsed)
        rank = {part.file: at << 32 for at, part in enumerate(self._parts)}
        rank |= {file: rank[under(file, rank) or ""] for file in set(parsed[0]) - rank.keys()}
        # Only files that are read in runs of lines are out of order, and only they have recalled rows.
        keys = [rank[file] + row * (file in read.line_hashes) for file, row in zip(*parsed[:2], strict=True)]
        pieces = [np.array(keys, np.int64), *(rank[file] + columns[1] for file, columns in recalled.items())]
        order = np.concatenate(pieces).argsort(kind="stable")
        columns = zip(parsed, *recalled.values(), strict=True)
        return Arrivals(
            *(np.concatenate((np.array(new, rest[0].dtype), *rest)).take(order).tolist() for new, *rest in columns)
        )

    def remember(self, number: int, read: ReadSource, arrivals: Arrivals) -> None:
        files = {part.file for part in self._parts}
        is_failed = {under(file, files) for file in read.failed_files}
        rows = []
        for part in self._parts:
            lines = ids = None
            if (hashes := read.line_hashes.get(part.file)) is not None and part.file in arrivals.files:
                docs = slice(start := arrivals.files.index(part.file), start + arrivals.files.count(part.file))
                table = np.zeros(docs.stop - docs.start, _LINE)
                table["hash"], table["digest"] = (hashes[np.array(arrivals.rows[docs]) - 1], arrivals.digests[docs])
                lines, ids = pack(table.tobytes()), pack(orjson.dumps(arrivals.ids[docs]))
            rows.append((number, part.file, 0 if part.file in is_failed else part.stamp, lines, ids))
        gone = self._stamps.keys() - self.unchanged_files
        self._database.for_each("DELETE FROM files WHERE source = ? AND file = ?", ((number, file) for file in gone))
        self._database.for_each("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", rows)
