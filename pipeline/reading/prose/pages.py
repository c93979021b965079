"""Web pages. Of a page that was saved from a site, only the title and the article are read."""

import re
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import IO

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline.reading.decoding import whole_text
from pipeline.reading.prose import Prose
from pipeline.reading.prose.hypertext import drop_unseen, lines_of, parsed

_OUTWARD_LINKS = "a[href]:not([href^='#'])"
_FEWEST_SITE_LINKS = 4
_LONGEST_ARTICLE = 300_000  # in characters; beside more text than this, a site's menus do not matter
_SHORTEST_SENTENCE, _SHORTEST_PARAGRAPH = 40, 150  # in bytes, which weigh the four languages about alike
_LONGEST_NOTICE, _LONGEST_TITLE = 400, 400
_DEEPEST = 100
_LEAST, _MOST = 0.1, 0.6  # shares of a page's sentences
_FOOTNOTES = ".footnotes, .footnote, [role=doc-endnotes], [role=doc-footnote]"
_REVIEWS = "[class^=review], [class*=' review'], [itemprop=review]"
_BESIDE_ARTICLE = ", ".join(
    f"#{name}, .{name}" for name in ("comments", "comments-area", "comment-list", "commentlist", "sidebar")
)
_LISTS = ("ul", "ol", "dl", "pre")
_LINK = "\ufffc"  # stands for each character of a link
_SENTENCE_MARK = re.compile(r"[。，、！？；]|[^\W\d][.,!?](?:\s|$)")
# Legal notices, credits and the path to the page. They go only from around an article, never from within it.
_NOTICE = (
    r"(?i)©|copyright\s*(?:\(c\)|\d)|all rights reserved|(?:we use|site uses) cookies"
    r"|все права защищены|использу\w+ (?:файлы )?cookie|нашли (?:ошибку|опечатку)"
    r"|版权所有(?![人者权])|ICP[备证]|^\W?(?:免责|版权|特别|郑重)?声明[^\w\s]|不得转载|転載を?禁|会員限定"
    r"|(?:^\W?|\d\s*)(?:来源|作者|责任编辑|责编|编辑)[:：]|(?:home|главная|首页|首頁|ホーム|トップ)\s*[>＞›»→]"
)
_BEFORE_SITE_NAME = re.compile(r"\s*(?:[|｜]|_(?![!-~])|(?<![!-~])_|\s[-–—:：·»/]+\s?|--+|-(?=[^\x00-\u2e7f]))\s*")


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _title(page: LexborHTMLParser) -> str:
    """The heading that the page's `<title>` repeats, else that title without the site's name."""
    given = " ".join(lines_of(page.css_first("title")))[:_LONGEST_TITLE]
    headings = [" ".join(lines_of(node)) for node in page.css("h1, h2")[:20]]
    if not given or given in headings:
        return given or " ".join(lines_of(page.css_first("h1")))
    headings += [node.attributes.get("content") or "" for node in page.css("meta[property='og:title']")]
    first, *others = _BEFORE_SITE_NAME.split(given)
    longest = max(first, *others, key=len) if others else first
    repeated = [heading for heading in headings if _squeezed(heading) in _squeezed(given) and heading != given]
    best = max(repeated, key=len, default="")
    return best if 2 * len(best) > len(longest) else first if 2 * len(first) > len(longest) else longest


@cache
def _extractor() -> Callable[..., str | None]:
    with warnings.catch_warnings(action="ignore"):  # on import it warns about proxies, which it never needs here
        from trafilatura import extract

    return partial(extract, include_comments=False)


def _weight(lines: list[str], sentences: set[str]) -> int:
    return sum(len(line.encode()) for line in lines if line in sentences)


def _holder(node: LexborNode, sentences: set[str]) -> LexborNode:
    """The smallest element of several paragraphs that holds most of the sentences, and is not one of like sections."""
    most = _MOST * _weight(lines_of(node), sentences)
    for _ in range(_DEEPEST):
        parts = [(child, weight) for child in node.iter() if (weight := _weight(lines_of(child), sentences))]
        inner = next((child for child, weight in parts if weight > most and len(lines_of(child)) > 1), None)
        if inner is None or sum(_look(child) in (_look(inner), ("p", None)) for child, _ in parts) > 1:
            break
        node = inner
    return node


def _look(node: LexborNode) -> tuple[str | None, str | None]:
    return node.tag, node.attributes.get("class") or (node.id if node.tag == "div" else None)


def _link_lines(page: LexborHTMLParser, links: str = "a[href]") -> tuple[set[str], set[str]]:
    """The lines that are mostly links, and those that start or end with one, as teasers of other pages do."""
    copy = page.clone()
    for link in reversed(copy.css(links)):
        link.replace_with(re.sub(r"\S", _LINK, link.text()))
    menus, teasers = set[str](), set[str]()
    for line, masked in zip(lines_of(page.body), lines_of(copy.body), strict=False):
        if masked.count(_LINK) > 2 * len(_squeezed(masked)):
            menus.add(line)
        elif _LINK in masked[:2] + masked[-2:]:
            teasers.add(line)
    return menus, teasers


def _is_sentence(line: str) -> bool:
    return len(line.encode()) >= _SHORTEST_SENTENCE and bool(_SENTENCE_MARK.search(line))


def _without_comments(page: LexborHTMLParser, title: str) -> LexborHTMLParser:
    """Comments and side bars go, unless the page has little else, as on a forum."""
    rest = page.clone()
    for node in reversed(rest.css(_BESIDE_ARTICLE)):
        if node.tag != "body" and not node.css_first("h1, main") and title not in lines_of(node):
            node.decompose()
    left = set(lines_of(rest.body)) - _link_lines(rest)[0] - {title}
    return rest if sum(len(line.encode()) for line in left) >= _SHORTEST_PARAGRAPH else page


def _sequel(holder: LexborNode, title: str, sentences: set[str]) -> set[str]:
    """An advertisement may cut an article in two. The rest is in the same element as its start and its title."""
    parent = holder.parent
    if parent is None or parent.tag == "body" or title in lines_of(holder) or title not in (lines := lines_of(parent)):
        return set()
    rest = lines[lines.index(lines_of(holder)[-1]) :]
    while rest and rest[-1] not in sentences:
        rest.pop()
    return set(rest)


def _article(page: LexborHTMLParser, title: str) -> list[str]:
    """trafilatura finds the article's sentences, but takes menus along in Chinese and Japanese, and may drop lists.

    So the article is read from the element that holds those sentences. Outside it, only the lead below the title,
    its sequel, whole paragraphs, footnotes and reviews count.
    """
    lines = lines_of(page.body)
    (menus, teasers), extracted = _link_lines(page), _squeezed(_extractor()(page.html) or "")
    notices = {line for line in lines if len(line.encode()) < _LONGEST_NOTICE and re.search(_NOTICE, line)}
    own = set(lines) - menus - notices
    prose = set(filter(_is_sentence, own))
    chosen = {line for line in own if _squeezed(line) in extracted}
    # It sometimes returns nothing but a menu.
    sentences = prose & chosen if _weight(lines, prose & chosen) > _LEAST * _weight(lines, prose) else prose
    if not sentences or page.body is None:
        return [line for line in lines if line in own] or lines
    held = lines_of(holder := _holder(page.body, sentences))
    places = [place for place, line in enumerate(held) if line in sentences]
    between = held[places[0] : places[-1] + 1]
    inside = chosen.union(line for line in between if line not in menus or _squeezed(line) in extracted)
    inside |= {line for child in holder.iter() if child.tag in _LISTS for line in lines_of(child)} & own
    outside = {line for line in sentences - teasers if len(line.encode()) >= _SHORTEST_PARAGRAPH}
    outside |= {line for notes in page.css(_FOOTNOTES) for line in lines_of(notes)} & own
    outside |= {line for review in page.css(_REVIEWS) for line in lines_of(review)} & (prose - teasers)
    before, _, after = (side.split("\n") for side in "\n".join(lines).partition("\n".join(held)))
    lead = (prose - teasers).intersection(before[before.index(title) :]) if title in before else set()
    sequel = _sequel(holder, title, sentences - teasers) & own
    parts = (before, outside | lead), (held, inside | outside), (after, outside | sequel)
    return [line for part, kept in parts for line in part if line in kept]


def _is_on_site(page: LexborHTMLParser) -> bool:
    """A site's page has a menu above its text. A report has its links within its sentences, or below them."""
    if len(page.css(_OUTWARD_LINKS)) < _FEWEST_SITE_LINKS:
        return False
    lines, (menus, _) = lines_of(page.body), _link_lines(page, _OUTWARD_LINKS)
    return not menus.isdisjoint(lines[: len(lines) // 2 + 1])


def page_of(markup: str) -> Prose:
    page = parsed(markup)
    is_on_site = _is_on_site(page)
    drop_unseen(page)
    title, lines = _title(page), lines_of(page.body)
    if is_on_site and 0 < sum(map(len, lines)) < _LONGEST_ARTICLE:
        lines = _article(_without_comments(page, title), title)
        if _squeezed(title) not in _squeezed("".join(lines[:5])):
            lines.insert(0, title)
    return Prose("\n".join(lines) or title, title)


def html(stream: IO[bytes], encoding: str | None) -> Prose:
    return page_of(whole_text(stream, encoding))
