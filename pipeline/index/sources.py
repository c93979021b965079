"""The sources that an index knows: what makes one the same as last time, and how it is read."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain, count

from xxhash import xxh3_64_hexdigest

from pipeline.errors import UsageError
from pipeline.index.database import Database
from pipeline.index.file_cache import forget
from pipeline.options import ReadOptions
from pipeline.reading.catalog import ReadSource
from pipeline.reading.sources import Source, printable


def _read_options(stored: str) -> ReadOptions:
    options = ReadOptions(**json.loads(stored))
    return replace(options, text_columns=tuple(options.text_columns))


def stored_sources(database: Database) -> dict[int, Source]:
    """By their numbers, and without their documents."""
    rows = database.rows("SELECT id, label, key, intake FROM sources")
    with database.decoding():
        return {number: Source(label, key, _read_options(stored)) for number, label, key, stored in rows}


def _relative(database: Database, key: str | None) -> str | None:
    """A source's path as seen from the index, if it has one."""
    with suppress(ValueError):  # on Windows, another drive
        if key and os.path.isabs(key):
            return printable(os.path.relpath(key, os.path.dirname(database.real_path)))
    return None


def known_source(database: Database, source: Source) -> tuple[Source, int | None]:
    """The source with last time's reading options where the user gave none, and its number if it has one."""
    for (key,) in database.rows("SELECT key FROM sources WHERE relative = ?", _relative(database, source.key)):
        if not os.path.exists(key):  # the source and the index have moved together
            database.rows("UPDATE OR IGNORE sources SET key = ? WHERE key = ?", source.key, key)
    for number, stored in database.rows("SELECT id, intake FROM sources WHERE key = ?", source.key):
        with database.decoding():
            saved = _read_options(stored)
        options = replace(saved, **{name: value for name, value in asdict(source.read_options).items() if value})
        if options != saved:
            forget(database, number)
        return replace(source, read_options=options), number
    return source, None


def stream_key(ids: list[str], digests: list[int]) -> str:
    """A stream has no name to be known by later, so each different one is a source of its own."""
    return f"stream:{xxh3_64_hexdigest(repr((ids, digests)).encode())}"


def record_source(database: Database, read: ReadSource, key: str) -> tuple[int, bool]:
    """The number of a source that was read, and whether the options it was read with are now its stored ones."""
    source = read.source
    read_options = json.dumps(asdict(source.read_options))
    labels = chain([source.label], (f"{source.label} ({n})" for n in count(2)))
    label = next(name for name in labels if not database.rows("SELECT id FROM sources WHERE label = ?", name))
    database.rows("INSERT OR IGNORE INTO sources VALUES (NULL, ?, ?, ?, NULL)", key, label, read_options)
    with database.decoding():
        [(number, stored)] = database.rows("SELECT id, intake FROM sources WHERE key = ?", key)
    is_kept = stored == read_options or not read.unread_files  # options that made files fail are not
    values = (read_options if is_kept else stored, _relative(database, source.key), number)
    database.rows("UPDATE sources SET intake = ?, relative = ? WHERE id = ?", *values)
    return number, is_kept


def source_named(database: Database, name: str) -> int:
    """The source at a path, which need not exist any more, or else the one that was given under this name."""
    key, label = printable(os.path.realpath(name)), printable(name.rstrip("/" + os.sep) or name)
    for column, value in (("key", key), ("relative", _relative(database, key)), ("label", label)):
        for (number,) in database.rows(f"SELECT id FROM sources WHERE {column} = ?", value):
            with database.decoding():
                return int(number)
    labels = [repr(source.label) for source in stored_sources(database).values()]
    listed = ", ".join(labels[:20]) + " and more" * (len(labels) > 20)
    raise UsageError(f"{database.path} has no source '{name}'; it has {listed or 'none'}")


def delete_source(database: Database, number: int) -> None:
    forget(database, number)
    database.rows("DELETE FROM sources WHERE id = ?", number)
