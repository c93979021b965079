"""Counting passes over stored documents, and what search and similarity read of any counts."""

import threading
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from pipeline.arrays import Hashes
from pipeline.counting.counters import Counter, count_texts
from pipeline.counting.layers import Layer, LayerCounter, TermCounts, merge_term_counts
from pipeline.execution.runner import Ref
from pipeline.options import Analysis

if TYPE_CHECKING:
    from pipeline.reading.documents import Batch
    from pipeline.storage import Documents, DocumentStore

_FEW_TERMS = 2000


class IndexReader(Protocol):
    """Documents with their counts: a saved index, or the passes over some files."""

    analysis: Analysis

    @property
    def documents(self) -> "Documents": ...

    def counts(self, layers: tuple[Layer, ...], terms: Hashes | None) -> TermCounts:
        """The counts of at least these terms, which are in order. None stands for all."""
        ...


def _count_batch(batch: "Batch", analysis: Analysis, counters: Sequence[Counter[Any]]) -> Iterator[tuple[Any, int]]:
    results = count_texts(batch.texts, batch.langs, analysis, counters)
    for number, (counter, result) in enumerate(zip(counters, results, strict=True)):
        yield from ((piece, number) for piece in counter.pieces(result))


class CountingPasses:
    """The results stay with the runner, and no counter runs twice."""

    def __init__(self, documents: "DocumentStore", analysis: Analysis) -> None:
        self.documents, self.analysis, self.runner = documents, analysis, documents.runner
        self._kept: dict[Counter[Any], list[list[Ref]]] = {}
        self._turn = threading.Lock()

    def count(self, *counters: Counter[Any]) -> list[list[Ref]]:
        """Run the counters in one pass. For each piece that they keep, gives that piece of every batch."""
        with self._turn:
            if new := [counter for counter in counters if counter not in self._kept]:
                batches = self.documents.batches
                kept = self.runner.keep(_count_batch, ((batch, self.analysis, new) for batch in batches))
                for piece in zip(*self.documents.reporter.track(kept, len(batches), "counting"), strict=True):
                    self._kept.setdefault(new[piece[0][1]], []).append([ref for ref, _ in piece])
        return [piece for counter in counters for piece in self._kept[counter]]

    def counts(self, layers: tuple[Layer, ...], terms: Hashes | None) -> TermCounts:
        [refs] = self.count(LayerCounter(layers))
        if terms is not None and len(terms) < _FEW_TERMS:
            return merge_term_counts(list(self.runner.map(TermCounts.only, ((ref, terms) for ref in refs))))
        return merge_term_counts(list(map(self.runner.fetch, refs)))
