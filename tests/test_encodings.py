"""The same documents, in every encoding that people save them in."""

import json

import pytest
from conftest import run
from files import ENCODINGS, HEADERS, delimited, read, saved
from hypothesis import given
from hypothesis import strategies as st
from samples import TEXTS

from pipeline import PipelineError, PipelineWarning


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


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=40))
def test_ascii_is_never_refused(tmp_path_factory, text):
    assert read(saved(tmp_path_factory.mktemp("ascii") / "a.txt", text)) == {"a.txt": text}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXTS["ru"][0], "iso8859_5"),
        (TEXTS["ru"][0], "mac_cyrillic"),
        ("這裏的鐵路在颱風過後恢復營運，牆壁也修好了。", "cp950"),
        ("\x1b[31mfailed\x1b[0m to start", "ascii"),
        ("정부는 올해 반도체 공장을 새로 짓는다고 밝혔다.", "cp949"),
        ("“Report” – it’s fine. " * 100 + " ".join(TEXTS["ru"]), "cp1251"),
    ],
    ids=range(6),
)
def test_rarer_encodings_and_a_late_script(text, encoding, tmp_path):
    assert read(saved(tmp_path / "a.txt", text.encode(encoding))) == {"a.txt": text}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXTS["ru"][1].upper(), "cp1251"),
        ("СПИСОК СОТРУДНИКОВ ОТДЕЛА КАДРОВ", "cp866"),
        ("plain words\n" * 2000 + TEXTS["ru"][0], "cp1251"),
    ],
    ids=["capitals", "capitals that pass for MacCyrillic", "after much ASCII"],
)
def test_what_cannot_be_told_is_refused_until_it_is_named(text, encoding, tmp_path):
    path = saved(tmp_path / "a.txt", text.encode(encoding))
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="--encoding"):
        read(path)
    assert read(path, encoding=encoding) == {"a.txt": text}


@pytest.mark.parametrize("rest", ["it’s the city’s “best” hotel", "a café by the façade of the town hall"])
def test_english_with_a_bad_byte_is_not_taken_for_a_western_encoding(rest, tmp_path):
    path = saved(tmp_path / "a.txt", b"The guests wrote\xff that " + f"{rest}, and that they would return.".encode())
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="not valid utf-8"):
        read(path)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "split.jsonl"])
@pytest.mark.parametrize(("bad", "is_named"), [(250, False), (1, True)])
def test_a_bad_byte_costs_only_its_row(name, encoding, bad, is_named, tmp_path, tiny_batches):
    if name.startswith("split"):
        tiny_batches(5000)
    records = [{"id": str(n), "text": TEXTS["zh"][n % 4] + "@" * (n == bad)} for n in range(300)]
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    content = {"a.csv": delimited([records[0], *map(dict.values, records)]), "a.json": f"[{','.join(lines)}]"}
    path = saved(tmp_path / name, content.get(name, "\n".join(lines)).encode(encoding).replace(b"@", b"\xff"))
    with pytest.warns(PipelineWarning, match=f"(row|line) {bad + 1 + name.endswith('csv')} has a byte"):
        found = read(path, encoding=encoding if is_named else None, jobs=1)
    assert found == {record["id"]: record["text"] for record in records if record is not records[bad]}


def test_a_few_legacy_words_in_english_are_never_misread(tmp_path):
    (tmp_path / "a.txt").write_bytes(("“Report” – it’s fine. " * 500 + "Нейронные сети").encode("cp1251"))
    done = run(tmp_path / "a.txt")
    assert done.returncode == 1 and "--encoding" in done.stderr and not done.stdout


def test_an_early_bad_byte_costs_only_its_row(tmp_path):
    (tmp_path / "a.csv").write_bytes(
        "text\nБанк поднял ставку\n".encode() + b"\xff" + "Кот спит\nЗавод выпускает сталь\n".encode()
    )
    done = run(tmp_path / "a.csv")
    assert len(done.stdout.splitlines()) == 2 and "3" in done.stderr and done.returncode == 1


def test_damaged_text_is_refused_and_an_encoding_can_be_named(tmp_path):
    path = saved(tmp_path / "a.txt", (TEXTS["zh"][0] * 5).encode() + b"\xff" + TEXTS["zh"][1].encode())
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match=r"a\.txt: .*--encoding"):
        read(path)
    assert read(saved(path, "МИР ТРУД МАЙ".encode("cp1251")), encoding="windows-1251") == {"a.txt": "МИР ТРУД МАЙ"}
