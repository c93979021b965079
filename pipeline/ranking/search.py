"""Ranking documents for queries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Flags, Floats, Hashes, Ints, bounds_of, changes, distinct, locate, run_bounds, where
from pipeline.counting.counts import Counts
from pipeline.counting.tally import Layer
from pipeline.ranking.nearest import Matches, joined, stacked, top_products
from pipeline.ranking.queries import Terms, query_terms
from pipeline.scoring.schemes import Scheme, bm25
from pipeline.scoring.weights import sizes_in, weighed
from pipeline.shelf import Shelf

# After this many searches, reading all the counts once is cheaper than picking terms again.
_SEARCHES_BEFORE_LOADING = 3


def _blended(profiles: Ints) -> Scheme:
    """BM25 whose k1 grows with the documents: a repeat says more in an article than in a passage."""
    k1 = float(np.interp(np.log(profiles["words"].mean() + 1), np.log([100, 600]), [0.6, 1.5]))
    return bm25(k1, b=0.85)


def _query_matrix(terms: Sequence[Terms], rows: Sequence[Counts], queries: int) -> csr_matrix:
    cells, weights, width = [], [], 0
    for own, layer in zip(terms, rows, strict=True):
        column, found = locate(layer.terms, own.hash)
        cells.append((own.query.astype(np.int64) << 32 | (column + width))[found])
        weights.append(own.weight[found])
        width += len(layer.terms)
    cell = np.concatenate(cells)
    order = cell.argsort(kind="stable")
    firsts = run_bounds(changes(cell.take(order)))[:-1]
    weight, cell = np.add.reduceat(np.concatenate(weights).take(order), firsts), cell.take(order.take(firsts))
    bounds = bounds_of(np.bincount(cell >> 32, minlength=queries))
    return csr_matrix((weight.astype(rows[0].count.dtype), cell & 0xFFFFFFFF, bounds), shape=(queries, width))


class _Weights:
    """Some terms' weights in each layer, and the same as a matrix for each language's documents."""

    def __init__(self, layers: list[Counts], langs: Ints) -> None:
        self.langs, self._whole = langs, stacked(layers, len(langs))
        ends = bounds_of([len(layer.doc) for layer in layers]).tolist()
        spans = map(slice, ends, ends[1:])
        self.layers = [
            replace(own, doc=self._whole.indices[at], count=self._whole.data[at])
            for own, at in zip(layers, spans, strict=True)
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
    """One scheme over one shelf. Without a scheme, BM25 on words and grams."""

    def __init__(self, shelf: Shelf, scheme: Scheme | None) -> None:
        self.shelf, self._scheme = shelf, scheme
        self._layers = (Layer.WORDS,) if scheme or shelf.analysis.raw else (Layer.WORDS, Layer.GRAMS)
        # Scaling to unit length needs every term.
        self._searches = _SEARCHES_BEFORE_LOADING if scheme and scheme.unit_length else 0

    def _weigh(self, terms: Hashes | None) -> _Weights:
        tally = self.shelf.tally(self._layers, terms)
        scheme, dtype = (self._scheme, np.float64) if self._scheme else (_blended(tally.profiles), np.float32)
        layers = [weighed(tally.layers.pop(own), sizes_in(tally.profiles, own), scheme, dtype) for own in self._layers]
        return _Weights(layers, tally.profiles["lang"].copy())

    @cached_property
    def _all_weights(self) -> _Weights:
        return self._weigh(None)

    def load(self) -> None:
        self._searches = _SEARCHES_BEFORE_LOADING
        self._all_weights.matrix(self.shelf.languages[0])

    def weights(self, terms: Hashes) -> _Weights:
        """The weights of at least these terms."""
        self._searches += 1
        return self._all_weights if self._searches > _SEARCHES_BEFORE_LOADING else self._weigh(distinct(terms))

    def _products(self, queries: Sequence[str]) -> list[tuple[csr_matrix, csr_matrix]]:
        """A query is read once in each of the corpus's languages, and meets the documents in that one."""
        terms_by_lang = {}
        for lang in self.shelf.languages:
            tokens = analyser_for(lang, self.shelf.analysis).tokenize(queries)
            terms_by_lang[lang] = [query_terms(tokens, layer, self._scheme is None) for layer in self._layers]
        weights = self.weights(np.concatenate([own.hash for terms in terms_by_lang.values() for own in terms]))
        return [
            (_query_matrix(terms, weights.layers, len(queries)), weights.matrix(lang))
            for lang, terms in terms_by_lang.items()
        ]

    def top(self, queries: Sequence[str], top: int, threads: int = 1) -> Matches:
        parts = [top_products(left, right, top, threads) for left, right in self._products(queries)]
        found = parts[0] if len(parts) == 1 else joined(parts).best(top)
        if not self._scheme or self._scheme.idf(np.array([len(self.shelf)]), len(self.shelf))[0] > 0:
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
        score, matched = np.zeros(len(self.shelf)), np.zeros(len(self.shelf), bool)
        for left, right in self._products([query]):
            rows = right[left.indices]
            score += rows.T @ left.data
            matched[rows.indices] = True
        return score, matched
