"""Small NumPy steps that the stages share."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[Any]
Hashes: TypeAlias = NDArray[Any]
Strings: TypeAlias = NDArray[Any]  # of objects, which are picked and joined like the numbers beside them
Columns = TypeVar("Columns", bound=tuple[Any, ...])

_TRUE = np.ones(1, bool)
_FEW = 256  # elements, for which the number of calls to NumPy matters more than the work in them


def strings(values: Iterable[str]) -> Strings:
    return np.fromiter(values, object)


def integers(values: Iterable[int]) -> Ints:
    """From 0 to 2³² - 1. The standard library takes these in three times faster than `np.fromiter`."""
    return np.frombuffer(array("I", values), np.uint32).astype(np.int64)


def mapped(function: Callable[..., Any], dtype: Any, *columns: NDArray[Any]) -> NDArray[Any]:
    """A Python function's result for each row of the columns."""
    return np.fromiter(map(function, *(column.tolist() for column in columns)), dtype, len(columns[0]))


def among(words: frozenset[str], keys: Strings) -> Flags:
    return np.frombuffer(bytearray(map(words.__contains__, keys.tolist())), bool)


def picked(table: dict[Any, int], keys: Strings, default: int = 0) -> Ints:
    return np.fromiter(map(table.get, keys.tolist(), repeat(default)), np.int64, len(keys))


def concatenated(parts: Sequence[Columns]) -> Columns:
    """Named tuples of columns, one after another."""
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def only_rows(table: Columns, kept: Flags | Ints) -> Columns:
    """Of a named tuple of columns, by flags or by places."""
    return type(table)(*(column[kept] for column in table))


def bounds_of(sizes: Ints | list[int]) -> Ints:
    """Where each of consecutive runs starts, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=bounds[1:], dtype=np.int64)
    return bounds


def sizes_of(bounds: Ints) -> Ints:
    sizes: Ints = bounds[1:] - bounds[:-1]
    return sizes


def owners(sizes: Ints) -> Ints:
    """For each element of consecutive runs, the number of its run."""
    return np.arange(len(sizes), dtype=np.int32).repeat(sizes)


def spread(starts: Ints, sizes: Ints) -> Ints:
    """The ranges `start, start + 1, ...` of the given sizes, one after another."""
    bounds = bounds_of(sizes)
    ranges: Ints = (starts - bounds[:-1]).repeat(sizes)
    ranges += np.arange(bounds[-1])
    return ranges


def first_that_applies(rules: Sequence[tuple[Flags, Ints | int]], otherwise: Ints | int) -> Ints:
    """For each element, the value of the first rule whose condition holds."""
    result = np.empty(rules[0][0].shape, np.int64)
    result[...] = otherwise
    for applies, value in reversed(rules):
        result[applies] = value[applies] if isinstance(value, np.ndarray) else value
    return result


def narrowed(values: Ints) -> Ints:
    """Values from 0 up in the fewest bytes, for keeping. Arithmetic on them would overflow."""
    return values.astype(np.min_scalar_type(values.max(initial=0)))


def where(flags: Flags) -> Ints:
    return flags.nonzero()[0]


def changes(values: Ints) -> Flags:
    """Whether each value differs from the one before it. The first does."""
    flags = np.empty(len(values), bool)
    flags[:1] = True
    np.not_equal(values[1:], values[:-1], out=flags[1:])
    return flags


def run_bounds(is_first: Flags) -> Ints:
    return where(np.concatenate((is_first, _TRUE)))


def rolled(values: Ints, by: int) -> Ints:
    """As `np.roll` by 1 or -1, whose own overhead is most of its time for one text."""
    return np.concatenate((values[-by:], values[:-by]))


def distinct(values: Ints) -> Ints:
    """The distinct values in order; several times faster than `np.unique`, which hashes."""
    ordered = np.sort(values)
    return ordered.compress(changes(ordered))


def ordered_by(values: Ints) -> tuple[Ints, Ints]:
    """The stable order of values from 0 up, and the values in that order.

    A plain sort of each value's high bits with its place is three times faster than `argsort`.
    """
    if len(values) < _FEW:
        order = values.argsort(kind="stable")
        return order, values.take(order)
    place_bits = len(values).bit_length()
    lost_bits = max(0, int(values.max(initial=0)).bit_length() + place_bits - 63)
    order = (values >> lost_bits).astype(np.int64) << place_bits
    order |= np.arange(len(values))
    order.sort()
    order &= (1 << place_bits) - 1
    ordered = values.take(order)
    if lost_bits and (ordered[1:] < ordered[:-1]).any():
        order = order.take(ordered.argsort(kind="stable"))
        ordered = values.take(order)
    return order, ordered


def numbered(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, and each value's place among them."""
    order, ordered = ordered_by(values)
    is_first = changes(ordered)
    place = np.empty(len(values), np.int32)
    place[order] = is_first.cumsum(dtype=np.int32) - 1
    return ordered.compress(is_first), place


def examples_of(values: Ints) -> tuple[Ints, Ints]:
    """The first place of each distinct value, in order, and each value's number among those."""
    order, ordered = ordered_by(values)
    bounds = run_bounds(changes(ordered))
    if len(bounds) > len(values):
        return np.arange(len(values)), np.arange(len(values))
    first, is_first = order.take(bounds[:-1]), np.zeros(len(values), bool)
    is_first[first] = True
    kind = np.empty(len(values), np.int64)
    kind[order] = (is_first.cumsum().take(first) - 1).repeat(sizes_of(bounds))
    return where(is_first), kind


def locate(ordered: Ints, wanted: Ints) -> tuple[Ints, Flags]:
    """Each wanted value's place in a sorted array, and whether it is really there."""
    if not len(ordered):
        return np.zeros(len(wanted), np.int64), np.zeros(len(wanted), bool)
    place = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return place, ordered.take(place) == wanted


def look_up(ordered: Ints, values: Ints, wanted: Ints, default: int = 0) -> Ints:
    """The value that goes with each wanted key of a sorted array."""
    place, found = locate(ordered, wanted)
    return np.where(found, values.take(place), default) if len(values) else np.full(len(wanted), default, values.dtype)


def reduce_runs(combine: Callable[[Ints, Ints], Ints], values: Ints, starts: Ints, sizes: Ints) -> Ints:
    """Combine each short run of values, or of rows, from left to right."""
    results = values.take(starts, 0)
    longer, step = where(sizes > 1), 1
    while len(longer):
        results[longer] = combine(results.take(longer, 0), values.take(starts.take(longer) + step, 0))
        step += 1
        longer = longer[sizes.take(longer) > step]
    return results


def places_in_runs(ordered: Ints) -> Ints:
    """Each element's place within its run of equal values."""
    bounds = run_bounds(changes(ordered))
    places: Ints = np.arange(len(ordered)) - bounds[:-1].repeat(sizes_of(bounds))
    return places


def clear_of_earlier(first: Ints, end: Ints) -> Flags:
    """Whether each of some spans, which are in order, starts after all the earlier ones have ended."""
    flags: Flags = first >= np.maximum.accumulate(np.append(0, end))[:-1]
    return flags


def best_per_row(row: Ints, score: Floats, tie: Ints, limit: int) -> Ints:
    """Places of each row's highest scores, by row, then falling score, then rising `tie`, then place."""
    if len(row) < _FEW:
        order: Ints = np.lexsort((tie, -score, row))
        return order.compress(places_in_runs(row.take(order)) < limit)
    # One key of row and rounded score sorts ten times faster than `lexsort`, which is left only the ties.
    bits = score.astype(np.float32).view(np.int32)
    key = (row.astype(np.int64) << 32) - (bits if bits.min() >= 0 else np.where(bits < 0, -(bits & 0x7FFFFFFF), bits))
    bounds = bounds_of(np.bincount(row))
    last = np.minimum(bounds[:-1] + min(limit, len(row)), bounds[1:]) - 1
    near = where(key <= np.sort(key).take(last).take(row))
    order = near.take(key.take(near).argsort())
    is_first = changes(key.take(order))
    tied = where(~is_first | np.append(~is_first[1:], False))
    place = order.take(tied)
    order[tied] = place.take(np.lexsort((place, tie.take(place), -score.take(place), row.take(place))))
    return order.compress(places_in_runs(row.take(order)) < limit)


def sum_by_key(key: Ints, *columns: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """The first place of each distinct key, in order of key, and then each column's sum for that key."""
    order, ordered = ordered_by(key)
    firsts = where(changes(ordered))
    return order.take(firsts), *(np.add.reduceat(column.take(order), firsts) for column in columns)
