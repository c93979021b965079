"""The pages, and their tables as CSV files."""

import codecs
import io
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response
from starlette.exceptions import HTTPException

from pipeline.errors import UsageError
from pipeline.output.formats import WRITERS
from pipeline.output.pages import page
from pipeline.output.results import Results
from pipeline.web.address import Address
from pipeline.web.site import Site
from pipeline.web.views import Views

_PAGES = ("terms", "compare", "groups", "documents", "term", "document")  # each is a path and a template
_MOST_PASSAGES = 100_000  # in a download


def _all_rows(what: str, total: int | None) -> int:
    if (total or 0) > _MOST_PASSAGES:
        raise UsageError(f"there are {total:,} {what}, and a download has room for {_MOST_PASSAGES:,}; add a filter")
    return total or 1


def _hits(views: Views, at: Address) -> Results[Any]:
    [first] = views.corpus.search(at.q, 1, where=at.conditions)
    return views.corpus.search(at.q, _all_rows("hits", first["total"] + first["loose"]), where=at.conditions)


def _contexts(views: Views, at: Address) -> Results[Any]:
    total = views.corpus.contexts(at.term, 1, where=at.conditions).total
    return views.corpus.contexts(at.term, _all_rows("occurrences", total), where=at.conditions)


def _timeline(views: Views, at: Address) -> Results[Any]:
    summary = views.summary(at.conditions)
    sizes = summary["dates"]["documents"] if "dates" in summary else {}
    return Results("timeline", [{"period": period, "documents": size} for period, size in sizes.items()])


def _similar(views: Views, at: Address) -> Results[Any]:
    return views.corpus.similar(at.id, where=at.conditions)


_TABLES: dict[str, Callable[[Views, Address], Results[Any]]] = {
    "terms": lambda views, at: views.terms(at.conditions, at.top, at.term, at.by, at.q, at.kind),
    "search": _hits,
    "contexts": _contexts,
    "timeline": _timeline,
    "groups": lambda views, at: views.groups(at.conditions),
    "documents": lambda views, at: views.corpus.documents(len(views.corpus), where=at.conditions),
    "keywords": lambda views, at: views.corpus.explain(id=at.id),
    "similar": _similar,
}


def _address(request: Request, address: Annotated[Address, Query()]) -> Address:
    return address.model_copy(update={"path": request.url.path})


Here = Annotated[Address, Depends(_address)]


def page_routes(site: Site[Views]) -> APIRouter:
    pages = APIRouter(default_response_class=HTMLResponse, include_in_schema=False)

    def render(name: str, address: Address, pasted: str = "") -> str:
        views = site.now()
        with views.corpus.reporter.collecting() as notes:
            view = None
            if pasted.strip():
                try:
                    view = views.text(pasted, address.conditions)
                except UsageError as error:  # the page keeps the text
                    notes.append(str(error))
            return page(name, views=views, address=address, notes=notes, view=view, text=pasted, zip=zip)

    @pages.get("/")
    def home(address: Here) -> str:
        return render("hits" if address.q.strip() else "overview", address)

    @pages.get("/text")
    def paste(address: Here) -> str:
        return render("paste", address)

    @pages.post("/text")
    async def pasted(request: Request, address: Here) -> str:
        text = parse_qs((await request.body()).decode(errors="replace")).get("text", [""])[0]
        return await run_in_threadpool(render, "paste", address, text.replace("\r\n", "\n"))

    @pages.get("/{table}.csv")
    def download(table: str, address: Here) -> Response:
        if table not in _TABLES:
            raise HTTPException(404)
        views, file = site.now(), io.BytesIO()
        with views.corpus.reporter.collecting():  # the table's page has shown these warnings
            WRITERS["csv"](_TABLES[table](views, address), file)
        headers = {"Content-Disposition": f'attachment; filename="{table}.csv"'}
        return Response(codecs.BOM_UTF8 + file.getvalue(), media_type="text/csv; charset=utf-8", headers=headers)

    @pages.get("/{name}")
    def named(name: str, address: Here) -> str:
        if name not in _PAGES:
            raise HTTPException(404)
        return render(name, address)

    return pages
