"""Every figure behind a term's score in each document."""

from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Hashes, Ints, sizes_of, where
from pipeline.counting.frequencies import Frequencies
from pipeline.hashes import Patterns, hash_keys, hash_runs
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.ranking import best_pairs
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.keywords.spelling import spell
from pipeline.rows import ExplainRow

# A term, and whether it was found as a mere run of tokens and not as a counted word or phrase.
Meaning = tuple[int, bool]


class _Found(NamedTuple):
    """One meaning of an asked term. By document: its count, and its pair or -1."""

    meaning: Meaning
    counts: Ints
    pair: Ints


def _as_counted(candidates: Candidates, words: Hashes) -> _Found:
    term = hash_runs(words, np.array([0]), np.array([len(words)]))[0]
    count, pair = np.zeros(len(candidates.docs), np.int64), np.full(len(candidates.docs), -1)
    pairs = where((candidates.terms == term).repeat(candidates.df))
    count[candidates.doc[pairs]], pair[candidates.doc[pairs]] = candidates.count[pairs], pairs
    return _Found((int(term), False), count, pair)


def _as_run(candidates: Candidates, words: Hashes, term: int) -> _Found:
    starts = Patterns([words]).find_apart(candidates.hashes.take(candidates.word))[0]
    return _Found((term, True), sizes_of(starts.searchsorted(candidates.doc_bounds)), np.full(len(candidates.docs), -1))


def _meanings(candidates: Candidates, term: str, options: KeywordOptions) -> list[list[_Found]]:
    """What a typed term can mean, in tiers: a later tier counts only if no document has an earlier one."""
    analysis = options.analysis
    analyser = analyser_for(candidates.lang, analysis)
    entries = [analyser.entries([term], regrouped)[0] for regrouped in dict.fromkeys((not options.plain, False))]
    sequences = [keys for entry in entries for keys in entry.sequences() if keys]
    # Out of its sentence, a name may not be known for one.
    sequences += [
        (separator.join(keys),) for keys in sequences if len(keys) > 1 and not options.plain for separator in ("", " ")
    ]
    variants = list(map(hash_keys, dict.fromkeys(sequences)))
    literal = hash_keys([term])
    variants.sort(key=lambda words: not np.array_equal(words, literal))
    counted = [_as_counted(candidates, words) for words in variants]
    runs = [_as_run(candidates, w, c.meaning[0]) for w, c in zip(variants, counted, strict=True) if len(w) > 1]
    # The literal key lets a term be copied from `tokens`, even if it is a stem.
    as_typed = [_as_counted(candidates, literal)]
    return [as_typed, counted, runs] if analysis.raw else [counted, as_typed, runs]


def meaning_frequencies(batch: list[Candidates], terms: Sequence[str], options: KeywordOptions) -> Counter[Meaning]:
    df = Counter[Meaning]()
    for candidates in batch:
        every = (found for term in terms for tier in _meanings(candidates, term, options) for found in tier)
        df.update({found.meaning: int(np.count_nonzero(found.counts)) for found in every})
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
        for term in terms:
            tiers = _meanings(candidates, term, options)
            occurring = ([found for found in tier if df[found.meaning]] for tier in tiers)
            known = next(filter(None, (*occurring, *tiers)))
            count, pair = (np.stack([found.counts for found in known]), np.stack([found.pair for found in known]))
            chosen = (count > 0).argmax(axis=0)
            chosen_df = np.array([df[found.meaning] for found in known])[chosen]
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
