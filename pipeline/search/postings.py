"""Terms' weights in documents, laid out for adding them up one query at a time."""

from collections.abc import Iterable

import numpy as np

from pipeline.arrays import Flags, Floats, Hashes, Ints, locate, where
from pipeline.counting.counts import Weights
from pipeline.counting.layers import Layer

# A term of more than one document in this many is quicker to add as a full array than document by document.
_COMMON_ONE_IN = 8

AskedTerm = tuple[int, int, float]  # where a term's pairs start and end, and its weight in the query


class LayerPostings:
    """One layer's pairs in the documents of one language."""

    def __init__(self, weights: Weights, is_in_language: Flags) -> None:
        if not is_in_language.all():
            weights = weights.with_pairs(where(is_in_language.take(weights.doc)))
        self._weights, self._documents = weights, len(is_in_language)
        self._full_rows: dict[int, Floats] = {}

    def pairs_of(self, terms: Hashes) -> tuple[list[int], list[int], Flags]:
        """Where the pairs of the terms that are here start and end, and which terms those are."""
        place, is_known = locate(self._weights.terms, terms)
        place = place[is_known]
        return self._weights.bounds.take(place).tolist(), self._weights.bounds.take(place + 1).tolist(), is_known

    def holding(self, terms: Hashes) -> Flags:
        """The documents that hold any of these terms."""
        starts, ends, _ = self.pairs_of(terms)
        return self.holding_pairs(zip(starts, ends, strict=True))

    def holding_pairs(self, runs: Iterable[tuple[int, int]]) -> Flags:
        holds = np.zeros(self._documents, bool)
        for start, end in runs:
            holds[self._weights.doc[start:end]] = True
        return holds

    def add_to(self, score: Floats, terms: Iterable[AskedTerm]) -> None:
        doc, weight, most_pairs = self._weights.doc, self._weights.values, self._documents // _COMMON_ONE_IN
        docs, weights = [], []
        for start, end, factor in terms:
            if end - start > most_pairs:
                full = self._full_rows[start] if start in self._full_rows else self._fill(start, end)
                score += full if factor == 1 else full * factor
            else:
                docs.append(doc[start:end])
                weights.append(weight[start:end] if factor == 1 else weight[start:end] * factor)
        if docs:
            np.add.at(score, np.concatenate(docs, dtype=np.intp), np.concatenate(weights))

    def _fill(self, start: int, end: int) -> Floats:
        full = np.zeros(self._documents, self._weights.values.dtype)
        full[self._weights.doc[start:end]] = self._weights.values[start:end]
        self._full_rows[start] = full
        return full


class TermWeights:
    """Some terms' weights in each layer."""

    def __init__(self, layers: dict[Layer, Weights], langs: Ints) -> None:
        self._layers, self._langs = layers, langs
        self.documents, self.dtype = len(langs), layers[Layer.WORDS].values.dtype
        self._postings: dict[tuple[str, Layer], LayerPostings] = {}

    def is_in(self, lang: str) -> Flags:
        flags: Flags = self._langs == lang.encode()
        return flags

    def postings(self, lang: str, layer: Layer) -> LayerPostings:
        if (lang, layer) not in self._postings:
            self._postings[lang, layer] = LayerPostings(self._layers[layer], self.is_in(lang))
        return self._postings[lang, layer]

    def holding(self, lang: str, layer: Layer, terms: Hashes) -> Flags:
        """The documents in a language that hold any of these terms. Under --raw there are no grams to hold."""
        return self.postings(lang, layer).holding(terms) if layer in self._layers else np.zeros(self.documents, bool)
