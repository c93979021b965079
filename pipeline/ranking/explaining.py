"""Every figure behind a term's score in each document."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Hashes, Ints, sizes_of, where
from pipeline.counting.frequencies import Frequencies
from pipeline.hashes import Patterns, hash_keys, hash_runs
from pipeline.options import Analysis
from pipeline.ranking.keywords import best_pairs
from pipeline.ranking.spelling import spell
from pipeline.rows import ExplainRow
from pipeline.scoring.scores import Scores, Scoring
from pipeline.scoring.sheets import Sheet

# A term, and whether it was found as a mere run of tokens and not as a counted word or phrase.
Meaning = tuple[int, bool]


class _Found(NamedTuple):
    """One meaning of an asked term. By document: its count, and its pair or -1."""

    meaning: Meaning
    counts: Ints
    pair: Ints


def _as_counted(sheet: Sheet, words: Hashes) -> _Found:
    term, counts = hash_runs(words, np.array([0]), np.array([len(words)]))[0], sheet.counts
    count, pair = np.zeros(len(sheet.docs), np.int64), np.full(len(sheet.docs), -1)
    for row in where(counts.terms == term):
        pairs = np.arange(*counts.bounds[row : row + 2])
        count[counts.doc[pairs]], pair[counts.doc[pairs]] = counts.count[pairs], pairs
    return _Found((int(term), False), count, pair)


def _as_run(sheet: Sheet, words: Hashes, term: int) -> _Found:
    starts = Patterns([words]).find_apart(sheet.hashes.take(sheet.word))[0]
    return _Found((term, True), sizes_of(starts.searchsorted(sheet.doc_bounds)), np.full(len(sheet.docs), -1))


def _meanings(sheet: Sheet, term: str, analysis: Analysis) -> list[list[_Found]]:
    """What a typed term can mean, in tiers: a later tier counts only if no document has an earlier one."""
    variants = [words for words in analyser_for(sheet.lang, analysis).entries([term])[0].variants() if len(words)]
    literal = hash_keys([term])
    variants.sort(key=lambda words: not np.array_equal(words, literal))
    counted = [_as_counted(sheet, words) for words in variants]
    runs = [
        _as_run(sheet, words, found.meaning[0])
        for words, found in zip(variants, counted, strict=True)
        if len(words) > 1
    ]
    # The literal key lets a term be copied from `tokens`, even if it is a stem.
    as_typed = [_as_counted(sheet, literal)]
    return [as_typed, counted, runs] if analysis.raw else [counted, as_typed, runs]


def meaning_frequencies(sheets: list[Sheet], terms: Sequence[str], analysis: Analysis) -> Counter[Meaning]:
    df = Counter[Meaning]()
    for sheet in sheets:
        every = (found for term in terms for tier in _meanings(sheet, term, analysis) for found in tier)
        df.update({found.meaning: int(np.count_nonzero(found.counts)) for found in every})
    return df


def _rows(
    scores: Scores, names: list[str], doc: Ints, terms: list[str], count: Ints, df: Ints, pair: Ints
) -> list[ExplainRow]:
    tf = scores.tf(count, doc)
    idf = np.where(df > 0, scores.idf(np.maximum(df, 1)), 0.0)
    tfidf = tf * idf / scores.scale[doc] + 0.0  # adding zero turns -0.0 into 0.0
    figures = zip(
        *(c.tolist() for c in (scores.sheet.docs[doc], count, scores.sizes.length[doc], df, tf, idf, tfidf)),
        strict=True,
    )
    rows: list[ExplainRow] = [
        {"id": names[own], "term": term, "count": c, "length": length, "df": n, "tf": a, "idf": b, "tfidf": product}
        for term, (own, c, length, n, a, b, product) in zip(terms, figures, strict=True)
    ]
    present = where(pair >= 0)
    if factors := {name: values.tolist() for name, values in scores.factors(pair[present]).items()}:
        for at, (row, score) in enumerate(zip(present.tolist(), scores.score(pair[present]).tolist(), strict=True)):
            rows[row]["factors"] = {name: values[at] for name, values in factors.items()}
            rows[row]["score"] = score
    return rows


def _in_document_order(numbered_rows: list[tuple[int, ExplainRow]]) -> list[ExplainRow]:
    return [row for _, row in sorted(numbered_rows, key=lambda pair: pair[0])]


def term_rows(
    sheets: list[Sheet],
    frequencies: Frequencies,
    scoring: Scoring,
    names: list[str],
    terms: Sequence[str],
    df: Counter[Meaning],
) -> list[ExplainRow]:
    """One row per document and term. In each document a term has the first of its meanings that occurs there."""
    rows: list[tuple[int, ExplainRow]] = []
    for sheet in sheets:
        scores, doc = Scores(sheet, frequencies, scoring), np.arange(len(sheet.docs))
        for term in terms:
            tiers = _meanings(sheet, term, scoring.analysis)
            known = next(filter(None, ([f for f in tier if df[f.meaning]] for tier in tiers)), None) or next(
                filter(None, tiers)
            )
            count, pair = (np.stack([found.counts for found in known]), np.stack([found.pair for found in known]))
            chosen = (count > 0).argmax(axis=0)
            own_df = np.array([df[found.meaning] for found in known])[chosen]
            own = _rows(scores, names, doc, [term] * len(doc), count[chosen, doc], own_df, pair[chosen, doc])
            rows += zip(sheet.docs.tolist(), own, strict=True)
    return _in_document_order(rows)


def keyword_explanations(
    sheets: list[Sheet], frequencies: Frequencies, scoring: Scoring, names: list[str], top: int
) -> list[ExplainRow]:
    rows: list[tuple[int, ExplainRow]] = []
    for sheet in sheets:
        scores = Scores(sheet, frequencies, scoring)
        pair = best_pairs(scores, top)[0]
        doc, df = sheet.counts.doc[pair], scores.df_of_term[scores.term_of_pair[pair]]
        own = _rows(scores, names, doc, spell(sheet, pair, scoring.analysis), sheet.counts.count[pair], df, pair)
        rows += zip(sheet.docs[doc].tolist(), own, strict=True)
    return _in_document_order(rows)
