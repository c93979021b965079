"""A batch's counts in the layers that search, similarity and the index use."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby, pairwise

import numpy as np

from pipeline.analysis.languages import Share, shares
from pipeline.arrays import Hashes, Ints, bounds_of, distinct
from pipeline.counting.counts import NO_COUNTS, Counts, add_counts, merge_counts
from pipeline.counting.grams import count_grams
from pipeline.counting.occurrences import Vocabulary, count_words
from pipeline.counting.phrases import count_phrases, links
from pipeline.options import Analysis


class Layer(IntEnum):
    WORDS = 0
    GRAMS = 1
    PHRASES = 2


# One record per document. The index stores these bytes, so the layout is part of its format.
PROFILE = np.dtype([("lang", "S3"), ("words", "<i4"), ("distinct", "<i4"), ("grams", "<i4")])


def languages_in(profiles: Ints) -> list[str]:
    codes = distinct(profiles["lang"].astype("S4").view(np.uint32))
    return sorted(lang.decode() for lang in codes.view("S4").tolist())


@dataclass(frozen=True)
class Tally:
    layers: dict[Layer, Counts]
    profiles: Ints

    def only(self, layers: Collection[Layer], terms: Hashes | None) -> "Tally":
        return Tally({layer: self.layers[layer].only(terms) for layer in layers}, self.profiles)


def _layer(share: Share, layer: Layer) -> Counts:
    tokens, adapter = share.tokens, share.analyser.adapter
    if layer == Layer.WORDS:
        return count_words(tokens, Vocabulary.of(tokens)).counts
    if share.analyser.raw:
        return NO_COUNTS
    if layer == Layer.GRAMS:
        return count_grams(tokens)
    return count_phrases(tokens, adapter, links(tokens, adapter)).counted.counts


def tally_texts(texts: Sequence[str], langs: Sequence[str], options: Analysis, layers: Collection[Layer]) -> Tally:
    return tally_of(shares(texts, langs, options), langs, layers)


def tally_of(found: Iterable[Share], langs: Sequence[str], layers: Collection[Layer]) -> Tally:
    parts = []
    for _, same_docs in groupby(found, lambda share: share.docs[0]):
        own = [{layer: _layer(share, layer).renumbered(share.docs) for layer in layers} for share in same_docs]
        parts.append({layer: add_counts([section[layer] for section in own]) for layer in layers})
    counts = {layer: merge_counts([part[layer] for part in parts]) for layer in layers}
    words, grams = (counts.get(layer, NO_COUNTS) for layer in (Layer.WORDS, Layer.GRAMS))
    profiles = np.zeros(len(langs), PROFILE)
    profiles["lang"] = langs
    profiles["words"] = np.bincount(words.doc, words.count, len(langs))
    profiles["distinct"] = np.bincount(words.doc, minlength=len(langs))
    profiles["grams"] = np.bincount(grams.doc, grams.count, len(langs))
    return Tally(counts, profiles)


def merge_tallies(tallies: Sequence[Tally]) -> Tally:
    """One tally of the documents of several, in their order."""
    bounds = bounds_of([len(tally.profiles) for tally in tallies]).tolist()
    numbers = [np.arange(start, end, dtype=np.int32) for start, end in pairwise(bounds)]
    layers = {
        layer: merge_counts([tally.layers[layer].renumbered(own) for tally, own in zip(tallies, numbers, strict=True)])
        for layer in tallies[0].layers
    }
    return Tally(layers, np.concatenate([tally.profiles for tally in tallies]))
