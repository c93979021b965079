"""The sources that an index knows: what makes one the same as last time, and how it is read."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain, count
from typing import Any

from xxhash import xxh3_64_hexdigest

from pipeline.options import Intake
from pipeline.reading.catalog import Shelved
from pipeline.reading.sources import Source, printable
from pipeline.store.database import Database
from pipeline.store.recall import forget


def _relative(database: Database, source: Source) -> str | None:
    """A source's path as seen from the index, if it has one."""
    with suppress(ValueError):  # on Windows, another drive
        if source.key and os.path.isabs(source.key):
            return printable(os.path.relpath(source.key, os.path.dirname(database.real_path)))
    return None


def known(database: Database, source: Source) -> tuple[Source, int | None]:
    """The source with last time's reading options where the user gave none, and its number if it has one."""
    for (key,) in database.rows("SELECT key FROM sources WHERE relative = ?", _relative(database, source)):
        if not os.path.exists(key):  # the source and the index have moved together
            database.rows("UPDATE OR IGNORE sources SET key = ? WHERE key = ?", source.key, key)
    for number, stored in database.rows("SELECT id, intake FROM sources WHERE key = ?", source.key):
        own: dict[str, Any] = json.loads(stored)
        own["text_columns"] = tuple(own["text_columns"])
        given = {name: value for name, value in asdict(source.intake).items() if value}
        if own | given != own:
            forget(database, number)
        return replace(source, intake=Intake(**own | given)), number
    return source, None


def record(database: Database, shelf: Shelved, content: object) -> tuple[int, bool]:
    """The number of a source that was read, and whether the options it was read with are now its stored ones."""
    source = shelf.source
    # A stream has no name to be known by later, so each different one is a source of its own.
    key = source.key or f"stream:{xxh3_64_hexdigest(repr(content).encode())}"
    intake = json.dumps(asdict(source.intake))
    taken = {label for (label,) in database.rows("SELECT label FROM sources")}
    label = next(own for own in chain([source.label], (f"{source.label} ({n})" for n in count(2))) if own not in taken)
    database.rows("INSERT OR IGNORE INTO sources VALUES (NULL, ?, ?, ?, NULL)", key, label, intake)
    [(number, stored)] = database.rows("SELECT id, intake FROM sources WHERE key = ?", key)
    is_kept = stored == intake or not shelf.failed_files  # options that made files fail are not
    values = (intake if is_kept else stored, _relative(database, source), number)
    database.rows("UPDATE sources SET intake = ?, relative = ? WHERE id = ?", *values)
    return number, is_kept
