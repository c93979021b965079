import random
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from conftest import command, environment, rows, run, terms, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from indexes import answers, forked, indexed_folder, summary
from samples import TEXTS, many

from pipeline import Corpus, PipelineError, PipelineWarning, UsageError
from pipeline.counting.counters import count_texts
from pipeline.index.saved import SavedIndex


@pytest.fixture
def index(tmp_path):
    return indexed_folder(tmp_path)[1]


@pytest.fixture
def folder(index):
    return index.with_name("docs")


def test_every_command_gives_what_the_files_gave(folder, index):
    calls = [
        ["keywords", "--by", "folder"],
        ["explain", "--term", "台风", "--scheme", "harman"],
        ["tokens"],
        ["groups", "--threshold", "0.02"],
    ]
    calls += [
        ["search", "--query", '"台风" -暴雨'],
        ["similar", "--to", "ru0.txt"],
        ["similar", "--scheme", "bm25", "--max-terms", "5"],
    ]
    wanted = [rows(*call, folder) for call in calls]
    shutil.rmtree(folder)
    assert [rows(*call, index) for call in calls] == wanted
    assert [path.name for path in index.parent.iterdir()] == ["a.idx"]


lines = st.lists(
    st.tuples(st.sampled_from([None, *"abcde"]), st.sampled_from([*TEXTS["zh"], *TEXTS["ru"][:2], ""])),
    min_size=1,
    max_size=7,
)
states = st.dictionaries(st.sampled_from(["a.jsonl", "b.jsonl", "c/d.jsonl", "c.txt", "e.txt"]), lines, min_size=1)


@given(st.lists(st.tuples(st.sampled_from("xy"), states), min_size=2, max_size=5), st.booleans())
@settings(max_examples=25)
def test_any_updates_equal_a_fresh_build(tmp_path_factory, steps, split):
    root, sources = tmp_path_factory.mktemp("updates"), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.index.segments._MOST_SMALL_SEGMENTS", 2)
        patch.setattr("pipeline.index.updating._LARGEST_READ", 60 if split else 1 << 20)
        for name, files in steps:
            source = sources.setdefault(name, root / name)
            (source / "c").mkdir(parents=True, exist_ok=True)
            for path in [path for path in source.rglob("*.*") if path.relative_to(source).as_posix() not in files]:
                path.unlink()
            for file, own in files.items():
                records = "".join(f'{{"id": "{given or ""}", "text": "{text}"}}\n' for given, text in own)
                content = (own[0][1] if file.endswith("txt") else records).encode()
                if not (source / file).exists() or (source / file).read_bytes() != content:
                    (source / file).write_bytes(content)
            time.sleep(0.03)  # long enough for the files' times to be trusted
            Corpus(source).index(root / "a.idx")
    assert answers(root / "a.idx") == answers(*sources.values())


def test_only_changes_are_counted_and_analysed(folder, index, monkeypatch):
    (folder / "zh0.txt").write_text("新的内容", "utf-8")
    (folder / "new.txt").write_text("new words")
    (folder / "ru1.txt").unlink()
    (folder / "en0.txt").touch()
    analysed = []
    monkeypatch.setattr(
        "pipeline.index.segments.count_texts", lambda *job: analysed.extend(job[0]) or count_texts(*job)
    )
    assert Corpus(folder).index(index) == summary(added=1, changed=1, removed=1, unchanged=14)
    assert analysed == ["new words", "新的内容"]


def test_a_source_or_file_that_fails_removes_nothing(folder, index):
    (folder / "ru0.txt").write_bytes(TEXTS["ru"][0].encode() * 3 + b"\xff" + TEXTS["ru"][0].encode())
    before = answers(index)
    for spoil in (lambda: None, lambda: [path.unlink() for path in folder.iterdir()], folder.rmdir):
        spoil()
        done = run("index", folder, "-o", index)
        assert (done.returncode, b'"removed":0' in done.stdout) == (1, True)
    assert answers(index) == before


def test_remove(folder, index):
    assert rows("index", "-o", index, "--remove", "zh3.txt") == [summary(removed=1, unchanged=15)]
    assert Corpus.open(index).search("熊猫")[0]["hits"] == []
    assert "no document has the id 'zh3.txt'" in run("index", "-o", index, "--remove", "zh3.txt").stderr
    assert Corpus(folder).index(index) == summary(added=1, unchanged=15)


def test_remove_wins_over_a_source_given_with_it(folder, index):
    (folder / "zh3.txt").write_text("changed")
    assert Corpus(folder).index(index, remove=["zh3.txt", "zh2.txt"]) == summary(removed=2, unchanged=14)
    assert answers(index)[0] == [row for row in answers(folder)[0] if row["id"] not in ("zh3.txt", "zh2.txt")]


def test_an_index_can_move_with_its_source(folder, index, tmp_path):
    (moved := tmp_path / "moved").mkdir()
    assert Corpus(folder.rename(moved / "docs")).index(index.rename(moved / "a.idx")) == summary(unchanged=16)


def test_an_emptied_table_or_a_wrong_column_loses_nothing(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "a.csv").write_text("id,text\n1,cat\n")
    (folder / "b.csv").write_text("id,body\n2,dog\n")
    rows("index", folder, "-o", tmp_path / "a.idx")
    assert run("index", folder, "-o", tmp_path / "a.idx", "--text-column", "text").returncode == 1
    assert rows("index", folder, "-o", tmp_path / "a.idx") == [summary(unchanged=2)]
    (folder / "b.csv").write_text("")
    assert "b.csv: it holds no documents" in run("index", folder, "-o", tmp_path / "a.idx").stderr
    assert Corpus(tmp_path / "a.idx").ids == ["1", "2"]


def test_streams_add_and_named_texts_update(tmp_path):
    for text in ("cat", "dog", "dog"):
        rows("index", "-", "-o", tmp_path / "a.idx", stdin=text.encode())
    assert Corpus(tmp_path / "a.idx").ids == ["stdin:stdin", "stdin (2):stdin"]
    Corpus.from_texts({"x": "elk", "y": "fox"}, "notes").index(tmp_path / "a.idx")
    assert Corpus.from_texts({"x": "gnu"}, "notes").index(tmp_path / "a.idx") == summary(
        changed=1, removed=1, unchanged=2
    )


def test_background_uses_the_indexs_frequencies(tmp_path):
    Corpus.from_texts(["market report"] * 9 + ["weather"]).index(tmp_path / "a.idx")
    before = (tmp_path / "a.idx").read_bytes()
    [row] = Corpus.from_texts(["market, market, zebra"]).keywords(
        background=tmp_path / "a.idx", scheme="ratio", plain=True
    )
    assert {own["term"]: own["score"] for own in row["keywords"]} == pytest.approx(
        {"zebra": 10 / 3, "market": 2 / 3 * 10 / 9}
    )
    assert (tmp_path / "a.idx").read_bytes() == before


def test_frequencies_are_read_once_for_many_texts(folder, index, monkeypatch):
    saved, files = Corpus(index), Corpus(folder)
    for number, text in enumerate(TEXTS["zh"] + TEXTS["ru"]):
        assert list(saved.keywords(text=text)) == list(files.keywords(text=text))
        if number == 1:
            monkeypatch.delattr("pipeline.index.segments.unpack_counts")


def test_a_background_lends_its_options_to_that_call_alone(tmp_path):
    Corpus.from_texts(["电池很贵。"], lang="zh").index(tmp_path / "a.idx")
    corpus = Corpus.from_texts(["Solar panels cover the roof."])
    calls = ({"background": tmp_path / "a.idx"}, {}) * 2
    assert [corpus.keywords(**options)[0]["lang"] for options in calls] == ["zh", "en", "zh", "en"]


def test_options_are_recorded_and_conflicts_name_the_fix(tmp_path):
    (tmp_path / "a.csv").write_text("title,body\nA cat,A big dog\n")
    Corpus(tmp_path / "a.csv", lang="en", synonyms=["feline, cat"], text_column="title").index(tmp_path / "a.idx")
    (tmp_path / "a.csv").write_text("title,body\nA cat,A big dog\nMore cats,A fox\n")
    assert Corpus(tmp_path / "a.csv").index(tmp_path / "a.idx") == summary(added=1, unchanged=1)
    assert [terms(row) for row in Corpus(tmp_path / "a.idx").keywords()] == [["feline"]] * 2
    with pytest.raises(UsageError, match="built with --lang en: leave out --lang, or build a new index"):
        Corpus(tmp_path / "a.idx", lang="zh")
    with pytest.raises(UsageError, match="built with no --terms"):
        Corpus(tmp_path / "a.csv", terms=["big dog"]).index(tmp_path / "a.idx")


def test_text_is_analysed_again_after_an_analyser_changes(folder, index):
    with closing(sqlite3.connect(index)) as database, database:
        database.execute("""UPDATE settings SET value = '{"zh": "older"}' WHERE name = 'analysers'""")
        database.execute("DELETE FROM postings")
    with pytest.warns(PipelineWarning, match="analysed again"):
        assert answers(index) == answers(folder)
    assert rows("index", "-o", index) == [summary(unchanged=16)]
    assert not SavedIndex(str(index)).database.is_stale and answers(index) == answers(folder)


def test_a_truncated_foreign_or_newer_file_is_refused_untouched(folder, index):
    whole = index.read_bytes()
    with closing(sqlite3.connect(index.with_name("other"))) as database:
        database.execute("CREATE TABLE t (x)")
    damaged = {
        "truncated": whole[:-1],
        "not an index": index.with_name("other").read_bytes(),
        "newer": whole[:63] + b"\x09" + whole[64:],
    }
    for cause, content in [*damaged.items(), ("not an index", b"notes"), ("truncated", whole[:50])]:
        index.write_bytes(content)
        for call in (["search", index, "--query", "x"], ["index", folder, "-o", index]):
            done = run(*call)
            assert (done.returncode, f"{index}: " in done.stderr, cause in done.stderr) == (1, True, True), done.stderr
        assert index.read_bytes() == content


def test_readers_keep_their_state_and_a_second_writer_is_told(folder, index, monkeypatch):
    monkeypatch.setattr("pipeline.index.database._WRITER_WAIT_SECONDS", 0.1)
    reader = Corpus.open(index)
    rows("index", "-o", index, "--remove", "zh3.txt")
    assert reader.search("熊猫")[0]["hits"][0]["id"] == "zh3.txt"
    with closing(sqlite3.connect(index)) as writer:
        writer.execute("DELETE FROM postings")
        assert rows("search", index, "--query", "банк")[0]["hits"][0]["id"] == "ru3.txt"
        with pytest.raises(PipelineError, match="another run is updating it"):
            Corpus(folder).index(index)


def test_a_reader_can_tell_that_the_file_has_moved_on(folder, index):
    first = SavedIndex(str(index))
    with closing(sqlite3.connect(index)) as unfinished:
        unfinished.execute("DELETE FROM postings")
        assert not first.is_outdated()
    Corpus.from_texts(["more"]).index(index)
    second = SavedIndex(str(index))
    assert (first.is_outdated(), second.is_outdated()) == (True, False)
    index.unlink()
    assert not second.is_outdated()
    Corpus(folder).index(index)
    assert second.is_outdated()


def test_a_full_disk_leaves_the_old_state(index, tmp_path):
    source, before = write_jsonl(tmp_path / "more.jsonl", many(3000, "en")), answers(index)

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    done = subprocess.run(
        command("index", source, "-o", index), capture_output=True, text=True, preexec_fn=fill_disk, env=environment()
    )
    assert (done.returncode, len(done.stderr.splitlines()), str(index) in done.stderr) == (1, 1, True), done.stderr
    assert answers(index) == before


def state(path):
    with Corpus.open(path) as corpus:
        return corpus.ids, list(corpus.search(["solar code0x1 code1x1"], 400)), corpus.document("d0")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_writer_leaves_the_old_state_or_the_new(tmp_path):
    source, old, work = (
        write_jsonl(tmp_path / "a.jsonl", many(200, "en")),
        tmp_path / "old.idx",
        tmp_path / "work.idx",
    )
    Corpus(source, lang="en").index(old)
    write_jsonl(source, many(300, "en", seed=1))

    def update(kill_after):
        for path in tmp_path.glob("work.idx*"):
            path.unlink()
        shutil.copy(old, work)
        return forked(lambda: Corpus(source).index(work), kill_after)[0]

    seconds, chance = update(None), random.Random(0)
    states = [state(old), state(work)]
    assert states[0] != states[1]
    for _ in range(100):
        update(chance.uniform(0, 1.2 * seconds))
        assert state(work) in states
    Corpus(source).index(work)
    assert state(work) == states[1]
