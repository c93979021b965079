"""Creating or updating an index, in one transaction."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import chain, groupby, islice
from operator import itemgetter

import numpy as np

from pipeline.arrays import Ints
from pipeline.counting.layers import PROFILE, languages_in
from pipeline.errors import NothingToRead, PipelineError
from pipeline.execution.runner import Runner
from pipeline.execution.tuning import paused_collection
from pipeline.index import segments
from pipeline.index.blocks import pack_document, text_size
from pipeline.index.changes import Changes
from pipeline.index.database import SLOT, Database
from pipeline.index.file_cache import Arrivals, FileCache, forget
from pipeline.index.sources import known_source, record_source
from pipeline.options import Analysis
from pipeline.output.files import replacing
from pipeline.reading.catalog import ReadSource, read_sources
from pipeline.reading.documents import Batch, Listing, digests_of, own_ids
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter
from pipeline.rows import IndexSummary

_SMALLEST_SEGMENT = 1 << 19
_LARGEST_READ = 1 << 22  # these batches are not analysed, and an update passes over most of their lines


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
        # SQLite would replay the log of a deleted index into this one.
        for leftover in (f"{path}-wal", f"{path}-shm"):
            if os.path.exists(leftover):
                os.remove(leftover)


class _Update:
    def __init__(self, database: Database, analysis: Analysis, runner: Runner, reporter: Reporter) -> None:
        self._database, self._analysis, self._runner, self._reporter = database, analysis, runner, reporter
        self._sizes: dict[int, int] = {}  # of the texts that await analysis, by slot

    @cached_property
    def changes(self) -> Changes:
        records = self._database.rows("SELECT * FROM documents ORDER BY slot")
        records = list(map(records.__getitem__, self._database.order.argsort().argsort().tolist()))
        by_source = {source: list(run) for source, run in groupby(records, itemgetter(1))}
        return Changes(by_source, self._database.settings.get("next_slot", 1))

    def read(self, sources: Sequence[Source]) -> None:
        caches = [FileCache(self._database, *known_source(self._database, source), self._runner) for source in sources]
        unread = [cache.source for cache in caches]
        read_in = read_sources(unread, self._runner, self._reporter, _add_digests, _LARGEST_READ)
        for read, cache in zip(read_in, caches, strict=True):
            arrivals = cache.arrivals(read)
            # A missing, empty or unreadable source removes nothing.
            if arrivals.files or cache.unchanged_files:
                self._take_in(read, cache, arrivals)

    def _take_in(self, read: ReadSource, cache: FileCache, arrivals: Arrivals) -> None:
        ids = own_ids(arrivals.files, arrivals.rows, arrivals.ids)
        number, is_cacheable = record_source(self._database, read, (ids, arrivals.digests))
        before = self.changes.by_source.get(number, [])
        untouched = read.failed_files | cache.unchanged_files
        fresh = self.changes.replace(number, arrivals.files, ids, arrivals.digests, untouched)
        rows = self._packed(
            read, {arrivals.origins[at]: slot for at, slot in fresh.items() if arrivals.origins[at] >= 0}
        )
        # A recalled line needs a new slot when it now stands in the file more often than before.
        if copies := {slot: arrivals.digests[at] for at, slot in fresh.items() if arrivals.origins[at] < 0}:
            slot_of_digest = {record[4]: record[0] for record in before}
            twins = self._database.by_slot(
                "texts", "text, columns", [slot_of_digest[digest] for digest in copies.values()]
            )
            rows = chain(rows, ((slot, text, columns) for slot, (text, columns) in zip(copies, twins, strict=True)))
        while chunk := list(islice(rows, 1000)):
            self._database.for_each("INSERT INTO texts VALUES (?, ?, ?)", chunk)
            self._sizes.update((slot, text_size(text)) for slot, text, _ in chunk)
        if is_cacheable:
            cache.remember(number, read, arrivals)

    def _packed(self, read: ReadSource, slot_of_origin: dict[int, int]) -> Iterator[tuple[int, bytes, bytes | None]]:
        starts = np.cumsum([0, *(len(listing.files) for _, listing in read.batches)])
        batch_of = zip((starts.searchsorted(list(slot_of_origin), "right") - 1).tolist(), slot_of_origin, strict=True)
        jobs = (
            (read.batches[number][0], [origin - int(starts[number]) for _, origin in pairs])
            for number, pairs in groupby(batch_of, lambda pair: pair[0])
        )
        packed = chain.from_iterable(self._runner.map(_packed_documents, jobs))
        return ((slot, *document) for slot, document in zip(slot_of_origin.values(), packed, strict=True))

    def _write_documents(self) -> None:
        database = self._database
        order, records = self.changes.finish(dict(database.rows("SELECT id, label FROM sources")))
        for table in ("documents", "texts"):
            database.for_each(f"DELETE FROM {table} WHERE slot = ?", zip(self.changes.freed))
        database.for_each("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", records)
        database.set("order", np.array(order, SLOT).tobytes())
        database.set("next_slot", self.changes.next_slot)

    def write(self) -> None:
        database = self._database
        if database.is_stale:  # old and new terms must never mix
            self._reporter.warn(f"{database.path}: the analyser has changed, so all its text is analysed again")
            segments.drop_segments(database, segments.segments_in(database))
            self._sizes = {
                slot: text_size(head) for slot, head in database.rows("SELECT slot, substr(text, 1, 18) FROM texts")
            }
        for slot in self.changes.freed:
            self._sizes.pop(slot, None)
        self._analyse(np.array(list(self._sizes), SLOT), np.array(list(self._sizes.values()), np.int64))
        segments.compact(database)
        profiles = [np.zeros(0, PROFILE), *(segment.profiles for segment in segments.segments_in(database))]
        database.record_analysis(self._analysis, languages_in(np.concatenate(profiles)))

    def _analyse(self, slots: Ints, sizes: Ints) -> None:
        database, runner, total = self._database, self._runner, int(sizes.sum())
        runner.expect(total)
        size = segments.FULL_SEGMENT if total < 2 * _SMALLEST_SEGMENT else total // runner.workers + 16 * len(sizes)
        runs = segments.runs_of(sizes, min(segments.FULL_SEGMENT, max(_SMALLEST_SEGMENT, size)))

        def jobs() -> Iterator[tuple[list[bytes], Analysis]]:
            for run in runs:
                yield [text for (text,) in database.by_slot("texts", "text", slots[run].tolist())], self._analysis
            self._write_documents()  # while the workers are busy with the last segments

        unsupported: dict[int, str] = {}
        results = self._reporter.track(runner.map(segments.analyse_segment, jobs()), len(runs), "counting")
        for run, (packed, languages) in zip(runs, results, strict=True):
            segments.write_segment(database, slots[run], int(sizes[run].sum()), packed)
            unsupported.update(zip(slots[run][list(languages)].tolist(), languages.values(), strict=True))
        names = [name for (name,) in database.by_slot("documents", "name", list(unsupported))]
        self._reporter.unsupported(dict(zip(names, unsupported.values(), strict=True)))


def update_index(
    path: str,
    sources: Sequence[Source],
    remove: Sequence[str],
    settle: Callable[[Database | None], Analysis],
    runner: Runner,
    reporter: Reporter,
) -> IndexSummary:
    """`settle` gives the options to use, after checking them against those of an existing index."""
    with paused_collection(), _transaction(path) as database:
        is_new = not database.settings
        update = _Update(database, settle(None if is_new else database), runner, reporter)
        if database.is_stale:
            forget(database)
        doomed = update.changes.identities(remove) if remove else set()
        update.read(sources)
        if doomed:
            update.changes.remove(doomed)
            forget(database)  # or their files would pass for unchanged, and never bring them back
        if is_new and not update.changes.by_source:
            raise NothingToRead(reporter.problems)
        update.write()
    return update.changes.summary
