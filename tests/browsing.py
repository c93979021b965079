"""A served corpus and real Chromium, for the tests of the site and the report."""

import csv
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest
from conftest import command, environment, needs
from playwright.sync_api import expect, sync_playwright
from samples import MIXED

expect.set_options(timeout=30_000)
MARKUP = '</title></textarea><script>window.broken = 1</script><img src=x onerror="broken = 1"> {{ 7 * 7 }} zebra'
ODD_ID = '"><b>a/../b?c#d&e</b>'
REVERSING_ID = "report\u202efdp"
TEXTS = MIXED | {
    "zh-copy": MIXED["zh1"] + "记者报道。",
    ODD_ID: MARKUP,
    "twin": MARKUP,
    "empty": "",
    "chic": "シックな服を買った。シックな店だった。ファンはファンタジーの衣装も見た。",
    "classic": "クラシックを聴きながら、アシックスの靴を履いた。",
    REVERSING_ID: "مرحبا بكم في المدينة، zebra!",
}


def write_table(path, texts=TEXTS):
    """Three shelves and three months, in turn. Only the second document has a title."""
    with open(path, "w", encoding="utf-8", newline="") as file:
        lines = (
            (name, "电池降价" * (name == "zh1"), f"<b>{n % 3}</b>", f"2026-0{n % 3 + 1}-15", text)
            for n, (name, text) in enumerate(texts.items())
        )
        csv.writer(file).writerows([("id", "title", "shelf", "date", "text"), *lines])
    return path


@contextmanager
def served(source):
    """Yields the site's address. The server must end quietly."""
    with subprocess.Popen(
        command("serve", source, "--port", 0), stderr=subprocess.PIPE, text=True, env=environment()
    ) as server:
        try:
            yield next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)))[0]
        finally:
            server.send_signal(signal.SIGINT)
        complaints = server.stderr.read()
        assert (complaints, server.wait()) == ("", 0), complaints


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("web") / "a.csv")


@pytest.fixture(scope="module")
def site(source):
    with served(source) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    path = needs("Chromium", shutil.which("chromium") or shutil.which("chromium-browser"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page, requests, faults = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", faults.append)
    yield page
    # The content policy would stop a script, so these elements are what shows that escaping failed.
    assert page.locator("img, b").count() == 0 and page.locator("script").count() <= 1 and not faults
    assert all(url.startswith(("http://127.0.0.1:", "file:")) for url in requests)
    page.close()
