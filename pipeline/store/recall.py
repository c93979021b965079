"""What an index remembers of a source's files, so that an update parses only what has changed.

It is a cache: forgetting it costs time and changes no result.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import orjson

from pipeline.arrays import Hashes, distinct, locate, where
from pipeline.reading.catalog import Shelved, size_of
from pipeline.reading.sources import Source
from pipeline.running.runner import Runner
from pipeline.store.changes import under
from pipeline.store.database import Database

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


class Recall:
    def __init__(self, database: Database, source: Source, number: int | None, runner: Runner) -> None:
        self._database = database
        self._stamps = dict(database.rows("SELECT file, stamp FROM files WHERE source = ?", number))
        self._parts = [part for part in source.parts if not part.stamp or self._stamps.get(part.file) != part.stamp]
        self.unchanged_files = {part.file for part in source.parts} - {part.file for part in self._parts}
        stored = database.rows("SELECT file, lines, ids FROM files WHERE source = ? AND lines NOT NULL", number)
        self._lines = {
            file: (np.frombuffer(lines, _LINE), ids) for file, lines, ids in stored if file not in self.unchanged_files
        }
        known = {file: distinct(lines["hash"]) for file, (lines, _) in self._lines.items()}
        self.source = replace(source, parts=self._parts, has_more=bool(self.unchanged_files))
        runner.expect(size_of([self.source]))
        self.source.known_lines = runner.share(known)

    def _recalled(self, file: str, hashes: Hashes) -> tuple[list[Any], ...]:
        """The columns of `Arrivals` for the lines of a file that were passed over."""
        lines, ids = self._lines[file]
        order = lines["hash"].argsort()
        place, found = locate(lines["hash"][order], hashes)
        place = order[place[found]]
        own_ids = list(map(orjson.loads(ids).__getitem__, place.tolist()))
        return (
            [file] * len(place),
            (where(found) + 1).tolist(),
            own_ids,
            lines["digest"][place].tolist(),
            [-1] * len(place),
        )

    def arrivals(self, shelf: Shelved) -> Arrivals:
        columns = [shelf.column(name) for name in ("files", "rows", "ids", "digests")]
        columns.append(list(range(len(columns[0]))))
        if recalled := [
            self._recalled(file, hashes) for file, hashes in shelf.line_hashes.items() if file in self._lines
        ]:
            for own in recalled:
                for column, values in zip(columns, own, strict=True):
                    column += values
            rank = {part.file: at << 32 for at, part in enumerate(self._parts)}
            rank |= {file: rank[under(file, rank) or ""] for file in set(columns[0]) - rank.keys()}
            # Only files that are read in runs of lines are out of order, and only they have recalled rows.
            by_row = shelf.line_hashes
            keys = [
                rank[file] + row if file in by_row else rank[file]
                for file, row in zip(columns[0], columns[1], strict=True)
            ]
            order = sorted(range(len(keys)), key=keys.__getitem__)
            columns = [list(map(column.__getitem__, order)) for column in columns]
        return Arrivals(*columns)

    def remember(self, number: int, shelf: Shelved, arrivals: Arrivals) -> None:
        files = {part.file for part in self._parts}
        is_failed = {under(file, files) for file in shelf.failed_files}
        rows = []
        for part in self._parts:
            lines = ids = None
            if (hashes := shelf.line_hashes.get(part.file)) is not None and part.file in arrivals.files:
                own = slice(start := arrivals.files.index(part.file), start + arrivals.files.count(part.file))
                table = np.zeros(own.stop - own.start, _LINE)
                table["hash"], table["digest"] = (hashes[np.array(arrivals.rows[own]) - 1], arrivals.digests[own])
                lines, ids = table.tobytes(), orjson.dumps(arrivals.ids[own])
            rows.append((number, part.file, 0 if part.file in is_failed else part.stamp, lines, ids))
        gone = self._stamps.keys() - self.unchanged_files
        self._database.for_each("DELETE FROM files WHERE source = ? AND file = ?", ((number, file) for file in gone))
        self._database.for_each("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", rows)
