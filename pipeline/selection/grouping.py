"""`--by`: groups of documents with the same values, or in the same period."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pipeline.arrays import Flags, Ints, where
from pipeline.errors import UsageError
from pipeline.reporting import Reporter
from pipeline.selection.columns import PERIODS, Column, Ranks, column_named
from pipeline.storage import Documents

_LABELS = {"year": "%Y", "month": "%Y-%m", "week": "%G-W%V", "day": "%Y-%m-%d"}
_MOST_GROUPS = 1_000_000
_DIGITS = re.compile(r"(\d{1,30})")


class Groups(NamedTuple):
    group_of_doc: Ints  # -1 for a document in no group
    labels: list[str]
    previous: Ints | None  # for each group, that of the period before, or -1; None without a period


def _natural_key(column: Column, value: str) -> tuple[Any, ...]:
    """Numbers by size, then text with item 2 before item 10, then the empty value."""
    if (number := column.number(value)) is not None:
        return 0, number, value
    pieces = _DIGITS.split(value.casefold())
    return 1 if value else 2, tuple(int(piece) if odd % 2 else piece for odd, piece in enumerate(pieces)), value


def _values(column: Column) -> Ranks:
    ranks = column.ranks("natural", partial(_natural_key, column))
    return Ranks([key[-1] for key in ranks.keys], ranks.of_doc)


def _unbroken(ranks: Ranks, period: str, is_chosen: Flags) -> Ranks:
    """Every period from the first chosen document's to the last one's, by its label."""
    used = ranks.of_doc[is_chosen & (ranks.of_doc >= 0)]
    days = range(ranks.keys[used.min()].toordinal(), ranks.keys[used.max()].toordinal() + 1) if len(used) else ()
    start_of: Callable[[date], date] = PERIODS[period]
    starts = dict.fromkeys(map(start_of, map(date.fromordinal, days)))
    place_of_start = {start: place for place, start in enumerate(starts)}
    place_of_rank = np.array([*(place_of_start.get(start, -1) for start in ranks.keys), -1])
    return Ranks([start.strftime(_LABELS[period]) for start in starts], place_of_rank.take(ranks.of_doc))


def _distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in order, and each row's place among them."""
    place = np.zeros(len(rows), np.int64)
    first = place[:1]
    for ranks in rows.T:
        _, first, place = np.unique(place * (ranks.max(initial=0) + 1) + ranks, return_index=True, return_inverse=True)
    return rows[first], place


def _with_every_period(rows: Ints, axis: int, periods: int) -> Ints:
    """For each combination of the other columns' ranks, a row for each period, in time order."""
    series, _ = _distinct_rows(np.delete(rows, axis, axis=1))
    if len(series) * periods > _MOST_GROUPS:
        raise UsageError(f"--by would make {len(series) * periods:,} groups; take a longer period, or use --where")
    return np.insert(series.repeat(periods, axis=0), axis, np.tile(np.arange(periods), len(series)), axis=1)


def group_by(documents: Documents, by: Sequence[str], reporter: Reporter, chosen: Flags | None = None) -> Groups:
    """Groups by one or more columns or a period. With `chosen`, only those documents are grouped."""
    is_chosen = np.ones(len(documents), bool) if chosen is None else chosen
    named = list(dict.fromkeys(column_named(documents, name, "--by") for name in by))
    if len(period_axes := [axis for axis, (_, period) in enumerate(named) if period]) > 1:
        raise UsageError(f"give --by only one of {', '.join(PERIODS)}")
    axes = [
        _unbroken(column.periods(period, reporter, chosen), period, is_chosen) if period else _values(column)
        for column, period in named
    ]
    rows = np.array([axis.of_doc for axis in axes], np.int64).reshape(len(axes), len(documents)).T
    docs = where(is_chosen & (rows >= 0).all(axis=1))
    rows, group_of_doc, previous = rows[docs], np.full(len(documents), -1), None
    filler = _with_every_period(rows, period_axes[0], len(axes[period_axes[0]].keys)) if period_axes else rows[:0]
    groups, group_of_row = _distinct_rows(np.concatenate((rows, filler)))
    group_of_doc[docs] = group_of_row[: len(docs)]
    if period_axes:
        in_time_order, previous = group_of_row[len(docs) :], np.full(len(groups), -1)
        previous[in_time_order] = np.where(filler[:, period_axes[0]] > 0, np.roll(in_time_order, 1), -1)
    labels = [" / ".join(axis.keys[rank] for axis, rank in zip(axes, row, strict=True)) for row in groups.tolist()]
    return Groups(group_of_doc, labels, previous)
