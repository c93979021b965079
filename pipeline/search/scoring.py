"""Ranking documents for queries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Flags, Floats, Hashes, Ints, bounds_of, distinct, locate, sum_by_key, where
from pipeline.counting.counts import Weights
from pipeline.counting.layers import Layer
from pipeline.counting.passes import IndexReader
from pipeline.nearest import Matches, joined, stacked, top_products
from pipeline.search.queries import Terms, query_terms
from pipeline.weighting import Scheme, Sizes, blended, weigh_counts

# After this many searches, reading all the counts once is cheaper than picking terms again.
_SEARCHES_BEFORE_LOADING = 3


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

    def _products(self, queries: Sequence[str]) -> list[tuple[csr_matrix, csr_matrix]]:
        """A query is read once in each of the corpus's languages, and meets the documents in that one."""
        terms_by_lang = {}
        for lang in self.index.documents.languages:
            tokens = analyser_for(lang, self.index.analysis).tokenize(queries)
            terms_by_lang[lang] = [query_terms(tokens, layer, self._scheme is None) for layer in self._layers]
        weights = self.weights(np.concatenate([layer.hash for terms in terms_by_lang.values() for layer in terms]))
        return [
            (_query_matrix(terms, weights.layers, len(queries)), weights.matrix(lang))
            for lang, terms in terms_by_lang.items()
        ]

    def top(self, queries: Sequence[str], top: int, threads: int = 1) -> Matches:
        parts = [top_products(left, right, top, threads) for left, right in self._products(queries)]
        found = parts[0] if len(parts) == 1 else joined(parts).best(top)
        if (
            not self._scheme
            or self._scheme.idf(np.array([len(self.index.documents)]), len(self.index.documents))[0] > 0
        ):
            return found
        # This scheme can score a match at zero, which a sparse product cannot tell from no match.
        is_full = np.bincount(found.row[found.score > 0], minlength=len(queries)) == top
        parts = [found.where(where(is_full[found.row]))]
        for row in where(~is_full):
            score, matched = self.scores(queries[row])
            parts.append(Matches(np.full(matched.sum(), row), where(matched), score[matched]).best(top))
        return joined(parts).best(top)

    def scores(self, query: str) -> tuple[Floats, Flags]:
        """Every document's score, and whether it has any of the query's terms."""
        score, matched = np.zeros(len(self.index.documents)), np.zeros(len(self.index.documents), bool)
        for left, right in self._products([query]):
            rows = right[left.indices]
            score += rows.T @ left.data
            matched[rows.indices] = True
        return score, matched
