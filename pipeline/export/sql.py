"""The matrix as four tables in MySQL, MariaDB, PostgreSQL or SQLite."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
import sqlalchemy as sql
from scipy.sparse import csr_matrix

from pipeline.errors import PipelineError
from pipeline.export.connecting import connected, is_mysql
from pipeline.export.files import LONGEST_TERM, bounded, long_form
from pipeline.export.matrix import Matrix
from pipeline.export.replacing import Drafts, kept_and_dropped, put_in_place

TABLES = ("items", "tf", "df", "tfidf")
_LONGEST_ID = 400  # with the longest term, this fits every server's limit on a key

Chunks = Iterator[list[tuple[Any, ...]]]


def _counts_bytes(connection: sql.Connection) -> bool:
    return (
        connection.dialect.name == "postgresql" and connection.scalar(sql.text("SHOW server_encoding")) == "SQL_ASCII"
    )


def _draft_tables(connection: sql.Connection, suffix: str) -> Drafts:
    # MySQL's default collation takes はは for ばば and ёж for еж, and its plain binary one ignores trailing spaces.
    collation = "utf8mb4_nopad_bin" if getattr(connection.dialect, "is_mariadb", False) else "utf8mb4_0900_bin"
    options: dict[str, Any] = {f"{connection.dialect.name}_engine": "InnoDB"} if is_mysql(connection) else {}
    unit = 4 if _counts_bytes(connection) else 1
    item, tag = (sql.String(unit * size, collation if options else None) for size in (_LONGEST_ID, LONGEST_TERM))
    columns: dict[str, dict[str, Any]] = {
        "items": {"id": item},
        "tf": {"item": item, "tag": tag, "times": sql.Integer()},
        "df": {"tag": tag, "times": sql.Integer()},
        "tfidf": {"item": item, "tag": tag, "tfidf": sql.Double()},
    }
    metadata = sql.MetaData()
    return {
        name: sql.Table(
            name + suffix,
            metadata,
            *(
                sql.Column(column, kind, primary_key=kind in (item, tag), nullable=False)
                for column, kind in columns[name].items()
            ),
            **options,
        )
        for name in TABLES
    }


def _contents(matrix: Matrix) -> list[Chunks]:
    if long := next((name for name in matrix.ids if len(name) > _LONGEST_ID or "\0" in name), None):
        raise PipelineError(
            f"the id '{long[:60]}' is over {_LONGEST_ID} characters or holds a NUL, so it cannot be a key"
        )
    ids, tags = np.array(matrix.ids, object), np.array(list(map(bounded, matrix.vocabulary)), object)

    def cells(values: csr_matrix) -> Chunks:
        return (
            list(zip(ids[row], tags[column], value.tolist(), strict=True)) for row, column, value in long_form(values)
        )

    df = np.bincount(matrix.counts.indices, minlength=len(tags)).tolist()
    return [
        iter([list(zip(ids))]),
        cells(matrix.counts),
        iter([list(zip(tags, df, strict=True))]),
        cells(matrix.weights),
    ]


def _fill(connection: sql.Connection, table: sql.Table, chunks: Chunks) -> None:
    if connection.dialect.driver == "psycopg":  # several times faster than its INSERT
        try:
            with connection.connection.cursor().copy(f"COPY {table.name} FROM STDIN") as copy:
                for row in chain.from_iterable(chunks):
                    copy.write_row(row)
        except connection.dialect.loaded_dbapi.Error as error:
            raise sql.exc.DBAPIError(None, None, error) from None
        return
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    for rows in filter(None, chunks):
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({', '.join([mark] * len(table.columns))})", rows)


def check_target(target: str, replace: bool) -> None:
    with connected(target) as connection:
        kept_and_dropped(connection, _draft_tables(connection, ""), replace)


def export_tables(matrix: Matrix, target: str, replace: bool) -> None:
    """Fill tables under other names, then put them in place at once, so that a failure leaves the old ones whole."""
    contents, suffix = _contents(matrix), f"_{secrets.token_hex(4)}"
    with connected(target) as connection:
        drafts = _draft_tables(connection, suffix)
        try:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA foreign_keys = ON")
                # Otherwise a user's view on the old tables stops the swap.
                connection.exec_driver_sql("PRAGMA legacy_alter_table = ON")
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver would commit each CREATE and DROP at once
            for draft, chunks in zip(drafts.values(), contents, strict=True):
                draft.create(connection)
                _fill(connection, draft, chunks)
            kept, dropped = kept_and_dropped(connection, drafts, replace)
            if "tfidf" not in kept:
                sql.Index(f"tfidf_by_tag{suffix}", drafts["tfidf"].c.tag).create(connection)
            put_in_place(connection, drafts, kept, dropped)
            connection.commit()
        except BaseException:
            if is_mysql(connection):
                connection.invalidate()
                with suppress(PipelineError), connected(target) as again:
                    drafts["items"].metadata.drop_all(again)
            raise
