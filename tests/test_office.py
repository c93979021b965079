"""Word, PowerPoint, OpenDocument and e-books."""

import io

import docx
import pptx
import pytest
from files import archive, changed, read, saved, titles

from pipeline import PipelineError, PipelineWarning

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def as_bytes(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def linking(kind, target):
    return lambda links: links.replace("</Rel", f'<Relationship Id="x" Type="{LINKS}/{kind}" Target="{target}"/></Rel')


def test_word_keeps_footnotes_and_drops_hidden_text(tmp_path):
    document = docx.Document()
    document.add_heading("Отчёт", 0)
    paragraph = document.add_paragraph("Банк")
    paragraph.add_run(" тайна").font.hidden = True
    document.styles.add_style("Secret", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph.add_run(" тайна", "Secret")
    paragraph.add_run("\tрастёт", "Secret").font.hidden = False
    notes = f'<footnotes xmlns="{WORD}"><footnote><p/></footnote><footnote><p><r><t>Сноска</t></r></p></footnote>'
    changes = {"word/n.xml": f"{notes}</footnotes>", "word/_rels/document.xml.rels": linking("footnotes", "n.xml")}
    path = saved(tmp_path / "a.docx", changed(as_bytes(document), changes))
    assert read(path) == {"a.docx": "Отчёт\nБанк\tрастёт\nСноска"}
    assert titles(path) == ["Отчёт"]


def test_word_in_strict_xml_with_a_dangling_link_and_a_wrapped_page(tmp_path):
    document = docx.Document()
    document.add_paragraph("cat")
    document.core_properties.title = "Pets"
    strict = {
        "word/document.xml": lambda xml: xml.replace(WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"),
        "_rels/.rels": lambda xml: xml.replace(LINKS, "http://purl.oclc.org/ooxml/officeDocument/relationships"),
        "word/_rels/document.xml.rels": linking("image", "../NULL"),
    }
    path = saved(tmp_path / "a.docx", changed(as_bytes(document), strict))
    assert (read(path), titles(path)) == ({"a.docx": "cat"}, ["Pets"])
    wrapped = {"word/_rels/document.xml.rels": linking("aFChunk", "/a.html"), "a.html": "<p>dog</p>"}
    assert read(saved(path, changed(as_bytes(document), wrapped))) == {"a.docx": "cat\ndog"}


def test_powerpoint(tmp_path):
    deck = pptx.Presentation()
    for title in ("半導体", "非表示", "工場"):
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = title
    deck.slides[0].notes_slide.notes_text_frame.text = "ノート"
    deck.slides[1].element.set("show", "0")
    deck.slides[2].shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "熊本"
    path = saved(tmp_path / "a.pptx", as_bytes(deck))
    assert (read(path), titles(path)) == ({"a.pptx": "半導体\nノート\n工場\n熊本"}, ["半導体"])


def opendocument(kind, body, styles="", **parts):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style", "table"))
    content = f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
    content += f"<office:body>{body}</office:body></office:document-content>"
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return archive({"mimetype": mimetype, "content.xml": content, "META-INF/manifest.xml": "<manifest/>", **parts})


def test_opendocument(tmp_path):
    hiding = '<style:style style:name="H"><style:text-properties text:display="none"/></style:style>'
    body = """<text:h>Кот<text:s/>спит</text:h><text:p>на<text:span text:style-name="H">тайна</text:span>
    окне<text:note><text:note-citation>1</text:note-citation><text:p>Сноска</text:p></text:note>.</text:p>"""
    title = {"meta.xml": "<document-meta><meta><title>Коты</title></meta></document-meta>"}
    path = saved(tmp_path / "a.odt", opendocument("text", body, hiding, **title))
    assert (read(path), titles(path)) == ({"a.odt": "Кот спит\nна окне.\nСноска"}, ["Коты"])


def test_opendocument_spreadsheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ("text", "cat"))
    body = f'<office:spreadsheet><table:table table:name="a">{rows}</table:table></office:spreadsheet>'
    assert list(read(saved(tmp_path / "a.ods", opendocument("spreadsheet", body))).values()) == ["cat"]


def test_epub_is_read_in_its_own_order_unless_it_is_locked(tmp_path):
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="b/c.opf"/></container>',
        "b/c.opf": """<package><metadata><title>猫</title></metadata>
        <manifest><item id="1" href="z%201.xhtml"/><item id="2" href="a.xhtml"/></manifest>
        <spine><itemref idref="1"/><itemref idref="2"/></spine></package>""",
        "b/z 1.xhtml": "<html><head><title/></head><body><p><ruby>吾輩<rt>わがはい</rt></ruby>は</p></body></html>",
        "b/a.xhtml": "<p>猫である</p>",
    }
    path = saved(tmp_path / "a.epub", archive(book))
    assert (read(path), titles(path)) == ({"a.epub": "吾輩は\n猫である"}, ["猫"])
    book["META-INF/encryption.xml"] = '<encryption><CipherReference URI="b/a.xhtml"/></encryption>'
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="DRM"):
        read(saved(path, archive(book)))


def test_fictionbook(tmp_path):
    book = """<?xml version="1.0" encoding="windows-1251"?><FictionBook><description><book-title>Коты</book-title>
    </description><body><p>Кот <emphasis>спит</emphasis> на окне.</p></body><binary>AAAA</binary></FictionBook>"""
    path = saved(tmp_path / "a.fb2", book.encode("cp1251"))
    assert (read(path), titles(path)) == ({"a.fb2": "Кот спит на окне."}, ["Коты"])
