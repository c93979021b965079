"""The same documents, saved in every way that people save them."""

import pandas
import polars
import pytest
from conftest import rows, run, write_jsonl
from files import read, saved
from samples import TEXTS

from pipeline import Corpus, UsageError


def test_shared_ids_gain_their_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.jsonl", "b.jsonl"):
        write_jsonl(tmp_path / name, {"1": name, name: "x"})
    assert list(read("a.jsonl", "b.jsonl", "./a.jsonl")) == ["a.jsonl:1", "a.jsonl", "b.jsonl:1", "b.jsonl"]
    assert list(read(".")) == ["./a.jsonl:1", "a.jsonl", "./b.jsonl:1", "b.jsonl"]
    with pytest.raises(UsageError, match=r"ambiguous: use one of a\.jsonl:1, b\.jsonl:1"):
        Corpus("a.jsonl", "b.jsonl").similar("1")


def test_wildcards_need_no_shell(tmp_path):
    for name in ("[1]/a.txt", "[1]/~$a.txt", "[1]/b.md", "[1]/in/c.txt"):
        saved(tmp_path / name, "cat")
    assert [row["id"] for row in rows("[1]/*.txt", "[1]/?.md", cwd=tmp_path)] == ["a.txt", "b.md"]
    assert list(read(tmp_path / "**/*.txt")) == ["a.txt", "c.txt"]
    assert "*.pdf: no file matches it" in run("*.pdf", cwd=tmp_path).stderr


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
