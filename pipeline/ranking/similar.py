"""Documents as unit vectors, and their nearest neighbours."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Ints, look_up, where
from pipeline.counting.counts import Counts
from pipeline.counting.frequencies import Frequencies
from pipeline.counting.tally import Layer, Tally, tally_texts
from pipeline.ranking.nearest import CELLS_AT_ONCE, Matches, joined, stacked, top_products
from pipeline.ranking.shared import shared_terms
from pipeline.scoring.schemes import Scheme, lengths, scheme_named
from pipeline.scoring.weights import heaviest, sizes_in, weighed
from pipeline.shelf import Shelf, Stored

MEASURES = ("cosine", "overlap")
# A term of one document can match nothing, and at full weight would only shrink its other cosines.
_SUBLINEAR = Scheme(
    lambda count, _, __: 1 + np.log(count, dtype=np.float32), lambda df, n: np.log1p(n / df) * np.where(df > 1, 1, 0.6)
)
_GRAM_SHARE = 0.7
_COMMON_SHARE, _LEAST_COMMON_DF = 0.02, {Layer.WORDS: 200, Layer.GRAMS: 50}
_FAINT = 0.7  # of the root mean square of a document's word weights


def _telling(weights: Counts, df: Ints, layer: Layer, documents: int) -> Counts:
    """Without common grams, and common words where they are faint: they say little and are most of the work."""
    is_kept = (df <= max(_LEAST_COMMON_DF[layer], _COMMON_SHARE * documents)).repeat(weights.df)
    if layer == Layer.WORDS and not is_kept.all():
        usual = lengths(weights.doc, weights.count, 0) / np.sqrt(np.bincount(weights.doc).clip(1))
        is_kept |= weights.count >= (_FAINT * usual).astype(np.float32).take(weights.doc)
    return weights.with_pairs(where(is_kept))


def layers_for(shelf: Shelf, scheme: str | None, max_terms: int | None = None) -> tuple[Layer, ...]:
    return (Layer.WORDS,) if scheme or max_terms or shelf.analysis.raw else (Layer.WORDS, Layer.GRAMS)


class Vectors:
    """One scheme over one shelf. Without a scheme, sublinear tf on words and on the rarer grams."""

    def __init__(self, shelf: Shelf, scheme: str | None, max_terms: int | None) -> None:
        self._shelf, self._max_terms = shelf, max_terms
        self._scheme = scheme_named(scheme) if scheme else _SUBLINEAR
        self._dtype = np.float64 if scheme else np.float32
        self._layers = layers_for(shelf, scheme, max_terms)
        self._is_default = Layer.GRAMS in self._layers
        tally = shelf.tally(self._layers, None)
        self._frequencies = {layer: Frequencies(counts.terms, counts.df) for layer, counts in tally.layers.items()}
        self._means = {layer: sizes_in(tally.profiles, layer).mean for layer in self._layers}
        self._weights = self._unit_vectors(tally)

    def _unit_vectors(self, tally: Tally) -> list[Counts]:
        """Weights against the shelf. A term that the shelf lacks counts as being in one document."""
        layers, documents = [], len(tally.profiles)
        for layer in self._layers:
            counts, known = tally.layers[layer], self._frequencies[layer]
            df = known.df if counts.terms is known.terms else known.of(counts.terms, default=1)
            sizes = sizes_in(tally.profiles, layer)._replace(mean=self._means[layer])
            weights = weighed(counts, sizes, self._scheme, self._dtype, df, len(self._shelf))
            if self._is_default:
                weights = _telling(weights, df, layer, len(self._shelf))
                weights.count[:] *= _GRAM_SHARE if layer == Layer.GRAMS else 1
            layers.append(heaviest(weights, self._max_terms))
        doc, weight = (np.concatenate([own.doc for own in layers]), np.concatenate([own.count for own in layers]))
        length = lengths(doc, weight, documents)
        for weights in layers:
            np.divide(weights.count, length.astype(self._dtype).take(weights.doc), out=weights.count)
        return layers

    @cached_property
    def _by_term(self) -> csr_matrix:
        return stacked(self._weights, len(self._shelf))

    @cached_property
    def by_doc(self) -> csr_matrix:
        return self._by_term.T.tocsr()

    def neighbours_of(self, docs: slice, top: int, measure: str, threads: int) -> Matches:
        found = _nearest(self.by_doc[docs], self._by_term, top + 1, measure, threads)
        return found.where(where(found.row + docs.start != found.doc)).best(top)

    def neighbours(self, document: Stored, top: int, measure: str, but: int) -> tuple[Matches, list[list[str]]]:
        """The documents nearest to one, and the terms that each shares with it."""
        shelf = self._shelf
        own = self._unit_vectors(tally_texts([document.text], [document.lang], shelf.analysis, self._layers))
        rows = [weights.only(vector.terms) for weights, vector in zip(self._weights, own, strict=True)]
        weights = [look_up(vector.terms, vector.count, known.terms) for vector, known in zip(own, rows, strict=True)]
        found = _nearest(csr_matrix(np.concatenate(weights)[None]), stacked(rows, len(shelf)), top + 1, measure, 1)
        found = found.where(where(found.doc != but)).best(top)
        others = shelf.documents(found.doc.tolist())
        return found, shared_terms(document, own[0].terms, own[0].count, others, shelf.analysis)


def _nearest(left: csr_matrix, right: csr_matrix, top: int, measure: str, threads: int) -> Matches:
    found = top_products(left, right, top, threads) if measure == "cosine" else _top_overlaps(left, right, top)
    return found._replace(score=np.minimum(found.score, 1))  # rounding can pass 1


def _top_overlaps(left: csr_matrix, right: csr_matrix, top: int) -> Matches:
    """The Japanese article's SQL: a cosine in which the other document has only the shared terms."""
    squares, parts = right.power(2), []
    for start in range(0, left.shape[0], step := max(1, CELLS_AT_ONCE // right.shape[1])):
        rows = left[start : start + step]
        has_term = csr_matrix((np.ones_like(rows.data), rows.indices, rows.indptr), rows.shape)
        products = (rows @ right).tocoo()
        norms = np.sqrt((has_term @ squares).toarray()[products.row, products.col])
        found = Matches(products.row + start, products.col, products.data / norms)
        parts.append(found.where(where(found.score > 0)).best(top))
    return joined(parts)
