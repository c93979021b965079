"""The same documents, saved in every way that people save them."""

import gzip
import json
import os

import docx
import pandas
import pytest
from conftest import run
from files import HEADERS, archive, delimited, pdf, read, saved, workbook
from samples import MIXED, TEXTS

from pipeline import PipelineError, PipelineWarning


@pytest.mark.parametrize("lang", TEXTS)
def test_binary_formats(lang, tmp_path):
    texts, wanted = TEXTS[lang], {str(n): text for n, text in enumerate(TEXTS[lang])}
    table = [HEADERS[lang], *enumerate(texts)]
    assert read(saved(tmp_path / "a.xlsx", workbook(data=[["Report"], [], *table]))) == wanted
    assert read(saved(tmp_path / "a.csv.gz", gzip.compress(delimited(table).encode()))) == wanted
    assert read(saved(tmp_path / "a.zip", archive({"in/a.csv": delimited(table), "__MACOSX/._a.csv": "x"}))) == wanted
    pandas.DataFrame(table[1:], columns=table[0]).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == wanted
    assert read(saved(tmp_path / "a.pdf", pdf(texts[1]))) == {"a.pdf": texts[1]}
    document = docx.Document()
    document.add_paragraph(texts[0])
    document.add_table(1, 1).cell(0, 0).text = texts[1]
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == {"a.docx": "\n".join(texts[:2])}


def test_html_gives_only_visible_text(tmp_path):
    page = """<title>Site</title><style>p{}</style><nav><a>Home</a><script>x</script></nav><h1>見出し</h1>
    <p><ruby>漢字<rp>(</rp><rt>かんじ</rt><rp>)</rp></ruby>を
    <b>読む</b>。<br>R&amp;D  work</p><p hidden>no</p><table><tr><td>a<td>b</table><pre>x\ny</pre>"""
    assert read(saved(tmp_path / "a.html", page))["a.html"] == "見出し\n漢字を読む。\nR&D work\na\nb\nx\ny"


def test_a_bare_tag_in_markdown_is_text(tmp_path):
    page = "Add a <button> or List<String>.\n\n<b>More</b> text<script>x</script>"
    assert read(saved(tmp_path / "a.md", page))["a.md"] == "Add a <button> or List<String>.\nMore text"


def test_messy_folder(tmp_path):
    files = {
        "b.txt": MIXED["ru0"], "a/z.txt": MIXED["zh0"], "empty.txt": "", os.fsdecode(b"\xd6\xd0.txt"): "cat",
        ".hidden.txt": "x", "~$lock.docx": "x", ".git/c.txt": "x", "photo.jpg": "x", "song.mp3": "x",
        "broken.docx": "x", "broken.xlsx": "x", "broken.pdf": "x", "cut.txt.gz": gzip.compress(b"x" * 99)[:-9],
        "locked.pdf": pdf("secret", encrypt="word"), "scan.pdf": pdf(""), "locked.docx": b"\xd0\xcf\x11\xe0",
    }  # fmt: skip
    for name, content in files.items():
        saved(tmp_path / name, content)
    (tmp_path / "a/up").symlink_to(tmp_path)
    (tmp_path / "self.txt").symlink_to("self.txt")
    os.mkfifo(tmp_path / "pipe.txt")
    done = run(tmp_path)
    assert done.returncode == 1
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [
        "a/z.txt",
        "b.txt",
        "empty.txt",
        "\\xd6\\xd0.txt",
    ]
    causes = [
        "broken.docx: it is corrupt",
        "broken.pdf: it is corrupt",
        "broken.xlsx: it is corrupt",
        "cut.txt.gz: it is corrupt",
    ]
    causes += [
        "locked.docx: it is encrypted",
        "locked.pdf: it is encrypted",
        "scan.pdf: it holds no text",
        "skipped 3 files of unknown type",
    ]
    assert all(cause in line for cause, line in zip(causes, done.stderr.splitlines(), strict=True)), done.stderr


@pytest.mark.parametrize("name", ["a.txt.gz", "a.zip", "a.docx"])
def test_an_archive_past_the_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.reading.limits.EXPANDED_BYTES", 1 << 20)
    filler = b" " * (4 << 20)
    path = saved(tmp_path / name, gzip.compress(filler) if name.endswith("gz") else archive({"a.txt": filler}))
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="limit for an archive"):
        read(path)


def test_a_document_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "a.txt", "wb") as file:
        file.truncate(1 << 30)
    assert "over the limit of 256 MB" in run(tmp_path / "a.txt").stderr
