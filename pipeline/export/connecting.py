"""Connecting to a database, with errors that never show its password."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sql

from pipeline.errors import PipelineError, UsageError, cause, require

_CONNECT_SECONDS = 10
# What a URL without a driver means: the module, and the extra that installs it.
_DRIVERS = {"mysql": ("pymysql", "mysql"), "mariadb": ("pymysql", "mysql"), "postgresql": ("psycopg", "postgresql")}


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


def is_mysql(connection: sql.Connection) -> bool:
    return connection.dialect.name in ("mysql", "mariadb")


@contextmanager
def connected(target: str) -> Iterator[sql.Connection]:
    url = _url(target)
    is_sqlite = url.get_backend_name() == "sqlite"
    is_new_file = is_sqlite and url.database and not os.path.exists(url.database)
    try:
        arguments: dict[str, Any] = {} if is_sqlite else {"connect_timeout": _CONNECT_SECONDS}
        if url.get_backend_name() == "postgresql":
            arguments["client_encoding"] = "utf8"  # or else a SQL_ASCII database answers in bytes
        with sql.create_engine(url, poolclass=sql.NullPool, connect_args=arguments).connect() as connection:
            yield connection
    except (sql.exc.SQLAlchemyError, ImportError) as error:
        reason = cause(getattr(error, "orig", None) or error)
        reason = reason.replace(url.password, "***") if url.password else reason
        raise PipelineError(f"{url.set(query={}).render_as_string()}: {reason}") from None
    finally:
        if is_new_file and url.database and os.path.exists(url.database) and not os.path.getsize(url.database):
            os.remove(url.database)
