"""The text that a browser shows of HTML."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_NEVER_TEXT = (
    "script, style, template, rt, rp, svg, iframe, select, noembed, noframes, body title, annotation, "
    # A footnote's number would stick to the word before it.
    "sup > a[href*='#'], a[href*='#'] > sup, [role=doc-noteref], [role=doc-backlink], sup.footnote-definition-label, "
    r"a[epub\:type~=noteref], a.footnote-back"
)
_OUT_OF_SIGHT = (
    "noscript, nav, button, [hidden], [aria-hidden=true i], [role=navigation i], body > footer, [role=contentinfo i], "
    "[style*='display:none' i], [style*='display: none' i]"
)
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, center, dd, details, div, dl, dt, figcaption, footer, form, h1, "
    "h2, h3, h4, h5, h6, header, hr, li, main, ol, p, pre, section, summary, table, td, textarea, th, tr, ul"
)
_SHORTEST_BODY = 500
_PARAGRAPH = "\u2029"
# Compiled on first use, since wide ranges take milliseconds.
_WRAP_IN_UNSPACED = r"(?<=[\u3000-\u9fff\uff00-\uffef])[ \t]*\n[ \t\n]*(?=[\u3000-\u9fff\uff00-\uffef])"
_WHITE_SPACE = re.compile(r"[ \t\n\r\f]+")
_EMPTY_ELEMENT = re.compile(r"""<(?!br\b|p\b)([a-z][\w:-]*+)(?:\s[^<>]*["'\s])?/>""", re.IGNORECASE)


def parsed(markup: str) -> LexborHTMLParser:
    """The page without its scripts and other code, and with its paragraphs marked for `lines_of`."""
    # HTML ignores the slash in XHTML's `<script/>`, and would take the rest of the page for the script.
    page = LexborHTMLParser(_EMPTY_ELEMENT.sub(lambda tag: f"{tag[0][:-2]}></{tag[1]}>", markup))
    # Last first, so that no node is touched after the one that holds it is gone.
    for node in reversed(page.css(_NEVER_TEXT)):
        node.decompose()
    for node in reversed(page.css("pre")):
        text = node.text().replace("\n", _PARAGRAPH)
        for child in list(node.iter(include_text=True)):
            child.decompose()
        node.insert_child(text)
    for node in page.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    return page


def lines_of(node: LexborNode | None, keeps_breaks: bool = False) -> list[str]:
    text = node.text() if node else ""
    text = text.replace("\n", _PARAGRAPH) if keeps_breaks else re.sub(_WRAP_IN_UNSPACED, "", text)
    return [line for line in map(str.strip, _WHITE_SPACE.sub(" ", text).split(_PARAGRAPH)) if line]


def _size(node: LexborNode | None) -> int:
    return sum(map(len, node.text().split())) if node else 0


def drop_unseen(page: LexborHTMLParser) -> None:
    """Navigation and hidden parts go, unless one holds the page's body, as it may behind a dialog."""
    whole = _size(page.body)
    for node in reversed(page.css(_OUT_OF_SIGHT)):
        size = _size(node)
        is_body = size == whole or (2 * size > whole and size > _SHORTEST_BODY and not node.css_matches("nav"))
        if not is_body:
            node.decompose()


def visible_text(markup: str) -> str:
    drop_unseen(page := parsed(markup))
    return "\n".join(lines_of(page.body))
