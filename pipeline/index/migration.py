"""Format 1, which kept each document's columns beside its text, and had no titles or dates.

Its counts were made by older rules, so only its documents are ever read.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import orjson

from pipeline.index.blocks import unpack
from pipeline.index.database import Database
from pipeline.index.details import Details, add_details
from pipeline.index.schema import FORMAT_VERSION, creation
from pipeline.index.sources import stream_key
from pipeline.options import ReadOptions
from pipeline.reading.columns import choose_columns
from pipeline.reading.documents import digest_of

_ROWS_AT_ONCE = 1024


@lru_cache(1024)
def _title_and_date_names(names: tuple[str, ...]) -> tuple[str, str]:
    found = choose_columns([*names, "\0"], [], ReadOptions(text_columns=("\0",)))  # the text is no longer among them
    return found.title, found.date


def _details(packed_columns: bytes | None) -> Details:
    if not packed_columns:
        return {}, "", ""
    columns = orjson.loads(unpack(packed_columns))
    title, date = (columns.get(name, "").strip() for name in _title_and_date_names(tuple(columns)))
    return columns, title, date


def format_1_details(database: Database, slots: Sequence[int]) -> list[Details]:
    with database.decoding():
        return [_details(columns) for (columns,) in database.by_slot("texts", "columns", slots)]


def _move_details(database: Database) -> None:
    slots = sorted(database.order.tolist())
    for start in range(0, len(slots), _ROWS_AT_ONCE):
        details = format_1_details(database, run := slots[start : start + _ROWS_AT_ONCE])
        add_details(database, dict(zip(run, details, strict=True)))
        # A digest now covers the title and date, or the next update would take these documents for changed.
        with database.decoding():
            texts = database.by_slot("texts", "text", run)
            digests = [digest_of(unpack(text), *own) for (text,), own in zip(texts, details, strict=True)]
        database.for_each("UPDATE documents SET digest = ? WHERE slot = ?", zip(digests, run, strict=True))


def _rename_streams(database: Database) -> None:
    """A stream is known by its documents' digests."""
    rows = database.by_slot("documents", "source, own_id, digest", database.order.tolist())
    for source, run in groupby(rows, lambda row: row[0]):
        _, ids, digests = map(list, zip(*run, strict=True))
        statement = "UPDATE OR IGNORE sources SET key = ? WHERE id = ? AND key LIKE 'stream:%'"
        database.rows(statement, stream_key(ids, digests), source)


def migrate(database: Database) -> None:
    """Bring the tables to today's format, within the update that then counts all the text again."""
    database.rows(creation("details"))
    _move_details(database)
    _rename_streams(database)
    for statement in (
        "ALTER TABLE texts RENAME TO old_texts",
        creation("texts"),
        "INSERT INTO texts SELECT slot, text FROM old_texts",
        "DROP TABLE old_texts",
        f"PRAGMA user_version = {FORMAT_VERSION}",
    ):
        database.rows(statement)
    database.set_array("order", database.order)
    database.format = FORMAT_VERSION
    database.ask_for_wipe()  # gives back the old tables' room, and clears what format 1 left of removed text
