"""The terms that explain why two documents are alike."""

from collections.abc import Sequence

import numpy as np

from pipeline.arrays import Floats, Hashes, distinct, locate, look_up, reduce_runs, where
from pipeline.options import Analysis
from pipeline.ranking.repeats import Candidates, apart
from pipeline.ranking.spelling import spell
from pipeline.scoring.sheets import sheets_of
from pipeline.shelf import Stored

_SHARED_TERMS = 8


def shared_terms(
    own: Stored, words: Hashes, weights: Floats, others: Sequence[Stored], analysis: Analysis
) -> list[list[str]]:
    """For each other document, the words and phrases of `own` that it has too, by their words' weights."""
    [sheet] = sheets_of([own.text], [own.lang], analysis)
    seen, terms_of_other = sheet.sightings, dict[int, Hashes]()
    for other in sheets_of([each.text for each in others], [each.lang for each in others], analysis):
        term = other.counts.terms.repeat(other.counts.df)
        terms_of_other |= {doc: distinct(term[other.counts.doc == at]) for at, doc in enumerate(other.docs.tolist())}
    weight_of_token = look_up(words, weights, sheet.hashes).take(sheet.word)
    weight = reduce_runs(np.add, weight_of_token, seen.shown, seen.size) * seen.whole
    shared = []
    for doc in range(len(others)):
        # In a sheet of one document a pair is a term. Verbs and the like are named only if nothing else is shared.
        is_shared = locate(terms_of_other[doc], sheet.counts.terms)[1] & (seen.size > 0)
        pairs = where(is_shared & (seen.kind > 0)) if (seen.kind[is_shared] > 0).any() else where(is_shared)
        pairs = pairs[np.lexsort((seen.first[pairs], -weight[pairs]))]
        spans = Candidates(np.zeros_like(pairs), seen.shown[pairs], seen.size[pairs], np.ones_like(pairs))
        shared.append(spell(sheet, pairs[apart(spans, sheet.word, _SHARED_TERMS)], analysis))
    return shared
