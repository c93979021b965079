"""The sources that an index knows: what makes one the same as last time, and how it is read."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain, count
from typing import Any

from xxhash import xxh3_64_hexdigest

from pipeline.index.database import Database
from pipeline.index.file_cache import forget
from pipeline.options import ReadOptions
from pipeline.reading.catalog import ReadSource
from pipeline.reading.sources import Source, printable


def _relative(database: Database, source: Source) -> str | None:
    """A source's path as seen from the index, if it has one."""
    with suppress(ValueError):  # on Windows, another drive
        if source.key and os.path.isabs(source.key):
            return printable(os.path.relpath(source.key, os.path.dirname(database.real_path)))
    return None


def known_source(database: Database, source: Source) -> tuple[Source, int | None]:
    """The source with last time's reading options where the user gave none, and its number if it has one."""
    for (key,) in database.rows("SELECT key FROM sources WHERE relative = ?", _relative(database, source)):
        if not os.path.exists(key):  # the source and the index have moved together
            database.rows("UPDATE OR IGNORE sources SET key = ? WHERE key = ?", source.key, key)
    for number, stored in database.rows("SELECT id, intake FROM sources WHERE key = ?", source.key):
        saved: dict[str, Any] = json.loads(stored)
        saved["text_columns"] = tuple(saved["text_columns"])
        given = {name: value for name, value in asdict(source.read_options).items() if value}
        if saved | given != saved:
            forget(database, number)
        return replace(source, read_options=ReadOptions(**saved | given)), number
    return source, None


def record_source(database: Database, read: ReadSource, content: object) -> tuple[int, bool]:
    """The number of a source that was read, and whether the options it was read with are now its stored ones."""
    source = read.source
    # A stream has no name to be known by later, so each different one is a source of its own.
    key = source.key or f"stream:{xxh3_64_hexdigest(repr(content).encode())}"
    read_options = json.dumps(asdict(source.read_options))
    taken = {label for (label,) in database.rows("SELECT label FROM sources")}
    label = next(
        name for name in chain([source.label], (f"{source.label} ({n})" for n in count(2))) if name not in taken
    )
    database.rows("INSERT OR IGNORE INTO sources VALUES (NULL, ?, ?, ?, NULL)", key, label, read_options)
    [(number, stored)] = database.rows("SELECT id, intake FROM sources WHERE key = ?", key)
    is_kept = stored == read_options or not read.failed_files  # options that made files fail are not
    values = (read_options if is_kept else stored, _relative(database, source), number)
    database.rows("UPDATE sources SET intake = ?, relative = ? WHERE id = ?", *values)
    return number, is_kept
