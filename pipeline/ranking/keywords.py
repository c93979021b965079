"""Each document's best terms, with no idea repeated in overlapping pieces."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from pipeline.arrays import Floats, Ints, best_per_row, bounds_of, where
from pipeline.counting.counts import Frequencies
from pipeline.ranking.scoring import Scores, Scoring
from pipeline.ranking.sheets import Sheet
from pipeline.ranking.spelling import spell
from pipeline.rows import Keyword, KeywordsRow
from pipeline.text.chars import string_of

SHORTLIST_FACTOR = 3


def apart(candidates: Iterable[tuple[int, int, int]], words: str, top: int) -> list[int]:
    """The numbers of the first `top` candidates that repeat none before them.

    A candidate is a number and a span of `words`, which has one character for each word. It repeats
    another if either holds the other's words, or if their spans overlap.
    """
    numbers: list[int] = []
    chosen: list[tuple[str, int, int]] = []
    used: set[str] = set()
    for number, start, end in candidates:
        own = words[start:end]
        if not used.isdisjoint(own):
            for other, other_start, other_end in chosen:
                if own in other or other in own or (start < other_end and other_start < end):
                    break
            else:
                other = ""
            if other:
                continue
        numbers.append(number)
        if len(numbers) == top:
            break
        chosen.append((own, start, end))
        used.update(own)
    return numbers


def best_pairs(scores: Scores, top: int) -> tuple[Ints, Floats]:
    """The keywords' pairs and scores, by document and then by rank. Ties go to the earlier, then the longer."""
    sheet, seen = scores.sheet, scores.sheet.sightings
    pairs = scores.candidates()
    score, doc = scores.score(pairs), sheet.counts.doc.take(pairs)
    tie = seen.first.take(pairs) * np.int64(256) - seen.size.take(pairs)
    if scores.scoring.plain:
        best = best_per_row(doc, score, tie, top)
        return pairs.take(best), score.take(best)
    words = string_of(sheet.word % 0x110000)
    chosen: list[list[int]] = [[] for _ in sheet.docs]
    open_places, limit = np.arange(len(pairs)), SHORTLIST_FACTOR * top
    while len(open_places):
        best = open_places.take(
            best_per_row(doc.take(open_places), score.take(open_places), tie.take(open_places), limit)
        )
        start = seen.shown.take(pairs.take(best))
        candidates = list(
            zip(
                best.tolist(),
                start.tolist(),
                (start + seen.size.take(pairs.take(best))).tolist(),
                strict=True,
            )
        )
        ran_out = np.zeros(len(chosen), bool)
        for number, (low, high) in enumerate(pairwise(bounds_of(np.bincount(doc.take(best))).tolist())):
            if low < high:
                chosen[number] = apart(candidates[low:high], words, top)
                if len(chosen[number]) < top and high - low == limit:
                    ran_out[number] = True
        open_places, limit = where(ran_out.take(doc)), 4 * limit
    best = np.array([place for places in chosen for place in places], np.int64)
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
                own = sorted({keyword["term"]: keyword for keyword in reversed(own)}.values(), key=own.index)
            rows[doc] = {"id": names[doc], "lang": sheet.lang, "keywords": own}
    return [rows[doc] for doc in range(len(names))]
