"""Finding a table's header: the row whose cells are least like those below them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.reading.cells import Shape, is_mostly, shape_of
from pipeline.reading.column_names import LONGEST_NAME, PROMPT_ENDINGS, USUAL_NAMES, folded, names_text, names_writing

HEADER_WITHIN = 30
_JUDGED_ROWS = 80
# Votes: for a usual name, for a cell that is plainly like or unlike its column, and for the name that the user gave.
_SURE, _PLAIN, _GIVEN = 2, 3, 100
_MOST_FULL_TITLE_ROWS = 5
_YEAR = re.compile(r"20\d\d")
_NOT_NAMES = (Shape.VALUE, Shape.CODE)


class Header(NamedTuple):
    place: int | None  # among the rows that are not empty; None if there is no header
    is_doubtful: bool = False


def width_of(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _vote(cell: str, shape: Shape, below: Sequence[tuple[str, Shape]]) -> int:
    """Above zero if the cell looks like the name of its column, and below if like one of its values."""
    if len(cell) > LONGEST_NAME or any(cell == other for other, _ in below):
        return -_PLAIN
    if _YEAR.fullmatch(cell):
        return -1
    if shape is Shape.VALUE or (shape is Shape.CODE and is_mostly([other is shape for _, other in below])):
        return -_PLAIN
    if below and all(other in _NOT_NAMES for _, other in below):
        return _PLAIN
    if folded(cell) in USUAL_NAMES:
        return _SURE
    if cell.endswith(PROMPT_ENDINGS):
        return 0 if any(other.endswith(cell[-1]) for other, _ in below[:3]) else 1
    if shape is Shape.PROSE:
        return -_SURE
    return 1 if shape is Shape.CODE or "_" in cell or names_writing(cell) else 0


def _votes(rows: Sequence[Sequence[str]], shapes: Sequence[Sequence[Shape]], place: int) -> list[int]:
    header = rows[place]
    # Files that were joined end to end repeat their header.
    later = [
        at
        for at in range(place + 1, len(rows))
        if rows[at] != header and width_of(rows[at]) >= min(2, width_of(header))
    ]
    return [
        _vote(
            cell, shapes[place][n], [(rows[at][n], shapes[at][n]) for at in later if n < len(rows[at]) and rows[at][n]]
        )
        for n, cell in enumerate(header)
        if cell
    ]


def _total(votes: Sequence[int]) -> int:
    """A table may number its questions, so many numbers say little more than one."""
    against = sum(vote for vote in votes if vote < 0)
    return sum(votes) - against + max(against, -_PLAIN - 1)


def _counts_columns(cells: Sequence[str]) -> bool:
    """pandas calls unnamed columns 0, 1 and so on."""
    return [cell for cell in cells if cell] == list(map(str, range(width_of(cells))))


def find_header(head: Sequence[Sequence[str]], text_columns: Sequence[str]) -> Header:
    rows = [[cell.strip() for cell in cells] for cells in head[:_JUDGED_ROWS]]
    shapes = [list(map(shape_of, cells)) for cells in rows]
    widths = list(map(width_of, rows))
    usual = max(Counter(widths).items(), key=lambda pair: (pair[0] > 1, pair[1], pair[0]))[0]
    given = [name for name in text_columns if not name.isdigit()]
    is_numbered = len(given) < len(text_columns)  # a column was asked for by its number
    scores: dict[int, int] = {}
    for place, cells in enumerate(rows[:HEADER_WITHIN]):
        is_naming = names_text(cells, given)
        if widths[place] < min(2, usual) and not is_naming and cells[0]:
            continue  # a title
        if not scores and _counts_columns(cells):
            return Header(place)
        votes = _votes(rows, shapes, place)
        is_outvoted = Shape.PROSE in shapes[place] and max(scores.values(), default=0) >= _SURE
        may_follow_titles = (is_naming or usual > 1) and not is_outvoted
        if given and is_naming:
            scores[place] = _GIVEN + sum(votes)
        elif not scores or (min(votes) >= 0 and sum(votes) >= _SURE and may_follow_titles):
            scores[place] = _total(votes)
        if is_numbered or sum(width >= usual for width in widths[: place + 1]) > _MOST_FULL_TITLE_ROWS:
            break
    if not scores:
        return Header(None)
    best = max(scores, key=lambda place: (scores[place], widths[place]))
    if scores[best] < 0 or scores[best] >= _SURE:
        return Header(best if scores[best] > 0 else None)
    if is_numbered:
        return Header(None)
    # With no sign either way, a table of several columns usually has a header, and a plain list has none.
    if usual > 1 and (scores[best] or Shape.PROSE not in shapes[best]):
        return Header(best, is_doubtful=not scores[best])
    return Header(best if scores[best] else None, is_doubtful=True)
