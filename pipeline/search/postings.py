"""Terms' weights in documents, laid out for adding them up one query at a time."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Flags, Floats, Hashes, Ints, bounds_of, locate
from pipeline.counting.counts import Weights
from pipeline.counting.layers import Layer
from pipeline.nearest import only_columns, stacked

# A term of more than one document in this many is quicker to add as a full array than document by document.
_COMMON_ONE_IN = 8

WeightedRow = tuple[int, float]  # a term's row, and its weight in the query


class LanguagePostings:
    """Of the documents in one language."""

    def __init__(self, by_term: csr_matrix) -> None:
        self._bounds, self._doc, self._weight = by_term.indptr, by_term.indices, by_term.data
        self._documents: int = by_term.shape[1]
        self._full_rows: dict[int, Floats] = {}

    def holding(self, rows: Sequence[int]) -> Flags:
        """The documents that hold any of these terms."""
        holds = np.zeros(self._documents, bool)
        for row in rows:
            holds[self._doc[self._bounds[row] : self._bounds[row + 1]]] = True
        return holds

    def add_to(self, score: Floats, rows: Sequence[WeightedRow]) -> None:
        docs, weights, bound = [], [], self._bounds.item
        for row, factor in rows:
            start, end = bound(row), bound(row + 1)
            if (end - start) * _COMMON_ONE_IN > self._documents:
                full = self._full_rows[row] if row in self._full_rows else self._fill(row, start, end)
                score += full if factor == 1 else full * factor
            else:
                docs.append(self._doc[start:end])
                weights.append(self._weight[start:end] if factor == 1 else self._weight[start:end] * factor)
        if docs:
            np.add.at(score, np.concatenate(docs, dtype=np.intp), np.concatenate(weights))

    def _fill(self, row: int, start: int, end: int) -> Floats:
        full = np.zeros(self._documents, self._weight.dtype)
        full[self._doc[start:end]] = self._weight[start:end]
        self._full_rows[row] = full
        return full


class TermWeights:
    """Some terms' weights, with a row for each term of each layer."""

    def __init__(self, layers: dict[Layer, Weights], langs: Ints) -> None:
        self._terms = {layer: weights.terms for layer, weights in layers.items()}
        self._first_row = dict(zip(layers, bounds_of(list(map(len, self._terms.values()))).tolist(), strict=False))
        self._by_term, self._langs = stacked(list(layers.values()), len(langs)), langs
        self.documents, self.dtype = len(langs), self._by_term.dtype
        self.postings = cache(self._postings)

    def rows_of(self, layer: Layer, terms: Hashes) -> tuple[Ints, Flags]:
        """The rows of the terms that are in the corpus, and which terms those are."""
        place, is_known = locate(self._terms.get(layer, terms[:0]), terms)
        return place[is_known] + self._first_row.get(layer, 0), is_known

    def is_in(self, lang: str) -> Flags:
        flags: Flags = self._langs == lang.encode()
        return flags

    def holding(self, lang: str, layer: Layer, terms: Hashes) -> Flags:
        """The documents in a language that hold any of these terms."""
        return self.postings(lang).holding(self.rows_of(layer, terms)[0].tolist())

    def _postings(self, lang: str) -> LanguagePostings:
        return LanguagePostings(only_columns(self._by_term, self.is_in(lang)))
