"""Exports to real MariaDB, PostgreSQL and SQLite."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager

import pytest
import sqlalchemy
from conftest import needs, run
from pytest import approx

from pipeline import Corpus, PipelineError
from pipeline.export import sql

pytestmark = pytest.mark.xdist_group("sql")
PASSWORD = "s3cret"
WEIGHTS = """
SELECT tf.item, tf.tag, ln(tf.times + 1e0) / ln(CASE WHEN sizes.terms = 1 THEN 2e0 ELSE sizes.terms END)
                        * ((ln(corpus.size) - ln(df.times)) / ln(2e0) + 1)
FROM tf JOIN df ON df.tag = tf.tag
JOIN (SELECT item, count(*) AS terms FROM tf GROUP BY item) AS sizes ON sizes.item = tf.item
CROSS JOIN (SELECT count(*) AS size FROM items) AS corpus"""
OVERLAPS = """
SELECT own.item, other.item, sum(own.tfidf * other.tfidf) / sqrt(max(norms.square) * sum(other.tfidf * other.tfidf))
FROM tfidf AS own JOIN tfidf AS other ON other.tag = own.tag AND other.item <> own.item
JOIN (SELECT item, sum(tfidf * tfidf) AS square FROM tfidf GROUP BY item) AS norms ON norms.item = own.item
GROUP BY own.item, other.item"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def query(url, statement):
    with sql.connected(url) as connection:
        result = connection.exec_driver_sql(statement)
        found = [tuple(row) for row in result] if result.returns_rows else None
        connection.commit()
        return found


@contextmanager
def server(set_up, start, url):
    """Database servers refuse to run as root."""
    who = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if who:
            shutil.chown(folder, "nobody")
        subprocess.run([part.format(folder) for part in set_up], check=True, capture_output=True, cwd=folder, **who)
        with subprocess.Popen(
            [part.format(folder) for part in start], stderr=subprocess.DEVNULL, cwd=folder, **who
        ) as process:
            try:
                for attempt in range(300, -1, -1):
                    try:
                        query(url, "SELECT 1")
                        break
                    except PipelineError:
                        assert attempt and process.poll() is None
                        time.sleep(0.1)
                yield
            finally:
                process.terminate()


@contextmanager
def mariadb():
    program, port = (needs("MariaDB", shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")), free_port())
    set_up = [
        "mariadb-install-db",
        "--no-defaults",
        "--datadir={}/data",
        "--auth-root-authentication-method=normal",
        "--skip-test-db",
    ]
    start = [
        program,
        "--no-defaults",
        "--datadir={}/data",
        "--socket={}/socket",
        f"--port={port}",
        "--bind-address=127.0.0.1",
    ]
    with server(set_up, start, root := f"mysql://root@127.0.0.1:{port}"):
        query(root, "CREATE DATABASE news")  # with the server's default character set, which is not Unicode
        query(root, f"GRANT ALL ON news.* TO analyst@localhost IDENTIFIED BY '{PASSWORD}'")
        yield f"mysql://analyst:{PASSWORD}@127.0.0.1:{port}/news"


@contextmanager
def postgresql():
    program = needs(
        "PostgreSQL", max(glob.glob("/usr/lib/postgresql/*/bin/postgres"), default=shutil.which("postgres"))
    )
    url = f"postgresql://analyst:{PASSWORD}@127.0.0.1:{(port := free_port())}/postgres"
    set_up = [
        os.path.join(os.path.dirname(program), "initdb"),
        "-D",
        "{}/data",
        "-U",
        "analyst",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync",
    ]
    with server(set_up, [program, "-D", "{}/data", "-k", "{}", "-p", str(port), "-h", "127.0.0.1"], url):
        yield url


@contextmanager
def sqlite():
    with tempfile.TemporaryDirectory() as folder:
        yield os.path.join(folder, "a.sqlite")


@pytest.fixture(scope="module", params=[mariadb, postgresql, sqlite])
def url(request):
    with request.param() as url:
        yield url


def test_the_servers_own_arithmetic_equals_ours(url):
    assert run("export", "corpora/ja", "--raw", "--max-terms", 100, "--output", url, "--replace").returncode == 0
    corpus = Corpus("corpora/ja", raw=True)
    matrix = corpus.matrix("harman")
    ours = {
        (matrix.ids[row], matrix.vocabulary[column]): weight for (row, column), weight in matrix.weights.todok().items()
    }
    for statement in (WEIGHTS, "SELECT item, tag, tfidf FROM tfidf"):
        assert {(item, tag): float(weight) for item, tag, weight in query(url, statement)} == approx(ours, abs=1e-8)
    similar = corpus.similar(scheme="harman", max_terms=100, measure="overlap")
    overlaps = {(row["id"], own["id"]): own["score"] for row in similar for own in row["similar"]}
    assert {(own, other): score for own, other, score in query(url, OVERLAPS)} == approx(overlaps, abs=1e-8)


def test_terms_and_ids_that_collations_confuse_stay_apart(url):
    texts = {"a": "はは ばば ёж еж A a 𠮷 😀", "A": "%s ' \\ \0 " + "x" * 900, "a ": "\u3000 "}
    corpus = Corpus.from_texts(texts, lang="zh", raw=True)
    corpus.export(url, replace=True, max_terms=2)
    assert sorted(query(url, "SELECT id FROM items")) == [("A",), ("a",), ("a ",)]
    assert query(url, "SELECT count(*) FROM tf JOIN df ON df.tag = tf.tag") == [(corpus.matrix().counts.nnz,)]
    assert query(url, "SELECT count(*) FROM tfidf") == [(6,)]


def test_old_tables_survive_a_refusal_and_a_failure(url, monkeypatch):
    Corpus.from_texts({"old": "cat"}).export(url, replace=True)
    done = run("export", "corpora/ru", "--output", url)
    assert (done.returncode, "add --replace" in done.stderr) == (1, True)
    monkeypatch.setattr(sql, "bounded", lambda term: "same")  # breaks the primary key halfway
    with pytest.raises(PipelineError) as caught:
        Corpus("corpora/ru").export(url, replace=True)
    assert PASSWORD not in str(caught.value)
    assert query(url, "SELECT item, tag, times FROM tf") == [("old", "cat", 1)]
    with sql.connected(url) as connection:
        assert sorted(sqlalchemy.inspect(connection).get_table_names()) == sorted(sql.TABLES)


@pytest.mark.parametrize(
    "pattern",
    [
        "mysql://me:s3cret@127.0.0.1:{}/x",
        "postgres://me@127.0.0.1:{}/x?password=s3cret",
        "mysql://me:a@s3cret@127.0.0.1:{}/x",
        "oracle://me:s3cret@127.0.0.1:{}/x",
    ],
)
def test_no_message_shows_a_password(pattern):
    for name in ("export", "keywords"):
        done = run(name, "corpora/ru", "--output", pattern.format(free_port()))
        assert done.returncode and len(done.stderr.splitlines()) == 1 and "s3cret" not in done.stderr
