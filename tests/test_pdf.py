"""PDF files: their layout, and the pages that cannot be read."""

import io

import pytest
from files import read, saved, titles
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from samples import TEXTS

from pipeline import Corpus, PipelineError, PipelineWarning

PICTURE = None


def drawn(folder, *pages, font="HeiseiMin-W3", title="untitled"):
    """Each page is a list of (x, y, size, text), and may have a picture that fills it."""
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    canvas = Canvas(content := io.BytesIO(), pagesize=(600, 800))
    canvas.setTitle(title)
    for page in pages:
        if PICTURE in page:
            canvas.drawImage(ImageReader(Image.new("L", (6, 8))), 0, 0, 600, 800)
        for x, y, size, text in filter(None, page):
            canvas.setFont(font, size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return saved(folder / "a.pdf", content.getvalue())


def test_vertical_text_is_read_by_columns(tmp_path):
    columns = ["歩行者は横断歩道を渡る。", "自転車は車道を走る。"]
    page = [(500 - 20 * x, 700 - 10 * y, 10, char) for x, line in enumerate(columns) for y, char in enumerate(line)]
    assert read(drawn(tmp_path, page))["a.pdf"].split("\n") == columns


def test_full_lines_of_chinese_or_japanese_run_on(tmp_path):
    text = TEXTS["ja"][0]
    page = [(50, 500 - start, 10, text[start : start + 19]) for start in range(0, len(text), 19)]
    assert read(drawn(tmp_path, [(50, 540, 10, "熊本の工場"), *page]))["a.pdf"] == f"熊本の工場\n{text}"


def test_ruby_is_left_out(tmp_path):
    page = [(50, 500, 10, "新しい"), (80, 511, 4, "こうじょう"), (80, 500, 10, "工場")]
    assert read(drawn(tmp_path, page))["a.pdf"] == "新しい工場"


def test_running_headers_and_page_numbers_are_left_out(tmp_path):
    pages = [
        [(50, 770, 9, "Acme Quarterly"), (50, 30, 9, f"Page {number} of 4"), (50, 720, 10, text)]
        for number, text in enumerate(TEXTS["en"], 1)
    ]
    path = drawn(tmp_path, *pages, font="Helvetica", title="Results")
    assert (read(path)["a.pdf"].split("\n"), titles(path)) == (TEXTS["en"], ["Results"])


def test_a_hyphen_at_a_lines_end_is_judged_as_in_plain_text(tmp_path):
    lines = ["The well-", "known manu-", "script is old."]
    path = drawn(tmp_path, [(50, 500 - 12 * n, 10, line) for n, line in enumerate(lines)], font="Helvetica")
    assert Corpus(path).explain("manuscript")[0]["count"] == 1
    assert titles(drawn(tmp_path, [(50, 500, 10, "cat")], title="Microsoft Word - a.doc")) == ["cat"]


def test_scanned_pages_are_named(tmp_path):
    with pytest.warns(PipelineWarning, match="only images on pages 2-10 of 11"):
        assert read(drawn(tmp_path, [(50, 500, 10, "cat")], *[[PICTURE]] * 9, [])) == {"a.pdf": "cat"}


def test_a_scanners_stamp_is_no_text_but_a_slides_caption_is(tmp_path):
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="only images"):
        read(drawn(tmp_path, *([PICTURE, (50, 30, 9, f"Scanned, page {number}")] for number in (1, 2))))
    slides = ([PICTURE, (50, 400, 30, word)] for word in ("cat", "dog"))
    assert read(drawn(tmp_path, *slides)) == {"a.pdf": "cat\ndog"}


def test_gibberish_from_a_broken_font_is_named(tmp_path):
    garbled = [(50, 500, 10, TEXTS["ru"][3].encode("cp1251").decode("latin-1"))]
    with pytest.warns(PipelineWarning, match="left out page 2, whose fonts"):
        assert read(drawn(tmp_path, [(50, 500, 10, "cat")], garbled, font="Helvetica")) == {"a.pdf": "cat"}
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="gibberish"):
        read(drawn(tmp_path, garbled, font="Helvetica"))
