"""The same documents, saved in every way that people save them."""

import csv
import gzip
import io
import json
import os
import zipfile

import docx
import openpyxl
import pandas
import polars
import pytest
from conftest import rows, run, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from samples import MIXED, TEXTS

from pipeline import Corpus, PipelineError, PipelineWarning, UsageError

LEGACY = {"zh": ["gbk"], "ja": ["cp932", "euc_jp", "iso2022_jp"], "ru": ["cp1251", "koi8_r", "cp866"], "en": ["cp1252"]}
ENCODINGS = [(lang, own) for lang in TEXTS for own in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", *LEGACY[lang])]
HEADERS = {"zh": ["编号", "正文"], "ja": ["番号", "本文"], "ru": ["Номер", "Текст"], "en": ["ID", "Body"]}


def read(*sources, **options):
    corpus = Corpus(*sources, **options)
    return {name: corpus.document(name)["text"] for name in corpus.ids}


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def delimited(table, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def archive(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as file:
        for name, own in members.items():
            file.writestr(name, own)
    return content.getvalue()


def pdf(text, **options):
    content = io.BytesIO()
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(content, pagesize=(2000, 200), **options)
    canvas.setFont("STSong-Light", 10)
    canvas.drawString(10, 100, text)
    canvas.save()
    return content.getvalue()


@pytest.mark.parametrize(("lang", "encoding"), ENCODINGS)
def test_text_formats_in_every_encoding(lang, encoding, tmp_path):
    texts = TEXTS[lang]
    table = [HEADERS[lang], *enumerate(texts)]
    records = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    tables = {
        "a.csv": delimited([["Report"], [], *table, ["", ""]], delimiter=";"),
        "b.TSV": delimited(table, delimiter="\t"),
        "c.jsonl": "\r\n\r\n".join(json.dumps(own, ensure_ascii=False) for own in records),
        "d.json": json.dumps({"total": 4, "items": records}, ensure_ascii=False, indent=1),
    }
    for name, content in tables.items():
        assert read(saved(tmp_path / name, content.encode(encoding))) == {
            str(n): text for n, text in enumerate(texts)
        }, name
    for name, content in {
        "e.txt": f"{texts[0]}\r\n",
        "f.md": f"**{texts[0]}**\n",
        "g.html": f"<p>{texts[0]}</p>",
    }.items():
        assert read(saved(tmp_path / name, content.encode(encoding))) == {name: texts[0]}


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


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=40))
def test_ascii_is_never_refused(tmp_path_factory, text):
    assert read(saved(tmp_path_factory.mktemp("ascii") / "a.txt", text)) == {"a.txt": text}


@pytest.mark.parametrize("encoding", ["cp1251", "koi8_r"])
def test_russian_in_capitals(encoding, tmp_path):
    text = TEXTS["ru"][1].upper()
    assert read(saved(tmp_path / "a.txt", text.encode(encoding))) == {"a.txt": text}


def test_legacy_text_after_much_ascii(tmp_path):
    text = "plain words\n" * 30_000 + TEXTS["zh"][0]
    assert read(saved(tmp_path / "a.txt", text.encode("gbk"))) == {"a.txt": text}


def test_damaged_text_is_refused_and_an_encoding_can_be_named(tmp_path):
    path = saved(tmp_path / "a.txt", (TEXTS["zh"][0] * 5).encode() + b"\xff" + TEXTS["zh"][1].encode())
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match=r"a\.txt: .*--encoding"):
        read(path)
    assert read(saved(path, "МИР ТРУД МАЙ".encode("cp1251")), encoding="windows-1251") == {"a.txt": "МИР ТРУД МАЙ"}


@given(st.lists(st.text('ab ,;"\t\n|я的', min_size=1), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive_a_csv(tmp_path_factory, texts, delimiter):
    path = saved(
        tmp_path_factory.mktemp("csv") / "a.csv", delimited([["id", "text"], *enumerate(texts)], delimiter=delimiter)
    )
    assert [text.strip() for text in read(path).values()] == [text.strip() for text in texts]


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ("text\nOne, two, three\nFour, five, six\n", {"a.csv:2": "One, two, three", "a.csv:3": "Four, five, six"}),
        (
            "The first row is a document too\nAnd so is the second one\n",
            {"a.csv:1": "The first row is a document too", "a.csv:2": "And so is the second one"},
        ),
        ('id,text\n1,"Great" phone, overall\n2,"a, b"\n', {"1": '"Great" phone, overall', "2": "a, b"}),
        ("sep=;\nid;text\n1;a,b\n", {"1": "a,b"}),
        ("id,stars,remark\n1,5,It works very well for me\n", {"1": "It works very well for me"}),
        ("id,text\n7,a\n7,b\n,c\n", {"7": "a", "7:3": "b", "a.csv:4": "c"}),
        ('id\ttext\n1\t"Quoted" at first\n', {"1": '"Quoted" at first'}),
        ("id,text\n1," + "x" * 200_000, {"1": "x" * 200_000}),
    ],
    ids=range(8),
)
def test_csv_shapes(content, wanted, tmp_path):
    assert read(saved(tmp_path / "a.csv", content)) == wanted


def test_ambiguous_columns_are_listed_and_can_be_joined(tmp_path):
    path = saved(
        tmp_path / "a.csv", "key,Question,Answer\nk,Why is the sky so blue,Because the air scatters blue light\n"
    )
    done = run(path)
    assert done.returncode == 1 and "'key', 'Question', 'Answer'; choose with --text-column" in done.stderr
    assert read(path, text_column=["question", "ANSWER"], id_column="Key") == {
        "k": "Why is the sky so blue\nBecause the air scatters blue light"
    }


def test_a_cover_sheet_and_a_footer_are_left_out_with_a_warning(tmp_path):
    path = saved(tmp_path / "a.xlsx", workbook(cover=[["Exported from the shop today"]], data=[["text"], ["x"]]))
    with pytest.warns(PipelineWarning, match="left out the sheets with no text column: 'cover'"):
        assert read(path) == {"a.xlsx:2": "x"}
    with pytest.warns(PipelineWarning, match="left out row 4"):
        assert read(saved(tmp_path / "a.csv", "id,text\n1,x\n2,\nTotal: 2\n")) == {"1": "x", "2": ""}


def test_an_open_quote_is_named(tmp_path):
    assert "a quote on line 2 is not closed" in run(saved(tmp_path / "a.csv", 'id,text\n1,"open\n2,b\n3,"c"\n')).stderr


def test_a_bare_tag_in_markdown_is_text(tmp_path):
    page = "Add a <button> or List<String>.\n\n<b>More</b> text<script>x</script>"
    assert read(saved(tmp_path / "a.md", page))["a.md"] == "Add a <button> or List<String>.\nMore text"


def test_an_array_saved_as_json_lines(tmp_path):
    assert read(saved(tmp_path / "a.jsonl", '[{"id": 1, "text": "x"}, {"id": 2, "text": "y"}]')) == {"1": "x", "2": "y"}


def test_each_sheet_is_a_table(tmp_path):
    path = saved(tmp_path / "a.xlsx", workbook(one=[["text"], ["x"]], two=[[], ["text"], ["y"]]))
    assert read(path) == {"a.xlsx/one:2": "x", "a.xlsx/two:3": "y"}


@pytest.mark.parametrize("split", [False, True])
def test_a_bad_json_line_is_named_and_the_rest_are_read(split, tmp_path, tiny_batches):
    if split:
        tiny_batches(20)
    lines = ['{"text": "a", "meta": {"n": NaN}}', "{broken", '{"Text": "\\ud83d b"}', "[" * 100_000, '{"text": null}']
    with pytest.warns(PipelineWarning) as caught:
        assert read(saved(tmp_path / "a.jsonl", "\n".join(lines)), jobs=1) == {
            "a.jsonl:1": "a",
            "a.jsonl:3": "? b",
            "a.jsonl:5": "",
        }
    assert "line 2 is not JSON" in str(caught[0].message) and "line 4: it nests JSON deeper" in str(caught[1].message)


def test_shared_ids_gain_their_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.jsonl", "b.jsonl"):
        write_jsonl(tmp_path / name, {"1": name, name: "x"})
    assert list(read("a.jsonl", "b.jsonl", "./a.jsonl")) == ["a.jsonl:1", "a.jsonl", "b.jsonl:1", "b.jsonl"]
    assert list(read(".")) == ["./a.jsonl:1", "a.jsonl", "./b.jsonl:1", "b.jsonl"]
    with pytest.raises(UsageError, match=r"ambiguous: use one of a\.jsonl:1, b\.jsonl:1"):
        Corpus("a.jsonl", "b.jsonl").similar("1")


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


def test_a_stray_far_cell_does_not_exhaust_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "text", "cat", "stray"
    book.save(tmp_path / "a.xlsx")
    saved(tmp_path / "b.txt", "dog")
    done = run(tmp_path)
    assert "b.txt" in done.stdout.decode() and "a.xlsx: " in done.stderr and "limit" in done.stderr


def test_standard_input():
    assert [row["id"] for row in rows("-", stdin=TEXTS["ja"][0].encode("cp932"))] == ["stdin"]
    assert [row["id"] for row in rows("-", stdin=b'{"id": 1, "text": "cat"}\n{"id": 2, "text": "dog"}\n')] == ["1", "2"]
    assert [row["id"] for row in rows("-", "--input-format", "csv", stdin=b"id,text\nx,cat\n")] == ["x"]


def test_python_inputs():
    texts = ["cat", None, "dog"]
    assert Corpus.from_texts(iter(texts)).ids == Corpus.from_texts(polars.Series(texts)).ids == ["0", "1", "2"]
    assert Corpus.from_texts(pandas.Series(texts, index=["a", "b", "a"])).ids == ["a", "b", "a:3"]
    for wrong in ("one string", pandas.DataFrame({"text": texts}), [1]):
        with pytest.raises(UsageError):
            Corpus.from_texts(wrong)
