"""Keywords of groups of documents: what sets each group apart from the rest."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Floats, Hashes, Ints, best_per_row, bounds_of, changes, distinct, locate, run_bounds, where
from pipeline.collection import Collection, Weighing
from pipeline.counting.frequencies import Frequencies
from pipeline.hashes import chain, hash_numbers
from pipeline.options import Analysis
from pipeline.ranking.repeats import Candidates, apart
from pipeline.ranking.spelling import spell
from pipeline.rows import Keyword
from pipeline.running.runner import kept_result
from pipeline.scoring.scores import Scores, Scoring
from pipeline.scoring.sheets import Sheet

# Weights are summed as integers, so that the order of batches cannot change a sum.
_UNIT = 1 << 24
_LEAST_CONTRAST = 0.02
_SHORTLIST_FACTOR = 12


class _Totals(NamedTuple):
    """By group and term, in order of `key`."""

    key: Hashes
    group: Ints
    df: Ints  # in all the documents
    documents: Ints  # in the group
    weight: Ints
    example: Ints  # the first document in which it can be a keyword


def _merged(*parts: _Totals) -> _Totals:
    key, group, df, documents, weight, example = map(np.concatenate, zip(*parts, strict=True))
    order = key.argsort()
    firsts = run_bounds(changes(key.take(order)))[:-1]
    kept = order.take(firsts)
    sums = (np.add.reduceat(column.take(order), firsts) for column in (documents, weight))
    return _Totals(
        key[kept], group[kept], df[kept], next(sums), next(sums), np.minimum.reduceat(example.take(order), firsts)
    )


def _totals(
    sheets: list[Sheet], frequencies: Frequencies, scoring: Scoring, first_doc: int, group_of_doc: Ints
) -> _Totals:
    parts = []
    for sheet in sheets:
        scores, doc = Scores(sheet, frequencies, scoring), sheet.counts.doc
        pairs, weight = scores.candidates(), np.zeros(len(doc))
        weight[pairs] = scores.times_factors(scores.tf(sheet.counts.count[pairs], doc[pairs]), pairs)
        # Each document has one vote, however long it is.
        largest = np.full(len(sheet.docs), 1e-300)
        np.maximum.at(largest, doc, weight)
        pairs = where(group_of_doc[sheet.docs].take(doc) >= 0)
        weight, doc = ((weight / largest.take(doc) * _UNIT).astype(np.int64)[pairs], sheet.docs.take(doc[pairs]))
        term, group = scores.term_of_pair[pairs], group_of_doc.take(doc)
        example = np.where(weight > 0, first_doc + doc, np.iinfo(np.int32).max)
        key = chain(hash_numbers(group), sheet.counts.terms.take(term))
        parts.append(_Totals(key, group, scores.df_of_term.take(term), np.ones(len(key), np.int32), weight, example))
    return _merged(*parts)


def _shortlist(totals: _Totals, sizes: Ints, documents: int, limit: int) -> tuple[_Totals, Floats]:
    """The mean weight in the group, times the log of how much likelier the term is inside it than outside."""
    inside = sizes.take(totals.group)
    outside = documents - inside
    likelier = (totals.documents / inside) / ((totals.df - totals.documents + 0.5) / (outside + 1))
    contrast = np.where(outside > 0, np.maximum(np.log(likelier), _LEAST_CONTRAST), 1)
    score = totals.weight / _UNIT / inside * contrast
    best = best_per_row(totals.group, score, np.arange(len(score)), limit)
    best = best[score[best] > 0]
    return _Totals(*(column[best] for column in totals)), score[best]


class _Example(NamedTuple):
    spelling: str
    words: list[int]


def _examples(
    sheets: list[Sheet], analysis: Analysis, group_of_doc: Ints, keys: Hashes, docs: Ints
) -> dict[int, _Example]:
    """How each wanted key, in order, stands in its example document."""
    examples = {}
    for sheet in sheets:
        doc = sheet.docs.take(sheet.counts.doc)
        key = chain(hash_numbers(group_of_doc.take(doc)), sheet.counts.terms.repeat(sheet.counts.df))
        place, found = locate(keys, key)
        pairs = where(found & (docs.take(place) == doc))
        spans = zip(sheet.sightings.shown[pairs].tolist(), sheet.sightings.size[pairs].tolist(), strict=True)
        for own, spelling, (start, size) in zip(key[pairs].tolist(), spell(sheet, pairs, analysis), spans, strict=True):
            examples[own] = _Example(spelling, sheet.hashes[sheet.word[start : start + size]].tolist())
    return examples


def _chosen(group: Ints, examples: list[_Example], top: int) -> Ints:
    size = np.array([len(example.words) for example in examples], np.int64)
    words = np.array([word for example in examples for word in example.words], np.uint64)
    return apart(Candidates(group, bounds_of(size)[:-1], size, np.ones_like(size)), words, top)


def group_keywords(
    collection: Collection, weighing: Weighing, group_of_doc: Ints, top: int
) -> list[tuple[str, list[Keyword]]]:
    """Each group's main language and keywords. Groups are numbered from 0; a document in none has -1."""
    runner, scoring, sizes = collection.runner, weighing.scoring, np.bincount(group_of_doc + 1)[1:]
    spans = [slice(start, end) for start, end in collection.spans]
    jobs = (
        (_totals, ref, weighing.frequencies, scoring, own.start, group_of_doc[own])
        for ref, own in zip(weighing.sheets, spans, strict=True)
    )
    [totals] = runner.reduce(_merged, [[kept[0][0] for kept in runner.keep(kept_result, jobs)]])
    [(best, score)] = runner.map(_shortlist, [(totals, sizes, len(group_of_doc), _SHORTLIST_FACTOR * top)])

    order = best.key.argsort()
    batch = np.array([own.stop for own in spans]).searchsorted(best.example[order], "right")
    wanted = ((number, order[batch == number]) for number in distinct(batch).tolist())
    asked = (
        (weighing.sheets[n], scoring.analysis, group_of_doc[spans[n]], best.key[at], best.example[at] - spans[n].start)
        for n, at in wanted
    )
    examples = {key: example for found in runner.map(_examples, asked) for key, example in found.items()}

    shortlist = list(map(examples.__getitem__, best.key.tolist()))
    keywords: list[list[Keyword]] = [[] for _ in sizes]
    for at in _chosen(best.group, shortlist, top).tolist():
        keywords[best.group[at]].append({"term": shortlist[at].spelling, "score": float(score[at])})
    langs = [Counter[str]() for _ in sizes]
    for group, lang in zip(group_of_doc.tolist(), collection.langs, strict=True):
        if group >= 0:
            langs[group][lang] += 1
    return [(own.most_common(1)[0][0], found) for own, found in zip(langs, keywords, strict=True)]
