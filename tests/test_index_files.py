"""An index file that is read-only, damaged, or on a network share."""

import os
import random
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from indexes import answers, forked, indexed_folder, summary

from pipeline import Corpus, PipelineError
from pipeline.index import access
from pipeline.index.saved import SavedIndex

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore::pipeline.PipelineWarning")
NOBODY = 65534


def as_an_ordinary_user(job):
    """To root, no file is read-only."""

    def run():
        if not os.getuid():
            os.setuid(NOBODY)
        with tempfile.TemporaryDirectory() as folder:
            job(Path(folder) / "a.idx")

    with tempfile.TemporaryDirectory() as folder, Corpus.from_texts(["cat"]) as corpus:  # imports, while they can
        corpus.index(f"{folder}/a.idx")
        Corpus(f"{folder}/a.idx").search("cat")
    assert forked(run)[1] == 0


def test_reading_a_read_only_index_leaves_nothing_that_blocks_updates():
    def job(index):
        Corpus.from_texts(["cat"]).index(index)
        index.chmod(0o444)
        with Corpus(index) as corpus:
            assert corpus.search("cat")[0]["hits"]
        with pytest.raises(PipelineError, match="read-only"):
            Corpus.from_texts(["dog"]).index(index)
        assert os.listdir(index.parent) == ["a.idx"]
        with closing(sqlite3.connect(index)) as other_program:
            other_program.execute("SELECT * FROM sources")
        index.chmod(0o644)
        assert Corpus.from_texts(["dog"]).index(index) == summary(added=1, unchanged=1)

    as_an_ordinary_user(job)


def test_a_reader_without_locks_notices_an_update():
    def job(index):
        Corpus.from_texts(["cat"]).index(index)
        os.utime(index, (0, 0))
        index.chmod(0o444)
        reader = SavedIndex(str(index))
        assert not reader.is_outdated()
        index.chmod(0o644)
        Corpus.from_texts(["dog"]).index(index)
        assert reader.is_outdated()
        with pytest.raises(PipelineError, match="updated while it was being read"):
            reader.documents.fetch([0])

    as_an_ordinary_user(job)


def test_a_share_gets_a_uri_without_a_host():
    paths = (PureWindowsPath(r"\\host\team\a b.idx"), PureWindowsPath(r"C:\a#.idx"), PurePosixPath("/a?.idx"))
    assert list(map(access.uri_of, paths)) == [
        "file:////host/team/a%20b.idx",
        "file:///C:/a%23.idx",
        "file:///a%3F.idx",
    ]


def test_an_index_on_a_share_has_no_log(tmp_path, monkeypatch):
    monkeypatch.setattr(access, "is_on_share", lambda path: True)
    monkeypatch.setattr(access, "uri_of", lambda path: f"file:///{path}")
    folder, index = indexed_folder(tmp_path)
    assert Corpus().index(index, remove="zh0.txt") == summary(removed=1, unchanged=15)
    with Corpus(index) as corpus:
        assert (len(corpus), sorted(tmp_path.iterdir())) == (15, [index, folder])


def used(folder, index):
    """Its answers, or None for a plain refusal."""
    with suppress(PipelineError):
        try:
            return answers(index)
        finally:
            with suppress(PipelineError):
                Corpus(folder).index(index, remove="ru0.txt")
    return None


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE details",
        "DELETE FROM texts WHERE slot = 3",
        "DELETE FROM documents WHERE slot = 3",
        "DELETE FROM segments",
        "DELETE FROM sources",
        "DELETE FROM settings WHERE name = 'order'",
        "UPDATE settings SET value = '{' WHERE name = 'analysis'",
        "UPDATE sources SET intake = '7'",
        "UPDATE texts SET text = 5",
        "UPDATE segments SET profiles = x'00'",
        "UPDATE postings SET block = substr(block, 2)",
    ],
)
def test_damage_is_named(tmp_path, damage):
    folder, index = indexed_folder(tmp_path)
    with closing(sqlite3.connect(index)) as database, database:
        database.execute(damage)
    with pytest.raises(PipelineError, match=r"a\.idx: the index is damaged"):
        answers(index)
    assert used(folder, index) is None


def test_stray_bytes_give_a_message_or_the_right_texts(tmp_path):
    folder, index = indexed_folder(tmp_path)
    whole, texts, chance = index.read_bytes(), [row["text"] for row in answers(index)[0]], random.Random(0)
    filled = [place for place, byte in enumerate(whole) if byte]
    for attempt in range(int(os.environ.get("TFIDF_DAMAGE_ATTEMPTS", 25))):
        content = bytearray(whole)
        content[chance.choice(filled)] = chance.randrange(256)
        (copy := tmp_path / f"{attempt}.idx").write_bytes(content)
        found = used(folder, copy)
        assert found is None or [row["text"] for row in found[0]] == texts
