"""The site's pages, in real Chromium."""

import csv
import re

import httpx
import pytest
from browsing import MARKUP, ODD_ID, REVERSING_ID, TEXTS, served
from conftest import ROOT, terms, write_jsonl
from playwright.sync_api import expect
from samples import MIXED, many

from pipeline import Corpus

pytestmark = pytest.mark.xdist_group("site")


def go(page, site, path, **fields):
    return page.goto(str(httpx.URL(site + path, params=fields)))


def test_the_overview_describes_the_whole_corpus(page, site):
    page.goto(site)
    expect(page.locator("h1")).to_have_text(f"{len(TEXTS)} documents")
    expect(page.locator("#about")).to_contain_text(re.compile("a.csv.*Japanese 6.*2026-01-15 to 2026-03-15"))
    for lang, term in {"ja": "半導体", "zh": "锂电池", "ru": "нейронная сеть"}.items():
        expect(page.locator(f"#terms [lang={lang}] svg")).to_contain_text(term)
    expect(page.locator("#terms tr", has_text="半導体").locator("td").first).to_have_text("2")
    expect(page.locator("#timeline svg")).to_contain_text("Documents")
    expect(page.locator("#network svg")).to_contain_text("锂电池")
    expect(page.locator("#groups")).to_contain_text("锂电池")


def test_from_a_query_to_a_score_in_words(page, site):
    page.goto(f"{site}/documents")
    page.get_by_role("searchbox").fill("鋰電池")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="电池降价").click()
    expect(page).to_have_title("电池降价 · tfidf")
    expect(page.locator(".text[lang=zh] mark").last).to_contain_text("电池")
    expect(page.locator("#similar li").first).to_contain_text(MIXED["zh1"][:8])
    figures = page.locator("#keywords .figures").first
    expect(figures).to_be_hidden()
    page.locator("#keywords summary").first.press("Enter")
    expect(figures).to_contain_text(re.compile("score = tf × idf.*it occurs", re.DOTALL))


def test_a_term_has_only_its_real_occurrences(page, site):
    go(page, site, "/term", term="シック")
    expect(page.locator("#count")).to_contain_text("2 times in 1 document")
    expect(page.locator("#contexts mark")).to_have_count(2)
    expect(page.locator("#contexts")).not_to_contain_text("クラシック")
    expect(page.locator("#trend svg")).to_contain_text("シック")
    expect(page.locator("#companions")).to_contain_text("ファンタジー")
    go(page, site, "/document", id="chic", term="ファン")
    expect(page.locator(".text mark")).to_have_text(["ファン"])


def test_filters_stay_in_the_address_and_in_downloads(page, site):
    page.goto(f"{site}/documents")
    page.get_by_label("shelf").select_option("shelf= <b>1</b>")
    page.get_by_label("from").fill("2026-02-01")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("h1")).to_have_text("8 documents")
    page.get_by_role("searchbox").fill("锂电池")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text("2 documents match")
    assert dict(httpx.URL(page.url).params) == {"q": "锂电池", "where": "shelf= <b>1</b>", "since": "2026-02-01"}
    page.get_by_role("link", name="Documents", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="as CSV").click()
    ids = [row["id"] for row in csv.DictReader(download.value.path().open(encoding="utf-8-sig"))]
    assert ids == [name.replace("\u202e", "\\u202e") for name in TEXTS][1::3]


def test_what_customers_dislike_with_quotes(page):
    with served(ROOT / "docs/samples/reviews.csv") as site:
        go(page, site, "/compare", by="product", where="rating<=2")
        expect(page.locator("#comparison svg")).to_contain_text("水壶 (4)")
        page.locator("table").get_by_role("link", name="漏水").first.click()
        expect(page.locator("#contexts .context")).to_have_count(3)
        expect(page.get_by_label("product")).to_have_value("product=水壶")


def test_hits_are_counted_and_paged_and_the_index_is_followed(page, tmp_path):
    texts, index = many(230, "en", sentences=1), tmp_path / "a.idx"
    Corpus(write_jsonl(tmp_path / "a.jsonl", [f"{text} Giraffe." for text in texts])).index(index)
    with served(index) as site:
        go(page, site, "/", q="giraffe")
        expect(page.locator("#count")).to_contain_text("230 documents match")
        page.get_by_role("link", name="Last").click()
        expect(page.locator("#hits li").last).to_contain_text("230.")
        Corpus(write_jsonl(tmp_path / "a.jsonl", {"new": "A giraffe and an okapi."})).index(index)
        go(page, site, "/", q="giraffe")
        expect(page.locator("#hits li")).to_have_text([re.compile("okapi")])
        assert go(page, site, "/document", id="d0").status == 404


def test_a_draft_is_kept_edited_and_copied(page, site):
    draft = f"Банк снизил ключевую ставку. О ключевой ставке спорят все экономисты страны. {MARKUP}"
    page.goto(f"{site}/text")
    page.get_by_label("Text", exact=True).fill(draft)
    page.reload()
    page.context.set_offline(True)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#status")).to_contain_text("The server does not answer")
    page.context.set_offline(False)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#similar")).to_contain_text("ru3")
    expect(page.get_by_label("Text", exact=True)).to_have_value(draft)
    page.get_by_text("As a plain list").click()
    assert "ключевая ставка" in page.get_by_label("Keywords as a plain list").input_value().split("\n")
    for text, language in (
        ("Der Hund ist nicht in der Stadt und die Katze auch nicht.", "German"),
        ("서울의 날씨", "Korean"),
    ):
        page.get_by_label("Text", exact=True).fill(text)
        page.get_by_role("button", name="Analyse").click()
        expect(page.get_by_role("alert")).to_contain_text(f"{language} is not supported")


def test_a_long_text_is_analysed_whole(page, tmp_path):
    text = "And so on. " * 20_000 + "Tidal turbines. " * 50
    with served(source := write_jsonl(tmp_path / "a.jsonl", [text, MIXED["en0"]])) as site:
        go(page, site, "/document", id="d0")
        expect(page.locator("#keywords .bar summary bdi")).to_have_text(terms(Corpus(source).keywords()[0]))
        expect(page.locator("article .note")).to_contain_text("from the whole text")
        assert "Tidal turbines" in httpx.post(f"{site}/text", data={"text": text}, timeout=60).text.split("<article")[0]
        assert "the site takes 2,000,000" in httpx.post(f"{site}/text", data={"text": text * 10}, timeout=60).text


def test_errors_are_sentences_and_keep_the_query(page, site):
    assert go(page, site, "/", q="x" * 3000).status == 422
    expect(page.locator("#message")).to_have_text("The query is too long: it may have 2,000 characters.")
    expect(page.get_by_role("searchbox")).to_have_value("x" * 3000)
    assert go(page, site, "/", q="zebra", where="colour=red").status == 400
    page.get_by_role("link", name="without the filters").click()
    expect(page.locator("#count")).to_contain_text("3 documents match")


def test_markup_stays_text(page, site):
    go(page, site, "/", q=MARKUP)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.get_by_role("searchbox")).to_have_value(MARKUP)
    go(page, site, "/", q="zebra")
    page.locator("#hits li", has_text=ODD_ID).get_by_role("link").click()
    expect(page.locator(".text")).to_have_text(MARKUP)
    go(page, site, "/document", id=MARKUP)
    expect(page.locator("main")).to_contain_text(MARKUP)
    go(page, site, "/compare", by="shelf")
    expect(page.locator("#comparison svg")).to_contain_text("<b>1</b>")


def test_right_to_left_text_keeps_to_itself(page, site):
    go(page, site, "/document", id=REVERSING_ID)
    assert page.locator(".text").evaluate("text => getComputedStyle(text).direction") == "rtl"
    expect(page.locator("main bdi").first).to_have_text("report\\u202efdp")


def test_phone_width_dark_colours_and_focus(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    pages = ("/", "/?q=zebra", "/terms", "/compare", "/groups", "/document?id=empty", "/term?term=台風", "/text")
    for path in (*pages, "/document?id=twin"):
        assert page.goto(site + path).ok
        expect(page.locator("a.part")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    assert page.locator("#keywords").bounding_box()["y"] < page.locator(".text").bounding_box()["y"]
    page.set_viewport_size({"width": 1000, "height": 400})
    page.goto(f"{site}/documents")
    for link in page.locator("#documents a").all()[::-1]:
        link.focus()
        assert link.evaluate(
            "a => [...a.getClientRects()].some(r => a.contains(document.elementFromPoint(r.x + 1, r.y + 9)))"
        )
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light
