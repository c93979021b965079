"""The terms that explain why two documents are alike."""

from collections.abc import Sequence

import numpy as np

from pipeline.arrays import Hashes, distinct, locate, reduce_runs, where
from pipeline.counting.counts import Weights
from pipeline.keywords.candidates import CandidateCounter
from pipeline.keywords.features import LOOSE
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
    # A whole name or a negated word has no weight of its own, and is at least as telling as most words.
    place, is_weighed = locate(words.terms, candidates.hashes)
    usual = np.median(words.values) if len(words.values) else 0
    weight_of_word = np.where(is_weighed, np.append(words.values, 0).take(place), usual)
    weight_of_token = weight_of_word.take(candidates.word)
    weight = reduce_runs(np.add, weight_of_token, features.shown, features.size) * features.whole
    is_keyword, shared = features.role_weight > 0, []
    for doc in range(len(others)):
        # In one document a pair is a term. Verbs and the like are named only if nothing else is shared.
        is_shared = locate(terms_of_other[doc], candidates.terms)[1] & (features.size > 0) & (features.kind != LOOSE)
        pairs = where(is_shared & is_keyword) if is_keyword[is_shared].any() else where(is_shared)
        pairs = pairs[np.lexsort((candidates.first_token(pairs), -weight[pairs]))]
        ranked = Ranked(np.zeros_like(pairs), features.shown[pairs], features.size[pairs])
        kept = remove_overlaps(ranked, candidates.word, _SHARED_TERMS, candidates.word_uses(pairs))
        shared.append(spell(candidates, pairs[kept], analysis))
    return shared
