"""`--where`: which documents meet conditions on their columns."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pipeline.arrays import Flags
from pipeline.errors import UsageError
from pipeline.reporting import Reporter
from pipeline.selection.columns import Column, Ranks, column_named
from pipeline.selection.dates import Span, order_of, span_of, without_time
from pipeline.storage import Documents

_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "=<": "<=", "=>": ">="}
_SPELLINGS |= dict.fromkeys("≤≦⩽", "<=") | dict.fromkeys("≥≧⩾", ">=")
_OPERATOR = re.compile("[!！<＜>＞=＝][=＝]|[<＜=＝][>＞]|[=＝][<＜]|[=＝<＜>＞≠≤≦⩽≥≧⩾]")
_QUOTES = ("''", '""', "“”", "‘’", "«»", "「」", "``")


class Condition(NamedTuple):
    column: str
    operator: str
    value: str

    @property
    def is_ordering(self) -> bool:
        return self.operator not in ("=", "!=")


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def _parsed(typed: str, names: Sequence[str]) -> Condition:
    text = typed.strip()
    if not any(quote in text[1:-1] for quote in text[:1]):
        text = _unquoted(text)  # Windows' cmd passes single quotes on
    # A column's name may itself hold an operator.
    name_length = max((len(name) for name in names if text.startswith(name)), default=0)
    if not (found := _OPERATOR.search(text, name_length) or _OPERATOR.search(text)) or not found.start():
        raise UsageError(f"--where '{typed}' needs a column, one of = != < <= > >= and a value, as in 'rating<=2'")
    operator = unicodedata.normalize("NFKC", found[0])
    column, value = _unquoted(text[: found.start()].strip()), text[found.end() :].strip()
    return Condition(column, _SPELLINGS.get(operator, operator), value)


def _compared(ranks: Ranks, operator: str, least: Any, most: Any) -> Flags:
    """Compares with a value that stands for all keys from `least` to `most`, as a month does for its days."""
    low, high, end = bisect_left(ranks.keys, least), bisect_right(ranks.keys, most), len(ranks.keys)
    start, stop = {"<": (0, low), "<=": (0, high), ">": (high, end), ">=": (low, end)}.get(operator, (low, high))
    is_within: Flags = (ranks.of_doc >= start) & (ranks.of_doc < stop)
    return is_within


def _typed_date(column: Column, value: str) -> Span | None:
    text = without_time(value)
    order = order_of([text])
    return span_of(text, column.date_order.best if order.doubtful and "." not in text else order.best)


def _caseless(value: str) -> str | None:
    return unicodedata.normalize("NFKC", value).casefold() or None


def _matches(column: Column, period: str | None, condition: Condition, reporter: Reporter) -> Flags:
    """The documents that meet a condition, or for !=, those that it leaves out."""
    operator, value = condition.operator, condition.value
    if value not in column.code_of_value:
        value = _unquoted(value)
    if not value and not condition.is_ordering:
        return column.equals("")
    number = column.number(value)
    is_dated = column.holds_dates or (column.has_dates and not (column.has_numbers and number is not None))
    if is_dated and (span := _typed_date(column, value)):
        if ":" not in value:
            days = column.periods(None, reporter)
            return _compared(days, operator, *span) | ((days.of_doc < 0) & (operator == "!="))
        if condition.is_ordering or value not in column.code_of_value:
            raise UsageError(f"--where compares whole days; leave out the time of day in '{value}'")
        return column.equals(value)
    is_code = value in column.code_of_value and not condition.is_ordering and column.has_codes
    if number is not None and not is_code and (numbers := column.ranks("number", column.number)).keys and not period:
        if condition.is_ordering:
            column.warn_of(numbers.of_doc < 0, f"no number in the column '{column.name}'", reporter)
        return _compared(numbers, operator, number, number)
    if period or (condition.is_ordering and (is_dated or column.has_numbers)):
        kind = "a date such as 2026, 2026-07, 2026-W28 or 2026-07-09" if is_dated else "a number"
        raise UsageError(f"--where compares '{condition.column}' with {kind}, not with '{value}'")
    if condition.is_ordering and number is not None:
        raise UsageError(f"the column '{column.name}' holds no numbers to compare with {value}")
    if value in column.code_of_value and not condition.is_ordering:
        return column.equals(value)
    key = _caseless(value) or ""
    return _compared(column.ranks("text", _caseless), operator, key, key)


def select(documents: Documents, where: Sequence[str], reporter: Reporter) -> Flags:
    """Whether each document meets all the conditions. Several = on one column mean any of them."""
    is_chosen, equals_any = np.ones(len(documents), bool), dict[tuple[Column, str | None], Flags]()
    for typed in where:
        condition = _parsed(typed, documents.column_names)
        column, period = column_named(documents, condition.column, "--where")
        matches = _matches(column, period, condition, reporter)
        if condition.operator == "=":
            equals_any[column, period] = matches | equals_any.get((column, period), False)
        else:
            is_chosen &= ~matches if condition.operator == "!=" else matches
    for matches in equals_any.values():
        is_chosen &= matches
    return is_chosen
