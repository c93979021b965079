"""Measures of an index that is already open: queries a second, and the site's pages."""

import importlib.util
import json
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median, quantiles

import httpx
from peers import tokenizer

_SECONDS_TO_OPEN_A_BROWSER = 5  # in which the server warms up


def _seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def _rates(search, queries):
    """All at once and one by one, after a warm-up. Cutting the queries is part of the work."""
    for _ in range(4):
        search(queries[:2])
    singly = sum(_seconds(search, [query]) for query in queries[:500])
    return round(len(queries) / _seconds(search, queries)), round(len(queries[:500]) / singly)


def query_rates(index, texts, queries, lang):
    import bm25s

    from pipeline import Corpus

    yield "queries a second", "at once", "one by one"
    with Corpus.open(index) as corpus:
        yield "ours", *_rates(corpus.search, queries)
    cut = tokenizer(lang, "all")
    tokens = list(map(cut, texts))
    for backend in ["numpy", "numba"] if importlib.util.find_spec("numba") else ["numpy"]:
        model = bm25s.BM25(backend=backend)
        model.index(tokens, show_progress=False)

        def search(own, model=model):
            model.retrieve([cut(query) or ["_"] for query in own], k=10, show_progress=False)

        yield f"bm25s, {backend}", *_rates(search, queries)


def _running(*arguments):
    return [sys.executable, "-m", "pipeline", *arguments]


def _page_row(name, fetch, urls):
    times = [1000 * _seconds(fetch, url) for url in urls]
    return f"{name} page, 95th percentile, ms", quantiles(times, n=20)[-1], "the first", times[0]


def page_times(index, queries):
    search = _running("search", index, "--query", queries[0])
    search_seconds = median(
        _seconds(partial(subprocess.run, check=True, capture_output=True), search) for _ in range(3)
    )
    start = time.perf_counter()
    with subprocess.Popen(_running("serve", index, "--port", "0"), stderr=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=re.search(r"http://\S+", server.stderr.readline())[0], timeout=120) as client:

                def fetch(url):
                    return client.get(url).raise_for_status().text

                fetch("/text")
                started = time.perf_counter() - start
                yield "server start, to its first page, s", started, "of a search --query", started / search_seconds
                time.sleep(_SECONDS_TO_OPEN_A_BROWSER)
                searches = [httpx.URL("/", params={"q": query}) for query in queries[:300]]
                documents = [f"/document?id=d{number}" for number in range(0, 100_000, 333)]
                yield _page_row("search", fetch, searches)
                yield _page_row("document", fetch, documents)
                # The terms that a reader would click: each document's best keyword.
                views = (json.loads(fetch(f"/api{url}")) for url in documents)
                terms = [httpx.URL("/term", params={"term": row["term"]}) for v in views for row in v["keywords"][:1]]
                yield _page_row("term", fetch, terms)
                later = [httpx.URL("/", params={"q": query}) for query in queries[300:600]]
                yield _page_row("once the index is loaded, search", fetch, later)
                with ThreadPoolExecutor(16) as pool:
                    urls = searches + documents + terms
                    yield ("16 clients get what one gets", list(pool.map(fetch, urls)) == list(map(fetch, urls)))
        finally:
            server.send_signal(signal.SIGINT)
