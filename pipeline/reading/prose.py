"""The visible text of formats that hold one document."""

import re
import threading
import zipfile
from typing import IO, Any

from pipeline.reading.decoding import whole_text
from pipeline.reading.limits import Unreadable, check_expansion

_INVISIBLE = (
    "script, style, noscript, template, nav, rt, rp, svg, iframe, select, button, [hidden], [aria-hidden=true i], "
    "[role=navigation i], body > footer, [role=contentinfo i], [style*='display:none' i], [style*='display: none' i]"
)
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, dd, details, div, dl, dt, figcaption, footer, form, h1, h2, h3, "
    "h4, h5, h6, header, hr, li, main, ol, p, pre, section, summary, table, td, th, tr, ul"
)
_PARAGRAPH = "\u2029"
# Compiled on first use, since wide ranges take milliseconds.
_WRAP_IN_UNSPACED = r"(?<=[\u3000-\u9fff\uff00-\uffef])[ \t]*\n[ \t\n]*(?=[\u3000-\u9fff\uff00-\uffef])"
_WHITE_SPACE = re.compile(r"[ \t\n\r\f]+")
_OPENING_TAG, _CLOSED_TAG = re.compile(r"<([A-Za-z][\w-]*)"), re.compile(r"</([a-z][\w-]*)")
_OFFICE_CRYPTO = b"\xd0\xcf\x11\xe0"
_PDFIUM_TURN = threading.Lock()  # PDFium is not thread-safe
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def _visible(markup: str, keeps_lines: bool) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    titles = [title.text() for title in page.css("head > title")[:1]]
    # Last first, so that no node is touched after the one that holds it is gone.
    for node in reversed(page.css(_INVISIBLE)):
        node.decompose()
    if page.body is None:
        return ""
    for node in page.css("pre"):
        node.replace_with(node.text().replace("\n", _PARAGRAPH).join((_PARAGRAPH, _PARAGRAPH)))
    for node in page.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    text = page.body.text()
    text = text.replace("\n", _PARAGRAPH) if keeps_lines else re.sub(_WRAP_IN_UNSPACED, "", text)
    lines = [line for line in map(str.strip, _WHITE_SPACE.sub(" ", text).split(_PARAGRAPH)) if line]
    # A title usually repeats the heading, with the site's name added.
    return "\n".join(lines or titles)


def html(stream: IO[bytes], encoding: str | None) -> str:
    return _visible(whole_text(stream, encoding), keeps_lines=False)


def markdown(stream: IO[bytes], encoding: str | None) -> str:
    import pyromark

    flags = pyromark.Options
    options = flags.ENABLE_TABLES | flags.ENABLE_STRIKETHROUGH | flags.ENABLE_YAML_STYLE_METADATA_BLOCKS
    markup = pyromark.html(whole_text(stream, encoding), options=options)
    # A tag that is never closed was meant as text, as in `add a <button>`, and would hide all that follows.
    real = {*_CLOSED_TAG.findall(markup.lower()), "br", "hr", "img", "input", "p", "li", "source"}
    markup = _OPENING_TAG.sub(lambda tag: tag[0] if tag[1].lower() in real else f"&lt;{tag[1]}", markup)
    return _visible(markup, keeps_lines=True)


def pdf(stream: IO[bytes], _: str | None) -> str:
    import pypdfium2

    with _PDFIUM_TURN:
        try:
            with pypdfium2.PdfDocument(stream) as document:
                pages = [page.get_textpage().get_text_range() for page in document]
        except pypdfium2.PdfiumError as error:
            is_locked = "password" in str(error).lower()
            raise Unreadable("it is encrypted" if is_locked else "it is corrupt, or not a PDF") from None
    # PDFium marks a hyphen that it judges to be a line wrap's.
    text = "\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "").strip()
    if not text:
        raise Unreadable("it holds no text, only images if anything; run OCR on it first")
    return text


def check_office_file(stream: IO[bytes]) -> None:
    """Word and Excel files are ZIP archives, unless they are encrypted."""
    if stream.read(4) == _OFFICE_CRYPTO:
        raise Unreadable("it is encrypted, or in the old Office format under a new name")
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
    check_expansion(sum(member.file_size for member in members), sum(member.compress_size for member in members))
    stream.seek(0)


def _paragraph_text(paragraph: Any) -> str:
    runs = paragraph.iter(f"{_WORD}r")
    # A text box has paragraphs of its own, a ruby reading is no part of the text, and neither is moved text's origin.
    apart = (f"{_WORD}p", f"{_WORD}rt", f"{_WORD}moveFrom")
    return "".join(run.text for run in runs if next(run.iterancestors(*apart)) is paragraph)


def docx(stream: IO[bytes], _: str | None) -> str:
    from docx import Document

    check_office_file(stream)
    body = Document(stream).element.body
    # Word saves each text box twice, the second time for old readers.
    paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name()='Fallback'])]")
    text = "\n".join(map(_paragraph_text, paragraphs)).strip("\n")
    if not text and body.xpath(".//w:drawing"):
        raise Unreadable("it holds no text, only images; run OCR on it first")
    return text
