"""Keywords of groups of documents: what sets each group apart from the rest."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Floats, Hashes, Ints, best_per_row, bounds_of, distinct, locate, sum_by_key, where
from pipeline.counting.frequencies import Frequencies
from pipeline.execution.runner import Ref
from pipeline.hashes import chain, hash_numbers
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.overlaps import Ranked, remove_overlaps
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.keywords.spelling import spell
from pipeline.options import Analysis
from pipeline.rows import Keyword
from pipeline.storage import DocumentStore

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
    order = example.argsort()  # so that each key's first place has its first example
    first, *sums = sum_by_key(*(column.take(order) for column in (key, documents, weight)))
    first = order.take(first)
    return _Totals(key[first], group[first], df[first], sums[0], sums[1], example[first])


def _totals(
    batch: list[Candidates], frequencies: Frequencies, options: KeywordOptions, first_doc: int, group_of_doc: Ints
) -> _Totals:
    parts = []
    for candidates in batch:
        scores, doc = Scores(candidates, frequencies, options), candidates.doc
        pairs, weight = scores.eligible(), np.zeros(len(doc))
        weight[pairs] = scores.times_factors(scores.scheme.tf(candidates.count[pairs], doc[pairs], scores.sizes), pairs)
        # Each document has one vote, however long it is.
        largest = np.full(len(candidates.docs), 1e-300)
        np.maximum.at(largest, doc, weight)
        pairs = where(group_of_doc[candidates.docs].take(doc) >= 0)
        weight, doc = ((weight / largest.take(doc) * _UNIT).astype(np.int64)[pairs], candidates.docs.take(doc[pairs]))
        term, group = scores.term[pairs], group_of_doc.take(doc)
        example = np.where(weight > 0, first_doc + doc, np.iinfo(np.int32).max)
        key = chain(hash_numbers(group), candidates.terms.take(term))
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
    batch: list[Candidates], analysis: Analysis, group_of_doc: Ints, keys: Hashes, docs: Ints
) -> dict[int, _Example]:
    """How each wanted key, in order, stands in its example document."""
    examples = {}
    for candidates in batch:
        doc = candidates.docs.take(candidates.doc)
        key = chain(hash_numbers(group_of_doc.take(doc)), candidates.terms.repeat(candidates.df))
        place, found = locate(keys, key)
        pairs = where(found & (docs.take(place) == doc))
        spans = zip(candidates.features.shown[pairs].tolist(), candidates.features.size[pairs].tolist(), strict=True)
        for found_key, spelling, (start, size) in zip(
            key[pairs].tolist(), spell(candidates, pairs, analysis), spans, strict=True
        ):
            examples[found_key] = _Example(spelling, candidates.hashes[candidates.word[start : start + size]].tolist())
    return examples


def _chosen(group: Ints, examples: list[_Example], top: int) -> Ints:
    size = np.array([len(example.words) for example in examples], np.int64)
    words = np.array([word for example in examples for word in example.words], np.uint64)
    return remove_overlaps(Ranked(group, bounds_of(size)[:-1], size), words, top)


def group_keywords(
    documents: DocumentStore, candidates: list[Ref], frequencies: Ref, options: KeywordOptions, group_of_doc: Ints
) -> list[tuple[str, list[Keyword]]]:
    """Each group's main language and keywords. Groups are numbered from 0; a document in none has -1."""
    runner, spans, sizes, top = documents.runner, documents.spans, np.bincount(group_of_doc + 1)[1:], options.top
    jobs = ((ref, frequencies, options, s.start, group_of_doc[s]) for ref, s in zip(candidates, spans, strict=True))
    [totals] = runner.reduce(_merged, [runner.keep_each(_totals, jobs)])
    [(best, score)] = runner.map(_shortlist, [(totals, sizes, len(group_of_doc), _SHORTLIST_FACTOR * top)])

    order = best.key.argsort()
    batch = documents.bounds[1:].searchsorted(best.example[order], "right")
    wanted = ((number, order[batch == number]) for number in distinct(batch).tolist())
    asked = (
        (candidates[n], options.analysis, group_of_doc[spans[n]], best.key[rows], best.example[rows] - spans[n].start)
        for n, rows in wanted
    )
    examples = {key: example for found in runner.map(_examples, asked) for key, example in found.items()}

    shortlist = list(map(examples.__getitem__, best.key.tolist()))
    keywords: list[list[Keyword]] = [[] for _ in sizes]
    for row in _chosen(best.group, shortlist, top).tolist():
        keywords[best.group[row]].append({"term": shortlist[row].spelling, "score": float(score[row])})
    langs = [Counter[str]() for _ in sizes]
    for group, lang in zip(group_of_doc.tolist(), documents.langs, strict=True):
        if group >= 0:
            langs[group][lang] += 1
    return [(counts.most_common(1)[0][0], found) for counts, found in zip(langs, keywords, strict=True)]
