"""Removing documents and sources, and sources that were renamed or have bad rows."""

import random
import re
import shutil

import pytest
from conftest import rows, write_jsonl
from indexes import answers, bytes_on_disk, indexed_folder, summary

from pipeline import Corpus, PipelineWarning, UsageError
from pipeline.counting.layers import Layer
from pipeline.hashes import hash_keys
from pipeline.index.blocks import unpack, unpack_counts
from pipeline.index.database import Database

TEXTS = {"a": "red apples", "b": "green pears", "c": "ripe plums", "d": "sour limes"}


def stored(index, query):
    database = Database(str(index))
    blobs = [blob for (blob,) in database.rows(query)]
    database.close()
    return blobs


def write_table(path, numbers):
    lines = (f"key{n}x,t{n}x,s{n}x,{'word ' * (n % 7)}secret{n}x\n" for n in numbers)
    path.write_text("id,title,shop,text\n" + "".join(lines))
    return path


def test_remove_leaves_no_text_title_column_id_or_term(tmp_path):
    index, doomed = tmp_path / "a.idx", range(0, 3000, 3)
    for end in (2000, 3000):
        Corpus(write_table(tmp_path / "a.csv", range(end)), lang="en", raw=True).index(index)

    def stored_words():
        blocks = stored(index, f"SELECT block FROM postings WHERE layer != {int(Layer.GRAMS)}")
        return {term for block in blocks for term in unpack_counts(block).terms.tolist()}

    secrets = set(hash_keys([f"secret{n}x" for n in doomed]).tolist())
    assert secrets <= stored_words() and b"secret3x" in bytes_on_disk(index)
    Corpus().index(index, remove=[f"key{n}x" for n in doomed])
    left = bytes_on_disk(index) + b"".join(map(unpack, stored(index, "SELECT cells FROM details")))
    assert [n for n in doomed if any(f"{start}{n}x".encode() in left for start in ("secret", "key", '"t', '"s'))] == []
    assert not secrets & stored_words()


def test_rows_that_leave_their_source_leave_no_text_and_seldom_rewrite_the_file(tmp_path, monkeypatch):
    index, numbers, chance, rewrites = tmp_path / "a.idx", list(range(3000)), random.Random(0), []
    ask = Database.ask_for_wipe
    monkeypatch.setattr(Database, "ask_for_wipe", lambda database: rewrites.append(ask(database)))
    for end in range(3000, 3800, 100):
        numbers = [*sorted(chance.sample(numbers, len(numbers) - 200)), *range(end, end + 100)]
        Corpus(write_table(tmp_path / "a.csv", numbers), lang="en").index(index)
        assert set(map(int, re.findall(rb"secret(\d+)x", bytes_on_disk(index)))) <= set(numbers)
    assert len(rewrites) == 1 and len(stored(index, "SELECT slot FROM texts")) < 1.25 * len(numbers)


def test_text_that_a_reader_holds_goes_when_it_closes(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.index.database._READER_WAIT_MILLISECONDS", 0)
    Corpus.from_texts(TEXTS).index(index := tmp_path / "a.idx")
    with Corpus(index) as reader:
        with pytest.warns(PipelineWarning, match="removed text stays on disk until"):
            Corpus().index(index, remove="b")
        assert reader.document("b")["text"] == "green pears"
    assert b"pears" not in bytes_on_disk(index) and b"plums" in bytes_on_disk(index)


@pytest.mark.filterwarnings("ignore::pipeline.PipelineWarning")
@pytest.mark.parametrize("spoil", [lambda text: text.replace("}", "").replace("\n", "}\n", 1), lambda text: text[:-45]])
def test_a_file_that_is_mostly_bad_or_cut_short_removes_nothing(tmp_path, spoil):
    Corpus(source := write_jsonl(tmp_path / "a.jsonl", TEXTS)).index(tmp_path / "a.idx")
    source.write_text(spoil(source.read_text()))
    assert Corpus(source).index(tmp_path / "a.idx") == summary(unchanged=4)


def test_a_renamed_folder_is_the_same_source(tmp_path):
    folder, index = indexed_folder(tmp_path)
    folder = folder.rename(tmp_path / "renamed")
    (folder / "zh0.txt").write_text("新的内容", "utf-8")
    (folder / "ru0.txt").rename(folder / "moved.txt")
    assert Corpus(folder).index(index, remove="en0.txt") == summary(changed=1, removed=1, unchanged=14)
    assert Corpus(folder).index(index) == summary(added=1, unchanged=15)
    assert answers(index) == answers(folder)


def test_a_moved_folder_keeps_its_label(tmp_path, monkeypatch):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    folder, index = indexed_folder(tmp_path / "old")
    index.unlink()
    for place in (tmp_path / "old", tmp_path / "new"):
        folder = folder.rename(place / "docs")
        monkeypatch.chdir(place)
        Corpus("docs").index(index)
    assert stored(index, "SELECT label FROM sources") == ["docs"]


@pytest.mark.parametrize("header", ["id,text", "shop,text"])
def test_a_renamed_table_is_the_same_source(tmp_path, header):
    (tmp_path / "old.csv").write_text("\n".join([header, *map(",".join, TEXTS.items())]))
    Corpus(tmp_path / "old.csv").index(tmp_path / "a.idx")
    source = (tmp_path / "old.csv").rename(tmp_path / "new.csv")
    source.write_text(source.read_text().replace("ripe", "raw"))
    assert Corpus(source).index(tmp_path / "a.idx") == summary(changed=1, unchanged=3)
    assert answers(tmp_path / "a.idx") == answers(source)


def test_an_overlapping_export_loses_nothing_and_a_copy_is_another_source(tmp_path):
    Corpus(old := write_jsonl(tmp_path / "may.jsonl", TEXTS)).index(index := tmp_path / "a.idx")
    old.unlink()
    new = write_jsonl(tmp_path / "june.jsonl", dict(list(TEXTS.items())[1:]) | {"e": "dry figs"})
    with pytest.warns(PipelineWarning, match="less 1 of its documents; .* --remove-source"):
        assert Corpus(new).index(index) == summary(added=1, unchanged=4)
    assert Corpus(index).ids == list("abcde")
    assert Corpus(shutil.copy(new, old.with_name("copy.jsonl"))).index(index) == summary(added=4, unchanged=5)


@pytest.mark.parametrize("same", [["Read me first"], ["Read me first", "Terms of use"], ["No comment"] * 9])
@pytest.mark.filterwarnings("ignore::pipeline.PipelineWarning")
def test_next_months_folder_does_not_overwrite_last_months(tmp_path, same):
    for month in ("May", "June"):
        (folder := tmp_path / month).mkdir()
        for number, text in enumerate([*same, f"Sales in {month}"]):
            (folder / f"{number}.txt").write_text(text)
        Corpus(folder).index(tmp_path / "a.idx")
        shutil.rmtree(folder)
    assert {"Sales in May", "Sales in June"} <= {row["text"] for row in answers(tmp_path / "a.idx")[0]}


def test_remove_source(tmp_path):
    folder, index = indexed_folder(tmp_path)
    Corpus(table := write_jsonl(tmp_path / "private.jsonl", TEXTS)).index(index)
    Corpus.from_texts({"z": "wild berries"}, "notes").index(index)
    table.unlink()
    with pytest.raises(UsageError, match=r"has no source 'other'; it has .*private\.jsonl', 'notes'"):
        Corpus().index(index, remove_source="other")
    done = rows("index", "-o", index, "--remove-source", "private.jsonl", "--remove-source", "notes", cwd=tmp_path)
    assert done == [summary(removed=5, unchanged=16)]
    assert b"private" not in bytes_on_disk(index) and answers(index) == answers(folder)
    assert Corpus(folder).index(index, remove_source=folder) == summary(removed=16)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", '{"id": "a", "text": "red"}\n{"id": "x", "te\n'), ("a.csv", "text,id\nred,a\nx,y,z,w\n")],
)
@pytest.mark.filterwarnings("ignore::pipeline.PipelineWarning")
def test_a_bad_row_does_not_keep_deleted_ones(tmp_path, name, content):
    more = '{"id": "b", "text": "blue"}\n' if name.endswith("l") else "blue,b\n"
    for text in (content + more, content):
        (tmp_path / name).write_text(text)
        done = (corpus := Corpus(tmp_path / name)).index(tmp_path / "a.idx")
    assert (done, len(corpus.problems)) == (summary(removed=1, unchanged=1), 1)
