"""Creating or updating an index, in one transaction."""

import heapq
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter

import numpy as np

from pipeline.counting.layers import PROFILE, languages_in
from pipeline.errors import NothingToRead, PipelineError
from pipeline.execution.runner import Runner
from pipeline.execution.tuning import paused_collection
from pipeline.index import erasing, segments
from pipeline.index.access import damaged, side_files
from pipeline.index.blocks import pack, unpacked_size
from pipeline.index.changes import Changes, Record
from pipeline.index.counting import Counting, text_sizes
from pipeline.index.database import SLOT, Database
from pipeline.index.details import DetailReader, Details, add_details
from pipeline.index.file_cache import Arrivals, FileCache, forget
from pipeline.index.migration import migrate
from pipeline.index.renaming import Renamings
from pipeline.index.schema import FORMAT_VERSION
from pipeline.index.sources import delete_source, known_source, record_source, source_named, stored_sources, stream_key
from pipeline.options import Analysis
from pipeline.output.files import replacing
from pipeline.reading.catalog import ReadSource, read_sources
from pipeline.reading.documents import Batch, Listing, digest_of, own_ids
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter
from pipeline.rows import IndexSummary

_LARGEST_READ = 1 << 22  # these batches are not analysed, and an update passes over most of their lines
_ROWS_AT_ONCE = 4096

Content = tuple[bytes, Details]  # a packed text, and what else its document has


def _add_digests(batch: Batch, listing: Listing) -> None:
    listing.digests = list(map(digest_of, batch.blobs, batch.columns, batch.titles, batch.dates))


def _contents(batch: Batch, docs: list[int]) -> list[Content]:
    return [(pack(batch.blobs[doc]), (batch.columns[doc], batch.titles[doc], batch.dates[doc])) for doc in docs]


@contextmanager
def _transaction(path: str, reporter: Reporter) -> Iterator[Database]:
    if os.path.exists(path):
        with closing(Database(path, write=True)) as database, database.plain_errors():
            yield database
            database.commit()
            if not database.wipe_if_asked():
                reporter.warn(
                    f"{path}: another program has it open, so removed text stays on disk until that closes it"
                )
        return
    # A new index appears under its name only when it is whole.
    with replacing(path) as draft:
        with closing(Database(path, write=True, create_at=draft)) as database:
            yield database
            database.commit()
        if os.path.exists(path):
            raise PipelineError(f"{path}: another run created it meanwhile; run again to update it")
        # SQLite would replay the log of a deleted index into this one.
        for leftover in filter(os.path.exists, side_files(os.path.realpath(path))):
            os.remove(leftover)


def _stored_state(database: Database) -> Changes:
    records, order = list(map(Record._make, database.rows("SELECT * FROM documents ORDER BY slot"))), database.order
    next_slot = database.settings.get("next_slot", 1)
    with database.decoding():
        if [record.slot for record in records] != np.sort(order).tolist() or order.max(initial=0) >= next_slot:
            raise damaged(database.path, "its lists of documents disagree")
    records = list(map(records.__getitem__, order.argsort().argsort().tolist()))
    return Changes({source: list(run) for source, run in groupby(records, attrgetter("source"))}, next_slot)


def _unread_files(read: ReadSource, arrivals: Arrivals) -> set[str]:
    """A bad row costs only itself, but a file of mostly bad rows is an export that failed."""
    good_rows = Counter(arrivals.files if read.bad_rows else ())
    return read.unread_files | {file for file, bad in read.bad_rows.items() if bad > good_rows[file]}


class _Update:
    def __init__(self, database: Database, runner: Runner, reporter: Reporter) -> None:
        self._database, self._runner, self._reporter = database, runner, reporter
        self._sizes: dict[int, int] = {}  # of the texts that await analysis, by slot
        self.changes = _stored_state(database)

    def count_all_again(self) -> None:
        """Old and new terms must never mix."""
        database = self._database
        self._reporter.warn(f"{database.path}: the analyser has changed, so all its text is analysed again")
        if database.format < FORMAT_VERSION:
            migrate(database)
            self.changes = _stored_state(database)
        forget(database)
        segments.drop_all_counts(database)
        self._sizes = text_sizes(database, database.order.tolist())

    def read(self, sources: Sequence[Source]) -> None:
        known = [known_source(self._database, source) for source in sources]
        caches = [FileCache(self._database, source, number, self._runner) for source, number in known]
        unread = [cache.source for cache in caches]
        read_in = read_sources(unread, self._runner, self._reporter, _add_digests, _LARGEST_READ)
        renamings = Renamings(self._database, self.changes, self._reporter)
        for read, cache in zip(read_in, caches, strict=True):
            arrivals = cache.arrivals(read)
            # A missing, empty or unreadable source removes nothing.
            if arrivals.files or cache.unchanged_files:
                self._take_in(read, cache, arrivals, renamings)

    def _take_in(self, read: ReadSource, cache: FileCache, arrivals: Arrivals, renamings: Renamings) -> None:
        database, changes, source = self._database, self.changes, read.source
        ids = own_ids(arrivals.files, arrivals.rows, arrivals.ids)
        number, is_cacheable = record_source(database, read, source.key or stream_key(ids, arrivals.digests))
        if number not in changes.by_source and source.key and source.parts:
            renamings.follow(source, number, arrivals.files, ids, arrivals.digests)
        before = changes.by_source.get(number, [])
        untouched = _unread_files(read, arrivals) | cache.unchanged_files
        fresh = changes.replace(number, arrivals.files, ids, arrivals.digests, untouched)
        parsed = {arrivals.origins[at]: slot for at, slot in fresh.items() if arrivals.origins[at] >= 0}
        contents = [zip(parsed.values(), self._parsed_contents(read, list(parsed)), strict=True)]
        # A recalled line needs a new slot when it now stands in the file more often than before.
        if copies := {slot: arrivals.digests[at] for at, slot in fresh.items() if arrivals.origins[at] < 0}:
            contents.append(zip(copies, self._stored_contents(before, list(copies.values())), strict=True))
        self._store(heapq.merge(*contents))  # in order of slot, so that SQLite appends and moves no text
        if is_cacheable:
            cache.remember(number, read, arrivals)

    def _parsed_contents(self, read: ReadSource, origins: list[int]) -> Iterator[Content]:
        starts = np.cumsum([0, *(len(listing.files) for _, listing in read.batches)]).tolist()
        batch_of = zip((np.searchsorted(starts, origins, "right") - 1).tolist(), origins, strict=True)
        jobs = (
            (read.batches[number][0], [origin - starts[number] for _, origin in pairs])
            for number, pairs in groupby(batch_of, itemgetter(0))
        )
        return chain.from_iterable(self._runner.map(_contents, jobs))

    def _stored_contents(self, records: list[Record], digests: list[int]) -> Iterator[Content]:
        slot_of_digest = {record.digest: record.slot for record in records}
        with self._database.decoding():
            slots = [slot_of_digest[digest] for digest in digests]
        texts = [text for (text,) in self._database.by_slot("texts", "text", slots)]
        return zip(texts, DetailReader(self._database).of(slots), strict=True)

    def _store(self, contents: Iterator[tuple[int, Content]]) -> None:
        while chunk := list(islice(contents, _ROWS_AT_ONCE)):
            self._database.for_each("INSERT INTO texts VALUES (?, ?)", [(slot, text) for slot, (text, _) in chunk])
            add_details(self._database, {slot: details for slot, (_, details) in chunk})
            self._sizes.update((slot, unpacked_size(text)) for slot, (text, _) in chunk)

    def remove_sources(self, names: Sequence[str]) -> set[str | None]:
        """Returns their keys."""
        known, numbers = stored_sources(self._database), {source_named(self._database, name) for name in names}
        for number in numbers:
            self.changes.remove_source(number)
            delete_source(self._database, number)
        return {known[number].key for number in numbers}

    def remove_doomed(self) -> None:
        self.changes.remove_doomed()
        for number in {source for source, _ in self.changes.doomed}:
            forget(self._database, number)  # or their files would pass for unchanged, and never bring them back

    def _write_documents(self) -> None:
        database = self._database
        with database.decoding():
            order, records = self.changes.finish(dict(database.rows("SELECT id, label FROM sources")))
        erasing.erase(database, self.changes.freed)
        database.for_each("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", records)
        database.set_array("order", np.array(order, SLOT))
        database.set("next_slot", self.changes.next_slot)

    def write(self, analysis: Analysis, wipe: bool) -> None:
        database = self._database
        for slot in self.changes.freed:
            self._sizes.pop(slot, None)
        Counting(database, analysis, self._runner, self._reporter).run(self.changes, self._sizes, self._write_documents)
        segments.compact(database, thorough=wipe)
        profiles = [np.zeros(0, PROFILE), *(segment.profiles for segment in segments.segments_in(database))]
        database.record_analysis(analysis, languages_in(np.concatenate(profiles)))
        if wipe or erasing.is_wasteful(database):
            erasing.purge(database)


def update_index(
    path: str,
    sources: Sequence[Source],
    remove: Sequence[str],
    settle: Callable[[Database | None], Analysis],
    runner: Runner,
    reporter: Reporter,
    remove_sources: Sequence[str] = (),
) -> IndexSummary:
    """`settle` gives the options to use, after checking them against those of an existing index."""
    with paused_collection(), _transaction(path, reporter) as database:
        is_new = not database.settings
        analysis, update = settle(None if is_new else database), _Update(database, runner, reporter)
        if database.is_stale:
            update.count_all_again()
        if remove:
            update.changes.doom(remove)
        removed_keys = update.remove_sources(remove_sources)
        update.read([source for source in sources if source.key not in removed_keys])
        if remove:
            update.remove_doomed()
        if is_new and not update.changes.by_source:
            raise NothingToRead(reporter.problems)
        update.write(analysis, wipe=bool(remove or remove_sources))
    return update.changes.summary
