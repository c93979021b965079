"""Which documents an update adds, changes and removes. No text is touched here."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.reading.documents import printed_names, unknown_id
from pipeline.reading.formats import path_order
from pipeline.rows import IndexSummary

Place = tuple[str, str]  # a document's file and own id, which tell it from the others of its source
Identity = tuple[int, Place]  # with its source


class Record(NamedTuple):
    """A row of the `documents` table."""

    slot: int
    source: int
    file: str
    own_id: str
    digest: int
    name: str  # as it is printed; empty until a new or changed record is written

    @property
    def place(self) -> Place:
        return self.file, self.own_id

    @property
    def identity(self) -> Identity:
        return self.source, self.place


def under(file: str, paths: Collection[str]) -> str | None:
    """The one of `paths` that is this file, or a folder or archive that holds it. "" holds everything."""
    while file not in paths:
        if not file:
            return None
        file = file.rpartition("/")[0]
    return file


@dataclass
class Changes:
    """The index's documents by source, from their stored state to their new one."""

    by_source: dict[int, list[Record]]
    next_slot: int
    summary: IndexSummary = field(default_factory=lambda: IndexSummary(added=0, changed=0, removed=0, unchanged=0))
    freed: list[int] = field(default_factory=list)  # slots whose documents are gone
    doomed: set[Identity] = field(default_factory=set)  # to be removed, even if the update brings them again

    def doom(self, names: Sequence[str]) -> None:
        """Before anything else, since an update may change the printed names."""
        known = {record.name: record.identity for records in self.by_source.values() for record in records}
        for name in names:
            if name not in known:
                raise unknown_id(name, sorted(known))
            self.doomed.add(known[name])

    def _free(self, gone: Collection[Record]) -> None:
        self.freed += [record.slot for record in gone]
        self.summary["removed"] += len(gone)

    def remove_doomed(self) -> None:
        for records in self.by_source.values():
            gone = [record for record in records if record.identity in self.doomed]
            records[:] = [record for record in records if record.identity not in self.doomed]
            self._free(gone)
            self.summary["changed"] -= sum(not record.name for record in gone)

    def remove_source(self, source: int) -> None:
        self._free(self.by_source.pop(source, []))
        self.doomed = {identity for identity in self.doomed if identity[0] != source}

    def move(self, old_source: int, new_source: int, moved: list[Record]) -> None:
        """Give some of a source's documents, under their new files and ids, to a source that has none."""
        moved_of_slot, records = {record.slot: record for record in moved}, self.by_source[old_source]
        self.doomed |= {
            moved_of_slot[r.slot].identity for r in records if r.identity in self.doomed and r.slot in moved_of_slot
        }
        self.by_source[old_source] = [record for record in records if record.slot not in moved_of_slot]
        self.by_source[new_source] = moved

    def replace(
        self, source: int, files: list[str], own_ids: list[str], digests: list[int], untouched: Collection[str]
    ) -> dict[int, int]:
        """Bring a source up to date, apart from the `untouched` paths, where nothing is removed.

        Returns a new slot for each position whose text must be stored.
        """
        stored = self.by_source.get(source, [])
        before: list[Record | None] = list(stored)
        old: dict[Place, Record] = {}
        if [record.own_id for record in stored] != own_ids or [record.file for record in stored] != files:
            old = {record.place: record for record in stored}
            before = [old.pop(key, None) for key in zip(files, own_ids, strict=True)]
        kept, gone = list[Record](), list[Record]()
        for record in old.values():
            (gone if under(record.file, untouched) is None else kept).append(record)
        differing = [at for at, record in enumerate(before) if record is None or record.digest != digests[at]]
        changed = [previous for at in differing if (previous := before[at])]
        # A text that only moved, as rows do when one is inserted above them, keeps its slot and counts.
        spare = defaultdict(list)
        for record in gone + changed:
            spare[record.digest].append(record.slot)
        fresh = {}
        for at in differing:
            if spare.get(digests[at]):
                slot = spare[digests[at]].pop()
            else:
                fresh[at] = slot = self.next_slot
                self.next_slot += 1
            before[at] = Record(slot, source, files[at], own_ids[at], digests[at], name="")
        records = [record for record in before if record]
        self.by_source[source] = sorted(records + kept, key=lambda record: path_order(record.file)) if kept else records
        self.freed += [slot for slots in spare.values() for slot in slots]
        self.summary["added"] += len(differing) - len(changed)
        self.summary["changed"] += len(changed)
        self.summary["removed"] += len(gone)
        return fresh

    def finish(self, labels: dict[int, str]) -> tuple[list[int], list[Record]]:
        """All slots in input order, and the records to write, under their final names."""
        records = [record for source in sorted(self.by_source) for record in self.by_source[source]]
        self.summary["unchanged"] = len(records) - self.summary["added"] - self.summary["changed"]
        names = [record.own_id for record in records]
        if len(set(names)) < len(names):
            names = printed_names(
                [labels[record.source] for record in records], [record.file for record in records], names
            )
        renamed = [Record(*r[:-1], name) for r, name in zip(records, names, strict=True) if r.name != name]
        return [record.slot for record in records], renamed
