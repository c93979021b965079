"""The same documents, saved in every way that people save them."""

import base64
import gzip
import json
import os
from email.message import EmailMessage

import docx
import pandas
import pytest
from conftest import run
from files import HEADERS, archive, delimited, pdf, read, saved, titles, workbook
from samples import MIXED, TEXTS

from pipeline import Corpus, PipelineError, PipelineWarning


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


def test_a_document_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "a.txt", "wb") as file:
        file.truncate(1 << 30)
    assert "over the limit of 256 MB" in run(tmp_path / "a.txt").stderr


REFUSED = {
    "feed.xml": ("<rss><item>cat</item></rss>", "XML"),
    "feed": ("<rss><item>cat</item></rss>", "XML"),
    "feed.txt": ('<?xml version="1.0"?><rss/>'.encode("utf-16"), "XML"),
    "paper.tex": (r"\section{Cats}", "text with markup"),
    "letter.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old Word file"),
    "letter.txt": (r"{\rtf1\ansi cat}", "an RTF file"),
    "photo.txt": (b"\x89PNG\r\n\x1a\n", "an image"),
    "slides.key": (archive({"a.txt": "cat"}), "an office file"),
    "export.xls": ("<html><table><tr><td>cat</table>", "HTML under the name of a .xls file"),
    "blob": (bytes(range(256)) * 4, "a binary file"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_other_types_are_refused_by_name(name, tmp_path):
    content, what = REFUSED[name]
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match=f"it is {what}"):
        read(saved(tmp_path / name, content))


def test_content_outweighs_the_name_but_not_the_option(tmp_path):
    page, book = "<!DOCTYPE html><p>cat</p>", workbook(data=[["id", "text"], ["x", "cat"]])
    files = {"a.txt": page, "a.doc": page, "a.csv": book, "book": book, "a.docx": pdf("cat"), "a.log": "cat"}
    for name, content in files.items():
        assert list(read(saved(tmp_path / name, content)).values()) == ["cat"], name
    assert read(tmp_path / "a.txt", input_format="txt") == {"a.txt": page}


def test_subtitles(tmp_path):
    times = "00:00:01.000 --> 00:00:02.000"
    files = {
        "a.srt": f'1\r\n{times}\r\n<i>Кот</i>\r\n\r\n2\r\n{times}\r\n{{\\an8}}<font color="#ff0">спит.</font>\r\n',
        "a.vtt": f"WEBVTT\n\nintro\n{times} align:start\n<v Ann>Кот\n\nNOTE check\nthis\n\nend\n{times}\n"
        "Кот\n<00:00:01.500><c>спит.</c>",
        "a.ass": "[Script Info]\nScriptType: v4.00+\n[V4+ Styles]\n[Events]\n"
        "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\c&HFF&}Кот\\Nспит.\n"
        "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,check",
    }
    for name, content in files.items():
        assert read(saved(tmp_path / name, content)) == {name: "Кот спит."}


def letter(subject, body, charset, declared):
    encoded = base64.b64encode(subject.encode(charset)).decode()
    head = f"From: ann@example.com\nDate: Thu, 5 Mar 2026 23:30:00 -0500\nSubject: =?{declared}?B?{encoded}?=\n"
    return f"{head}Content-Type: text/plain; charset={declared}\n\n{body}\n".encode(charset)


def test_mail(tmp_path):
    # 镕 is in GBK, but not in the GB2312 that mail programs declare.
    chinese = letter("会议纪要", f"{TEXTS['zh'][0]}镕", "gbk", "gb2312")
    russian = letter("Отчёт", ">From here", "koi8-r", "koi8-r")
    assert read(saved(tmp_path / "a.eml", chinese)) == {"a.eml": f"会议纪要\n{TEXTS['zh'][0]}镕"}
    box = saved(tmp_path / "a.mbox", b"".join(b"From - Thu Mar  5 23:30:00 2026\n" + m for m in (chinese, russian)))
    assert read(box)["a.mbox:2"] == "Отчёт\nFrom here"
    assert titles(box) == ["会议纪要", "Отчёт"]
    assert len(Corpus(box).keywords(where="date=2026-03-05")) == 2


def test_mail_is_read_once_and_names_its_attachments(tmp_path):
    message = EmailMessage()
    message["Subject"] = "Report"
    message.set_content("The cat sleeps.")
    message.add_alternative("<p>The <b>cat</b> sleeps.</p>", subtype="html")
    message.add_attachment(pdf("dog"), "application", "pdf", filename="a.pdf")
    with pytest.warns(PipelineWarning, match="left out 1 attachment"):
        assert read(saved(tmp_path / "a.eml", bytes(message))) == {"a.eml": "Report\nThe cat sleeps."}


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        ("charset=iso-2022-jp", b"\x1b$B2q5D<<-!\x1b(B", "会議室①"),
        ("charset=utf-8; format=flowed; delsp=yes", "明日の会 \r\n議\r\n-- \r\n森".encode(), "明日の会議\n-- \n森"),
        ("charset=utf-8; format=flowed", b"solar \npanel", "solar panel"),
    ],
)
def test_mail_as_programs_write_it(tmp_path, kind, body, text):
    (path := tmp_path / "a.eml").write_bytes(f"Date: 2026/3/5\nContent-Type: text/plain; {kind}\n\n".encode() + body)
    document = Corpus(path).document("a.eml")
    assert (document["text"], document["columns"]["date"]) == (text, "2026/3/5")
