"""The document-term matrix, with its ids and vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.sparse import csr_matrix

from pipeline.analysis.batches import TokenizedBatch
from pipeline.arrays import bounds_of, look_up
from pipeline.counting.counters import Counter
from pipeline.counting.counts import Postings
from pipeline.counting.layers import Layer, LayerCounter
from pipeline.counting.occurrences import Vocabulary
from pipeline.counting.passes import CountingPasses
from pipeline.weighting import Scheme, Sizes, heaviest, weigh_counts


@dataclass(frozen=True)
class Matrix:
    """A row for each id and a column for each term of the vocabulary, which is sorted."""

    weights: csr_matrix
    counts: csr_matrix
    ids: list[str]
    vocabulary: list[str]


@dataclass(frozen=True)
class _KeyCounter(Counter[dict[int, str]]):
    """Each word's key, by its hash."""

    def count(self, batch: TokenizedBatch) -> dict[int, str]:
        vocabulary = Vocabulary.of(batch.tokens)
        return dict(zip(vocabulary.hashes.tolist(), batch.tokens.lexicon.key[vocabulary.words].tolist(), strict=True))

    def combine(self, parts: list[list[dict[int, str]]], langs: Sequence[str]) -> dict[int, str]:
        return {word: key for part in parts for section in part for word, key in section.items()}


def term_matrix(scheme: Scheme, passes: CountingPasses, max_terms: int | None) -> Matrix:
    key_of: dict[int, str] = {}
    for keys in passes.count(_KeyCounter(), LayerCounter((Layer.WORDS,)))[0]:
        key_of |= passes.runner.fetch(keys)
    counted, names = passes.counts((Layer.WORDS,), None), passes.documents.names
    counts = counted.layers[Layer.WORDS]
    terms = [key_of[term] for term in counts.terms.tolist()]
    order = sorted(range(len(terms)), key=terms.__getitem__)

    def by_document(layer: Postings) -> csr_matrix:
        bounds = bounds_of(look_up(layer.terms, layer.df, counts.terms))
        return csr_matrix((layer.values, layer.doc, bounds), (len(terms), len(names)))[order].T.tocsr()

    weights = heaviest(weigh_counts(counts, Sizes.of(counted.profiles, Layer.WORDS), scheme), max_terms)
    return Matrix(by_document(weights), by_document(counts), names, list(map(terms.__getitem__, order)))
