"""The documents that hold a typed term, and its contexts in them."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Flags, Ints, changes, distinct, owners, where
from pipeline.counting.counts import Counts
from pipeline.keywords import postings as packed
from pipeline.keywords.meanings import Meaning, occurring, tiers_of_each
from pipeline.keywords.score import KeywordOptions
from pipeline.rows import ContextRow
from pipeline.storage import StoredDocument
from pipeline.terms.passages import sides
from pipeline.terms.places import spans_by_document
from pipeline.terms.source import TermSource

_CONTEXT_COLUMNS = 44


class Holders(NamedTuple):
    """By document that holds a term, in order."""

    doc: Ints
    values: Ints  # as in keyword postings
    meaning: Ints  # which of the `meanings` it has there
    meanings: list[Meaning]


def _run_postings(source: TermSource, typed: str, lang: str, meaning: Meaning, counted: Counts) -> tuple[Ints, Ints]:
    """No postings list a mere run, so the documents that hold all of its words are read again."""
    documents, words = source.index.documents, counted.only(distinct(np.array(meaning.run, np.uint64)))
    docs = np.split(words.doc, words.bounds[1:-1]) if len(words.terms) else []
    is_hopeless = not docs and analyser_for(lang, source.options.analysis).tokenize([typed]).is_word.any()
    suspects = [] if is_hopeless else np.sort(reduce(np.intersect1d, docs or [np.arange(len(documents))])).tolist()
    parts = source.reread(spans_by_document, [doc for doc in suspects if documents.langs[doc] == lang], [meaning])
    found = {doc: len(spans) for part in parts for (doc, _), spans in part.items()}
    return np.array(list(found), np.int32), packed.of_counts(np.array(list(found.values()), np.int32))


def holders_of(source: TermSource, typed_terms: Sequence[str], mere_runs: bool = True) -> list[Holders]:
    """Without `mere_runs`, only counted terms are found, and no text is read."""
    documents, options = source.index.documents, source.options
    tiers = {
        (typed, lang): [[meaning for meaning in tier if mere_runs or not meaning.run] for tier in of_term]
        for lang in documents.languages
        for typed, of_term in zip(typed_terms, tiers_of_each(typed_terms, lang, options), strict=True)
    }
    every = (meaning for of_term in tiers.values() for tier in of_term for meaning in tier)
    counted = source.postings(
        np.array([term for meaning in every for term in meaning.run or [meaning.term]], np.uint64)
    )
    pairs_of = dict(zip(counted.terms.tolist(), starmap(slice, pairwise(counted.bounds.tolist())), strict=True))
    langs = np.array(documents.langs) if len(documents.languages) > 1 else None

    @cache
    def postings(typed: str, lang: str, meaning: Meaning) -> tuple[Ints, Ints]:
        if meaning.run:
            return _run_postings(source, typed, lang, meaning, counted)
        pairs = pairs_of.get(meaning.term, slice(0))
        return counted.doc[pairs], counted.values[pairs]

    def meanings_of(typed: str, lang: str) -> list[Meaning]:
        return occurring(tiers[typed, lang], lambda meaning: len(postings(typed, lang, meaning)[0]))

    def holders(typed: str) -> Holders:
        parts, meanings = [np.zeros((3, 0), np.int64)], list[Meaning]()
        for lang in documents.languages:
            for meaning in meanings_of(typed, lang):
                doc, values = postings(typed, lang, meaning)
                lines = np.stack((doc, values, np.full(len(doc), len(meanings))))
                parts.append(lines if langs is None else lines[:, langs.take(doc) == lang])
                meanings.append(meaning)
        lines = np.concatenate(parts, axis=1)
        lines = lines[:, lines[0].argsort(kind="stable")]
        doc, values, meaning_of_doc = lines[:, changes(lines[0])]
        return Holders(doc, values, meaning_of_doc, meanings)

    return list(map(holders, typed_terms))


def as_postings(holders: Sequence[Holders]) -> Counts:
    """With each term's number in place of a hash."""
    number = owners(np.array([len(of_term.doc) for of_term in holders])).astype(np.uint64)
    doc, values = (np.concatenate([getattr(of_term, name) for of_term in holders]) for name in ("doc", "values"))
    return Counts.of_sorted(number, doc, values)


def _read_contexts(
    docs: Sequence[int],
    documents: Sequence[StoredDocument],
    options: KeywordOptions,
    meaning_of_doc: dict[int, Meaning],
) -> list[tuple[int, str, str, str, int, int]]:
    spans = spans_by_document(docs, documents, options, list(set(map(meaning_of_doc.__getitem__, docs))))
    return [
        (doc, *sides(text, start, end, _CONTEXT_COLUMNS), text[start:end], start, end)
        for doc, (text, *_) in zip(docs, documents, strict=True)
        for start, end in spans.get((doc, meaning_of_doc[doc]), ())
    ]


def contexts_of(source: TermSource, typed: str, allowed: Flags | None, skip: int) -> tuple[list[ContextRow], int]:
    """The first occurrences after those to skip, and how many there are in all."""
    [holders], top, documents = holders_of(source, [typed]), source.options.top, source.index.documents
    kept = np.arange(len(holders.doc)) if allowed is None else where(allowed.take(holders.doc))
    counts = packed.times(holders.values.take(kept))
    ends = counts.cumsum()
    page = where((ends > skip) & (ends - counts < skip + top))
    docs = holders.doc.take(kept.take(page)).tolist()
    meanings = dict(zip(docs, map(holders.meanings.__getitem__, holders.meaning.take(kept.take(page))), strict=True))
    found = [context for part in source.reread(_read_contexts, docs, meanings) for context in part]
    skip -= int((ends - counts)[page[0]]) if docs else 0
    named = dict(zip(docs, zip(documents.names_of(docs), documents.titles_of(docs), strict=True), strict=True))
    rows: list[ContextRow] = [
        {
            "id": named[doc][0],
            "title": named[doc][1],
            "left": left,
            "match": match,
            "right": right,
            "start": start,
            "end": end,
        }
        for doc, left, right, match, start, end in found[skip : skip + top]
    ]
    return rows, int(counts.sum())
