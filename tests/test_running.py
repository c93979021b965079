"""The command line as a process: its errors, workers, signals and temporary files."""

import json
import os
import pty
import signal
import subprocess
import sys
import termios
import time

import numpy as np
import psutil
import pytest
from conftest import ROOT, command, environment, run, write_jsonl
from samples import many

from pipeline import Corpus


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("large") / "ja.jsonl", many(12_000, "ja", sentences=6))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nowhere"], 1, "nowhere: No such file or directory"),
        (["corpora", "--lang", "xx"], 2, "unknown language 'xx'"),
        (["corpora", "--scheme", "xx"], 2, "unknown scheme 'xx'"),
        (["corpora", "--encoding", "xx"], 2, "unknown encoding 'xx'"),
        (["corpora", "--top", "0"], 2, "--top must be at least 1"),
        (["corpora", "--terms", "nowhere"], 1, "nowhere: No such file"),
        (["corpora", "--output", "a.xyz"], 2, "a.xyz: end the name with"),
        (["corpora", "--output", "nowhere/a.csv"], 1, "nowhere/a.csv: cannot write it"),
        (["corpora", "--frobnicate"], 2, "--frobnicate"),
        (["search", "corpora"], 2, "--query"),
        (["tokens", "corpora", "--format", "html"], 2, "HTML report only for"),
    ],
)
def test_a_mistake_gets_one_line(arguments, status, message):
    done = run(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (status, b"", 1)
    assert message in done.stderr


def test_other_sources_go_on_past_an_empty_or_missing_one(tmp_path):
    done = run("nowhere", tmp_path, "corpora/ru")
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 3)
    assert f"{tmp_path}: it holds no documents" in done.stderr and "nowhere" in done.stderr


def python(script, *arguments):
    done = subprocess.run(
        [sys.executable, *script, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment(),
        cwd=ROOT,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_small_input_loads_only_its_language_and_no_workers():
    script = "import sys, pipeline; pipeline.Corpus('corpora/ru').keywords(); print(*sys.modules)"
    loaded = set(python(["-c", script]).split())
    assert "pymorphy3" in loaded and not loaded & {"rjieba", "jieba", "fugashi", "scipy", "loky", "multiprocessing"}


def test_a_missing_extra_gives_the_install_command():
    script = (
        "import sys, pipeline\n"
        "sys.modules['pyarrow'] = None\n"
        "try: pipeline.Corpus('corpora/ru').export('a.parquet')\n"
        "except pipeline.PipelineError as error: print(error)\n"
    )
    assert f'pip install "{ROOT}[parquet]"' in python(["-c", script])


def test_a_script_with_no_guard_runs_once_where_workers_are_spawned(large, tmp_path):
    # A second thread rules out forking, so workers are spawned as on Windows and macOS.
    (tmp_path / "script.py").write_text(
        "import sys, threading, psutil, pipeline\n"
        "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
        "corpus = pipeline.Corpus(sys.argv[1], lang='ja', jobs=2)\n"
        "print(len(corpus.keywords()), sum('popen_loky' in str(p.cmdline()) for p in psutil.Process().children()))\n"
    )
    assert python([tmp_path / "script.py"], large) == "12000 2\n"


def test_numpy_strings_come_back_from_workers_as_text(large):
    with Corpus(large, lang="ja", jobs=2) as corpus:
        assert {row["term"] for row in corpus.explain(np.array(["chip"]))} == {"chip"}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("how", "status", "message"),
    [
        ("ctrl-c", 130, ""),
        ("terminate", 143, ""),
        ("kill", -9, ""),
        ("pipe", 141, ""),
        ("worker", 1, "a worker process died"),
    ],
)
def test_an_ended_job_leaves_nothing_behind(how, status, message, large, tmp_path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command(large, "--jobs", 2), env=environment(TMPDIR=str(tmp_path)), start_new_session=True, **pipes
    ) as job:
        wait_for(lambda: list(tmp_path.glob("*/*")))
        assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o700]
        workers = psutil.Process(job.pid).children()
        {
            "ctrl-c": lambda: os.killpg(job.pid, signal.SIGINT),
            "terminate": job.terminate,
            "kill": job.kill,
            "pipe": job.stdout.close,
            "worker": workers[0].kill,
        }[how]()
        if how != "pipe":
            job.stdout.read()
        errors = job.stderr.read().decode()
    assert job.returncode == status and message in errors and len(errors.strip().splitlines()) == bool(message), errors
    wait_for(lambda: all(map(is_gone, workers)))
    assert list(tmp_path.iterdir()) == []


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    with (
        subprocess.Popen(command(*arguments), stdout=theirs, stderr=theirs, cwd=ROOT, env=environment()),
        open(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        try:
            while piece := screen.read(4096):
                shown += piece
        except OSError:  # how Linux says that the other end has closed
            pass
    return shown.decode()


def test_a_terminal_gets_a_table_highlights_and_words():
    assert on_a_terminal("corpora/ru").split()[:5] == ["id", "lang", "rank", "term", "score"]
    assert "\x1b[1;31m谷歌\x1b[0m" in on_a_terminal("search", "corpora/zh", "--query", "谷歌")
    assert "no documents match 'квазар'" in on_a_terminal("search", "corpora/ru", "--query", "квазар")


def test_long_work_shows_progress(large, tmp_path):
    assert "counting" in on_a_terminal(large, "--jobs", 1, "--output", tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_bytes().splitlines()[-1])["id"] == "d11999"
