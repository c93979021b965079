"""Replacements in a text, and the way back from the edited text to the original."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import Text
from pipeline.arrays import Ints


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class Edits:
    """Edits in order and apart."""

    def __init__(self, edits: list[Edit]) -> None:
        self._edits = edits
        # A first edit of nothing means that every offset has an edit at or before it.
        spans = np.array([(0, 0, 0), *((start, end, len(new)) for start, end, new in edits)], np.int64)
        self._old_start, self._old_end, sizes = spans.T
        self._new_end = self._old_end + (sizes - (self._old_end - self._old_start)).cumsum()
        self._new_start = self._new_end - sizes

    def apply(self, text: Text) -> Text:
        pieces, done = list[str](), 0
        for start, end, replacement in self._edits:
            pieces += (text.string[done:start], replacement)
            done = end
        return Text("".join([*pieces, text.string[done:]]))

    def forward(self, offsets: Ints) -> Ints:
        """Where offsets that lie outside the edits end up."""
        edit = self._old_end.searchsorted(offsets, "right") - 1
        moved: Ints = offsets + (self._new_end - self._old_end)[edit]
        return moved

    def back(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """The original spans of non-empty spans. Part of a replacement stands for all it replaced."""
        return self._back(starts, self._old_start), self._back(ends - 1, self._old_end - 1) + 1

    def _back(self, chars: Ints, when_inside: Ints) -> Ints:
        edit = self._new_start.searchsorted(chars, "right") - 1
        after = chars - self._new_end[edit]
        original: Ints = np.where(after < 0, when_inside[edit], self._old_end[edit] + after)
        return original
