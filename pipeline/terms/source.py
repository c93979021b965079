"""A corpus's keyword postings, a range of terms at a time, from counted files or from a saved index."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from pipeline.arrays import Hashes, Ints, distinct
from pipeline.counting.counts import Counts, merge_counts
from pipeline.counting.layers import Layer, LayerCounter
from pipeline.counting.passes import CountingPasses
from pipeline.execution.runner import Runner
from pipeline.keywords.postings import PostingsCounter
from pipeline.keywords.score import KeywordOptions
from pipeline.storage import StoredDocument

if TYPE_CHECKING:
    from pipeline.index.saved import SavedIndex

T = TypeVar("T")
_BATCHES_PER_RANGE, _MOST_RANGES = 4, 64
_CHARS_PER_JOB, _DOCUMENTS_AT_ONCE = 400_000, 500


def postings_counter(passes: CountingPasses, plain: bool = False) -> PostingsCounter:
    return PostingsCounter(plain, min(_MOST_RANGES, 1 + len(passes.documents.batches) // _BATCHES_PER_RANGE))


def _on_range(
    function: Callable[..., T], arguments: tuple[Any, ...], terms: Hashes | None, first_docs: Ints, *batches: Counts
) -> T:
    parts = (batch.only(terms) for batch in batches)
    shifted = [replace(part, doc=part.doc + int(first)) for part, first in zip(parts, first_docs, strict=False)]
    return function(merge_counts(shifted), *arguments)


@dataclass(frozen=True)
class TermSource:
    index: "SavedIndex | CountingPasses"
    runner: Runner
    options: KeywordOptions

    def count_with(self, layers: tuple[Layer, ...]) -> None:
        """For a command that needs these layers too, so that files are cut only once."""
        if isinstance(self.index, CountingPasses):
            self.index.count(LayerCounter(layers), postings_counter(self.index, self.options.plain))

    def map(self, function: Callable[..., T], *arguments: Any) -> list[T]:
        """`function(postings, *arguments)` for each range of terms, in order."""
        if isinstance(self.index, CountingPasses):
            return self._map_counted(self.index, None, function, *arguments)
        from pipeline.index.blocks import BUCKETS

        segments = self.index.documents.segments
        with ThreadPoolExecutor(self.runner.workers) as pool:
            return list(
                pool.map(lambda n: function(segments.bucket(Layer.KEYWORDS, n, None), *arguments), range(BUCKETS))
            )

    def _map_counted(
        self, passes: CountingPasses, terms: Hashes | None, function: Callable[..., T], *arguments: Any
    ) -> list[T]:
        ranges, bounds = passes.count(postings_counter(passes, self.options.plain)), passes.documents.bounds
        return list(self.runner.map(_on_range, ((function, arguments, terms, bounds, *batches) for batches in ranges)))

    def postings(self, terms: Hashes) -> Counts:
        if isinstance(self.index, CountingPasses):
            return merge_counts(self._map_counted(self.index, distinct(terms), Counts.only, None))
        return self.index.counts((Layer.KEYWORDS,), distinct(terms)).layers[Layer.KEYWORDS]

    def reread(self, function: Callable[..., T], docs: Sequence[int], *arguments: Any) -> Iterator[T]:
        """`function(some of the docs, their documents, options, *arguments)`, for what counts alone cannot tell."""

        def jobs() -> Iterator[tuple[Any, ...]]:
            numbers, texts, chars = list[int](), list[StoredDocument](), 0
            for start in range(0, len(docs), _DOCUMENTS_AT_ONCE):
                run = docs[start : start + _DOCUMENTS_AT_ONCE]
                for doc, document in zip(run, self.index.documents.fetch(run), strict=True):
                    numbers.append(doc)
                    texts.append(document._replace(columns={}))
                    if (chars := chars + len(document.text)) > _CHARS_PER_JOB:
                        yield numbers, texts, self.options, *arguments
                        numbers, texts, chars = [], [], 0
            if numbers:
                yield numbers, texts, self.options, *arguments

        return self.runner.map(function, jobs())
