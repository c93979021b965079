"""Running the site, and what it says when a request fails."""

import contextlib
import socket
from typing import TYPE_CHECKING, Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from starlette.exceptions import HTTPException

from pipeline.errors import PipelineError, UsageError, cause
from pipeline.output.pages import page
from pipeline.web.address import Address
from pipeline.web.api import api_routes
from pipeline.web.guard import Guard, is_loopback
from pipeline.web.pages import page_routes
from pipeline.web.site import Site
from pipeline.web.views import Views

if TYPE_CHECKING:
    from pipeline.corpus import Corpus

_FIELDS = {"q": "the query", "term": "the term", "where": "a condition", "top": "the page size, top,"}
_FAULTS = {
    "missing": "is missing",
    "string_too_long": "is too long: it may have {max_length:,} characters",
    "too_long": "may be given {max_length} times at most",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "may be {le:,} at most",
    "int_parsing": "must be a whole number",
}


def _fault_in_words(fault: dict[str, Any]) -> str:
    field = [part for part in fault["loc"] if isinstance(part, str)][:2][-1]
    what = _FAULTS.get(fault["type"], "cannot be read").format_map(fault.get("ctx", {}))
    return f"{_FIELDS.get(field, f'the value of {field}')} {what}"


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        status, message = 422, "; ".join(map(_fault_in_words, error.errors()))
    elif isinstance(error, HTTPException):
        status, message = error.status_code, "there is no such page" if error.status_code == 404 else error.detail
    elif isinstance(error, UsageError):
        status, message = 404 if "id" in request.query_params else 400, str(error)
    else:
        status, message = 500, str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    asked: dict[str, Any] = {name: request.query_params.get(name, "") for name in ("q", "term", "since", "until")}
    path = request.url.path if status == 400 else "/"
    address = Address.model_construct(path=path, where=tuple(request.query_params.getlist("where")), **asked)
    return HTMLResponse(page("error", message=f"{message[:1].upper()}{message[1:]}.", address=address), status)


def create_app(site: Site[Views], host: str) -> Guard:
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(title="tfidf", docs_url=None, redoc_url=None)
    for kind in (RequestValidationError, HTTPException, PipelineError):
        app.add_exception_handler(kind, _failure)
    app.include_router(api_routes(site))
    app.include_router(page_routes(site))
    return Guard(app, host)


def serve(corpus: "Corpus", host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise PipelineError(f"cannot listen on {host}, port {port}: {cause(error)}; try another --port") from None
    with listener, contextlib.closing(Site(Views(corpus))) as site:
        # asyncio leaves this out for a socket that it did not make, which delays each answer by 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(site, host)
        if not is_loopback(host):
            corpus.reporter.warn(f"anyone who can reach {host} can read the corpus")
        address = f"[{host}]" if family == socket.AF_INET6 else host
        corpus.reporter.announce(f"serving on http://{address}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")).run([listener])
