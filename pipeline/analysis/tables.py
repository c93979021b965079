"""Arrays that grow as a process meets new forms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.arrays import Hashes, Ints, examples_of, where
from pipeline.hashes import slots_of

_FIRST_BITS = 18
_SLOTS_PER_HASH = 4  # at least, so that most searches end at their first slot
_FREE = -1


class Column:
    """An array that grows at its end."""

    def __init__(self, dtype: Any) -> None:
        self._values = np.zeros(256, dtype)
        self.size = 0

    def extend(self, values: Any, count: int) -> None:
        """Add `count` values, or one value that many times."""
        end = self.size + count
        if end > len(self._values):
            self._values = np.concatenate((self._values[: self.size], np.zeros(2 * end, self._values.dtype)))
        self._values[self.size : end] = values
        self.size = end

    def __getitem__(self, rows: Ints) -> NDArray[Any]:
        return self._values.take(rows)


class Numbering:
    """Hashes numbered in order of arrival. Whole arrays are looked up at once, several times faster than in a dict."""

    def __init__(self) -> None:
        self.hashes = Column(np.uint64)
        self._bits = _FIRST_BITS
        self._number_in_slot = np.full(1 << self._bits, _FREE, np.int32)

    def numbers(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """Each hash's number, and a place of each that is new, in order of their numbers."""
        numbers = self._found(hashes)
        missed = where(numbers == _FREE)
        if not len(missed):
            return numbers, missed
        example, kind = examples_of(hashes.take(missed))
        new, first = missed.take(example), self.hashes.size
        numbers[missed] = first + kind
        self.hashes.extend(hashes.take(new), len(new))
        if self.hashes.size * _SLOTS_PER_HASH > len(self._number_in_slot):
            self._bits, first = (2 * self.hashes.size * _SLOTS_PER_HASH).bit_length(), 0
            self._number_in_slot = np.full(1 << self._bits, _FREE, np.int32)
        self._place(np.arange(first, self.hashes.size))
        return numbers, new

    def _found(self, hashes: Hashes) -> Ints:
        slot = slots_of(hashes, self._bits)
        numbers = self._number_in_slot.take(slot).astype(np.int64)
        unsure, step = where((self.hashes[numbers] != hashes) & (numbers != _FREE)), 0
        while len(unsure):
            step += 1
            numbers[unsure] = found = self._number_in_slot.take(slot.take(unsure) + step, mode="wrap")
            unsure = unsure[(self.hashes[found] != hashes.take(unsure)) & (found != _FREE)]
        return numbers

    def _place(self, numbers: Ints) -> None:
        """Put each number in the first free slot from its hash's own."""
        table, slot = self._number_in_slot, slots_of(self.hashes[numbers], self._bits)
        while True:
            held = table.take(slot)
            table[slot] = np.where(held == _FREE, numbers, held)
            if not len(waiting := where(table.take(slot) != numbers)):
                return
            numbers, slot = numbers.take(waiting), (slot.take(waiting) + 1) & (len(table) - 1)
