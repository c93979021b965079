"""Documents as unit vectors, and their nearest neighbours."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Ints, look_up, where
from pipeline.counting.counts import Weights
from pipeline.counting.frequencies import Frequencies
from pipeline.counting.layers import Layer, LayerCounter, TermCounts
from pipeline.counting.passes import IndexReader
from pipeline.nearest import CELLS_AT_ONCE, Matches, joined, stacked, top_products
from pipeline.rows import Neighbour, SimilarRow
from pipeline.similarity.shared_terms import shared_terms
from pipeline.storage import StoredDocument
from pipeline.weighting import SUBLINEAR, Scheme, Sizes, heaviest, lengths, weigh_counts

MEASURES = ("cosine", "overlap")
_GRAM_WEIGHT = 0.7
_COMMON_FRACTION, _LEAST_COMMON_DF = 0.02, {Layer.WORDS: 200, Layer.GRAMS: 50}
_FAINT = 0.7  # of the root mean square of a document's word weights


def _telling(weights: Weights, df: Ints, layer: Layer, documents: int) -> Weights:
    """Without common grams, and common words where they are faint: they say little and are most of the work."""
    is_kept = (df <= max(_LEAST_COMMON_DF[layer], _COMMON_FRACTION * documents)).repeat(weights.df)
    if layer == Layer.WORDS and not is_kept.all():
        usual = lengths(weights.doc, weights.values, 0) / np.sqrt(np.bincount(weights.doc).clip(1))
        is_kept |= weights.values >= (_FAINT * usual).astype(np.float32).take(weights.doc)
    return weights.with_pairs(where(is_kept))


def layers_for(index: IndexReader, scheme: Scheme | None, max_terms: int | None = None) -> tuple[Layer, ...]:
    return (Layer.WORDS,) if scheme or max_terms or index.analysis.raw else (Layer.WORDS, Layer.GRAMS)


class Vectors:
    """One scheme over one corpus. Without a scheme, sublinear tf on words and on the rarer grams."""

    def __init__(self, index: IndexReader, scheme: Scheme | None, max_terms: int | None) -> None:
        self._documents, self._analysis, self._max_terms = index.documents, index.analysis, max_terms
        self._scheme = scheme or SUBLINEAR
        self._dtype = np.float64 if scheme else np.float32
        self._layers = layers_for(index, scheme, max_terms)
        self._is_default = Layer.GRAMS in self._layers
        counted = index.counts(self._layers, None)
        self._frequencies = {layer: Frequencies(counts.terms, counts.df) for layer, counts in counted.layers.items()}
        self._means = {layer: Sizes.of(counted.profiles, layer).mean for layer in self._layers}
        self._weights = self._unit_vectors(counted)

    def _unit_vectors(self, counted: TermCounts) -> list[Weights]:
        """Weights against the corpus. A term that it lacks counts as being in one document."""
        layers, documents = [], len(counted.profiles)
        for layer in self._layers:
            counts, known = counted.layers[layer], self._frequencies[layer]
            df = known.df if counts.terms is known.terms else known.of(counts.terms)
            sizes = Sizes.of(counted.profiles, layer)._replace(mean=self._means[layer])
            weights = weigh_counts(counts, sizes, self._scheme, self._dtype, df, len(self._documents))
            if self._is_default:
                weights = _telling(weights, df, layer, len(self._documents))
                weights.values[:] *= _GRAM_WEIGHT if layer == Layer.GRAMS else 1
            layers.append(heaviest(weights, self._max_terms))
        doc, weight = (np.concatenate([w.doc for w in layers]), np.concatenate([w.values for w in layers]))
        length = lengths(doc, weight, documents)
        for weights in layers:
            np.divide(weights.values, length.astype(self._dtype).take(weights.doc), out=weights.values)
        return layers

    @cached_property
    def _by_term(self) -> csr_matrix:
        return stacked(self._weights, len(self._documents))

    @cached_property
    def by_doc(self) -> csr_matrix:
        return self._by_term.T.tocsr()

    def neighbour_rows(self, docs: slice, top: int, measure: str, threads: int) -> list[SimilarRow]:
        found, names = (
            _nearest(self.by_doc[docs], self._by_term, top + 1, measure, threads),
            self._documents.names[docs],
        )
        found = found.where(where(found.row + docs.start != found.doc)).best(top)
        listed = found.scored_ids(self._documents.names_of, len(names))
        return [{"id": name, "similar": neighbours} for name, neighbours in zip(names, listed, strict=True)]

    def neighbours(self, document: StoredDocument, top: int, measure: str, but: int) -> list[Neighbour]:
        """The documents nearest to one, and the terms that each shares with it."""
        vectors = self._unit_vectors(
            LayerCounter(self._layers).of_texts([document.text], [document.lang], self._analysis)
        )
        rows = [weights.only(vector.terms) for weights, vector in zip(self._weights, vectors, strict=True)]
        weights = [
            look_up(vector.terms, vector.values, known.terms) for vector, known in zip(vectors, rows, strict=True)
        ]
        found = _nearest(
            csr_matrix(np.concatenate(weights)[None]), stacked(rows, len(self._documents)), top + 1, measure, 1
        )
        found = found.where(where(found.doc != but)).best(top)
        shared = shared_terms(document, vectors[0], self._documents.fetch(found.doc.tolist()), self._analysis)
        [items] = found.scored_ids(self._documents.names_of, 1)
        return [item | {"shared": terms} for item, terms in zip(items, shared, strict=True)]


def _nearest(left: csr_matrix, right: csr_matrix, top: int, measure: str, threads: int) -> Matches:
    found = top_products(left, right, top, threads) if measure == "cosine" else _top_overlaps(left, right, top)
    return found._replace(score=np.minimum(found.score, 1))  # rounding can pass 1


def _top_overlaps(left: csr_matrix, right: csr_matrix, top: int) -> Matches:
    """A cosine in which the other document has only the shared terms, as in the SQL of the Japanese article."""
    squares, parts = right.power(2), []
    for start in range(0, left.shape[0], step := max(1, CELLS_AT_ONCE // right.shape[1])):
        rows = left[start : start + step]
        has_term = csr_matrix((np.ones_like(rows.data), rows.indices, rows.indptr), rows.shape)
        products = (rows @ right).tocoo()
        norms = np.sqrt((has_term @ squares).toarray()[products.row, products.col])
        found = Matches(products.row + start, products.col, products.data / norms)
        parts.append(found.where(where(found.score > 0)).best(top))
    return joined(parts)
