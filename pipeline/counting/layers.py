"""A batch's counts in the layers that search, similarity and the index use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from pipeline.analysis.batches import TokenizedBatch
from pipeline.arrays import Hashes, Ints, bounds_of, distinct
from pipeline.counting.counters import Counter
from pipeline.counting.counts import NO_COUNTS, Counts, add_counts, merge_counts
from pipeline.counting.grams import count_grams
from pipeline.counting.occurrences import Vocabulary, count_words


class Layer(IntEnum):
    WORDS = 0
    GRAMS = 1
    KEYWORDS = 2  # see `keywords.postings`, which counts this one


# One record per document. The index stores these bytes, so the layout is part of its format.
PROFILE = np.dtype([("lang", "S3"), ("words", "<i4"), ("distinct", "<i4"), ("grams", "<i4")])


def languages_in(profiles: Ints) -> list[str]:
    codes = distinct(profiles["lang"].astype("S4").view(np.uint32))
    return sorted(lang.decode() for lang in codes.view("S4").tolist())


@dataclass(frozen=True)
class TermCounts:
    layers: dict[Layer, Counts]
    profiles: Ints

    def only(self, terms: Hashes | None) -> "TermCounts":
        return TermCounts({layer: counts.only(terms) for layer, counts in self.layers.items()}, self.profiles)


def _count_layer(batch: TokenizedBatch, layer: Layer) -> Counts:
    tokens = batch.tokens
    if layer == Layer.WORDS:
        return count_words(tokens, Vocabulary.of(tokens)).counts
    return NO_COUNTS if batch.analyser.raw else count_grams(tokens)


@dataclass(frozen=True)
class LayerCounter(Counter[TermCounts]):
    layers: tuple[Layer, ...]

    def count(self, batch: TokenizedBatch) -> dict[Layer, Counts]:
        return {layer: _count_layer(batch, layer).renumbered(batch.docs) for layer in self.layers}

    def combine(self, parts: list[list[dict[Layer, Counts]]], langs: Sequence[str]) -> TermCounts:
        counts = {
            layer: merge_counts([add_counts([section[layer] for section in part]) for part in parts])
            for layer in self.layers
        }
        words, grams = (counts.get(layer, NO_COUNTS) for layer in (Layer.WORDS, Layer.GRAMS))
        profiles = np.zeros(len(langs), PROFILE)
        profiles["lang"] = langs
        profiles["words"] = np.bincount(words.doc, words.values, len(langs))
        profiles["distinct"] = np.bincount(words.doc, minlength=len(langs))
        profiles["grams"] = np.bincount(grams.doc, grams.values, len(langs))
        return TermCounts(counts, profiles)


def merge_term_counts(batches: Sequence[TermCounts]) -> TermCounts:
    """The counts of several batches' documents, in their order."""
    firsts = bounds_of([len(batch.profiles) for batch in batches]).tolist()

    def shifted(counts: Counts, first: int) -> Counts:
        return replace(counts, doc=counts.doc + first)

    layers = {
        layer: merge_counts(list(map(shifted, (batch.layers[layer] for batch in batches), firsts)))
        for layer in batches[0].layers
    }
    return TermCounts(layers, np.concatenate([batch.profiles for batch in batches]))
