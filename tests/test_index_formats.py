"""Index files that must always open, with model-written text. Those of format 1 were written by commit 4f3d70c."""

import os
import random
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import rows
from indexes import bytes_on_disk, forked, summary

from pipeline import Corpus
from pipeline.index import migration, segments, updating

pytestmark = pytest.mark.filterwarnings("ignore::pipeline.PipelineWarning", "ignore:.*fork:DeprecationWarning")
FIXTURES = Path(__file__).with_name("fixtures")
# The sources of format-1-sources.idx. The row r4 was removed from it.
FILES = {
    "reviews.csv": "id,标题,日期,评分,评论\nr1,电池不错,2026/3/5,5,电池不错，续航很长。\n"
    "r2,物流,2026/4/1,1,物流太慢了，包装也破了。\nr3,,2026/4/2,2,屏幕有划痕。\nr4,旧的,2026/4/3,3,这一条后来被删掉了。\n",
    "notes/a.txt": "冷蔵庫の在庫がない。\n",
    "notes/b.txt": "在庫不足\n",
    "notes/sub/c.txt": "Завод выпускает батареи.\n",
}
PIPED = b'{"text":"Solar panels cover the roof.","date":"2026-05-01"}\n'


def copy_of(name, folder):
    for path in folder.glob("old.idx*"):
        path.unlink()
    return Path(shutil.copy(FIXTURES / name, folder / "old.idx"))


def format_of(index):
    with closing(sqlite3.connect(index)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def contents(index):
    with Corpus.open(index) as corpus:
        april = [row["id"] for row in corpus.keywords(where="month=2026-04")]
        return [corpus.document(name) for name in corpus.ids], april, list(corpus.search(["батарея", "物流"]))


@pytest.mark.parametrize("name", ["format-1.idx", "format-2.idx"])
def test_it_opens_whole_and_takes_more(tmp_path, name):
    index = copy_of(name, tmp_path)
    wanted = {"id": "b", "lang": "zh", "title": "电池很贵。", "text": "电池很贵。", "columns": {"topic": "energy"}}
    assert Corpus.open(index).document("b") == wanted
    assert Corpus.from_texts({"d": "кошка"}).index(index) == summary(added=1, unchanged=3)
    assert Corpus.open(index).document("b") == wanted
    assert [hit["id"] for hit in Corpus.open(index).search("коты")[0]["hits"]] == ["a", "d"]


def test_format_1_is_read_unchanged_and_migrates_without_its_sources(tmp_path):
    index = copy_of("format-1-sources.idx", tmp_path)
    documents, april, hits = before = contents(index)
    assert [(row["id"], row["lang"], row["title"]) for row in documents[1:5]] == [
        ("r2", "zh", "物流"),
        ("r3", "zh", "屏幕有划痕。"),
        ("a.txt", "ja", "冷蔵庫の在庫がない。"),
        ("b.txt", "ja", "在庫不足"),
    ]
    assert documents[0]["columns"] == {"标题": "电池不错", "日期": "2026/3/5", "评分": "5"}
    assert (april, [row["hits"][0]["id"] for row in hits]) == (["r2", "r3"], ["sub/c.txt", "r2"])
    assert index.read_bytes() == (FIXTURES / "format-1-sources.idx").read_bytes()
    assert Corpus().index(index) == summary(unchanged=7)
    assert (format_of(index), contents(index)) == (2, before)
    assert "删掉".encode() not in bytes_on_disk(index)


def test_a_migrated_index_still_knows_its_sources(tmp_path):
    index = copy_of("format-1-sources.idx", tmp_path)
    (tmp_path / "notes/sub").mkdir(parents=True)
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content.encode())
    done = rows("index", tmp_path / "reviews.csv", tmp_path / "notes", "-", "-o", index, stdin=PIPED)
    assert done == [summary(added=1, unchanged=7)]


@pytest.mark.parametrize(
    ("module", "step"), [(migration, "_rename_streams"), (updating, "read_sources"), (segments, "compact")]
)
def test_a_migration_that_is_killed_at_a_step_leaves_format_1(tmp_path, module, step):
    before = contents(index := copy_of("format-1-sources.idx", tmp_path))

    def update():
        setattr(module, step, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
        Corpus().index(index)

    assert forked(update)[1] == -signal.SIGKILL
    assert (format_of(index), contents(index)) == (1, before)
    Corpus().index(index)
    assert (format_of(index), contents(index)) == (2, before)


def test_a_migration_that_is_killed_at_any_time_loses_nothing(tmp_path):
    before, chance = contents(index := copy_of("format-1-sources.idx", tmp_path)), random.Random(0)
    seconds, _ = forked(lambda: Corpus().index(index))
    for _ in range(15):
        copy_of("format-1-sources.idx", tmp_path)
        forked(lambda: Corpus().index(index), kill_after=chance.uniform(0, 1.1 * seconds))
        assert contents(index) == before
