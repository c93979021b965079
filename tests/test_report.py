"""The report, in real Chromium."""

import re
from datetime import date

import pytest
from browsing import ODD_ID
from conftest import ROOT, run
from playwright.sync_api import expect
from samples import many

from pipeline import Corpus

pytestmark = pytest.mark.xdist_group("report")


def opened(page, results, folder):
    results.save(folder / "a.html")
    page.goto((folder / "a.html").as_uri())


@pytest.mark.parametrize(
    "call",
    [["keywords"], ["search", "--query", "zebra <b>"], ["similar"], ["groups"], ["contexts", "--term", "zebra"]],
    ids=lambda call: call[0],
)
def test_the_filter_finds_a_document_under_its_title(page, source, call, tmp_path):
    assert run(*call, source, "--output", tmp_path / "a.html").returncode == 0
    page.goto((tmp_path / "a.html").as_uri())
    page.get_by_role("searchbox").fill("A/../B")
    expect(page.locator("article:visible").get_by_text(ODD_ID).last).to_be_visible()
    expect(page.locator("article:visible").first).to_contain_text("{{ 7 * 7 }}")
    page.get_by_role("searchbox").fill("nothing has this")
    expect(page.locator("article:visible")).to_have_count(0)


@pytest.mark.parametrize("command", ["keywords", "terms"])
def test_a_report_says_what_it_is(page, command, tmp_path):
    corpus = Corpus(ROOT / "docs/samples/reviews.csv", lang="zh")
    opened(page, getattr(corpus, command)(by="product", where="rating<=2"), tmp_path)
    for fact in ("reviews.csv", str(date.today().year), "by: product", "where: rating<=2", "lang: zh"):
        expect(page.locator("#about")).to_contain_text(fact)
    expect(page.locator("article h3").first).to_have_text(re.compile(r"product: (水壶|耳机)\s· 4 documents"))
    assert str(ROOT) not in page.content()
    if command == "terms":
        expect(page.locator("svg").first).to_contain_text("漏水")
        expect(page.locator("tr", has_text="漏水").first.locator(".quote")).to_contain_text("盖子漏水")


def test_the_filter_matches_exactly_and_survives_back(page, tmp_path):
    opened(page, Corpus.from_texts(["Саммит в ЕС", *["Новая песня"] * 79], lang="ru").keywords(), tmp_path)
    for typed, found in (("7", 1), ("ес", 1), ("песн", 79), ("ЕС", 1)):
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator("article:visible")).to_have_count(found)
    (tmp_path / "b.html").write_text("elsewhere")
    page.goto((tmp_path / "b.html").as_uri())
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("ЕС")
    expect(page.locator("article:visible")).to_have_count(1)
    page.get_by_role("checkbox").check()
    expect(page.locator("article:visible")).to_have_count(80)


def test_a_long_report_shows_a_page_and_prints_whole(page, tmp_path):
    opened(page, Corpus.from_texts(many(1000, "en", sentences=1), lang="en").keywords(50), tmp_path)
    page.locator("#more").click()
    expect(page.locator("article:visible")).to_have_count(400)
    page.emulate_media(media="print")
    expect(page.locator("article:visible")).to_have_count(1000)
    page.emulate_media(media="screen")
    page.locator("#filter").fill("code0x999")
    expect(page.locator("#count")).to_contain_text("1 of 1000")


def test_the_filter_narrows_tables_of_terms(page, tmp_path):
    opened(page, Corpus(ROOT / "docs/samples/reviews.csv").terms(by="product"), tmp_path)
    expect(page.locator("#count")).to_have_text("2 groups")
    page.get_by_role("searchbox").fill("盖子漏水")
    expect(page.locator("tbody tr:visible")).to_have_count(1)
    expect(page.locator("svg:visible")).to_have_count(0)
    page.get_by_role("searchbox").fill("水壶")
    expect(page.locator("article:visible")).to_have_count(1)
    expect(page.locator("article:visible tr[hidden]")).to_have_count(0)


def test_a_report_of_contexts_says_how_many_it_leaves_out(page, tmp_path):
    opened(page, Corpus.from_texts(["A zebra and a zebra.", "One zebra."]).contexts("zebra", 2), tmp_path)
    expect(page.locator("#count")).to_have_text("2 occurrences of 3")
    expect(page.locator("article")).to_have_count(1)
