"""Taking removed documents out of an index file."""

from collections.abc import Sequence

from pipeline.index.database import Database
from pipeline.index.details import delete_details

_MOST_BLANK_SHARE = 0.25  # of the stored texts


def erase(database: Database, slots: Sequence[int]) -> None:
    """A text is overwritten where it lies. Deleting its row would move other rows, and leave stray copies of them."""
    database.for_each("UPDATE texts SET text = zeroblob(length(text)) WHERE slot = ?", zip(slots))
    database.for_each("DELETE FROM documents WHERE slot = ?", zip(slots))
    delete_details(database, slots)
    database.set("blank_texts", database.settings.get("blank_texts", 0) + len(slots))


def is_wasteful(database: Database) -> bool:
    blank_texts: int = database.settings.get("blank_texts", 0)
    return blank_texts > _MOST_BLANK_SHARE * (blank_texts + len(database.order))


def purge(database: Database) -> None:
    """Give back the room of erased texts. The whole file is then rewritten, which leaves no copy of anything."""
    database.rows("DELETE FROM texts WHERE slot NOT IN (SELECT slot FROM documents)")
    database.set("blank_texts", 0)
    database.ask_for_wipe()
