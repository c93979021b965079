"""Documents as unit vectors."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Ints, look_up, where
from pipeline.counting.counts import Weights
from pipeline.counting.frequencies import Frequencies
from pipeline.counting.layers import Layer, LayerCounter, TermCounts
from pipeline.counting.passes import IndexReader
from pipeline.nearest import stacked
from pipeline.storage import StoredDocument
from pipeline.weighting import SUBLINEAR, Scheme, Sizes, heaviest, lengths, weigh_counts

_GRAM_WEIGHT = 0.7
_COMMON_FRACTION, _LEAST_COMMON_DF = 0.02, {Layer.WORDS: 200, Layer.GRAMS: 50}
_FAINT = 0.7  # of the root mean square of a document's word weights


def _telling(weights: Weights, df: Ints, layer: Layer, documents: int) -> Weights:
    """Without common grams, and common words where they are faint: they say little and are most of the work."""
    is_kept = (df <= max(_LEAST_COMMON_DF[layer], _COMMON_FRACTION * documents)).repeat(weights.df)
    if layer == Layer.WORDS and not is_kept.all():
        terms = np.bincount(weights.doc)
        usual = lengths(weights.doc, weights.values, len(terms)) / np.sqrt(terms.clip(1))
        is_kept |= weights.values >= (_FAINT * usual).astype(np.float32).take(weights.doc)
    return weights.with_pairs(where(is_kept))


def layers_for(index: IndexReader, scheme: Scheme | None, max_terms: int | None = None) -> tuple[Layer, ...]:
    return (Layer.WORDS,) if scheme or max_terms or index.analysis.raw else (Layer.WORDS, Layer.GRAMS)


class Vectors:
    """One scheme over one corpus. Without a scheme, sublinear tf on words and on the rarer grams."""

    def __init__(self, index: IndexReader, scheme: Scheme | None, max_terms: int | None) -> None:
        self.documents, self.analysis, self._max_terms = index.documents, index.analysis, max_terms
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
            weights = weigh_counts(counts, sizes, self._scheme, self._dtype, df, len(self.documents))
            if self._is_default:
                weights = _telling(weights, df, layer, len(self.documents))
                weights.values[:] *= _GRAM_WEIGHT if layer == Layer.GRAMS else 1
            layers.append(heaviest(weights, self._max_terms))
        doc, weight = (np.concatenate([w.doc for w in layers]), np.concatenate([w.values for w in layers]))
        length = lengths(doc, weight, documents)
        for weights in layers:
            np.divide(weights.values, length.astype(self._dtype).take(weights.doc), out=weights.values)
        return layers

    @cached_property
    def by_term(self) -> csr_matrix:
        return stacked(self._weights, len(self.documents))

    @cached_property
    def by_doc(self) -> csr_matrix:
        return self.by_term.T.tocsr()

    @cached_property
    def first_copy(self) -> Ints:
        """For each document, the first one with the same vector. A random projection tells vectors apart."""
        projection = self.by_doc @ np.random.default_rng(0).random(self.by_doc.shape[1])
        _, first, number = np.unique(projection, return_index=True, return_inverse=True)
        return first.take(number)

    def of_document(self, document: StoredDocument) -> tuple[Weights, csr_matrix, csr_matrix]:
        """Its words' weights; its vector, of the terms that the corpus has; and those terms' rows of `by_term`."""
        counted = LayerCounter(self._layers).of_texts([document.text], [document.lang], self.analysis)
        vectors = self._unit_vectors(counted)
        rows = [weights.only(vector.terms) for weights, vector in zip(self._weights, vectors, strict=True)]
        weights = [
            look_up(vector.terms, vector.values, known.terms) for vector, known in zip(vectors, rows, strict=True)
        ]
        return vectors[0], csr_matrix(np.concatenate(weights)[None]), stacked(rows, len(self.documents))
