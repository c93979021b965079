"""Columns as codes, read as numbers or dates when first asked for, and kept as long as their documents."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pipeline.arrays import Flags, Ints
from pipeline.errors import UsageError
from pipeline.reading.columns import folded, matching
from pipeline.reporting import Reporter
from pipeline.selection.dates import DAY_FIRST, Order, Span, order_of, span_of, without_label, without_time
from pipeline.selection.numbers import has_decimal_commas, number_in
from pipeline.storage import FOLDER, Documents

DATE, LANG = "date", "lang"
# For each period, the first day of the one that holds a given day.
PERIODS: dict[str, Callable[[date], date]] = {
    "year": lambda day: day.replace(month=1, day=1),
    "month": lambda day: day.replace(day=1),
    "week": lambda day: date.fromordinal(day.toordinal() - day.weekday()),
    "day": lambda day: day,
}
_SAMPLE_VALUES = 50
_CODE = re.compile(r"0\d+|\d+\.\d\d?\.\d+")


class Ranks(NamedTuple):
    """A column's distinct keys in order, and each document's place among them, or -1 if it has no key."""

    keys: list[Any]
    of_doc: Ints


class Column:
    def __init__(self, name: str, cells: Sequence[str], holds_dates: bool = False) -> None:
        self.name, self.holds_dates = name, holds_dates
        self.values = list(dict.fromkeys(cells))
        self.code_of_value = {value: code for code, value in enumerate(self.values)}
        self.code_of_doc = np.fromiter(map(self.code_of_value.__getitem__, cells), np.int32, len(cells))
        self._ranks: dict[str, Ranks] = {}

    def ranks(self, view: str, key_of: Callable[[str], Any]) -> Ranks:
        """The documents by `key_of` their values, which gives None for no key. Kept under the name `view`."""
        if view not in self._ranks:
            key_of_value = list(map(key_of, self.values))
            keys = sorted(set(key_of_value) - {None})
            rank_of_key = {key: rank for rank, key in enumerate(keys)}
            rank_of_value = np.array([rank_of_key.get(key, -1) for key in key_of_value], np.int32)
            self._ranks[view] = Ranks(keys, rank_of_value.take(self.code_of_doc))
        return self._ranks[view]

    def equals(self, value: str) -> Flags:
        is_equal: Flags = self.code_of_doc == self.code_of_value.get(value, -1)
        return is_equal

    def _mostly(self, is_of_kind: Callable[[str], object]) -> bool:
        sample = [value for value in self.values[:: len(self.values) // _SAMPLE_VALUES + 1] if value]
        return 2 * sum(bool(is_of_kind(value)) for value in sample) > len(sample)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        return has_decimal_commas(self.values)

    def number(self, text: str) -> Decimal | None:
        return number_in(text, self._has_decimal_commas)

    @cached_property
    def has_numbers(self) -> bool:
        return self._mostly(lambda value: self.number(value) is not None)

    @cached_property
    def has_codes(self) -> bool:
        """Whether it holds codes or versions, among which 007 is not 7, nor 1.10 the same as 1.1."""
        return any(map(_CODE.fullmatch, self.values))

    @cached_property
    def has_dates(self) -> bool:
        """Whether most values could be dates, as 20260305 could."""
        return self._mostly(lambda value: span_of(text := without_time(value)) or span_of(text, order_of([text]).best))

    @cached_property
    def _dates(self) -> tuple[Order, dict[str, Span | None]]:
        texts = list(map(without_label, map(without_time, self.values)))
        order = order_of(distinct := set(texts))
        span_of_text = {text: span_of(text, order.best) for text in distinct}
        return order, dict(zip(self.values, map(span_of_text.__getitem__, texts), strict=True))

    @property
    def date_order(self) -> Order:
        return self._dates[0]

    def periods(self, period: str | None, reporter: Reporter, among: Flags | None = None) -> Ranks:
        """The documents by the first day of their period, or else of their date. Warns of those with none."""
        order, span_of_value = self._dates
        if order.doubtful:
            doubt = f"the column '{self.name}' does not show which is the day and which the month in {order.doubtful}"
            if "." not in order.doubtful or order.best != DAY_FIRST:
                raise UsageError(f"{doubt}; save its dates with the year first, as 2026-03-05")
            reporter.warn(f"{doubt}; the day is taken to come first, as is usual with dots")

        def start(value: str) -> date | None:
            if not (span := span_of_value[value]) or not period:
                return span and span.first
            first, last = map(PERIODS[period], span)
            return first if first == last else None

        ranks = self.ranks(f"date {period}", start)
        lacking = f"no {period or DATE} in the column '{self.name}'"
        if not ranks.keys:
            raise UsageError(f"there is {lacking}{self._example(ranks.of_doc < 0)}; name another with --date-column")
        self.warn_of(ranks.of_doc < 0 if among is None else among & (ranks.of_doc < 0), lacking, reporter)
        return ranks

    def _example(self, flags: Flags) -> str:
        codes = self.code_of_doc[flags & ~self.equals("")]
        return f" (it holds {self.values[codes[0]][:40]!r})" if len(codes) else ""

    def warn_of(self, is_left_out: Flags, lacking: str, reporter: Reporter) -> None:
        if count := int(is_left_out.sum()):
            subject = "1 document is" if count == 1 else f"{count:,} documents are"
            reporter.warn(f"{subject} left out, with {lacking}{self._example(is_left_out)}")


_kept: WeakKeyDictionary[Documents, dict[tuple[bool, str], Column]] = WeakKeyDictionary()


def _built_in(documents: Documents, name: str) -> Column:
    if name != DATE:
        return Column(name, documents.langs if name == LANG else documents.column(FOLDER))
    if not any(documents.dates):
        listed = ", ".join(map(repr, documents.column_names))
        raise UsageError(f"the documents have no dates; name their column with --date-column{listed and ': '}{listed}")
    named = (name for name in documents.column_names if documents.column(name) == documents.dates)
    return Column(next(named, DATE), documents.dates, holds_dates=True)


def column_named(documents: Documents, name: str, option: str) -> tuple[Column, str | None]:
    """The column that a name stands for, and the period if it names one. A real column wins."""
    kept, key = _kept.setdefault(documents, {}), folded(name)
    if real := matching(name, documents.column_names):
        if (True, real[0]) not in kept:
            cells = documents.column(name)
            kept[True, real[0]] = Column(real[0], cells, holds_dates=any(cells) and cells == documents.dates)
        return kept[True, real[0]], None
    if key not in (built_in := (FOLDER, LANG, DATE, *PERIODS)):
        names = dict.fromkeys([*documents.column_names, *(built_in if any(documents.dates) else built_in[:2])])
        raise UsageError(f"no column matches {option} '{name}'; choose from {', '.join(map(repr, names))}")
    source = DATE if key in PERIODS else key
    if (False, source) not in kept:
        kept[False, source] = _built_in(documents, source)
    return kept[False, source], key if key in PERIODS else "day" if key == DATE else None
