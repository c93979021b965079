"""Web pages. Of a page that was saved from a site, only the title and the article are read."""

import re
from typing import IO

from selectolax.lexbor import LexborHTMLParser

from pipeline.reading.decoding import whole_text
from pipeline.reading.prose import Prose
from pipeline.reading.prose.articles import article_of, has_menu, squeezed
from pipeline.reading.prose.hypertext import drop_unseen, lines_of, parsed

_LONGEST_ARTICLE = 300_000  # in characters; beside more text than this, a site's menus do not matter
_LONGEST_TITLE = 400
_BEFORE_SITE_NAME = re.compile(r"\s*(?:[|｜]|_(?![!-~])|(?<![!-~])_|\s[-–—:：·»/]+\s?|--+|-(?=[^\x00-\u2e7f]))\s*")


def _title(page: LexborHTMLParser) -> str:
    """The heading that the page's `<title>` repeats, else that title without the site's name."""
    given = " ".join(lines_of(page.css_first("title")))[:_LONGEST_TITLE]
    headings = [" ".join(lines_of(node)) for node in page.css("h1, h2")[:20]]
    if not given or given in headings:
        return given or " ".join(lines_of(page.css_first("h1")))
    headings += [node.attributes.get("content") or "" for node in page.css("meta[property='og:title']")]
    first, *others = _BEFORE_SITE_NAME.split(given)
    longest = max(first, *others, key=len) if others else first
    repeated = [heading for heading in headings if squeezed(heading) in squeezed(given) and heading != given]
    best = max(repeated, key=len, default="")
    return best if 2 * len(best) > len(longest) else first if 2 * len(first) > len(longest) else longest


def page_of(markup: str) -> Prose:
    page = parsed(markup)
    is_on_site = has_menu(page)
    drop_unseen(page)
    title, lines = _title(page), lines_of(page.body)
    if is_on_site and 0 < sum(map(len, lines)) < _LONGEST_ARTICLE:
        lines = article_of(page, title)
    return Prose("\n".join(lines) or title, title)


def html(stream: IO[bytes], encoding: str | None) -> Prose:
    return page_of(whole_text(stream, encoding))
