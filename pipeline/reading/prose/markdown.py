"""Markdown, as it is rendered."""

import re
from typing import IO

import pyromark

from pipeline.reading.decoding import whole_text
from pipeline.reading.prose import Prose
from pipeline.reading.prose.hypertext import drop_unseen, lines_of, parsed

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SETTING = re.compile(r"""["']?[\w.-]+(?: [\w.-]+)?["']?\s*[:=]""")
_TITLE = re.compile(r"^title *[:=] *+(?![>|])(.*)", re.MULTILINE | re.IGNORECASE)
_OPENING_TAG, _CLOSED_TAG = re.compile(r"<([A-Za-z][\w-]*)"), re.compile(r"</([a-z][\w-]*)")


def _is_settings(block: str) -> bool:
    """Whether the lines between two rules at the top are front matter, and not the first section."""
    lines = [line for line in block.splitlines() if line[:1].strip() and line[0] not in "#-[]"]
    return bool(lines) and 2 * sum(bool(_SETTING.match(line)) for line in lines) > len(lines)


def markdown(stream: IO[bytes], encoding: str | None) -> Prose:
    source, title = whole_text(stream, encoding), ""
    if (front := _FRONT_MATTER.match(source)) and _is_settings(front[2]):
        source, title = source[front.end() :], next(iter(_TITLE.findall(front[2])), "").strip("\"' \t")
    flags = pyromark.Options
    options = flags.ENABLE_TABLES | flags.ENABLE_STRIKETHROUGH | flags.ENABLE_FOOTNOTES | flags.ENABLE_TASKLISTS
    markup = pyromark.html(source, options=options)
    # A tag that is never closed was meant as text, as in `add a <button>`, and would hide all that follows.
    real = {*_CLOSED_TAG.findall(markup.lower()), "br", "hr", "img", "input", "p", "li", "source"}
    page = parsed(_OPENING_TAG.sub(lambda tag: tag[0] if tag[1].lower() in real else f"&lt;{tag[1]}", markup))
    drop_unseen(page)
    lines, heading = lines_of(page.body, keeps_breaks=True), lines_of(page.css_first("h1, h2"))
    if title:
        return Prose("\n".join(lines if title in lines[:3] else [title, *lines]), title)
    return Prose("\n".join(lines), heading[0] if heading and heading[0] in lines[:3] else "")
