"""The read pass: sources become kept batches, and the parent learns only who is in them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, starmap
from typing import Any

import numpy as np

from pipeline.arrays import Hashes
from pipeline.execution.runner import Job, Ref, Runner
from pipeline.options import ReadOptions
from pipeline.reading.documents import BadRow, Batch, LineHashes, Listing, Problem, Remark, Skipped, batched
from pipeline.reading.parts import Part, split
from pipeline.reading.sources import Source
from pipeline.reading.splitting import in_pieces
from pipeline.reporting import Reporter

LARGEST_BATCH, _SMALLEST_BATCH = 1 << 20, 1 << 18
_FILE_COST = 1000  # opening and decoding a file takes as long as reading this many more bytes
_PROBLEMS_PER_FILE = 5

# Runs on each batch in the worker that read it, to add what the next pass needs.
Prepare = Callable[[Batch, Listing], None]


@dataclass
class ReadSource:
    """One source, read."""

    source: Source
    batches: list[tuple[Ref, Listing]] = field(default_factory=list)
    failed_files: set[str] = field(default_factory=set)  # with any problem
    unread_files: set[str] = field(default_factory=set)  # with more than some bad rows
    bad_rows: Counter[str] = field(default_factory=Counter)  # by file
    line_hashes: dict[str, Hashes] = field(default_factory=dict)

    def column(self, name: str) -> list[Any]:
        return list(chain.from_iterable(getattr(listing, name) for _, listing in self.batches))


def _read_parts(
    parts: list[Part], options: ReadOptions, known_lines: Any, size: int, prepare: Prepare
) -> Iterator[tuple[Batch, Listing]]:
    # With some slack, a run of lines becomes one batch and not one and a sliver.
    items = chain.from_iterable(part.read(options, known_lines) for part in parts)
    for batch, listing in batched(in_pieces(items, options.split) if options.split else items, size + size // 4):
        yield from _prepared(batch, listing, prepare)


def _prepared(batch: Batch, listing: Listing, prepare: Prepare) -> Iterator[tuple[Batch, Listing]]:
    prepare(batch, listing)
    yield batch, listing


def _bundles(source: Source, size: int) -> Iterator[list[Part]]:
    bundle, cost = list[Part](), 0
    for part in chain.from_iterable(split(whole, size, source.read_options) for whole in source.parts):
        bundle.append(part)
        cost += part.size + _FILE_COST
        if cost >= size:
            yield bundle
            bundle, cost = [], 0
    if bundle:
        yield bundle


def _held_batches(source: Source, runner: Runner, prepare: Prepare) -> Iterator[list[tuple[Ref, Listing]]]:
    """Documents that are already in this process. Their size is known only as they go by."""
    batches, head, size = batched(source.documents, LARGEST_BATCH), [], 0
    for batch, listing in batches:
        head.append((batch, listing))
        if (size := size + listing.size) > 2 * LARGEST_BATCH:
            break
    runner.expect(size)
    return runner.keep(_prepared, ((*pair, prepare) for pair in chain(head, batches)))


def size_of(sources: Sequence[Source]) -> int:
    return sum(part.size + _FILE_COST for source in sources for part in source.parts)


def read_sources(
    sources: Sequence[Source], runner: Runner, reporter: Reporter, prepare: Prepare, largest: int = LARGEST_BATCH
) -> list[ReadSource]:
    size, total = largest, size_of(sources)
    runner.expect(total)
    if total >= 2 * _SMALLEST_BATCH:
        size = min(largest, max(_SMALLEST_BATCH, total // (8 * runner.workers)))
    read = [ReadSource(source) for source in sources]
    bundles = [(entry, bundle) for entry in read for bundle in _bundles(entry.source, size)]
    is_reachable = {id(entry): runner.can_reach(entry.source.parts[-1].path) for entry in read if entry.source.parts}

    def job(entry: ReadSource, bundle: list[Part]) -> Job:
        parts = bundle if is_reachable[id(entry)] else [part.with_content() for part in bundle]
        return parts, entry.source.read_options, entry.source.known_lines, size, prepare

    results = reporter.track(runner.keep(_read_parts, starmap(job, bundles)), len(bundles), "reading")
    for (entry, _), kept in zip(bundles, results, strict=True):
        entry.batches += kept
    for entry in read:
        if entry.source.documents:
            entry.batches += chain.from_iterable(_held_batches(entry.source, runner, prepare))
    _report(read, reporter)
    return read


def _report(read: list[ReadSource], reporter: Reporter) -> None:
    skipped = []
    for entry in read:
        source, notes = entry.source, [*entry.source.notes, *entry.column("notes")]
        skipped += [note.file for note in notes if isinstance(note, Skipped)]
        for file, runs in groupby((note for note in notes if isinstance(note, LineHashes)), lambda note: note.file):
            entry.line_hashes[file] = np.concatenate([run.hashes for run in runs])
        problems = dict.fromkeys(note for note in notes if isinstance(note, Problem))
        for file, group in groupby(problems, lambda problem: problem.file):
            of_file = list(group)
            for problem in of_file[:_PROBLEMS_PER_FILE]:
                report = reporter.warn if isinstance(problem, Remark) else reporter.problem
                report(f"{source.where(file)}: {problem.reason}")
            if not all(isinstance(problem, Remark) for problem in of_file):
                entry.failed_files.add(file)
                entry.bad_rows[file] += sum(isinstance(problem, BadRow) for problem in of_file)
                if not all(isinstance(problem, BadRow | Remark) for problem in of_file):
                    entry.unread_files.add(file)
                if (more := len(of_file) - _PROBLEMS_PER_FILE) > 0:
                    reporter.problem(f"{source.where(file)}: {more} more rows could not be read")
        entry.batches = [(ref, listing) for ref, listing in entry.batches if listing.files]
        if not (entry.batches or entry.failed_files or entry.line_hashes or source.has_more):
            reporter.problem(f"{source.label}: it holds no documents")
    reporter.skipped(skipped)
