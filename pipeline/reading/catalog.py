"""The read pass: sources become kept batches, and the parent learns only who is in them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import Any

import numpy as np

from pipeline.arrays import Hashes
from pipeline.options import Intake
from pipeline.reading.documents import Batch, LineHashes, Listing, Problem, Remark, Skipped, batched
from pipeline.reading.parts import Part, split, tapered
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter
from pipeline.running.runner import Ref, Runner

LARGEST_BATCH, _SMALLEST_BATCH = 1 << 20, 1 << 18
_FILE_COST = 1000  # opening and decoding a file takes as long as reading this many more bytes
_PROBLEMS_PER_FILE = 5

# Runs on each batch in the worker that read it, to add what the next pass needs.
Prepare = Callable[[Batch, Listing], None]


@dataclass
class Shelved:
    """One source, read."""

    source: Source
    batches: list[tuple[Ref, Listing]] = field(default_factory=list)
    failed_files: set[str] = field(default_factory=set)
    line_hashes: dict[str, Hashes] = field(default_factory=dict)

    def column(self, name: str) -> list[Any]:
        return list(chain.from_iterable(getattr(listing, name) for _, listing in self.batches))


def _read_parts(
    parts: list[Part], intake: Intake, known_lines: Any, size: int, prepare: Prepare
) -> Iterator[tuple[Batch, Listing]]:
    # With some slack, a run of lines becomes one batch and not one and a sliver.
    for batch, listing in batched(
        chain.from_iterable(part.read(intake, known_lines) for part in parts), size + size // 4
    ):
        yield from _prepared(batch, listing, prepare)


def _prepared(batch: Batch, listing: Listing, prepare: Prepare) -> Iterator[tuple[Batch, Listing]]:
    prepare(batch, listing)
    yield batch, listing


def _bundles(parts: Iterable[Part], size: int, remaining: int) -> Iterator[list[Part]]:
    bundle: list[Part] = []
    cost = 0
    for part in parts:
        bundle.append(part)
        cost += part.size + _FILE_COST
        remaining -= part.size + _FILE_COST
        if cost >= tapered(size, remaining):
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
) -> list[Shelved]:
    size, total = largest, size_of(sources)
    runner.expect(total)
    if total >= 2 * _SMALLEST_BATCH:
        size = min(largest, max(_SMALLEST_BATCH, total // (8 * runner.workers)))
    shelves = [Shelved(source) for source in sources]
    bundles = [
        (shelf, bundle)
        for shelf in shelves
        for bundle in _bundles(
            chain.from_iterable(split(p, size, shelf.source.intake) for p in shelf.source.parts),
            size,
            size_of([shelf.source]),
        )
    ]
    reachable = {id(s): runner.can_reach(s.source.parts[-1].path) for s in shelves if s.source.parts}
    jobs = (
        (
            bundle if reachable[id(shelf)] else [part.with_content() for part in bundle],
            shelf.source.intake,
            shelf.source.known_lines,
            size,
            prepare,
        )
        for shelf, bundle in bundles
    )
    results = reporter.track(runner.keep(_read_parts, jobs), len(bundles), "reading")
    for (shelf, _), kept in zip(bundles, results, strict=True):
        shelf.batches += kept
    for shelf in shelves:
        if shelf.source.documents:
            shelf.batches += chain.from_iterable(_held_batches(shelf.source, runner, prepare))
    _report(shelves, reporter)
    return shelves


def _report(shelves: list[Shelved], reporter: Reporter) -> None:
    skipped = []
    for shelf in shelves:
        source, notes = shelf.source, [*shelf.source.notes, *shelf.column("notes")]
        skipped += [note.file for note in notes if isinstance(note, Skipped)]
        for file, runs in groupby((note for note in notes if isinstance(note, LineHashes)), lambda note: note.file):
            shelf.line_hashes[file] = np.concatenate([run.hashes for run in runs])
        problems = dict.fromkeys(note for note in notes if isinstance(note, Problem))
        for file, group in groupby(problems, lambda problem: problem.file):
            own = list(group)
            for problem in own[:_PROBLEMS_PER_FILE]:
                (reporter.warn if isinstance(problem, Remark) else reporter.problem)(
                    f"{source.where(file)}: {problem.reason}"
                )
            if not all(isinstance(problem, Remark) for problem in own):
                shelf.failed_files.add(file)
                if len(own) > _PROBLEMS_PER_FILE:
                    reporter.problem(
                        f"{source.where(file)}: {len(own) - _PROBLEMS_PER_FILE} more rows could not be read"
                    )
        shelf.batches = [(ref, listing) for ref, listing in shelf.batches if listing.files]
        if not (shelf.batches or shelf.failed_files or shelf.line_hashes or source.has_more):
            reporter.problem(f"{source.label}: it holds no documents")
    reporter.skipped(skipped)
