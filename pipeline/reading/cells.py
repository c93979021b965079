"""What a table's cells hold, as evidence for its header and its columns."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any, TypeVar

_SAMPLE_ROWS, _SAMPLE_CHARACTERS, _LEAST_SAMPLE_ROWS = 500, 200_000, 50
_PROSE = re.compile(r"[^\W\d_]{2}\W+(?:\w+\W+){2}\w|[\u3040-\u9fff][\u3000-\u9fff，]{7}")
_LETTER = re.compile(r"[^\W\d_]")
_VALUE = re.compile(
    r"""[-+$€£¥₽#№]?\d[-+\d.,:/%\ \xa0TZ年月日時分秒]*  # a number, a date or a time
    | (?i:true|false|n/?a|nan|null|-) | \w+://\S+ | [\w.+-]+@[\w.-]+""",
    re.VERBOSE,
)
_CODE = re.compile(r"[-\w./]*\d[-\w./]*", re.ASCII)

T = TypeVar("T")
Row = tuple[int, list[str]]  # with its number


class Shape(Enum):
    EMPTY = auto()
    VALUE = auto()  # a number, a date or an address on the web, which is seldom a column's name
    CODE = auto()  # such as `A-17`
    WORDS = auto()
    PROSE = auto()


def shape_of(cell: str) -> Shape:
    if not (start := cell.lstrip()[:200].rstrip()):
        return Shape.EMPTY
    if _VALUE.fullmatch(start):
        return Shape.VALUE
    if len(start) < 50 and _CODE.fullmatch(start):
        return Shape.CODE
    return Shape.PROSE if _PROSE.search(start) else Shape.WORDS


def has_letters(cell: str) -> bool:
    return bool(_LETTER.search(cell)) and shape_of(cell) is not Shape.VALUE


def is_mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def volume(cells: Iterable[str]) -> int:
    """How much a column says. A product's description, repeated beside each of its reviews, counts once."""
    return sum(map(len, set(cells)))


def sample_of(rows: Iterator[T], cells_in: Callable[[T], Iterable[str]]) -> list[T]:
    """Takes enough rows from the start of a table to judge its columns by."""
    sample, size = [], 0
    for row in rows:
        sample.append(row)
        size += sum(map(len, cells_in(row)))
        if len(sample) >= (_LEAST_SAMPLE_ROWS if size > _SAMPLE_CHARACTERS else _SAMPLE_ROWS):
            break
    return sample


def cell_text(value: Any) -> str:
    if type(value) is str or type(value) is int:
        return str(value)
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return "" if value is None else str(value)
