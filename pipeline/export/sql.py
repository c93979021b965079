"""The matrix as four tables in MySQL, MariaDB, PostgreSQL or SQLite."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

import numpy as np
import sqlalchemy as sql
from scipy.sparse import csr_matrix

from pipeline.errors import PipelineError, UsageError, cause, require
from pipeline.export.files import LONGEST_TERM, bounded, long_form
from pipeline.export.matrix import Matrix

TABLES = ("items", "tf", "df", "tfidf")
_LONGEST_ID = 400  # with the longest term, this fits every server's limit on a key
_CONNECT_SECONDS = 10
# What a URL without a driver means: the module, and the extra that installs it.
_DRIVERS = {"mysql": ("pymysql", "mysql"), "mariadb": ("pymysql", "mysql"), "postgresql": ("psycopg", "postgresql")}

Chunks = Iterator[list[tuple[Any, ...]]]


def _url(target: str) -> sql.URL:
    if "://" not in target:
        return sql.URL.create("sqlite", database=os.path.abspath(target))
    try:
        url = sql.make_url("postgresql" + target[8:] if target.startswith("postgres://") else target)
    except (sql.exc.ArgumentError, ValueError):
        url = None
    # The message never repeats the URL: any part of it could be a piece of the password.
    if url is None or (url.get_backend_name() != "sqlite" and "@" in f"{url.host}{url.database}"):
        raise UsageError("the database URL is malformed; in a password, write @ as %40 and / as %2F")
    if url.get_backend_name() not in ("sqlite", *_DRIVERS):
        raise UsageError(f"cannot export to '{url.get_backend_name()}': choose from sqlite, {', '.join(_DRIVERS)}")
    if url.drivername in _DRIVERS:
        require(*_DRIVERS[url.drivername])
        url = url.set(drivername=f"{url.drivername}+{_DRIVERS[url.drivername][0]}")
    return url


def _is_mysql(connection: sql.Connection) -> bool:
    return connection.dialect.name in ("mysql", "mariadb")


@contextmanager
def connected(target: str) -> Iterator[sql.Connection]:
    url = _url(target)
    is_sqlite = url.get_backend_name() == "sqlite"
    is_new_file = is_sqlite and url.database and not os.path.exists(url.database)
    try:
        arguments = {} if is_sqlite else {"connect_timeout": _CONNECT_SECONDS}
        with sql.create_engine(url, poolclass=sql.NullPool, connect_args=arguments).connect() as connection:
            yield connection
    except (sql.exc.SQLAlchemyError, ImportError) as error:
        reason = cause(getattr(error, "orig", None) or error)
        reason = reason.replace(url.password, "***") if url.password else reason
        raise PipelineError(f"{url.set(query={}).render_as_string()}: {reason}") from None
    finally:
        if is_new_file and url.database and os.path.exists(url.database) and not os.path.getsize(url.database):
            os.remove(url.database)


def existing_tables(connection: sql.Connection, replace: bool) -> list[str]:
    inspector = sql.inspect(connection)
    existing = [name for name in TABLES if inspector.has_table(name)]
    if existing and not replace:
        raise PipelineError(f"the database already has the tables {', '.join(existing)}; add --replace to replace them")
    return existing


def _draft_tables(connection: sql.Connection, suffix: str) -> list[sql.Table]:
    # MySQL's default collation takes はは for ばば and ёж for еж, and its plain binary one ignores trailing spaces.
    collation = "utf8mb4_nopad_bin" if getattr(connection.dialect, "is_mariadb", False) else "utf8mb4_0900_bin"
    item, tag = (sql.String(size, collation if _is_mysql(connection) else None) for size in (_LONGEST_ID, LONGEST_TERM))
    columns: dict[str, dict[str, Any]] = {
        "items": {"id": item},
        "tf": {"item": item, "tag": tag, "times": sql.Integer()},
        "df": {"tag": tag, "times": sql.Integer()},
        "tfidf": {"item": item, "tag": tag, "tfidf": sql.Double()},
    }
    metadata = sql.MetaData()
    return [
        sql.Table(
            name + suffix,
            metadata,
            *(
                sql.Column(column, kind, primary_key=kind in (item, tag), nullable=False)
                for column, kind in columns[name].items()
            ),
        )
        for name in TABLES
    ]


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


def _swap(connection: sql.Connection, suffix: str, existing: list[str]) -> None:
    if _is_mysql(connection):  # it has no transactions for tables, but one RENAME is atomic
        moves = [
            *(f"{name} TO {name}{suffix}_old" for name in existing),
            *(f"{name}{suffix} TO {name}" for name in TABLES),
        ]
        statements = [f"RENAME TABLE {', '.join(moves)}", *(f"DROP TABLE {name}{suffix}_old" for name in existing)]
    else:
        statements = [
            *(f"DROP TABLE {name}" for name in existing),
            *(f"ALTER TABLE {name}{suffix} RENAME TO {name}" for name in TABLES),
        ]
    for statement in statements:
        connection.exec_driver_sql(statement)


def export_tables(matrix: Matrix, target: str, replace: bool) -> None:
    """Fill tables under other names, then swap them in, so that a failure leaves the old ones whole."""
    contents, suffix = _contents(matrix), f"_{secrets.token_hex(4)}"
    with connected(target) as connection:
        tables = _draft_tables(connection, suffix)
        try:
            if connection.dialect.name == "sqlite":  # its driver would commit each CREATE and DROP at once
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                # Otherwise a user's view on the old tables stops the swap.
                connection.exec_driver_sql("PRAGMA legacy_alter_table = ON")
            for table, chunks in zip(tables, contents, strict=True):
                table.create(connection)
                _fill(connection, table, chunks)
            sql.Index(f"tfidf_by_tag{suffix}", tables[-1].c.tag).create(connection)
            _swap(connection, suffix, existing_tables(connection, replace))
            connection.commit()
        except BaseException:
            if _is_mysql(connection):
                connection.invalidate()
                with suppress(PipelineError), connected(target) as again:
                    tables[0].metadata.drop_all(again)
            raise
