"""The terms that explain why two documents are alike."""

from collections.abc import Sequence

import numpy as np

from pipeline.arrays import Hashes, distinct, locate, look_up, reduce_runs, where
from pipeline.counting.counts import Weights
from pipeline.keywords.candidates import CandidateCounter
from pipeline.keywords.overlaps import Ranked, remove_overlaps
from pipeline.keywords.spelling import spell
from pipeline.options import Analysis
from pipeline.storage import StoredDocument

_SHARED_TERMS = 8


def shared_terms(
    document: StoredDocument, words: Weights, others: Sequence[StoredDocument], analysis: Analysis
) -> list[list[str]]:
    """For each other document, the words and phrases of this one that it has too, by their words' weights."""
    [candidates] = CandidateCounter().of_texts([document.text], [document.lang], analysis)
    features, terms_of_other = candidates.features, dict[int, Hashes]()
    for part in CandidateCounter().of_texts([d.text for d in others], [d.lang for d in others], analysis):
        term = part.terms.repeat(part.df)
        terms_of_other |= {doc: distinct(term[part.doc == place]) for place, doc in enumerate(part.docs.tolist())}
    weight_of_token = look_up(words.terms, words.values, candidates.hashes).take(candidates.word)
    weight = reduce_runs(np.add, weight_of_token, features.shown, features.size) * features.whole
    shared = []
    for doc in range(len(others)):
        # In one document a pair is a term. Verbs and the like are named only if nothing else is shared.
        is_shared = locate(terms_of_other[doc], candidates.terms)[1] & (features.size > 0)
        pairs = where(is_shared & (features.kind > 0)) if (features.kind[is_shared] > 0).any() else where(is_shared)
        pairs = pairs[np.lexsort((features.first[pairs], -weight[pairs]))]
        ranked = Ranked(np.zeros_like(pairs), features.shown[pairs], features.size[pairs], np.ones_like(pairs))
        shared.append(spell(candidates, pairs[remove_overlaps(ranked, candidates.word, _SHARED_TERMS)], analysis))
    return shared
