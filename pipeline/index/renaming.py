"""A source under a new name takes over the documents that the index holds under its old one."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from pipeline.index.changes import Changes, Place, Record
from pipeline.index.database import Database
from pipeline.index.file_cache import forget
from pipeline.index.sources import delete_source, stored_sources
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter

# Shares are of distinct documents, since two exports may have no more in common than many rows of "No comment".
_KEPT_SHARE, _LASTING_SHARE = 0.5, 0.75


def _with_file_name(record: Record, name: str) -> Record:
    """A source that is one file has its name at the start of each document's file, and of ids made from that."""
    file, own_id = record.place
    old_name = file.partition("/")[0]
    own_id = name + own_id.removeprefix(old_name) if own_id.startswith(file) else own_id
    return record._replace(file=name + file.removeprefix(old_name), own_id=own_id)


def _successors(records: Sequence[Record], digest_of_place: dict[Place, int]) -> dict[int, Place]:
    """By slot, the file and own id that each stored document now goes by. One that is not there any more has none."""
    # Where ids mostly hold the same text as before, one with other text is an edit and not another document.
    unchanged = {record.digest for record in records if digest_of_place.get(record.place) == record.digest}
    ids_last = len(unchanged) >= _LASTING_SHARE * len({record.digest for record in records})
    places = {record.slot: record.place for record in records if ids_last and record.place in digest_of_place}
    taken, free = set(places.values()), dict[int, list[Place]]()
    for place, digest in reversed(digest_of_place.items()):
        if place not in taken:
            free.setdefault(digest, []).append(place)
    return places | {r.slot: free[r.digest].pop() for r in records if r.slot not in places and free.get(r.digest)}


class Renamings:
    """The sources that are no longer at their paths, and may turn up under new ones."""

    def __init__(self, database: Database, changes: Changes, reporter: Reporter) -> None:
        self._database, self._changes, self._reporter = database, changes, reporter

    @cached_property
    def _missing(self) -> dict[int, Source]:
        paths = {n: source for n, source in stored_sources(self._database).items() if os.path.isabs(source.key or "")}
        return {number: source for number, source in paths.items() if not os.path.exists(source.key or "")}

    @cached_property
    def _digests(self) -> dict[int, set[int]]:
        return {n: {record.digest for record in self._changes.by_source.get(n, [])} for n in self._missing}

    @cached_property
    def _sources_of_digest(self) -> dict[int, list[int]]:
        sources = defaultdict(list)
        for number, digests in self._digests.items():
            for digest in digests:
                sources[digest].append(number)
        return sources

    def _former(self, digests: list[int]) -> int | None:
        """A missing source that has more than half of its documents among these."""
        shared = Counter(number for digest in set(digests) for number in self._sources_of_digest.get(digest, ()))
        missing = (number for number, _ in shared.most_common() if number in self._missing)
        return next((n for n in missing if shared[n] > _KEPT_SHARE * len(self._digests[n])), None)

    def follow(self, source: Source, number: int, files: list[str], own_ids: list[str], digests: list[int]) -> None:
        """For a source that is new to the index. Nothing is removed, as it may also be a later, overlapping export."""
        database, changes = self._database, self._changes
        if not self._missing or (former := self._former(digests)) is None:
            return
        records, old_label = changes.by_source[former], self._missing.pop(former).label
        renamed = records if source.is_folder else [_with_file_name(record, source.parts[0].file) for record in records]
        places = _successors(renamed, dict(zip(zip(files, own_ids, strict=True), digests, strict=True)))
        moved = [Record(r.slot, number, *places[r.slot], r.digest, r.name) for r in records if r.slot in places]
        database.for_each("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", moved)
        changes.move(former, number, moved)
        if left := len(changes.by_source[former]):
            forget(database, former)
            self._reporter.warn(
                f"{source.label} seems to be {old_label} under a new name, less {left:,} of its documents; "
                f"those stay until you give --remove-source {old_label}"
            )
        else:
            delete_source(database, former)
            del changes.by_source[former]
            if old_label == source.label:  # so far it had to make do with a numbered one
                database.rows("UPDATE sources SET label = ? WHERE id = ?", old_label, number)
