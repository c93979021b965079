"""Each document's best terms, with no idea repeated in overlapping pieces."""

from itertools import pairwise

import numpy as np

from pipeline.arrays import Floats, Ints, best_per_row, bounds_of, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.features import OPINION
from pipeline.keywords.overlaps import Ranked, remove_overlaps
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.keywords.spelling import spell
from pipeline.rows import Keyword, KeywordsRow

_SHORTLIST_FACTOR = 2
_TOPIC_COUNT = 3  # a noun that occurs this often is listed beside an opinion of it


def best_pairs(scores: Scores) -> tuple[Ints, Floats]:
    """The keywords' pairs and scores, by document and then by rank. Ties go to the earlier, then the longer."""
    candidates, features = scores.candidates, scores.candidates.features
    top = scores.options.top
    pairs, score = scores.scored()
    doc = candidates.doc.take(pairs)
    tie = candidates.first_token(pairs) * np.int64(256) - features.size.take(pairs)
    if scores.options.plain:
        best = best_per_row(doc, score, tie, top)
        return pairs.take(best), score.take(best)
    chosen, limit = [], _SHORTLIST_FACTOR * top
    best = best_per_row(doc, score, tie, limit)
    while True:
        row, pair = doc.take(best), pairs.take(best)
        side = np.where(features.kind.take(pair) == OPINION, 1, -1 * (candidates.count.take(pair) >= _TOPIC_COUNT))
        ranked = Ranked(row, features.shown.take(pair), features.size.take(pair), side)
        kept = remove_overlaps(ranked, candidates.word, top, candidates.word_uses(pair))
        listed, found = (np.bincount(rows, minlength=len(candidates.docs)) for rows in (row, row.take(kept)))
        ran_out = (listed == limit) & (found < top)
        chosen.append(best.take(kept.compress(~ran_out.take(row.take(kept)))))
        if not np.count_nonzero(ran_out):
            break
        open_places, limit = where(ran_out.take(doc)), 4 * limit
        best = open_places[best_per_row(doc[open_places], score[open_places], tie[open_places], limit)]
    best = np.concatenate(chosen)
    best = best.take(doc.take(best).argsort(kind="stable"))
    return pairs.take(best), score.take(best)


def keyword_rows(
    batch: list[Candidates], names: list[str], frequencies: Frequencies, options: KeywordOptions
) -> list[KeywordsRow]:
    """The second pass over a batch: weigh, rank and spell."""
    rows: dict[int, KeywordsRow] = {}
    for candidates in batch:
        pairs, score = best_pairs(Scores(candidates, frequencies, options))
        terms = spell(candidates, pairs, options.analysis)
        keywords: list[Keyword] = [
            {"term": term, "score": value} for term, value in zip(terms, score.tolist(), strict=True)
        ]
        bounds = bounds_of(np.bincount(candidates.doc.take(pairs), minlength=len(candidates.docs))).tolist()
        for doc, (low, high) in zip(candidates.docs.tolist(), pairwise(bounds), strict=True):
            listed = keywords[low:high]
            if len(set(terms[low:high])) < len(listed):  # one spelling, cut in two ways
                best = {keyword["term"]: keyword for keyword in reversed(listed)}
                listed = [keyword for keyword in listed if best[keyword["term"]] is keyword]
            rows[doc] = {"id": names[doc], "lang": candidates.lang, "keywords": listed}
    return [rows[doc] for doc in range(len(names))]
