"""Each document's best terms, with no idea repeated in overlapping pieces."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from pipeline.arrays import Floats, Ints, best_per_row, bounds_of, where
from pipeline.counting.counts import Frequencies
from pipeline.ranking.spelling import spell
from pipeline.rows import Keyword, KeywordsRow
from pipeline.scoring.scores import Scores, Scoring
from pipeline.scoring.sheets import Sheet
from pipeline.text.chars import string_of

_SHORTLIST_FACTOR = 2


Candidate = tuple[int, int, int, int]  # its number, the start and end of its span, and its count


def apart(candidates: Iterable[Candidate], words: str, top: int, relatives: int) -> list[int]:
    """The numbers of the first `top` candidates that repeat none before them.

    Spans are in `words`, which has one character for each word. Two candidates repeat each other if their
    spans overlap or one holds the other's words. Up to `relatives` such holders are allowed for a keyword,
    provided that the shorter term also occurs outside the longer.
    """
    numbers: list[int] = []
    chosen: list[tuple[str, int, int, int, list[int]]] = []
    used: set[str] = set()
    for number, start, end, count in candidates:
        own = words[start:end]
        family: list[int] = []
        if not used.isdisjoint(own):
            repeats, related = False, []
            for other, other_start, other_end, other_count, other_family in chosen:
                if own in other or other in own:
                    outside = count - other_count if own in other else other_count - count
                    related.append(other_family)
                    repeats = outside < 1 or len(other_family) >= relatives or len(related) > relatives
                else:
                    repeats = start < other_end and other_start < end
                if repeats:
                    break
            if repeats:
                continue
            for other_family in related:
                other_family.append(number)
                family.append(number)
        numbers.append(number)
        if len(numbers) == top:
            break
        chosen.append((own, start, end, count, family))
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
    open_places, limit = np.arange(len(pairs)), _SHORTLIST_FACTOR * top
    while len(open_places):
        best = open_places.take(
            best_per_row(doc.take(open_places), score.take(open_places), tie.take(open_places), limit)
        )
        start, size, count = (own.take(pairs.take(best)) for own in (seen.shown, seen.size, sheet.counts.count))
        candidates = list(zip(*(own.tolist() for own in (best, start, start + size, count)), strict=True))
        ran_out = np.zeros(len(chosen), bool)
        for number, (low, high) in enumerate(pairwise(bounds_of(np.bincount(doc.take(best))).tolist())):
            if low < high:
                chosen[number] = apart(candidates[low:high], words, top, scores.style.relatives)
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
