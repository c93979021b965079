"""The routes, and running them."""

import contextlib
import socket
from typing import TYPE_CHECKING, Annotated
from urllib.parse import parse_qs

import uvicorn
from fastapi import APIRouter, Body, FastAPI, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from starlette.exceptions import HTTPException

from pipeline.errors import PipelineError, UsageError, cause
from pipeline.output.pages import page
from pipeline.rows import SearchRow
from pipeline.web.guard import Guard, is_loopback
from pipeline.web.site import LONGEST_TEXT, DocumentView, Overview, Site

if TYPE_CHECKING:
    from pipeline.corpus import Corpus

_MOST_HITS = 200
Words = Annotated[str, Query(max_length=2000)]
Top = Annotated[int, Query(ge=1, le=_MOST_HITS)]


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        status, message = 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    else:
        status, message = 404 if isinstance(error, UsageError) else 500, str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    return HTMLResponse(page("error", message=message), status)


def _add_api(app: FastAPI, site: Site) -> None:
    @app.get("/api/overview")
    def overview() -> Overview:
        """The corpus's size, top terms and story groups."""
        return site.overview

    @app.get("/api/search")
    def search(q: Words, top: Top = 10) -> SearchRow:
        """The best documents for a query, with snippets."""
        return site.search(q, top)

    @app.get("/api/term")
    def term(term: Words, top: Top = 10) -> SearchRow:
        """A term in context."""
        return site.term(term, top)

    @app.get("/api/document")
    def document(id: str) -> DocumentView:
        """A document with its explained keywords and its neighbours."""
        return site.document(id)

    @app.post("/api/text")
    def text(text: Annotated[str, Body(embed=True, max_length=LONGEST_TEXT)]) -> DocumentView:
        """The same for a new text, which is not stored."""
        return site.text(text)


def _hits_page(label: str, field: str, subject: str, row: SearchRow, top: int) -> str:
    more = {field: subject, "top": min(3 * top, _MOST_HITS)} if len(row["hits"]) == top < _MOST_HITS else None
    return page("hits", label=label, subject=subject, query=row["query"], hits=row["hits"], more=more)


def _add_pages(app: APIRouter, site: Site) -> None:
    @app.get("/")
    def home(q: Words = "", top: Top = 10) -> str:
        if not q.strip():
            return page("overview", overview=site.overview)
        return _hits_page("Search results for", "q", q, site.search(q, top), top)

    @app.get("/term")
    def term(term: Words, top: Top = 20) -> str:
        return _hits_page("In context", "term", term, site.term(term, top), top)

    @app.get("/document")
    def document(id: str) -> str:
        return page("document", heading=id, view=site.document(id))

    @app.get("/text")
    def paste() -> str:
        return page("paste", longest=LONGEST_TEXT)

    @app.post("/text")
    async def pasted(request: Request) -> str:
        text = parse_qs((await request.body()).decode(errors="replace")).get("text", [""])[0]
        return page("document", heading="Your text", view=await run_in_threadpool(site.text, text))


def create_app(site: Site, host: str) -> Guard:
    # FastAPI's own documentation pages load scripts from the internet.
    api = FastAPI(title="tfidf", docs_url=None, redoc_url=None)
    for kind in (RequestValidationError, HTTPException, PipelineError):
        api.add_exception_handler(kind, _failure)
    _add_api(api, site)
    pages = APIRouter(default_response_class=HTMLResponse, include_in_schema=False)
    _add_pages(pages, site)
    api.include_router(pages)
    return Guard(api, host)


def serve(corpus: "Corpus", host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise PipelineError(f"cannot listen on {host}, port {port}: {cause(error)}; try another --port") from None
    with listener:
        # asyncio leaves this out for a socket that it did not make, which delays each answer by 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(Site(corpus), host)
        if not is_loopback(host):
            corpus.reporter.warn(f"anyone who can reach {host} can read the corpus")
        address = f"[{host}]" if family == socket.AF_INET6 else host
        corpus.reporter.announce(f"serving on http://{address}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")).run([listener])
