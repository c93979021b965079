"""Each document's best terms, with no idea repeated in overlapping pieces."""

from itertools import pairwise

import numpy as np

from pipeline.arrays import Floats, Ints, best_per_row, bounds_of, where
from pipeline.counting.frequencies import Frequencies
from pipeline.ranking.repeats import Candidates, apart
from pipeline.ranking.spelling import spell
from pipeline.rows import Keyword, KeywordsRow
from pipeline.scoring.scores import Scores, Scoring
from pipeline.scoring.sheets import Sheet

_SHORTLIST_FACTOR = 2


def best_pairs(scores: Scores, top: int) -> tuple[Ints, Floats]:
    """The keywords' pairs and scores, by document and then by rank. Ties go to the earlier, then the longer."""
    sheet, seen = scores.sheet, scores.sheet.sightings
    pairs = scores.candidates()
    score, doc = scores.score(pairs), sheet.counts.doc.take(pairs)
    tie = seen.first.take(pairs) * np.int64(256) - seen.size.take(pairs)
    if scores.scoring.plain:
        best = best_per_row(doc, score, tie, top)
        return pairs.take(best), score.take(best)
    chosen, limit = [], _SHORTLIST_FACTOR * top
    best = best_per_row(doc, score, tie, limit)
    while True:
        row, own = doc.take(best), pairs.take(best)
        candidates = Candidates(row, seen.shown.take(own), seen.size.take(own), sheet.counts.count.take(own))
        kept = apart(candidates, sheet.word, top, scores.style.relatives)
        listed, found = (np.bincount(rows, minlength=len(sheet.docs)) for rows in (row, row.take(kept)))
        ran_out = (listed == limit) & (found < top)
        chosen.append(best.take(kept.compress(~ran_out.take(row.take(kept)))))
        if not ran_out.any():
            break
        open_places, limit = where(ran_out.take(doc)), 4 * limit
        best = open_places[best_per_row(doc[open_places], score[open_places], tie[open_places], limit)]
    best = np.concatenate(chosen)
    best = best.take(doc.take(best).argsort(kind="stable"))
    return pairs.take(best), score.take(best)


def keyword_rows(
    sheets: list[Sheet], frequencies: Frequencies, scoring: Scoring, names: list[str], top: int
) -> list[KeywordsRow]:
    rows: dict[int, KeywordsRow] = {}
    for sheet in sheets:
        pairs, score = best_pairs(Scores(sheet, frequencies, scoring), top)
        terms = spell(sheet, pairs, scoring.analysis)
        keywords: list[Keyword] = [
            {"term": term, "score": value} for term, value in zip(terms, score.tolist(), strict=True)
        ]
        bounds = bounds_of(np.bincount(sheet.counts.doc.take(pairs), minlength=len(sheet.docs))).tolist()
        for doc, (low, high) in zip(sheet.docs.tolist(), pairwise(bounds), strict=True):
            own = keywords[low:high]
            if len(set(terms[low:high])) < len(own):  # one spelling, cut in two ways
                best = {keyword["term"]: keyword for keyword in reversed(own)}
                own = [keyword for keyword in own if best[keyword["term"]] is keyword]
            rows[doc] = {"id": names[doc], "lang": sheet.lang, "keywords": own}
    return [rows[doc] for doc in range(len(names))]
