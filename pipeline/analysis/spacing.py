"""The spaces that OCR puts between Chinese or Japanese characters."""

import numpy as np

from pipeline.analysis.chars import HAN, Text, classes_of
from pipeline.analysis.edits import Edit
from pipeline.arrays import Flags, Ints, where

_FIRST_WIDE = 0x3001
_FEWEST_GAPS = 4
# People also put spaces between clauses, names and tags, but those are longer and seldom one character.
_GAPS_PER_CHAR, _LONE_CHARS_PER_GAP = 0.3, 0.45


def _is_spread(bounds: Ints, letters: Ints, gaps: Ints, lone: Ints) -> Flags:
    """For each gap, whether the stretch between `bounds` that holds it is spaced out."""
    letter_count, gap_count, lone_count = (np.diff(places.searchsorted(bounds)) for places in (letters, gaps, lone))
    is_spread: Flags = gap_count >= np.maximum(_FEWEST_GAPS, _GAPS_PER_CHAR * letter_count)
    is_spread &= lone_count >= _LONE_CHARS_PER_GAP * gap_count
    return is_spread.take(bounds.searchsorted(gaps, "right") - 1)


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
    if len(lone) < 2:
        return []
    lines = np.append(0, where(codes == ord("\n")) + 1)
    places = where(is_wide), gaps, lone
    closed = gaps[_is_spread(bounds, *places) | _is_spread(lines, *places)]
    return [Edit(gap, gap + 1, "") for gap in closed.tolist()]
