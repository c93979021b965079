"""Documents' titles, dates and columns. They are stored field by field, so a filter reads only its own column."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain

import orjson

from pipeline.index.blocks import pack, unpack
from pipeline.index.database import Database

# A column's field is its name after a colon. `_LAYOUT` holds the names of a document's own columns, in order.
TITLE, DATE, _LAYOUT, _COLUMN = "title", "date", "layout", ":"
_BLOCK_SLOTS = 256
_EMPTY_BLOCK = ("",) * _BLOCK_SLOTS
_KEPT_BLOCKS = 2048


Details = tuple[Mapping[str, str], str, str]  # a document's columns, title and date


@lru_cache(1024)
def _names_in(layout: str) -> list[str]:
    return orjson.loads(layout) if layout else []


@lru_cache(1024)
def _layout_of(names: tuple[str, ...]) -> str:
    return orjson.dumps(names).decode() if names else ""


def _cells(database: Database, packed: bytes) -> list[str]:
    with database.decoding():
        cells: list[str] = orjson.loads(unpack(packed))
        return cells


def _read_block(database: Database, field: str, block: int) -> Sequence[str]:
    for (packed,) in database.rows("SELECT cells FROM details WHERE block = ? AND field = ?", block, field):
        return _cells(database, packed)
    return _EMPTY_BLOCK


class DetailReader:
    def __init__(self, database: Database) -> None:
        self._block = lru_cache(_KEPT_BLOCKS)(partial(_read_block, database))

    def field(self, name: str, slots: Sequence[int]) -> list[str]:
        blocks = {block: self._block(name, block) for block in {slot // _BLOCK_SLOTS for slot in slots}}
        return [blocks[slot // _BLOCK_SLOTS][slot % _BLOCK_SLOTS] for slot in slots]

    def column(self, name: str, slots: Sequence[int]) -> list[str]:
        return self.field(_COLUMN + name, slots)

    def column_names(self, slots: Sequence[int]) -> list[str]:
        layouts = dict.fromkeys(self.field(_LAYOUT, slots))
        return list(dict.fromkeys(chain.from_iterable(map(_names_in, layouts))))

    def columns_of(self, slots: Sequence[int]) -> list[dict[str, str]]:
        return [
            {name: self._block(_COLUMN + name, slot // _BLOCK_SLOTS)[slot % _BLOCK_SLOTS] for name in _names_in(layout)}
            for slot, layout in zip(slots, self.field(_LAYOUT, slots), strict=True)
        ]

    def of(self, slots: Sequence[int]) -> list[Details]:
        return list(zip(self.columns_of(slots), self.field(TITLE, slots), self.field(DATE, slots), strict=True))


def _by_block(slots: Iterable[int]) -> Mapping[int, list[int]]:
    slots_of_block = defaultdict(list)
    for slot in slots:
        slots_of_block[slot // _BLOCK_SLOTS].append(slot)
    return slots_of_block


def _stored_fields(database: Database, block: int) -> dict[str, list[str]]:
    rows = database.rows("SELECT field, cells FROM details WHERE block = ?", block)
    return {field: _cells(database, packed) for field, packed in rows}


def _write_block(database: Database, block: int, fields: Mapping[str, list[str]]) -> None:
    database.rows("DELETE FROM details WHERE block = ?", block)
    rows = [(field, block, pack(orjson.dumps(cells))) for field, cells in fields.items() if any(cells)]
    database.for_each("INSERT INTO details VALUES (?, ?, ?)", rows)


def add_details(database: Database, details_of_slot: Mapping[int, Details]) -> None:
    for block, slots in _by_block(slot for slot, details in details_of_slot.items() if any(details)).items():
        fields = defaultdict(lambda: list(_EMPTY_BLOCK), _stored_fields(database, block))
        for slot in slots:
            (columns, title, date), place = details_of_slot[slot], slot % _BLOCK_SLOTS
            fields[TITLE][place], fields[DATE][place], fields[_LAYOUT][place] = title, date, _layout_of(tuple(columns))
            for name, cell in columns.items():
                fields[_COLUMN + name][place] = cell
        _write_block(database, block, fields)


def delete_details(database: Database, doomed: Iterable[int]) -> None:
    for block, slots in _by_block(doomed).items():
        if fields := _stored_fields(database, block):
            for cells in fields.values():
                for slot in slots:
                    cells[slot % _BLOCK_SLOTS] = ""
            _write_block(database, block, fields)
