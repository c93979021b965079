"""Finding the article among a site's menus, teasers, comments and notices."""

import re
import warnings
from collections.abc import Callable
from functools import cache, partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline.reading.prose.hypertext import lines_of

_OUTWARD_LINKS = "a[href]:not([href^='#'])"
_FEWEST_SITE_LINKS = 4
_SHORTEST_SENTENCE, _SHORTEST_PARAGRAPH = 40, 150  # in bytes, which weigh the four languages about alike
_LONGEST_NOTICE = 400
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


def squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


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
        if masked.count(_LINK) > 2 * len(squeezed(masked)):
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
    (menus, teasers), extracted = _link_lines(page), squeezed(_extractor()(page.html) or "")
    notices = {line for line in lines if len(line.encode()) < _LONGEST_NOTICE and re.search(_NOTICE, line)}
    own = set(lines) - menus - notices
    prose = set(filter(_is_sentence, own))
    chosen = {line for line in own if squeezed(line) in extracted}
    # It sometimes returns nothing but a menu.
    sentences = prose & chosen if _weight(lines, prose & chosen) > _LEAST * _weight(lines, prose) else prose
    if not sentences or page.body is None:
        return [line for line in lines if line in own] or lines
    held = lines_of(holder := _holder(page.body, sentences))
    places = [place for place, line in enumerate(held) if line in sentences]
    between = held[places[0] : places[-1] + 1]
    inside = chosen.union(line for line in between if line not in menus or squeezed(line) in extracted)
    inside |= {line for child in holder.iter() if child.tag in _LISTS for line in lines_of(child)} & own
    outside = {line for line in sentences - teasers if len(line.encode()) >= _SHORTEST_PARAGRAPH}
    outside |= {line for notes in page.css(_FOOTNOTES) for line in lines_of(notes)} & own
    outside |= {line for review in page.css(_REVIEWS) for line in lines_of(review)} & (prose - teasers)
    before, _, after = (side.split("\n") for side in "\n".join(lines).partition("\n".join(held)))
    lead = (prose - teasers).intersection(before[before.index(title) :]) if title in before else set()
    sequel = _sequel(holder, title, sentences - teasers) & own
    parts = (before, outside | lead), (held, inside | outside), (after, outside | sequel)
    return [line for part, kept in parts for line in part if line in kept]


def has_menu(page: LexborHTMLParser) -> bool:
    """A site's page has a menu above its text. A report has its links within its sentences, or below them."""
    if len(page.css(_OUTWARD_LINKS)) < _FEWEST_SITE_LINKS:
        return False
    lines, (menus, _) = lines_of(page.body), _link_lines(page, _OUTWARD_LINKS)
    return not menus.isdisjoint(lines[: len(lines) // 2 + 1])


def article_of(page: LexborHTMLParser, title: str) -> list[str]:
    """The article's lines, with the title among the first."""
    lines = _article(_without_comments(page, title), title)
    return lines if squeezed(title) in squeezed("".join(lines[:5])) else [title, *lines]
