"""The rows of the search command."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.chars import encodable
from pipeline.arrays import Flags
from pipeline.counting.passes import IndexReader
from pipeline.execution.tuning import paused_collection
from pipeline.rows import Hit, SearchRow
from pipeline.search.marking import marked
from pipeline.search.matching import Matching
from pipeline.search.operators import Query, parse_query
from pipeline.search.queries import variants_in
from pipeline.search.ranking import ranked
from pipeline.search.scoring import Queries, Scores, Searcher
from pipeline.search.snippets import snippet_of

_QUERIES_AT_ONCE = 20_000
# In a list, a longer query is a sentence: it has enough words to be found by without other spellings, and a
# document with pieces of several is a better hit than one with a single whole word.
_SHORT_QUERY_BYTES = 32


class Page(NamedTuple):
    """Which hits to list."""

    top: int
    skip: int = 0
    allowed: Flags | None = None  # by document; None stands for all
    estimate: bool = False  # whether a total that takes reading many documents may be estimated


class _Found(NamedTuple):
    """A page of one query's hits."""

    total: int
    loose: int
    docs: list[int]
    scores: list[float]
    are_real: list[bool]

    @classmethod
    def of(cls, scores: Scores, page: Page, real_first: bool = True) -> "_Found":
        score, is_real, is_found = scores
        docs, score = ranked(scores if real_first else Scores(score, is_found, is_found), page.skip + page.top)
        total, found = int(np.count_nonzero(is_real)), int(np.count_nonzero(is_found))
        return cls(total, found - total, *(column.tolist()[page.skip :] for column in (docs, score, is_real[docs])))


def _is_short(text: str) -> bool:
    return len(text.encode()) <= _SHORT_QUERY_BYTES


def _rows(searcher: Searcher, queries: Sequence[str], pages: Sequence[_Found], skip: int) -> Iterator[SearchRow]:
    labels = iter(searcher.labels_of([doc for found in pages for doc in found.docs]))
    for query, found in zip(queries, pages, strict=True):
        columns = zip(islice(labels, len(found.docs)), found.scores, found.are_real, strict=True)
        hits: list[Hit] = [
            {"id": name, "title": title, "score": score, "loose": not is_real}
            for (name, title), score, is_real in columns
        ]
        yield {"query": query, "total": found.total, "loose": found.loose, "skip": skip, "hits": hits}


def _with_note(row: SearchRow, query: Query, index: IndexReader) -> SearchRow:
    """Say why a query has no word to look for."""
    if row["total"] or query.required:
        return row
    if not any(map(str.isalnum, query.plain)):
        row["note"] = "it only excludes; add a word to look for" if query.excluded else "it has no words"
    elif not row["hits"] or _is_short(query.plain):
        analysers = (analyser_for(lang, index.analysis) for lang in index.documents.languages)
        if not all(analyser.tokenize([query.plain]).is_word.any() for analyser in analysers):
            row["note"] = "it has only stop words, which are not indexed; put it in quotes to find them"
    return row


def _settled_scores(searcher: Searcher, query: Query, allowed: Flags | None) -> Scores:
    searcher.count_search()
    matching = Matching(searcher, searcher, query, allowed)
    matching.settle_all()
    return matching.scores


def _pages(searcher: Searcher, texts: Sequence[str], page: Page) -> Iterator[_Found]:
    searcher.count_search()
    queries, index = Queries(searcher, texts), searcher.index
    for number, text in enumerate(texts):
        is_short = _is_short(text)
        if is_short and not searcher.scheme and variants_in(text, index.documents.languages, index.analysis):
            scores = _settled_scores(searcher, Query(text), page.allowed)
        else:
            scores = queries.scores(number).among(page.allowed)
        yield _Found.of(scores, page, real_first=is_short)


def search_many(searcher: Searcher, queries: list[str], page: Page) -> list[SearchRow]:
    rows: list[SearchRow] = []
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        texts = queries[start : start + _QUERIES_AT_ONCE]
        with paused_collection():
            rows += _rows(searcher, texts, list(_pages(searcher, texts, page)), page.skip)
    return [_with_note(row, Query(row["query"]), searcher.index) for row in rows]


def search_one(searcher: Searcher, finder: Searcher, typed: str, page: Page) -> SearchRow:
    """With operators and snippets. `finder` is the default searcher, whose grams find the phrases."""
    query, index = parse_query(typed := encodable(typed)), searcher.index
    for each in {searcher, finder} if query.required or query.excluded else {searcher}:
        each.count_search(may_wait=not page.estimate)
    matching, estimate = Matching(searcher, finder, query, page.allowed), None
    if page.estimate:
        estimate = matching.settle_first(page.skip + page.top)
    else:
        matching.settle_all()
    found = _Found.of(matching.scores, page)
    [row] = _rows(searcher, [typed], [found], page.skip)
    if estimate is not None:
        row["total"], row["estimated"] = estimate, True
    documents = index.documents.fetch(found.docs)
    for hit, document, marks in zip(row["hits"], documents, marked(documents, index.analysis, query), strict=True):
        hit["snippet"], hit["highlights"] = snippet_of(document.text, marks)
        hit["lang"] = document.lang
    return _with_note(row, query, index)


def matching_documents(finder: Searcher, typed: str) -> Flags:
    """The documents that match a query with its operators, and not just loosely."""
    return _settled_scores(finder, parse_query(encodable(typed)), None).is_real


def summary_of(row: SearchRow) -> str:
    """How many documents match, as a sentence."""
    total, loose = row["total"], row["loose"]
    count = {0: "no documents match", 1: "1 document matches"}.get(total, f"{total} documents match")
    reason = f": {row['note']}" if "note" in row else ""
    loosely = f"; {loose} {'matches' if loose == 1 else 'match'} only loosely" if loose else ""
    return f"{count} '{row['query']}'{reason}{loosely}"
