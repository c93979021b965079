"""PDF files, through PDFium."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import IO, Any

from pipeline.options import ReadOptions
from pipeline.reading.documents import Document, Problem, Remark
from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import ONLY_IMAGES
from pipeline.reading.prose.layout import (
    Box,
    Line,
    Page,
    is_vertical,
    with_columns_joined,
    without_ruby,
    without_running_lines,
)
from pipeline.reading.titles import stored_title

_PDFIUM_TURN = threading.Lock()  # PDFium is not thread-safe
# PDFium writes U+FFFE in place of a hyphen and the line break after it.
_LINE = re.compile(r"\S(?:[^\r\n\ufffe]*(?:\ufffe|[^\s\ufffe]))?")
_WORD_OR_LONG_LINE = re.compile(r"(?<![^\r\n])\S[^\r\n]{7,}\S|\S+")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
# Accented letters are here since Cyrillic fonts often pass for Western ones.
_NOT_WRITING = re.compile(r"[\x00-\x1f\x7f-\x9f\xc0-\xff\ue000-\uf8ff\ufffd]")
_ODD_IN_WORD = re.compile(r"[A-Za-z][\[-`]|[a-z][A-Z]|[A-Z][\x00-\x1f]")
_NOT_ENGLISH = re.compile(r"[^ -Za-z\s]")
_SAMPLED_CHARS = 50
_STAMP_CHARS = 60  # a scanner or a library may add this much text to a picture of a page
_FEWEST_OUTLINES = 200  # a page with no text and this many shapes has its letters drawn


def _lines(text_page: Any, pattern: re.Pattern[str]) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as char_index

    def box(offset: int) -> Box:
        return Box(*text_page.get_charbox(max(0, char_index(text_page, offset)), loose=True))

    text, lines, done, units = text_page.get_text_range(errors="replace"), [], 0, 0
    for line in pattern.finditer(text):
        # PDFium counts in UTF-16 units.
        start = units + len(text[done : line.start()].encode("utf-16-le")) // 2
        done, units = line.end(), start + len(line[0].encode("utf-16-le")) // 2
        lines.append(Line(line[0].replace("\ufffe", "-"), box(start), box(units - 1)))
    return without_ruby(lines)


def _is_garbled(text_page: Any, text: str) -> bool:
    """Whether the fonts fail to say which characters they draw."""
    from pypdfium2.raw import FPDFText_HasUnicodeMapError as is_unmapped

    if len(text) < 10:
        return False
    if len(_NOT_WRITING.findall(text)) > 0.5 * len(text):
        return True
    # Glyph numbers that are taken for ASCII: digits and spaces become control characters, and letters a jumble.
    if len(_CONTROL.findall(text)) > 0.01 * len(text) and len(_ODD_IN_WORD.findall(text)) > 0.05 * len(text):
        return True
    sample = range(0, count := text_page.count_chars(), count // _SAMPLED_CHARS + 1)
    unmapped = sum(is_unmapped(text_page, index) == 1 for index in sample) / len(sample)
    # For a font with no map PDFium gives the codes, which in old English files are right.
    return unmapped > 0.5 and len(_NOT_ENGLISH.findall(text)) > 0.08 * len(text)


def _is_picture(page: Any, text: str) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

    if len(text) > _STAMP_CHARS:
        return False
    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    if text:
        return bool(area > 0.7 * page.get_width() * page.get_height())
    return area > 0 or sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) > _FEWEST_OUTLINES


def _listed(numbers: list[int]) -> str:
    """As in `pages 2-10, 12`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = [str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs]
    return f"page{'s' * (len(numbers) > 1)} {', '.join(spans[:10])}{' and more' * (len(spans) > 10)}"


def _read(document: Any, file: str) -> Iterator[Document | Problem]:
    pages, pictures, garbled = [], [], []
    for number, page in enumerate(document, 1):
        with closing(page), closing(page.get_textpage()) as text_page:
            if is_vertical(lines := _lines(text_page, _LINE)):
                # The end of one column and the start of the next may come as one line.
                lines = with_columns_joined(_lines(text_page, _WORD_OR_LONG_LINE))
            text = "".join(line.text for line in lines)
            if _is_garbled(text_page, text):
                garbled.append(number)
                continue
            if _is_picture(page, text):
                pictures.append(number)
            _, bottom, _, top = page.get_bbox()
            pages.append(Page(lines, bottom, top))
    text = "\n".join(line.text for line in without_running_lines(pages))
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
    import pypdfium2

    with _PDFIUM_TURN:
        try:
            with pypdfium2.PdfDocument(stream) as document:
                return iter(list(_read(document, file)))
        except pypdfium2.PdfiumError as error:
            is_locked = "password" in str(error).lower()
            raise Unreadable("it is encrypted" if is_locked else "it is corrupt, or not a PDF") from None
