"""The document-term matrix, with its ids and vocabulary."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.languages import Share, shares
from pipeline.collection import Collection
from pipeline.counting.counts import Counts
from pipeline.counting.occurrences import Vocabulary
from pipeline.counting.tally import Layer, Tally, merge_tallies, tally_of
from pipeline.options import Analysis
from pipeline.ranking.nearest import stacked
from pipeline.reading.documents import Batch
from pipeline.scoring.schemes import scheme_named
from pipeline.scoring.weights import heaviest, sizes_in, weighed


@dataclass(frozen=True)
class Matrix:
    """A row for each id and a column for each term of the vocabulary, which is sorted."""

    weights: csr_matrix
    counts: csr_matrix
    ids: list[str]
    vocabulary: list[str]


def _words_and_keys(batch: Batch, analysis: Analysis) -> tuple[Tally, dict[int, str]]:
    keys: dict[int, str] = {}

    def noting_keys(share: Share) -> Share:
        lexicon, words = share.tokens.lexicon, Vocabulary.of(share.tokens)
        keys.update(zip(words.hashes.tolist(), lexicon.key[words.words].tolist(), strict=True))
        return share

    return tally_of(map(noting_keys, shares(batch.texts, batch.langs, analysis)), batch.langs, [Layer.WORDS]), keys


def term_matrix(collection: Collection, scheme: str, max_terms: int | None) -> Matrix:
    formulas, tallies, key_of = scheme_named(scheme), [], {}
    for tally, keys in collection.runner.map(
        _words_and_keys, ((ref, collection.analysis) for ref in collection.batches)
    ):
        tallies.append(tally)
        key_of.update(keys)
    tally = merge_tallies(tallies)
    counts = tally.layers[Layer.WORDS]
    terms = [key_of[term] for term in counts.terms.tolist()]
    column_of_term = np.argsort(sorted(range(len(terms)), key=terms.__getitem__)).astype(np.int32)

    def by_document(layer: Counts) -> csr_matrix:
        rows = stacked([layer], len(collection)).T.tocsr()
        columns = column_of_term.take(counts.terms.searchsorted(layer.terms)).take(rows.indices)
        return csr_matrix((rows.data, columns, rows.indptr), (len(collection), len(terms))).sorted_indices()

    weights = heaviest(weighed(counts, sizes_in(tally.profiles, Layer.WORDS), formulas), max_terms)
    return Matrix(by_document(weights), by_document(counts), collection.names, sorted(terms))
