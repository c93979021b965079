"""A source under a new name takes over the documents that the index holds under its old one."""

import os
from collections.abc import Sequence

from pipeline.index.changes import Changes, Place, Record
from pipeline.index.database import Database
from pipeline.index.file_cache import forget
from pipeline.index.sources import delete_source, stored_sources
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter

Arrival = tuple[str, str, int]  # a document's file, own id and digest


def _former_source(database: Database, changes: Changes, digests: set[int]) -> tuple[int, Source] | None:
    """A source that is no longer at its path, and most of whose documents are among the given ones."""
    for number, source in stored_sources(database).items():
        if source.key and os.path.isabs(source.key) and not os.path.exists(source.key):
            records = changes.by_source.get(number, [])
            shared = sum(record.digest in digests for record in records)
            if shared and 2 * shared >= len(records):
                return number, source
    return None


def _with_file_name(record: Record, name: str) -> Record:
    """A source that is one file has its name at the start of each document's file, and of ids made from that."""
    file, own_id = record.place
    old_name = file.partition("/")[0]
    own_id = name + own_id.removeprefix(old_name) if own_id.startswith(file) else own_id
    return record._replace(file=name + file.removeprefix(old_name), own_id=own_id)


def _successors(records: Sequence[Record], arrivals: Sequence[Arrival]) -> dict[int, Place]:
    """By slot, the file and own id that each stored document now goes by. One that is not there any more has none."""
    digest_of_place = {(file, own_id): digest for file, own_id, digest in arrivals}
    # Where ids mostly hold the same text as before, one with other text is an edit and not another document.
    ids_last = 2 * sum(digest_of_place.get(record.place) == record.digest for record in records) >= len(records)
    places = {record.slot: record.place for record in records if ids_last and record.place in digest_of_place}
    taken, free = set(places.values()), dict[int, list[Place]]()
    for place, digest in reversed(digest_of_place.items()):
        if place not in taken:
            free.setdefault(digest, []).append(place)
    return places | {r.slot: free[r.digest].pop() for r in records if r.slot not in places and free.get(r.digest)}


def follow_renaming(
    database: Database, changes: Changes, source: Source, number: int, arrivals: Sequence[Arrival], reporter: Reporter
) -> None:
    """For a source that is new to the index. Nothing is removed, since this may also be a later, overlapping export."""
    if not (found := _former_source(database, changes, {digest for _, _, digest in arrivals})):
        return
    former_number, former = found
    records = changes.by_source[former_number]
    renamed = records if source.is_folder else [_with_file_name(record, source.parts[0].file) for record in records]
    places = _successors(renamed, arrivals)
    moved = [Record(r.slot, number, *places[r.slot], r.digest, r.name) for r in records if r.slot in places]
    database.for_each("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", moved)
    changes.move(former_number, number, moved)
    if left := len(changes.by_source[former_number]):
        forget(database, former_number)
        reporter.warn(
            f"{source.label} seems to be {former.label} under a new name, less {left:,} of its documents; "
            f"those stay until you give --remove-source {former.label}"
        )
    else:
        delete_source(database, former_number)
        del changes.by_source[former_number]
