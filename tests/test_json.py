"""The rows of JSON and Parquet files, wherever programs put them."""

import json
import warnings
from datetime import date

import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import rows
from files import read, saved
from samples import TEXTS

from pipeline import Corpus, PipelineError, PipelineWarning

A, B = TEXTS["en"][:2]
RECORDS = [{"id": 1, "content": A}, {"id": 2, "content": B}]


def texts(folder, value, name="a.json", **options):
    with warnings.catch_warnings(action="error"):
        return list(read(saved(folder / name, json.dumps(value)), **options).values())


@pytest.mark.parametrize(
    "value",
    [
        {"code": 0, "message": "success", "data": RECORDS},
        {"status": 200, "message": "The request was carried out in full", "data": {"total": 2, "list": RECORDS}},
        {"message": "ok", "data": [A, B]},
        {"data": RECORDS, "users": [{"id": 7, "name": "Anna"}], "errors": []},
        {"hits": {"hits": [{"_id": n, "_source": {"text": text}} for n, text in enumerate([A, B])]}},
        {"items": [{"story": A}, {"story": B}]},
        [{"code": 0, "message": "success", "data": [record]} for record in RECORDS],
        {"train": RECORDS[:1], "test": RECORDS[1:]},
        {"id": [1, 2], "text": [A, B]},
        {"first.txt": A, "second.txt": B},
        [["id", "text"], [1, A], [2, B]],
        [A, B],
    ],
    ids=range(12),
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_rows_are_found_inside_their_wrapping(value, name, tmp_path):
    assert texts(tmp_path, value, name) == [A, B]


def test_an_answer_piped_in_and_a_named_column(tmp_path):
    answer = {"code": 0, "message": "success", "data": [{"id": 1, "message": A}, {"id": 2, "message": B}]}
    assert [row["id"] for row in rows("-", stdin=json.dumps(answer).encode())] == ["1", "2"]
    assert texts(tmp_path, answer, text_column="message") == [A, B]


@pytest.mark.parametrize(
    "value",
    [
        {"code": 0, "message": "success", "data": {"id": 1, "content": A}},
        {"id": 1, "message": A, "comments": [{"message": B}, {"message": B * 2}]},
        {"text": A, "segments": [{"text": A[:20]}, {"text": A[20:]}]},
        {"story": A, "tags": [{"name": "solar"}, {"name": "roof"}]},
        {"meta": {"year": 2026}, "article": {"text": A}},
    ],
    ids=range(5),
)
def test_a_document_with_lists_of_its_own_stays_one(value, tmp_path):
    assert texts(tmp_path, value) == [A]


def test_an_answer_with_no_rows_is_no_document(tmp_path):
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="cannot tell which column"):
        read(saved(tmp_path / "a.json", '{"code": 0, "message": "success", "data": []}'))


def test_another_list_of_text_is_named(tmp_path):
    with pytest.warns(PipelineWarning, match="left out the text in shops"):
        assert len(read(saved(tmp_path / "a.json", json.dumps({"posts": RECORDS, "shops": [{"about": A}]})))) == 2


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "values"])
@pytest.mark.parametrize("names", [["stars", "text"], ["a", "b"], ["text"]], ids="-".join)
@pytest.mark.parametrize("index", [None, ["x", "y", "z", "w"]], ids=bool)
def test_every_orient_of_pandas(orient, names, index, tmp_path):
    frame = pandas.DataFrame([[n, text][-len(names) :] for n, text in enumerate(TEXTS["ja"])], index, names)
    found = read(saved(tmp_path / "a.json", frame.to_json(orient=orient)))
    assert list(found.values()) == TEXTS["ja"]
    assert not index or orient not in ("columns", "index", "split") or list(found) == index


def test_a_chat_export_gives_its_words_and_keeps_the_chats_name(tmp_path):
    runs = [{"type": "bold", "text": "Банк"}, " поднял ", {"type": "text_link", "text": "ставку", "href": "x"}]
    first = {"id": 1, "type": "message", "date": "2026-03-05T10:00:00", "text": runs, "text_entities": runs[::2]}
    chats = [{"name": "Новости", "id": 8, "messages": [first]}, {"name": "Цех", "messages": [{"id": 2, "text": "Да"}]}]
    assert texts(tmp_path, chats[0]) == ["Банк поднял ставку"]
    assert texts(tmp_path, {"chats": {"list": chats}}) == ["Банк поднял ставку", "Да"]
    assert [row["id"] for row in Corpus(tmp_path / "a.json").keywords(by="name")] == ["Новости", "Цех"]


def test_a_broken_line_in_lines_saved_as_json_costs_only_itself(tmp_path):
    with pytest.warns(PipelineWarning, match="line 2 is not JSON"):
        assert list(read(saved(tmp_path / "a.json", '{"text": "a"}\n{broken\n{"text": "b"}')).values()) == ["a", "b"]


def test_parquet_columns_that_python_cannot_hold_are_no_obstacle(tmp_path):
    instants = pa.array([1772704800_000000001, 1772791200_000000001], pa.timestamp("ns"))
    columns = {
        "text": pa.array([A.encode(), B.encode()]),
        "picture": [b"\x89PNG\xff", b"\xff\xd8"],
        "date": instants,
        "meta": pa.StructArray.from_arrays([instants, pa.array([b"\xff", None])], ["seen", "hash"]),
        "took": pa.array([1, 2], pa.duration("ns")),
        "at": pa.array([1, 2], pa.time64("ns")),
        "until": pa.array([10**7, 0], pa.date32()),
        "day": [date(2026, 3, 5), None],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "a.parquet")
    assert list(read(path).values()) == [A, B]
    assert [row["id"] for row in Corpus(path).keywords(where="date>=2026-03-06")] == ["a.parquet:2"]


def test_a_bad_byte_in_parquet_costs_its_row(tmp_path):
    pq.write_table(pa.table({"text": pa.array([b"a", b"b\xff", b"c"]).view(pa.string())}), tmp_path / "a.parquet")
    with pytest.warns(PipelineWarning, match="row 2 has a byte"):
        assert list(read(tmp_path / "a.parquet").values()) == ["a", "c"]
