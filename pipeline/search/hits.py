"""The rows of the search command."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import encodable
from pipeline.arrays import Flags, where
from pipeline.execution.runner import Runner
from pipeline.rows import Hit, SearchRow
from pipeline.search.filters import passing
from pipeline.search.marking import marks_in
from pipeline.search.queries import Query, parse_query
from pipeline.search.scoring import Scores, Searcher
from pipeline.search.snippets import snippet_of


class Page(NamedTuple):
    """Which hits to list."""

    top: int
    skip: int = 0
    allowed: Flags | None = None  # by document; None stands for all


def _scores(searcher: Searcher, finder: Searcher, query: Query, allowed: Flags | None) -> Scores:
    score, is_real, is_found = searcher.scores(query.text)
    if allowed is not None:
        is_found &= allowed
    if query.required:
        is_real = is_found = np.ones(len(score), bool) if allowed is None else allowed
    if query.required or query.excluded:
        is_found = passing(finder, query, is_found)
    return Scores(score, is_real & is_found, is_found)


def _row(searcher: Searcher, typed: str, scores: Scores, page: Page) -> tuple[SearchRow, list[int]]:
    found, documents = where(scores.is_found), searcher.index.documents
    ranked = found[np.lexsort((-scores.score[found], ~scores.is_real[found]))]
    docs, total = ranked[page.skip : page.skip + page.top].tolist(), int(scores.is_real.sum())
    hits: list[Hit] = [
        {"id": name, "title": title, "score": float(scores.score[doc]), "loose": not scores.is_real[doc]}
        for doc, name, title in zip(docs, documents.names_of(docs), documents.titles_of(docs), strict=True)
    ]
    return {"query": typed, "total": total, "loose": len(found) - total, "skip": page.skip, "hits": hits}, docs


def search_many(searcher: Searcher, queries: list[str], page: Page, runner: Runner) -> list[SearchRow]:
    return [
        _row(searcher, typed, _scores(searcher, searcher, Query(typed, [], []), page.allowed), page)[0]
        for typed in map(encodable, queries)
    ]


def search_one(searcher: Searcher, finder: Searcher, typed: str, page: Page) -> SearchRow:
    """With operators and snippets. `finder` is the default searcher, whose grams find the phrases."""
    query, index = parse_query(typed := encodable(typed)), searcher.index
    row, docs = _row(searcher, typed, _scores(searcher, finder, query, page.allowed), page)
    documents = index.documents.fetch(docs)
    every_mark = marks_in(documents, index.analysis, query.text, query.required)
    for hit, document, marks in zip(row["hits"], documents, every_mark, strict=True):
        hit["snippet"], hit["highlights"] = snippet_of(document.text, marks)
        hit["lang"] = document.lang
    return row


def matching_documents(finder: Searcher, typed: str) -> Flags:
    """The documents that match a query with its operators, and not just loosely."""
    return _scores(finder, finder, parse_query(encodable(typed)), None).is_real


def summary_of(row: SearchRow) -> str:
    """How many documents match, as a sentence."""
    total, loose = row["total"], row["loose"]
    count = {0: "no documents match", 1: "1 document matches"}.get(total, f"{total} documents match")
    reason = f": {row['note']}" if "note" in row else ""
    loosely = f"; {loose} {'matches' if loose == 1 else 'match'} only loosely" if loose else ""
    return f"{count} '{row['query']}'{reason}{loosely}"
