"""The JSON API."""

from typing import Annotated, NotRequired

from fastapi import APIRouter, Body, Query
from pydantic import Field
from typing_extensions import TypedDict

from pipeline.rows import ContextRow, Dates, GroupRow, KeywordsRow, SearchRow, TermRow
from pipeline.web.address import By, Filters, Skip, Top, Words
from pipeline.web.documents import DocumentView
from pipeline.web.site import Site
from pipeline.web.views import Views


class Overview(TypedDict):
    documents: int
    languages: dict[str, int]
    columns: dict[str, dict[str, int]]
    dates: NotRequired[Dates]
    terms: list[KeywordsRow]  # by language
    groups: list[GroupRow]
    last: list[KeywordsRow]


class Contexts(TypedDict):
    total: int
    contexts: list[ContextRow]


class Page(Filters):
    top: Top = 10
    skip: Skip = 0


class QueryPage(Page):
    q: Words


class TermPage(Page):
    term: Words


class TermsQuestion(Filters):
    top: Top = 100
    term: Words = ""
    by: By = ()
    q: Annotated[Words, Field(description="A query, as for --with")] = ""
    kind: Words = ""


def _overview(views: Views, where: tuple[str, ...]) -> Overview:
    terms: list[KeywordsRow] = [
        {"id": lang, "lang": lang, "keywords": [{"term": row["term"], "score": row["score"]} for row in rows]}
        for lang, rows in views.terms_by_language(where).items()
    ]
    last: list[KeywordsRow] = [
        {
            "id": document["id"],
            "title": document["title"],
            "lang": document["lang"],
            "keywords": [
                {"term": row["term"], "score": row.get("score", row["tfidf"])}
                for row in views.corpus.explain(id=document["id"], top=5)
            ],
        }
        for document in views.last_documents(where)
    ]
    return {**views.summary(where), "terms": terms, "groups": list(views.groups(where)), "last": last}


def api_routes(site: Site[Views]) -> APIRouter:
    api = APIRouter(prefix="/api")

    @api.get("/overview")
    def overview(filters: Annotated[Filters, Query()]) -> Overview:
        """The corpus's size, languages, dates, top terms and story groups."""
        return _overview(site.now(), filters.conditions)

    @api.get("/search")
    def search(page: Annotated[QueryPage, Query()]) -> SearchRow:
        """The best documents for a query, with snippets."""
        return site.now().corpus.search(page.q, page.top, skip=page.skip, where=page.conditions)[0]

    @api.get("/term")
    def term(page: Annotated[TermPage, Query()]) -> SearchRow:
        """The best documents that hold a term, with a snippet of each."""
        return search(QueryPage.model_construct(**dict(page), q=Views.as_query(page.term)))

    @api.get("/contexts")
    def contexts(page: Annotated[TermPage, Query()]) -> Contexts:
        """Each occurrence of a term."""
        rows = site.now().corpus.contexts(page.term, page.top, skip=page.skip, where=page.conditions)
        return {"total": rows.total or 0, "contexts": list(rows)}

    @api.get("/terms")
    def terms(asked: Annotated[TermsQuestion, Query()]) -> list[TermRow]:
        """The rows of the terms command."""
        return list(site.now().terms(asked.conditions, asked.top, asked.term, asked.by, asked.q, asked.kind))

    @api.get("/document")
    def document(id: str) -> DocumentView:
        """A document with its explained keywords and its neighbours."""
        return site.now().document(id)

    @api.post("/text")
    def text(text: Annotated[str, Body(embed=True)]) -> DocumentView:
        """The same for a new text, which is not stored."""
        return site.now().text(text)

    return api
