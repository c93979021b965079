"""The spaces that OCR puts between Chinese or Japanese characters."""

from collections.abc import Iterator

import numpy as np

from pipeline.analysis.chars import HAN, Text, classes_of
from pipeline.analysis.edits import Edit
from pipeline.arrays import Flags, Ints, where

_FIRST_WIDE = 0x3001
_FEWEST_GAPS = 4
# People also put spaces between clauses, names and tags, but those are longer and seldom one character.
_GAPS_PER_CHAR, _LONE_CHARS_PER_GAP = 0.3, 0.45


def _spread_gaps(bounds: Ints, is_wide: Flags, gaps: Ints, lone: Ints) -> Iterator[int]:
    """The gaps in those stretches between `bounds` that are spaced out."""
    first_gap = gaps.searchsorted(bounds)
    gap_count, lone_count = np.diff(first_gap), np.diff(lone.searchsorted(bounds))
    for at in where((gap_count >= _FEWEST_GAPS) & (lone_count >= _LONE_CHARS_PER_GAP * gap_count)).tolist():
        if gap_count[at] >= _GAPS_PER_CHAR * np.count_nonzero(is_wide[bounds[at] : bounds[at + 1]]):
            yield from gaps[first_gap[at] : first_gap[at + 1]].tolist()


def spacing_edits(text: Text, bounds: Ints) -> list[Edit]:
    """Edits that close up each text, or single line, that is spaced out."""
    if text.string.isascii():
        return []
    codes = text.codes
    is_wide = codes >= _FIRST_WIDE
    gaps = where(is_wide[:-2] & is_wide[2:] & (codes[1:-1] == ord(" "))) + 1
    if len(gaps) < _FEWEST_GAPS:
        return []
    gaps = gaps[(classes_of(codes[gaps - 1]) >= HAN) & (classes_of(codes[gaps + 1]) >= HAN)]
    lone = gaps[~is_wide[gaps + 2]]  # the gaps before a character that stands alone
    lines = np.append(0, where(codes == ord("\n")) + 1)
    closed = {gap for stretches in (bounds, lines) for gap in _spread_gaps(stretches, is_wide, gaps, lone)}
    return [Edit(gap, gap + 1, "") for gap in sorted(closed)]
