"""Ranking documents for queries."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import (
    Flags,
    Floats,
    Hashes,
    Ints,
    bounds_of,
    changes,
    distinct,
    locate,
    run_bounds,
    where,
)
from pipeline.counting.counts import Counts
from pipeline.counting.tally import Layer
from pipeline.ranking.nearest import Matches, joined, stacked, top_products
from pipeline.ranking.queries import Terms, query_terms
from pipeline.ranking.schemes import Scheme, bm25
from pipeline.ranking.weights import sizes_in, weighed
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


class Searcher:
    """One scheme over one shelf. Without a scheme, BM25 on words and grams."""

    def __init__(self, shelf: Shelf, scheme: Scheme | None) -> None:
        self.shelf = shelf
        self._scheme = scheme
        self._layers = (Layer.WORDS,) if scheme or shelf.analysis.raw else (Layer.WORDS, Layer.GRAMS)
        self._searches = _SEARCHES_BEFORE_LOADING if self._scheme and self._scheme.unit_length else 0
        self._langs = np.zeros(0, "S3")

    def _weigh(self, terms: Hashes | None) -> list[Counts]:
        tally = self.shelf.tally(self._layers, terms)
        self._langs = tally.profiles["lang"].copy()
        dtype = np.float64 if self._scheme else np.float32
        return [
            weighed(
                tally.layers[layer],
                sizes_in(tally.profiles, layer),
                self._scheme or _blended(tally.profiles),
                dtype,
            )
            for layer in self._layers
        ]

    @cached_property
    def _all_weights(self) -> list[Counts]:
        return self._weigh(None)

    def load(self) -> list[Counts]:
        self._searches = _SEARCHES_BEFORE_LOADING
        return self._all_weights

    def rows(self, terms: Hashes) -> list[Counts]:
        """The weights of these terms, which are in order, in each layer."""
        self._searches += 1
        weights = self._all_weights if self._searches > _SEARCHES_BEFORE_LOADING else self._weigh(terms)
        return [layer.only(terms) for layer in weights]

    def is_in(self, lang: str) -> Flags:
        """Which documents are in a language; known once any rows were read."""
        flags: Flags = self._langs == lang.encode()
        return flags

    def _products(self, queries: Sequence[str]) -> list[tuple[csr_matrix, csr_matrix]]:
        """A query is read once in each of the corpus's languages, and meets the documents in that one."""
        terms_by_lang = {}
        for lang in self.shelf.languages:
            tokens = analyser_for(lang, self.shelf.analysis).tokenize(queries)
            terms_by_lang[lang] = [query_terms(tokens, layer, self._scheme is None) for layer in self._layers]
        rows = self.rows(
            distinct(np.concatenate([own.hash for terms in terms_by_lang.values() for own in terms]))
        )
        products = []
        for lang, terms in terms_by_lang.items():
            own = (
                rows
                if len(terms_by_lang) == 1
                else [r.with_pairs(where(self.is_in(lang).take(r.doc))) for r in rows]
            )
            products.append((_query_matrix(terms, own, len(queries)), stacked(own, len(self.shelf))))
        return products

    def top(self, queries: Sequence[str], top: int, threads: int = 1) -> Matches:
        parts = [top_products(left, right, top, threads) for left, right in self._products(queries)]
        return parts[0] if len(parts) == 1 else joined(parts).best(top)

    def scores(self, query: str) -> tuple[Floats, Flags]:
        """Every document's score, and whether it has any of the query's terms."""
        score, matched = np.zeros(len(self.shelf)), np.zeros(len(self.shelf), bool)
        for left, right in self._products([query]):
            score += right.T @ left.toarray()[0]
            matched[right[left.indices].indices] = True
        return score, matched
