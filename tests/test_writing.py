import csv
import json
import pickle
import re

import numpy as np
import openpyxl
import pandas
import pytest
import scipy.sparse
from conftest import rows, run, write_jsonl
from samples import MIXED
from wcwidth import wcswidth

from pipeline import Corpus, PipelineError, Results, UsageError
from pipeline.execution.local import LocalRunner
from pipeline.execution.runner import RowJobs
from pipeline.reporting import Reporter

HOSTILE = {"=1+1": "кот", "@x\x1b[2J\x9b\u202e": "电池", "<b>": ""}


def test_every_file_format_holds_the_same_table(tmp_path):
    results = Corpus.from_texts(MIXED).keywords()
    wanted = results.to_pandas()
    assert pickle.loads(pickle.dumps(results)) == results
    assert results.to_polars().rows() == list(wanted.itertuples(index=False, name=None))
    for name, reader in {
        "a.csv": pandas.read_csv,
        "a.xlsx": pandas.read_excel,
        "a.parquet": pandas.read_parquet,
    }.items():
        results.save(tmp_path / name)
        pandas.testing.assert_frame_equal(reader(tmp_path / name), wanted, check_dtype=False)
    results.save(tmp_path / "a.jsonl")
    assert results == [json.loads(line) for line in (tmp_path / "a.jsonl").read_bytes().splitlines()]


def test_no_cell_becomes_a_formula(tmp_path):
    results = Corpus.from_texts(HOSTILE).keywords()
    results.save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as file:
        assert [row["id"][:3] for row in csv.DictReader(file)] == ["'=1", "'@x", "<b>"]
    results.save(tmp_path / "a.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert "<td>&lt;b&gt;</td>" in results._repr_html_()


@pytest.mark.parametrize("format", ["table", "jsonl", "csv"])
def test_control_characters_never_reach_the_terminal(format, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", {"\x1b]0;x\x07": "cat \x1b[2J \x9b31m \u202e dog"})
    for arguments in (["tokens"], ["search", "--query", "cat"]):
        printed = run(*arguments, source, "--format", format).stdout.decode()
        assert "cat" in printed and not set(printed) & set("\x1b\x07\x9b\u202e")


def test_table_is_aligned_by_display_width():
    lines = run("corpora", "--format", "table").stdout.decode().splitlines()
    up_to_score = [re.match(r".*? (score|\d+\.\d{4})", line)[0] for line in lines]
    assert len(lines) > 30 and len(set(map(wcswidth, up_to_score))) == 1


def test_output_is_utf8_under_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert rows("search", "corpora", "--query", "谷歌", env=locale)[0]["hits"][0]["id"] == "zh/1.txt"
    assert "月亮" in run("corpora", "--format", "table", env=locale).stdout.decode()


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    def second_fails(is_second):
        if is_second:
            raise PipelineError("halfway")
        return []

    failing = RowJobs(LocalRunner(1), second_fails, [(False,), (True,)], Reporter(), "scoring")
    for name in ("a.csv", "a.xlsx", "a.jsonl", "a.parquet", "a.html"):
        (tmp_path / name).write_text("earlier")
        with pytest.raises(PipelineError, match="halfway"):
            Results("keywords", failing).save(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"] * 5


def test_output_never_overwrites_an_input(tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", ["cat"])
    (tmp_path / "link.jsonl").hardlink_to(source)
    before = source.read_bytes()
    for arguments in (
        [source, "-o", tmp_path / "link.jsonl"],
        [tmp_path, "-o", source],
        ["index", source, "-o", source],
    ):
        done = run(*arguments)
        assert (done.returncode, "is one of the inputs" in done.stderr) == (2, True)
    with pytest.raises(UsageError):
        Corpus(source).keywords().save(source)
    assert source.read_bytes() == before


def test_matrix_files(tmp_path):
    corpus = Corpus.from_texts(MIXED)
    matrix = corpus.matrix("harman", max_terms=3)
    corpus.export(tmp_path / "a.npz", max_terms=3)
    assert (scipy.sparse.load_npz(tmp_path / "a.npz") != matrix.weights).nnz == 0
    assert [np.load(tmp_path / "a.npz")[name].tolist() for name in ("ids", "vocabulary")] == [
        list(MIXED),
        matrix.vocabulary,
    ]
    corpus.export(tmp_path / "a.parquet", max_terms=3)
    table = pandas.read_parquet(tmp_path / "a.parquet")
    assert len(table) == 3 * len(MIXED)
    for name, term, count, weight in table.itertuples(index=False):
        cell = matrix.ids.index(name), matrix.vocabulary.index(term)
        assert (count, weight) == (matrix.counts[cell], matrix.weights[cell])


@pytest.mark.parametrize("call", [["--lang", "zh", "--lang", "ru"], ["search", "--query", "a", "--query", "b"]])
def test_an_option_of_one_value_is_refused_twice(call):
    done = run(*call, "corpora")
    assert (done.returncode, f"{call[-2]} takes one value" in done.stderr) == (2, True)
