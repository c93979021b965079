"""The one way from texts to counts: tokenize once, and let each counter take what it needs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Generic, TypeVar

from pipeline.analysis.batches import TokenizedBatch, tokenize_batch
from pipeline.options import Analysis

T = TypeVar("T")


class Counter(ABC, Generic[T]):
    """Something to count in a batch. Equal counters give equal results, which are therefore kept."""

    @abstractmethod
    def count(self, batch: TokenizedBatch) -> Any: ...

    @abstractmethod
    def combine(self, parts: list[list[Any]], langs: Sequence[str]) -> T:
        """The result for all the texts. Each part is a list of one, except for a long document's sections."""

    def pieces(self, result: T) -> list[Any]:
        """What to keep of a result, in pieces that later passes load separately."""
        return [result]

    def of_texts(self, texts: Sequence[str], langs: Sequence[str], analysis: Analysis) -> T:
        result: T = count_texts(texts, langs, analysis, [self])[0]
        return result


def count_texts(
    texts: Sequence[str], langs: Sequence[str], analysis: Analysis, counters: Sequence[Counter[Any]]
) -> Any:
    """Each counter's result."""
    parts = [
        [[counter.count(section) for counter in counters] for section in sections]
        for _, sections in groupby(tokenize_batch(texts, langs, analysis), lambda batch: batch.docs[0])
    ]
    return [
        counter.combine([[section[number] for section in part] for part in parts], langs)
        for number, counter in enumerate(counters)
    ]
