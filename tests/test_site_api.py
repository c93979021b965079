"""The site's JSON API and guards, on a real server."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from browsing import TEXTS
from samples import MIXED

from pipeline import Corpus

pytestmark = [pytest.mark.xdist_group("api"), pytest.mark.filterwarnings("ignore::pipeline.PipelineWarning")]


def test_the_api_answers_as_python_does(site, source):
    def get(name, **fields):
        return httpx.get(f"{site}/api/{name}", params=fields, timeout=60).raise_for_status().json()

    corpus = Corpus(source)
    [hit] = get("search", q="熊猫")["hits"]
    assert (hit["id"], hit["score"]) == ("zh3", corpus.search("熊猫")[0]["hits"][0]["score"])
    view = get("document", id="zh1")
    assert [row | {"title": "电池降价"} for row in view["keywords"]] == [
        r for r in corpus.explain() if r["id"] == "zh1"
    ]
    assert view["similar"] == corpus.similar("zh1", 6)[0]["similar"]
    assert httpx.post(f"{site}/api/text", json={"text": MIXED["ja0"]}).json()["similar"][0]["id"] == "ja0"
    assert corpus.terms(3, by="month", where="lang=zh") == get("terms", top=3, by="month", where="lang=zh")
    assert corpus.contexts("半導体") == get("contexts", term="半導体")["contexts"]
    assert [hit["id"] for hit in get("term", term="シック")["hits"]] == ["chic"]
    assert get("overview")["documents"] == len(TEXTS)
    assert len(httpx.get(f"{site}/openapi.json").json()["paths"]) == 7


@pytest.mark.parametrize("table", ["terms", "search", "contexts", "timeline", "groups", "keywords", "similar"])
def test_every_table_downloads(site, table):
    answer = httpx.get(f"{site}/{table}.csv", params={"q": "锂电池", "term": "锂电池", "id": "zh1"}, timeout=60)
    assert answer.content.startswith(b"\xef\xbb\xbf") and answer.text.count("\r\n") > 1


def test_guards(site):
    assert httpx.get(site, headers={"Host": "elsewhere.example"}).status_code == 400
    assert httpx.get(site, headers={"Host": "localhost:1"}).status_code == 200
    assert httpx.post(f"{site}/text", content=b"x" * (25 << 20)).status_code == 413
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


@pytest.mark.parametrize("path", ["/", "/terms", "/compare", "/groups", "/documents", "/term", "/terms.csv"])
@pytest.mark.parametrize("fields", [{"where": "shelf=none"}, {"since": "2030-01-01"}, {"q": "the"}], ids=str)
def test_a_page_with_nothing_to_show_still_opens(site, path, fields):
    assert httpx.get(site + path, params={"term": "zebra", "part": "all", **fields}, timeout=60).status_code == 200
