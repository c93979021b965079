"""Web pages and Markdown give what a reader sees of them."""

import pytest
from files import read, saved, titles
from samples import TEXTS


def test_html_gives_only_visible_text(tmp_path):
    page = """<title>Site</title><style>p{}</style><nav><a>Home</a><script>x</script></nav><h1>見出し</h1>
    <p><ruby>漢字<rp>(</rp><rt>かんじ</rt><rp>)</rp></ruby>を
    <b>読む</b>。<br>R&amp;D  work</p><p hidden>no</p><table><tr><td>a<td>b</table><pre>x\ny</pre>"""
    assert read(saved(tmp_path / "a.html", page))["a.html"] == "見出し\n漢字を読む。\nR&D work\na\nb\nx\ny"


def test_a_bare_tag_in_markdown_is_text(tmp_path):
    page = "Add a <button> or List<String>.\n\n<b>More</b> text<script>x</script>"
    assert read(saved(tmp_path / "a.md", page))["a.md"] == "Add a <button> or List<String>.\nMore text"


MARKDOWN = {
    "# Notes\n\n---\n## Volcanoes\nLava: hot\n\n---\nEnd": ("Notes\nVolcanoes\nLava: hot\nEnd", "Notes"),
    "---\nThe first slide.\n\n---\nEnd": ("The first slide.\nEnd", "The first slide. End"),
    '---\r\ntitle: "Кот"\r\ntags:\r\n- a\r\n---\r\nСпит.': ("Кот\nСпит.", "Кот"),
    "+++\ndraft = true\n+++\n# 工場\n工場[^1]を建てる。\n\n[^1]: 熊本にある。": (
        "工場\n工場を建てる。\n熊本にある。",
        "工場",
    ),
}


@pytest.mark.parametrize("source", MARKDOWN)
def test_markdown(source, tmp_path):
    path = saved(tmp_path / "a.md", source)
    assert (read(path)["a.md"], *titles(path)) == MARKDOWN[source]


@pytest.mark.parametrize(
    "page",
    [
        '<html><head><title/><script src="a.js"/></head><body><a hidden=""/><p>The kettle leaks.</p></body></html>',
        '<body style="display:none"><p>The kettle leaks.</p>',
        "<p>The kettle leaks<sup><a href='#1'>[1]</a></sup>.</p>",
        "<title>The kettle leaks.</title><script>draw()</script>",
    ],
)
def test_a_page_never_loses_its_body(page, tmp_path):
    assert read(saved(tmp_path / "a.xhtml", page)) == {"a.xhtml": "The kettle leaks."}


def on_a_site(title, article):
    menu = "".join(f'<div><a href="/{n}">Menu {n}</a></div>' for n in range(9))
    return f"""<title>{title} | Daily News</title><div class="top">{menu}<span>Log in</span></div>
    <div class="a"><h1>{title}</h1><div class="b">{article}</div><div><a href="/s">Share</a></div></div>
    <div class="c">{menu}</div><div>© Daily News. All rights reserved, in every country.</div>"""


@pytest.mark.parametrize("lang", TEXTS)
def test_a_saved_page_gives_its_title_and_article(lang, tmp_path):
    first, *others = TEXTS[lang]
    paragraphs = "".join(f"<p>{text}</p>" for text in others)
    page = on_a_site(
        "Rates rise", f"<p>{first}</p><ul><li>5%</li></ul>{paragraphs}<ol><li><a href=/b>See</a> the bank</li></ol>"
    )
    path = saved(tmp_path / "a.html", page)
    assert read(path)["a.html"].split("\n") == ["Rates rise", first, "5%", *others, "See the bank"]
    assert titles(path) == ["Rates rise"]
    archived = f"MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n\n{page}"
    assert read(saved(tmp_path / "a.mhtml", archived))["a.mhtml"] == read(path)["a.html"]


def test_every_section_of_an_article_is_kept(tmp_path):
    long = "".join(f"<p>{text}</p>" for text in TEXTS["en"])
    page = on_a_site("Rates rise", f"<section>{long}</section><section><p>{TEXTS['zh'][3]}</p></section>")
    assert TEXTS["zh"][3] in read(saved(tmp_path / "a.html", page))["a.html"]


def test_an_articles_lead_and_footnotes_are_kept(tmp_path):
    body = "".join(f"<p>{text}</p>" for text in TEXTS["ru"])
    page = on_a_site("Rates rise", body).replace("</h1>", f"</h1><div>{TEXTS['en'][2]}</div>")
    page += '<div class="footnotes"><p>By the bank</p></div>'
    lines = read(saved(tmp_path / "a.html", page))["a.html"].split("\n")
    assert lines == ["Rates rise", TEXTS["en"][2], *TEXTS["ru"], "By the bank"]


def test_a_page_of_links_keeps_them(tmp_path):
    page = "".join(f'<li><a href="/{n}">{text}</a>' for n, text in enumerate(TEXTS["ja"]))
    assert read(saved(tmp_path / "a.html", page))["a.html"].split("\n") == TEXTS["ja"]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def lines_read(tmp_path, page):
    return read(saved(tmp_path / "a.html", page))["a.html"].split("\n")


@pytest.mark.parametrize("lang", TEXTS)
def test_many_comments_do_not_pass_for_the_article(lang, tmp_path):
    *article, comment = TEXTS[lang]
    comments = paragraphs(f"{comment} {number}" for number in range(90))
    page = on_a_site("Rates rise", paragraphs(article)) + f'<div id="comments">{comments}</div>'
    assert lines_read(tmp_path, page) == ["Rates rise", *article]


@pytest.mark.parametrize(
    "rest",
    [
        '<div><a href="/ad">Buy</a></div><div class="more"><p>{}</p></div>',
        '<div class="reviews"><div class="comment">{}</div></div>',
    ],
)
def test_an_article_goes_on_below_an_advertisement_and_in_its_reviews(rest, tmp_path):
    *start, end = TEXTS["zh"]
    page = on_a_site("Rates rise", paragraphs(start)).replace('<div><a href="/s">Share</a></div>', rest.format(end))
    assert lines_read(tmp_path, page) == ["Rates rise", *TEXTS["zh"]]


def test_a_report_with_references_is_read_whole_under_its_whole_title(tmp_path):
    title, links = "iPhone 17 - a review", "".join(f'<a href="https://example.org/{n}">{n}</a>' for n in range(5))
    page = (
        f"<title>{title}</title><h1>{title}</h1><ul><li>Aims</ul><div>{paragraphs(TEXTS['ja'])}</div><p>Costs<p>{links}"
    )
    assert lines_read(tmp_path, page) == [title, "Aims", *TEXTS["ja"], "Costs", "01234"]
    assert titles(tmp_path / "a.html") == [title]


def test_a_note_mark_does_not_stick_to_its_word(tmp_path):
    assert lines_read(tmp_path, '<p>Кот<a epub:type="noteref" href="#n">1</a> спит') == ["Кот спит"]
    book = '<FictionBook><body><p>Кот<a type="note">1</a> спит</p></body></FictionBook>'
    assert read(saved(tmp_path / "a.fb2", book)) == {"a.fb2": "Кот спит"}
