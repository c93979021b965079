"""The rows of the search command."""

import numpy as np

from pipeline.analysis.chars import encodable
from pipeline.arrays import Flags
from pipeline.rows import Hit, SearchRow
from pipeline.search.filters import filtered_top
from pipeline.search.marking import marks_in
from pipeline.search.queries import parse_query
from pipeline.search.scoring import Searcher
from pipeline.search.snippets import snippet_of
from pipeline.weighting import SCHEMES

_QUERIES_AT_ONCE = 20_000


def search_many(searcher: Searcher, queries: list[str], top: int, threads: int) -> list[SearchRow]:
    rows: list[SearchRow] = []
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        chunk = list(map(encodable, queries[start : start + _QUERIES_AT_ONCE]))
        hits = searcher.top(chunk, top, threads).scored_ids(searcher.index.documents.names_of, len(chunk))
        rows += ({"query": query, "hits": found} for query, found in zip(chunk, hits, strict=True))
    return rows


def search_one(searcher: Searcher, finder: Searcher, typed: str, top: int) -> SearchRow:
    """With operators and snippets. `finder` is the default searcher, whose grams find the phrases."""
    query, index = parse_query(typed := encodable(typed)), searcher.index
    has_operators = query.required or query.excluded
    found = filtered_top(searcher, finder, query, top) if has_operators else searcher.top([query.text], top)
    hits: list[Hit] = found.scored_ids(index.documents.names_of, 1)[0]
    documents = index.documents.fetch(found.doc.tolist())
    every_mark = marks_in(documents, index.analysis, query.text, query.required)
    for hit, document, marks in zip(hits, documents, every_mark, strict=True):
        hit["snippet"], hit["highlights"] = snippet_of(document.text, marks)
        hit["lang"] = document.lang
    return {"query": typed, "hits": hits}


def matching_documents(finder: Searcher, typed: str) -> Flags:
    """The documents that match a query with its operators, and not just loosely."""
    query, documents = parse_query(encodable(typed)), len(finder.index.documents)
    matches = np.zeros(documents, bool)
    if query.required or query.excluded:
        matches[filtered_top(finder, finder, query, documents).doc] = True
    else:
        matches[:] = True
    return matches if query.required else matches & Searcher(finder.index, SCHEMES["bm25"]).scores(query.text)[1]
