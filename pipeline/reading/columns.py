"""Finding a table's text, id, title and date columns."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.options import ReadOptions
from pipeline.reading.cells import Shape, has_letters, is_mostly, shape_of, volume
from pipeline.reading.column_names import (
    ABSTRACT_NAMES,
    BODY_NAMES,
    DATE_NAMES,
    DATE_WORD,
    ID_NAMES,
    LOOSE_TITLE_NAMES,
    TEXT_NAMES,
    TITLE_NAMES,
    names_writing,
)
from pipeline.reading.column_names import folded as folded
from pipeline.reading.documents import NO_COLUMNS, Document
from pipeline.reading.limits import Unreadable

_WITHIN_WORD = re.compile(r"[^\W\u3040-\u9fff]{2}")
_FAR_MORE = 4  # a column with this many times another's text outweighs it
_NEGLIGIBLE = 10  # and with this many, leaves no doubt

Filled = Mapping[str, list[str]]  # the cells of each column that are not empty


def matching(name: str, names: Sequence[str]) -> list[str]:
    return [name] if name in names else [other for other in names if folded(other) == folded(name)]


class Columns(NamedTuple):
    text: tuple[str, ...]
    id: str = ""
    title: str = ""
    date: str = ""
    title_leads: bool = False  # whether the title is analysed, as the first line of the text

    def document(self, file: str, row: int, cells: dict[str, str]) -> Document:
        """Takes the text and the id out of `cells`, and keeps the rest."""
        text_names, id_name, title_name, date_name, title_leads = self
        given_id = cells.get(id_name, "").strip() if id_name else None
        title = cells.get(title_name, "").strip() if title_name else ""
        date = cells.get(date_name, "").strip() if date_name else ""
        if len(text_names) == 1:
            text = cells.pop(text_names[0], "")
        else:
            text = "\n".join(filter(None, [cells.pop(name, "") for name in text_names]))
        if title and title_leads and not _starts_with(text, title):
            text = f"{title}\n{text}" if text else title
        if id_name and id_name != title_name and id_name != date_name:
            cells.pop(id_name, None)
        return Document(file, text, row, given_id, cells or NO_COLUMNS, title, date)


def _starts_with(text: str, title: str) -> bool:
    """The title `Good` does not start `Goodbye`."""
    text = text.lstrip()
    return text.startswith(title) and not _WITHIN_WORD.match(text, len(title) - 1)


def _usual(kinds: Sequence[Sequence[str]], filled: Filled) -> str:
    return next((name for kind in kinds for name in filled if folded(name) in kind), "")


def _title_column(filled: Filled) -> str:
    loose = (name for name in filled if folded(name) in LOOSE_TITLE_NAMES)
    distinct = (name for name in loose if len(set(filled[name])) > 0.9 * len(filled[name]))
    return _usual(TITLE_NAMES, filled) or next(distinct, "")


def _date_column(filled: Filled) -> str:
    """Failing a usual name, the only column with one like `order_date` whose cells have the digits for a date."""
    likely = [
        name
        for name, cells in filled.items()
        if DATE_WORD.match(folded(name)) and is_mostly([sum(map(str.isdigit, cell[:40])) > 4 for cell in cells])
    ]
    return _usual(DATE_NAMES, filled) or (likely[0] if len(likely) == 1 else "")


def _leaders(names: Sequence[str], volumes: Mapping[str, int], lead: int) -> list[str]:
    """Those that no other outweighs `lead` times."""
    return [name for name in names if lead * volumes[name] >= max(map(volumes.__getitem__, names))]


def _text_candidates(filled: Filled, title: str) -> list[str]:
    """The columns that may be the text, by their names and by what they hold. Several mean that it is unclear."""
    volumes = {name: volume(cells) for name, cells in filled.items()}
    prose_flags = {name: [shape_of(cell) is Shape.PROSE for cell in cells] for name, cells in filled.items()}
    prose = [name for name in filled if any(prose_flags[name])]
    worded = [name for name in filled if any(map(has_letters, filled[name]))]
    usual = [name for name in filled if folded(name.partition(" (")[0]) in TEXT_NAMES]
    usual = [name for name in usual if name in worded or not filled[name]] or ([] if worded else usual)
    if "text" in usual and "text (2)" not in usual:
        return ["text"]
    if usual := _leaders(usual, volumes, _NEGLIGIBLE):
        if any(folded(name) in BODY_NAMES and is_mostly(prose_flags[name]) for name in usual):
            return usual
        rivals = [name for name in prose if volumes[name] > _FAR_MORE * max(map(volumes.__getitem__, usual))]
        return [name for name in rivals if folded(name) in ABSTRACT_NAMES] or usual + rivals
    if title and not prose and not any(map(names_writing, worded)):
        return [title]
    leaders = _leaders(prose, volumes, _NEGLIGIBLE) or _leaders(worded, volumes, _FAR_MORE) or list(filled)
    named = [name for name in (leaders if prose else worded) if names_writing(name)]
    if not named and not prose:  # a question that few have answered
        named = [name for name in filled if not filled[name] and names_writing(name)]
    if len(named) == 1 and (not prose or named[0] in _leaders(leaders, volumes, 1)):
        return named
    return leaders


def choose_columns(names: Sequence[str], sample: Sequence[Mapping[str, str]], options: ReadOptions) -> Columns:
    listed = f"its columns are {', '.join(repr(name[:40]) for name in names[:30])}"

    def named(name: str, option: str) -> str:
        if len(found := matching(name, names)) != 1:
            raise Unreadable(f"{'several columns match' if found else 'no column matches'} {option} '{name}'; {listed}")
        return found[0]

    filled: dict[str, list[str]] = {name: [] for name in names}
    for cells in sample:
        for name, cell in cells.items():
            if name in filled and cell and not cell.isspace():
                filled[name].append(cell)
    id_column = named(options.id_column, "--id-column") if options.id_column else _usual(ID_NAMES, filled)
    title = named(options.title_column, "--title-column") if options.title_column else _title_column(filled)
    date = named(options.date_column, "--date-column") if options.date_column else _date_column(filled)
    if options.text_columns:
        return Columns(tuple(named(name, "--text-column") for name in options.text_columns), id_column, title, date)
    others = {name: cells for name, cells in filled.items() if name not in (id_column, title, date)}
    if len(found := names if len(names) == 1 else _text_candidates(others, title)) == 1:
        return Columns((found[0],), id_column, title, date, title_leads=title != found[0])
    raise Unreadable(f"cannot tell which column holds the text; {listed}; choose with --text-column")
