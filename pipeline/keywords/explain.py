"""Every figure behind a term's score in each document."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from pipeline.arrays import Ints, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.meanings import Meaning, count_by_document, occurring, pairs_of, tiers_of_each
from pipeline.keywords.ranking import best_pairs
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.keywords.spelling import spell
from pipeline.rows import ExplainRow


def meaning_frequencies(batch: list[Candidates], terms: Sequence[str], options: KeywordOptions) -> Counter[Meaning]:
    df = Counter[Meaning]()
    for candidates in batch:
        of_terms = tiers_of_each(terms, candidates.lang, options)
        every = {meaning for tiers in of_terms for tier in tiers for meaning in tier}
        df.update({meaning: int(np.count_nonzero(count_by_document(candidates, meaning))) for meaning in every})
    return df


def _rows(
    scores: Scores, names: list[str], doc: Ints, terms: list[str], count: Ints, df: Ints, pair: Ints
) -> list[ExplainRow]:
    tf = scores.scheme.tf(count, doc, scores.sizes)
    idf = np.where(df > 0, scores.scheme.idf(np.maximum(df, 1), scores.documents), 0.0)
    tfidf = tf * idf / scores.norm_of_doc[doc] + 0.0  # adding zero turns -0.0 into 0.0
    figures = zip(
        *(c.tolist() for c in (scores.candidates.docs[doc], count, scores.sizes.length[doc], df, tf, idf, tfidf)),
        strict=True,
    )
    rows: list[ExplainRow] = [
        {"id": names[place], "term": term, "count": c, "length": length, "df": n, "tf": a, "idf": b, "tfidf": product}
        for term, (place, c, length, n, a, b, product) in zip(terms, figures, strict=True)
    ]
    present = where(pair >= 0)
    if factors := {name: values.tolist() for name, values in scores.factors(pair[present]).items()}:
        for number, (row, score) in enumerate(zip(present.tolist(), scores.score(pair[present]).tolist(), strict=True)):
            rows[row]["factors"] = {name: values[number] for name, values in factors.items()}
            rows[row]["score"] = score
    return rows


def term_rows(
    batch: list[Candidates],
    names: list[str],
    frequencies: Frequencies,
    options: KeywordOptions,
    terms: Sequence[str],
    df: Counter[Meaning],
) -> list[ExplainRow]:
    """One row per document and term. In each document a term has the first of its meanings that occurs there."""
    rows: list[tuple[int, ExplainRow]] = []
    for candidates in batch:
        scores, doc = Scores(candidates, frequencies, options), np.arange(len(candidates.docs))
        for term, tiers in zip(terms, tiers_of_each(terms, candidates.lang, options), strict=True):
            meanings = occurring(tiers, df.get) or next(filter(None, tiers))
            count = np.stack([count_by_document(candidates, meaning) for meaning in meanings])
            pair, chosen = np.full(count.shape, -1), (count > 0).argmax(axis=0)
            for number, meaning in enumerate(meanings):
                pairs = pairs_of(candidates, meaning)
                pair[number, candidates.doc.take(pairs)] = pairs
            chosen_df = np.array([df[meaning] for meaning in meanings])[chosen]
            found_rows = _rows(scores, names, doc, [term] * len(doc), count[chosen, doc], chosen_df, pair[chosen, doc])
            rows += zip(candidates.docs.tolist(), found_rows, strict=True)
    return [row for _, row in sorted(rows, key=itemgetter(0))]


def keyword_explanations(
    batch: list[Candidates], names: list[str], frequencies: Frequencies, options: KeywordOptions
) -> list[ExplainRow]:
    rows: list[tuple[int, ExplainRow]] = []
    for candidates in batch:
        scores = Scores(candidates, frequencies, options)
        pair = best_pairs(scores)[0]
        doc, df = candidates.doc[pair], scores.df_of_term[scores.term[pair]]
        found_rows = _rows(
            scores, names, doc, spell(candidates, pair, options.analysis), candidates.count[pair], df, pair
        )
        rows += zip(candidates.docs[doc].tolist(), found_rows, strict=True)
    return [row for _, row in sorted(rows, key=itemgetter(0))]
