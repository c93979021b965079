"""Exports to real MySQL, MariaDB, PostgreSQL and SQLite."""

import pytest
import sqlalchemy
from conftest import run
from pytest import approx
from servers import PASSWORD, free_port, mariadb, mysql, postgresql, query, sqlite

from pipeline import Corpus, PipelineError
from pipeline.export import sql

pytestmark = pytest.mark.xdist_group("sql")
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


@pytest.fixture(scope="module", params=[mysql, mariadb, postgresql, sqlite])
def server_url(request):
    with request.param() as url:
        yield url


@pytest.fixture
def url(server_url):
    yield server_url
    query(server_url, "DROP VIEW IF EXISTS best")
    for name in ("notes", *reversed(sql.TABLES)):
        query(server_url, f"DROP TABLE IF EXISTS {name}")


def table_names(url):
    with sql.connected(url) as connection:
        return set(sqlalchemy.inspect(connection).get_table_names())


def add_notes(url, on_delete="NO ACTION"):
    """A table of the user's own, with a foreign key to `items`."""
    with sql.connected(url) as connection:
        items = sqlalchemy.Table("items", sqlalchemy.MetaData(), autoload_with=connection)
        refers = sqlalchemy.ForeignKey(items.c.id, ondelete=on_delete)
        sqlalchemy.Table("notes", items.metadata, sqlalchemy.Column("item", items.c.id.type, refers)).create(connection)
        connection.commit()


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
    assert table_names(url) == set(sql.TABLES)


@pytest.mark.parametrize("on_delete", ["NO ACTION", "CASCADE"])
def test_the_users_keys_views_and_columns_outlive_a_replacement(url, on_delete):
    Corpus.from_texts({"stays": "cat cat", "goes": "dog"}).export(url)
    add_notes(url, on_delete)
    query(url, "INSERT INTO notes VALUES ('stays')")
    query(url, "CREATE VIEW best AS SELECT item, tag, times FROM tf")
    query(url, "ALTER TABLE items ADD COLUMN stars INTEGER")
    query(url, "UPDATE items SET stars = 5")
    corpus = Corpus.from_texts({"stays": "cat", "comes": "cat bird"})
    corpus.export(url, replace=True)
    assert sorted(query(url, "SELECT * FROM best")) == [("comes", "bird", 1), ("comes", "cat", 1), ("stays", "cat", 1)]
    assert sorted(query(url, "SELECT * FROM df")) == [("bird", 1), ("cat", 2)]
    assert sorted(own for (own,) in query(url, "SELECT tfidf FROM tfidf")) == sorted(
        corpus.matrix("harman").weights.data
    )
    assert sorted(query(url, "SELECT * FROM items")) == [("comes", None), ("stays", 5)]
    assert query(url, "SELECT * FROM notes") == [("stays",)]
    assert table_names(url) == {*sql.TABLES, "notes"}


def test_a_row_that_the_user_refers_to_is_never_orphaned(url):
    Corpus.from_texts({"old": "cat"}).export(url)
    add_notes(url)
    query(url, "INSERT INTO notes VALUES ('old')")
    with pytest.raises(PipelineError, match="nothing was replaced, since a foreign key refers to rows of 'items'"):
        Corpus.from_texts({"new": "dog"}).export(url, replace=True)
    assert (query(url, "SELECT * FROM items"), query(url, "SELECT * FROM tf")) == ([("old",)], [("old", "cat", 1)])
    assert table_names(url) == {*sql.TABLES, "notes"}


def test_a_table_of_another_shape_is_replaced_unless_something_depends_on_it(url):
    query(url, "CREATE TABLE items (id INTEGER PRIMARY KEY)")
    add_notes(url)
    done = run("export", "missing.txt", "--output", url, "--replace")  # refused before anything is read
    assert done.returncode == 1 and "would break" in done.stderr and "notes" in done.stderr
    query(url, "DROP TABLE notes")
    Corpus.from_texts({"new": "dog"}).export(url, replace=True)
    assert (query(url, "SELECT * FROM items"), table_names(url)) == ([("new",)], set(sql.TABLES))


def test_postgresql_grants_and_a_database_without_an_encoding():
    with postgresql() as first:
        with sql.connected(first) as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("CREATE DATABASE plain ENCODING 'SQL_ASCII' TEMPLATE template0")
        url, name = first.removesuffix("postgres") + "plain", "文" * 400
        query(url, "CREATE ROLE reader; CREATE TABLE df (n INTEGER); GRANT SELECT ON df TO reader")
        with pytest.raises(PipelineError, match="would break a grant"):
            Corpus.from_texts(["cat"]).export(url, replace=True)
        query(url, "REVOKE SELECT ON df FROM reader")
        Corpus.from_texts(["cat"]).export(url, replace=True)
        query(url, "GRANT SELECT ON tf TO reader")
        Corpus.from_texts({name: "кот"}).export(url, replace=True)
        assert query(url, "SELECT *, has_table_privilege('reader', 'tf', 'SELECT') FROM tf") == [(name, "кот", 1, True)]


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
