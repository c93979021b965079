"""Ranking documents for queries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Flags, Floats, Hashes, Ints, bounds_of, distinct, locate, sum_by_key, where
from pipeline.counting.counts import Weights
from pipeline.counting.layers import Layer
from pipeline.counting.passes import IndexReader
from pipeline.nearest import stacked
from pipeline.search.queries import Terms, query_terms
from pipeline.weighting import Scheme, Sizes, blended, weigh_counts

# After this many searches, reading all the counts once is cheaper than picking terms again.
_SEARCHES_BEFORE_LOADING = 3


class Scores(NamedTuple):
    """One query's result, by document."""

    score: Floats
    is_real: Flags  # it matches by words
    is_found: Flags  # by words or loosely


def _query_matrix(terms: Sequence[Terms], rows: Sequence[Weights], queries: int) -> csr_matrix:
    cells, weights, width = [], [], 0
    for asked, layer in zip(terms, rows, strict=True):
        column, found = locate(layer.terms, asked.hash)
        cells.append((asked.query.astype(np.int64) << 32 | (column + width))[found])
        weights.append(asked.weight[found])
        width += len(layer.terms)
    cell = np.concatenate(cells)
    first, weight = sum_by_key(cell, np.concatenate(weights))
    cell = cell.take(first)
    bounds = bounds_of(np.bincount(cell >> 32, minlength=queries))
    return csr_matrix((weight.astype(rows[0].values.dtype), cell & 0xFFFFFFFF, bounds), shape=(queries, width))


class _Weights:
    """Some terms' weights in each layer, and the same as a matrix for each language's documents."""

    def __init__(self, layers: list[Weights], langs: Ints) -> None:
        self.langs, self._whole = langs, stacked(layers, len(langs))
        ends = bounds_of([len(layer.doc) for layer in layers]).tolist()
        spans = map(slice, ends, ends[1:])
        self.layers = [
            replace(layer, doc=self._whole.indices[span], values=self._whole.data[span])
            for layer, span in zip(layers, spans, strict=True)
        ]
        self.matrix = cache(self._matrix)

    def _matrix(self, lang: str) -> csr_matrix:
        whole, is_in = self._whole, self.langs == lang.encode()
        if is_in.all():
            return whole
        kept = where(is_in.take(whole.indices))
        return csr_matrix(
            (whole.data.take(kept), whole.indices.take(kept), kept.searchsorted(whole.indptr)), whole.shape
        )


class Searcher:
    """One scheme over one corpus. Without a scheme, BM25 on words and grams."""

    def __init__(self, index: IndexReader, scheme: Scheme | None) -> None:
        self.index, self._scheme = index, scheme
        self._layers = (Layer.WORDS,) if scheme or index.analysis.raw else (Layer.WORDS, Layer.GRAMS)
        # Scaling to unit length needs every term.
        self._searches = _SEARCHES_BEFORE_LOADING if scheme and scheme.unit_length else 0

    def _weigh(self, terms: Hashes | None) -> _Weights:
        counts = self.index.counts(self._layers, terms)
        sizes = {layer: Sizes.of(counts.profiles, layer) for layer in self._layers}
        scheme, dtype = (self._scheme, np.float64) if self._scheme else (blended(sizes[Layer.WORDS].mean), np.float32)
        layers = [weigh_counts(counts.layers.pop(layer), sizes[layer], scheme, dtype) for layer in self._layers]
        return _Weights(layers, counts.profiles["lang"].copy())

    @cached_property
    def _all_weights(self) -> _Weights:
        return self._weigh(None)

    def weights(self, terms: Hashes) -> _Weights:
        """The weights of at least these terms."""
        self._searches += 1
        return self._all_weights if self._searches > _SEARCHES_BEFORE_LOADING else self._weigh(distinct(terms))

    def _products(self, queries: Sequence[str]) -> list[tuple[csr_matrix, csr_matrix, int]]:
        """A query is read once in each of the corpus's languages, and meets the documents in that one."""
        terms_by_lang = {}
        for lang in self.index.documents.languages:
            tokens = analyser_for(lang, self.index.analysis).tokenize(queries)
            terms_by_lang[lang] = [query_terms(tokens, layer, self._scheme is None) for layer in self._layers]
        weights = self.weights(np.concatenate([layer.hash for terms in terms_by_lang.values() for layer in terms]))
        return [
            (_query_matrix(terms, weights.layers, len(queries)), weights.matrix(lang), len(weights.layers[0].terms))
            for lang, terms in terms_by_lang.items()
        ]

    def scores(self, query: str) -> Scores:
        score, (is_real, is_found) = np.zeros(len(self.index.documents)), np.zeros((2, len(self.index.documents)), bool)
        for left, right, words in self._products([query]):
            rows = right[left.indices]
            score += rows.T @ left.data
            is_found[rows.indices] = True
            is_real[rows.indices[: rows.indptr[left.indices.searchsorted(words)]]] = True
        return Scores(score, is_real, is_found)
