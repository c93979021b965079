"""Creating or updating an index, in one transaction."""

import dataclasses
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby

import numpy as np
from xxhash import xxh3_64_hexdigest

from pipeline.arrays import Ints
from pipeline.errors import NothingToRead, PipelineError
from pipeline.options import Analysis, Intake
from pipeline.reading.catalog import Shelved, read_sources
from pipeline.reading.documents import Batch, Listing, digests_of
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter
from pipeline.rows import IndexSummary
from pipeline.running.runner import Runner
from pipeline.store import segments
from pipeline.store.blocks import pack_document, text_size
from pipeline.store.changes import Changes
from pipeline.store.database import SLOT, Database
from pipeline.writing.files import replacing

_SMALLEST_SEGMENT = 1 << 19


def _add_digests(batch: Batch, listing: Listing) -> None:
    listing.digests = digests_of(batch)


def _packed_documents(batch: Batch, docs: list[int]) -> list[tuple[bytes, bytes | None]]:
    return [pack_document(batch.blobs[doc], batch.columns[doc]) for doc in docs]


@contextmanager
def _transaction(path: str) -> Iterator[Database]:
    if os.path.exists(path):
        with closing(Database(path, write=True)) as database:
            yield database
            database.commit()
        return
    # A new index appears under its name only when it is whole.
    with replacing(path) as draft:
        with closing(Database(path, write=True, create_at=draft)) as database:
            yield database
            database.commit()
        if os.path.exists(path):
            raise PipelineError(f"{path}: another run created it meanwhile; run again to update it")
        for leftover in (
            f"{path}-wal",
            f"{path}-shm",
        ):  # of an index that was deleted; SQLite would replay it
            if os.path.exists(leftover):
                os.remove(leftover)


class _Update:
    def __init__(self, database: Database, analysis: Analysis, runner: Runner, reporter: Reporter) -> None:
        self._database, self._analysis, self._runner, self._reporter = database, analysis, runner, reporter
        self._sizes: dict[int, int] = {}  # of the texts that await analysis, by slot
        records = database.by_slot("documents", "documents.*", database.order.tolist())
        by_source = {source: list(own) for source, own in groupby(records, lambda record: record[1])}
        self.changes = Changes(by_source, database.settings.get("next_slot", 1))

    def _with_stored_intake(self, source: Source) -> Source:
        """A source is read as it was last time, unless the user says otherwise."""
        for (stored,) in self._database.rows("SELECT intake FROM sources WHERE key = ?", source.key):
            own = {
                name: tuple(value) if isinstance(value, list) else value
                for name, value in json.loads(stored).items()
            }
            given = {name: value for name, value in dataclasses.asdict(source.intake).items() if value}
            return dataclasses.replace(source, intake=Intake(**own | given))
        return source

    def read(self, sources: Sequence[Source]) -> None:
        for shelf in read_sources(
            list(map(self._with_stored_intake, sources)), self._runner, self._reporter, _add_digests
        ):
            if shelf.batches:  # a missing, empty or unreadable source removes nothing
                self._take_in(shelf)

    def _take_in(self, shelf: Shelved) -> None:
        source, own_ids, digests = shelf.source, shelf.own_ids(), shelf.column("digests")
        # A stream has no name to be known by later, so each different one is a source of its own.
        key = source.key or f"stream:{xxh3_64_hexdigest(repr((own_ids, digests)).encode())}"
        self._database.rows(
            "INSERT INTO sources (key, label, intake) VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET intake = excluded.intake",
            *(key, source.label, json.dumps(dataclasses.asdict(source.intake))),
        )
        [(number,)] = self._database.rows("SELECT id FROM sources WHERE key = ?", key)
        fresh = self.changes.replace(number, shelf.column("files"), own_ids, digests, shelf.failed_files)
        starts = np.cumsum([0, *(len(listing.files) for _, listing in shelf.batches)])
        batch_of = zip((starts.searchsorted(list(fresh), "right") - 1).tolist(), fresh, strict=True)
        jobs = [
            (shelf.batches[n][0], [at - int(starts[n]) for _, at in own])
            for n, own in groupby(batch_of, lambda pair: pair[0])
        ]
        slots = iter(fresh.values())
        for packed in self._runner.map(_packed_documents, jobs):
            rows = [(next(slots), *document) for document in packed]
            self._database.for_each("INSERT INTO texts VALUES (?, ?, ?)", rows)
            self._sizes.update((slot, text_size(text)) for slot, text, _ in rows)

    def write_documents(self) -> None:
        database = self._database
        order, records = self.changes.finish(dict(database.rows("SELECT id, label FROM sources")))
        for table in ("documents", "texts"):
            database.for_each(f"DELETE FROM {table} WHERE slot = ?", zip(self.changes.freed))
        database.for_each("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", records)
        database.set("order", np.array(order, SLOT).tobytes())
        database.set("next_slot", self.changes.next_slot)

    def write_counts(self) -> None:
        database = self._database
        if database.is_stale:  # old and new terms must never mix
            self._reporter.warn(
                f"{database.path}: the analyser has changed, so all its text is analysed again"
            )
            segments.drop_segments(database, segments.segments_in(database))
            self._sizes = {
                slot: text_size(head)
                for slot, head in database.rows("SELECT slot, substr(text, 1, 18) FROM texts")
            }
        self._analyse(np.array(list(self._sizes), SLOT), np.array(list(self._sizes.values()), np.int64))
        segments.compact(database)
        langs = {
            lang.decode()
            for own in segments.segments_in(database)
            for lang in set(own.profiles["lang"].tolist())
        }
        database.record_analysis(self._analysis, sorted(langs))

    def _analyse(self, slots: Ints, sizes: Ints) -> None:
        database, runner, total = self._database, self._runner, int(sizes.sum())
        runner.expect(total)
        size = (
            segments.FULL_SEGMENT
            if total < 2 * _SMALLEST_SEGMENT
            else total // runner.workers + 16 * len(sizes)
        )
        runs = segments.runs_of(sizes, min(segments.FULL_SEGMENT, max(_SMALLEST_SEGMENT, size)))
        jobs = (
            ([text for (text,) in database.by_slot("texts", "text", slots[own].tolist())], self._analysis)
            for own in runs
        )
        results = self._reporter.track(runner.map(segments.analyse_segment, jobs), len(runs), "counting")
        unsupported = {}
        for own, (packed, languages) in zip(runs, results, strict=True):
            segments.write_segment(database, slots[own], int(sizes[own].sum()), packed)
            names = database.by_slot("documents", "name", slots[own][list(languages)].tolist())
            unsupported.update(zip([name for (name,) in names], languages.values(), strict=True))
        self._reporter.unsupported(unsupported)


def update_index(
    path: str,
    sources: Sequence[Source],
    remove: Sequence[str],
    settle: Callable[[Database | None], Analysis],
    runner: Runner,
    reporter: Reporter,
) -> IndexSummary:
    """`settle` gives the options to use, after checking them against those of an existing index."""
    with _transaction(path) as database:
        is_new = not database.settings
        update = _Update(database, settle(None if is_new else database), runner, reporter)
        update.changes.remove(remove)
        update.read(sources)
        if is_new and not update.changes.by_source:
            raise NothingToRead(reporter.problems)
        update.write_documents()
        update.write_counts()
    return update.changes.summary
