"""PDF files, through PDFium."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import IO, Any

import pypdfium2
from pypdfium2.raw import (
    FPDF_PAGEOBJ_IMAGE,
    FPDF_PAGEOBJ_PATH,
    FPDFText_GetCharIndexFromTextIndex,
    FPDFText_HasUnicodeMapError,
)

from pipeline.options import ReadOptions
from pipeline.reading.documents import Document, Problem, Remark
from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import ONLY_IMAGES, layout
from pipeline.reading.prose.layout import Box, Line, Page
from pipeline.reading.titles import stored_title

_PDFIUM_TURN = threading.Lock()  # PDFium is not thread-safe
# PDFium writes U+FFFE in place of a hyphen and the line break after it.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*(?:\ufffe|[^\s\ufffe]))?")
_WORD_OR_LONG_LINE = re.compile(r"\S[^\r\n\ufffe]{4,}\S|\S+")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
# Accented letters are here since Cyrillic fonts often pass for Western ones.
_NOT_WRITING = re.compile(r"[\x00-\x1f\x7f-\x9f\xc0-\xff\ue000-\uf8ff\ufffd]")
_ODD_IN_WORD = re.compile(r"[A-Za-z][\[-`]|[a-z][A-Z]|[A-Z][\x00-\x1f]")
_NOT_ENGLISH = re.compile(r"[^ -Za-z\s]")
_SAMPLED_CHARS = 50
_STAMP_CHARS = 60  # a scanner or a library may add this much text to a picture of a page
_FEWEST_OUTLINES = 200  # a page with no text and this many shapes has its letters drawn


def _lines(text_page: Any, pattern: re.Pattern[str]) -> list[Line]:
    def box(offset: int) -> Box:
        return Box(*text_page.get_charbox(max(0, FPDFText_GetCharIndexFromTextIndex(text_page, offset)), loose=True))

    text, lines, done, units = text_page.get_text_range(errors="replace"), [], 0, 0
    for line in pattern.finditer(text):
        # PDFium counts in UTF-16 units.
        start = units + len(text[done : line.start()].encode("utf-16-le")) // 2
        done, units = line.end(), start + len(line[0].encode("utf-16-le")) // 2
        lines.append(Line(line[0].replace("\ufffe", "-"), box(start), box(units - 1)))
    return layout.without_ruby(lines)


def _is_garbled(text_page: Any, text: str) -> bool:
    """Whether the fonts fail to say which characters they draw."""
    if len(text) < 10:
        return False
    if len(_NOT_WRITING.findall(text)) > 0.5 * len(text):
        return True
    # Glyph numbers that are taken for ASCII: digits and spaces become control characters, and letters a jumble.
    if len(_CONTROL.findall(text)) > 0.01 * len(text) and len(_ODD_IN_WORD.findall(text)) > 0.05 * len(text):
        return True
    sample = range(0, count := text_page.count_chars(), count // _SAMPLED_CHARS + 1)
    unmapped = sum(FPDFText_HasUnicodeMapError(text_page, index) == 1 for index in sample) / len(sample)
    # For a font with no map PDFium gives the codes, which in old English files are right.
    return unmapped > 0.5 and len(_NOT_ENGLISH.findall(text)) > 0.08 * len(text)


def _may_be_scan(page: Any, text: str) -> bool:
    if len(text) > _STAMP_CHARS:
        return False
    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    if text:
        return bool(area > 0.7 * page.get_width() * page.get_height())
    return area > 0 or sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) > _FEWEST_OUTLINES


def _scans(stamps: dict[int, str], page_count: int) -> list[int]:
    """A scanner's stamp is the same on each page, but for its number. A slide's few words over a picture are not."""
    words = {number: re.sub(r"[\W\d]", "", stamp) for number, stamp in stamps.items()}
    uses = Counter(words.values())
    return [number for number, stamp in words.items() if not stamp or uses[stamp] >= min(2, page_count)]


def _listed(numbers: list[int]) -> str:
    """As in `pages 2-10, 12`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return f"page{'s' * (len(numbers) > 1)} {', '.join(spans[:10])}{' and more' * (len(spans) > 10)}"


def _read(document: Any, file: str) -> Iterator[Document | Problem]:
    pages, stamps, garbled = {}, {}, []
    for number, page in enumerate(document, 1):
        with closing(page), closing(page.get_textpage()) as text_page:
            if layout.is_vertical(lines := _lines(text_page, _LINE)):
                # The end of one column and the start of the next may come as one line.
                lines = layout.with_columns_joined(_lines(text_page, _WORD_OR_LONG_LINE))
            text = "".join(line.text for line in lines)
            if _is_garbled(text_page, text):
                garbled.append(number)
                continue
            if _may_be_scan(page, text):
                stamps[number] = text
            _, bottom, _, top = page.get_bbox()
            pages[number] = Page(lines, bottom, top)
    for number in (pictures := _scans(stamps, len(document))):
        del pages[number]
    text = layout.text_of(layout.without_running_lines(list(pages.values())))
    if not text:
        broken_fonts = "its fonts do not say which letters they draw, so its text is gibberish; run OCR on it first"
        raise Unreadable(broken_fonts if garbled else ONLY_IMAGES)
    yield Document(file, text, title=stored_title(document.get_metadata_value("Title")))
    if garbled:
        yield Problem(file, f"left out {_listed(garbled)}, whose fonts do not say which letters they draw; run OCR")
    if pictures:
        # A few such pages are covers and plates.
        note = Remark if 3 * len(pictures) <= len(document) else Problem
        yield note(file, f"found only images on {_listed(pictures)} of {len(document)}; if they show text, run OCR")


def pdf(stream: IO[bytes], file: str, _: ReadOptions) -> Iterator[Document | Problem]:
    with _PDFIUM_TURN:
        try:
            with pypdfium2.PdfDocument(stream) as document:
                return iter(list(_read(document, file)))
        except pypdfium2.PdfiumError as error:
            is_locked = "password" in str(error).lower()
            raise Unreadable("it is encrypted" if is_locked else "it is corrupt, or not a PDF") from None
