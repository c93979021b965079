"""The site and the report, in real Chromium."""

import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from conftest import command, environment, needs, run, write_jsonl
from playwright.sync_api import expect, sync_playwright
from samples import MIXED, many

from pipeline import Corpus

pytestmark = pytest.mark.xdist_group("web")
MARKUP = '</title></textarea><script>window.broken = 1</script><img src=x onerror="broken = 1"> {{ 7 * 7 }} zebra'
ODD_ID = '"><b>a/../b?c#d&e</b>'
TEXTS = MIXED | {"zh-copy": MIXED["zh1"] + "记者报道。", ODD_ID: MARKUP, "twin": MARKUP, "empty": ""}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("web") / "a.jsonl", TEXTS)


@pytest.fixture(scope="module", params=["files", "index"])
def site(request, source):
    if request.param == "index":
        Corpus(source).index(source := source.with_suffix(".idx"))
    with subprocess.Popen(
        command("serve", source, "--port", 0), stderr=subprocess.PIPE, text=True, env=environment()
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)


@pytest.fixture(scope="module")
def browser():
    path = needs("Chromium", shutil.which("chromium") or shutil.which("chromium-browser"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    # Without the content policy, so that it is the escaping that is tested.
    page, requests = browser.new_page(bypass_csp=True), []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    assert page.evaluate("window.broken") is None and page.locator("img, b").count() == 0
    assert all(url.startswith(("http://127.0.0.1:", "file:")) for url in requests)
    page.close()


def test_from_the_overview_to_a_term_by_keyboard_and_links(page, site):
    page.goto(site)
    expect(page.locator("h1")).to_have_text("20 documents")
    expect(page.locator("#groups")).to_contain_text("锂电池")
    page.locator("#terms [lang=ja]").get_by_role("link", name="半導体").click()
    expect(page.locator("#hits mark").first).to_have_text("半導体")
    page.get_by_role("searchbox").fill("鋰電池")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="zh1").click()
    expect(page.locator(".text[lang=zh]")).to_have_text(MIXED["zh1"])
    expect(page.locator(".text mark").first).to_contain_text("锂电池")
    expect(page.locator("#similar li").first).to_contain_text("zh-copy")
    expect(page.locator("#similar .chips").first).to_contain_text("锂电池")
    figures = page.locator("#keywords dl").first
    expect(figures).to_be_hidden()
    page.locator("#keywords summary").first.press("Enter")
    expect(figures).to_be_visible()
    expect(figures).to_contain_text("idf")


def test_pasted_text(page, site):
    page.goto(f"{site}/text")
    page.get_by_role("textbox").fill(
        f"Банк снизил ключевую ставку. О ключевой ставке спорят все экономисты страны. {MARKUP}"
    )
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#keywords")).to_contain_text("ключевая ставка")
    expect(page.locator("#similar")).to_contain_text("ru3")


def test_markup_stays_text(page, site):
    page.goto(str(httpx.URL(site, params={"q": MARKUP})))
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.get_by_role("searchbox")).to_have_value(MARKUP)
    page.get_by_role("link", name=ODD_ID).click()
    expect(page.locator("h1")).to_have_text(ODD_ID)
    expect(page.locator(".text")).to_have_text(MARKUP)
    page.goto(str(httpx.URL(f"{site}/document", params={"id": MARKUP})))
    expect(page.locator("main")).to_contain_text(MARKUP)


def test_phone_width_and_dark_colours(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", "/?q=zebra", "/document?id=twin", "/document?id=empty", "/term?term=台風", "/text"):
        assert page.goto(site + path).ok and page.evaluate("document.documentElement.scrollWidth") <= 360, path
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_the_api_answers_as_python_does(site, source):
    corpus = Corpus(source)
    [hit] = httpx.get(f"{site}/api/search", params={"q": "熊猫"}).json()["hits"]
    assert (hit["id"], hit["score"]) == ("zh3", corpus.search("熊猫")[0]["hits"][0]["score"])
    view = httpx.get(f"{site}/api/document", params={"id": "zh1"}).json()
    assert view["keywords"] == [row for row in corpus.explain() if row["id"] == "zh1"]
    assert view["similar"] == corpus.similar("zh1", 6)[0]["similar"]
    assert httpx.post(f"{site}/api/text", json={"text": MIXED["ja0"]}).json()["similar"][0]["id"] == "ja0"
    described = httpx.get(f"{site}/openapi.json").json()["paths"]
    assert set(described) == {f"/api/{name}" for name in ("overview", "search", "term", "document", "text")}
    assert httpx.get(f"{site}/api/overview").json()["documents"] == 20


def test_guards(site):
    assert httpx.get(site, headers={"Host": "elsewhere.example"}).status_code == 400
    assert httpx.get(site, headers={"Host": "localhost:1"}).status_code == 200
    assert httpx.post(f"{site}/text", content=b"x" * (3 << 20)).status_code == 413
    assert httpx.post(f"{site}/text", content=iter([b"text=x"])).status_code == 411
    assert (
        httpx.get(site, params={"q": "x" * 3000}).status_code
        == httpx.get(f"{site}/api/search?q=x&top=0").status_code
        == 422
    )
    for path in ("/document?id=../pyproject.toml", "/pyproject.toml", "/docs", "/api/document?id=%00"):
        assert httpx.get(site + path).status_code == 404


def test_concurrent_clients_get_the_same_answers(site):
    paths = [
        f"{path}{own}" for name, text in MIXED.items() for path, own in (("/document?id=", name), ("/?q=", text[:15]))
    ]
    with httpx.Client(base_url=site, timeout=60) as client, ThreadPoolExecutor(16) as pool:
        assert (
            list(pool.map(lambda path: client.get(path).text, paths * 3))
            == [client.get(path).text for path in paths] * 3
        )


@pytest.mark.parametrize(
    "call", [["keywords"], ["search", "--query", MARKUP], ["similar"], ["groups"]], ids=lambda call: call[0]
)
def test_report(page, source, call, tmp_path):
    assert run(*call, source, "--output", tmp_path / "a.html").returncode == 0
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_role("searchbox").fill("A/../B")
    expect(page.locator("article:visible").first).to_contain_text(ODD_ID)
    page.get_by_role("searchbox").fill("nothing has this")
    expect(page.locator("article:visible")).to_have_count(0)


def test_a_report_of_ten_thousand_documents(browser, tmp_path):
    Corpus.from_texts(many(10_000, "en", sentences=1), lang="en").keywords(50).save(tmp_path / "a.html")
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "a.html").as_uri())
    page.locator("#more").click()
    expect(page.locator("article:not([hidden])")).to_have_count(400)
    page.locator("#filter").fill("code0x9999")
    expect(page.locator("#count")).to_have_text("1 of 10000 match")
    page.close()
