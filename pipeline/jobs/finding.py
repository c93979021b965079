"""The search, similar and groups commands."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pipeline.collection import Collection
from pipeline.errors import UsageError
from pipeline.jobs.keywords import NEW_TEXT_ID, Rows
from pipeline.ranking.contrast import group_keywords
from pipeline.ranking.filters import filtered_top
from pipeline.ranking.groups import story_groups
from pipeline.ranking.marking import marks_in, snippet_of
from pipeline.ranking.nearest import Matches
from pipeline.ranking.queries import parse_query
from pipeline.ranking.search import Searcher
from pipeline.ranking.similar import MEASURES, Vectors, layers_for
from pipeline.results import Finish
from pipeline.rows import GroupRow, Hit, Neighbour, SearchRow, SimilarRow
from pipeline.scoring.schemes import scheme_named
from pipeline.session import Session
from pipeline.shelf import Shelf, Stored
from pipeline.text.chars import encodable

_QUERIES_AT_ONCE = 20_000
_DOCUMENTS_AT_ONCE = 5000


@dataclass(frozen=True)
class Nearness:
    top: int
    scheme: str | None = None
    max_terms: int | None = None
    measure: str = "cosine"

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise UsageError(f"unknown measure '{self.measure}': choose from {', '.join(MEASURES)}")
        if self.scheme:
            scheme_named(self.scheme)


def searcher(session: Session, scheme: str | None) -> Searcher:
    formulas = scheme_named(scheme) if scheme else None
    return session.cached(("searcher", scheme), lambda: Searcher(session.shelf, formulas))


def vectors(session: Session, scheme: str | None = None, max_terms: int | None = None) -> Vectors:
    return session.cached(("vectors", scheme, max_terms), lambda: Vectors(session.shelf, scheme, max_terms))


def _scored_ids(shelf: Shelf, found: Matches, rows: int) -> list[list[Any]]:
    items = [
        {"id": name, "score": score}
        for name, score in zip(shelf.names_of(found.doc.tolist()), found.score.tolist(), strict=True)
    ]
    return [items[own] for own in found.by_row(rows)]


def search_many(session: Session, queries: list[str], top: int, scheme: str | None) -> list[SearchRow]:
    ranker, rows = searcher(session, scheme), list[SearchRow]()
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        own = list(map(encodable, queries[start : start + _QUERIES_AT_ONCE]))
        found = ranker.top(own, top, session.local.workers if len(own) > 50 else 1)
        rows += (
            {"query": query, "hits": hits}
            for query, hits in zip(own, _scored_ids(ranker.shelf, found, len(own)), strict=True)
        )
    return rows


def search_one(session: Session, typed: str, top: int, scheme: str | None) -> SearchRow:
    typed = encodable(typed)
    ranker, query = searcher(session, scheme), parse_query(typed)
    if query.required or query.excluded:
        found = filtered_top(ranker, searcher(session, None), query, top)
    else:
        found = ranker.top([query.text], top)
    hits: list[Hit] = _scored_ids(ranker.shelf, found, 1)[0]
    documents = ranker.shelf.documents(found.doc.tolist())
    for hit, document, marks in zip(
        hits, documents, marks_in(documents, session.analysis, query.text, query.required), strict=True
    ):
        hit["snippet"], hit["highlights"] = snippet_of(document.text, marks)
        hit["lang"] = document.lang
    return {"query": typed, "hits": hits}


def neighbours(session: Session, asked: Nearness, document: Stored, but: int) -> list[Neighbour]:
    space = vectors(session, asked.scheme, asked.max_terms)
    found, shared = space.neighbours(document, asked.top, asked.measure, but)
    items = _scored_ids(session.shelf, found, 1)[0]
    return [item | {"shared": terms} for item, terms in zip(items, shared, strict=True)]


def similar_to_one(session: Session, asked: Nearness, to: str | None, text: str) -> SimilarRow:
    doc = -1 if to is None else session.shelf.find(to)
    document = Stored(text, session.language_of(text), {}) if to is None else session.shelf.documents([doc])[0]
    similar = neighbours(session, asked, document, doc)
    return {"id": NEW_TEXT_ID if to is None else to, "lang": document.lang, "similar": similar}


def similar_to_each(session: Session, asked: Nearness) -> Rows:
    shelf, space = session.shelf, vectors(session, asked.scheme, asked.max_terms)
    runs = [slice(start, start + _DOCUMENTS_AT_ONCE) for start in range(0, len(shelf), _DOCUMENTS_AT_ONCE)]

    def chunks(finish: Finish) -> Iterator[Any]:
        threads = session.local.workers if len(shelf) > 500 else 1
        for number, docs in enumerate(session.reporter.track(runs, len(runs), "comparing")):
            names = shelf.names[docs]
            found = _scored_ids(shelf, space.neighbours_of(docs, asked.top, asked.measure, threads), len(names))
            yield finish([{"id": name, "similar": own} for name, own in zip(names, found, strict=True)], number)

    return chunks


def groups(session: Session, threshold: float, top: int, scheme: str | None) -> list[GroupRow]:
    if isinstance(shelf := session.shelf, Collection) and shelf is session.collection:
        shelf.count_together(layers_for(shelf, scheme))
    found = story_groups(vectors(session, scheme).by_doc, threshold, session.local.workers)
    if not found:
        return []
    collection = session.collection
    group_of_doc = np.full(len(collection), -1)
    for number, docs in enumerate(found):
        group_of_doc[docs] = number
    labels = group_keywords(collection, collection.weighing(None, plain=False), group_of_doc, top)
    return [
        {"group": number, "ids": collection.names_of(docs), "lang": lang, "keywords": keywords}
        for number, (docs, (lang, keywords)) in enumerate(zip(found, labels, strict=True), 1)
    ]
