"""A line break ends a paragraph, unless the text is visibly hard-wrapped or the break is inside a word."""

import re
from collections.abc import Callable
from statistics import median_high

import numpy as np

from pipeline.analysis.chars import HAN, Text, class_of, one_of
from pipeline.analysis.edits import Edit
from pipeline.arrays import Ints, sizes_of, where

IsHyphenated = Callable[[str, str], bool]

_SENTENCE_ENDS = ".!?。…:;"
_CLOSERS = "\"'»”’)」』》"
_NARROWEST, _WIDEST = 24, 240  # in terminal columns
_RAGGEDNESS = 0.2
_LIST_ITEM = re.compile(r"[-*•·#>|・●■◆【] ?|\(?\d{1,2}[.)、](?!\d)|\(?[一二三四五六七八九十]+[)、]")
_UNBROKEN_WORD = re.compile(r"(?<![\w\n-])\w++(?:-\w++)*+(?!-)")
_HYPHEN_AT_END = re.compile(r"-(?<=[^\W\d]{2}-) *\n *(?:\n *)?(?=[^\W\d])")
_AFTER_HANGING_HYPHEN = ("and ", "or ", "и ", "или ")  # as in "pre- and post-war"
_LAST_WORD = re.compile(r"\b[^\W\d]+$")
_WORD = re.compile(r"\w*")
_WIDE = re.compile("[\u3000-\u9fff]+")
_is_sentence_end = one_of(_SENTENCE_ENDS)


def unwrapping_edits(text: Text, bounds: Ints, is_hyphenated: IsHyphenated) -> list[Edit]:
    """Edits that rejoin wrapped lines and broken words, in each of the texts that `bounds` delimits."""
    breaks = where(text.codes == ord("\n"))
    if len(breaks) < len(bounds):
        return []
    edits = []
    for number in _maybe_wrapped(text, bounds, breaks):
        start, end = bounds[number : number + 2].tolist()
        edits += _unwrap(text.string[start : end - 1], start)
    for number in _maybe_hyphenated(text, bounds, breaks):
        start, end = bounds[number : number + 2].tolist()
        edits += _mend_words(text.string[start : end - 1], start, is_hyphenated)
    # Of two edits to one line break, the word's is kept.
    return sorted({edit.end: edit for edit in edits}.values())


def _maybe_hyphenated(text: Text, bounds: Ints, breaks: Ints) -> set[int]:
    """The texts with a hyphen at a line's end, perhaps before a space."""
    last = breaks - 1 - (text.codes[breaks - 1] == ord(" "))
    hyphens = last[text.codes[last] == ord("-")]
    return set((bounds.searchsorted(hyphens, "right") - 1).tolist())


def _maybe_wrapped(text: Text, bounds: Ints, breaks: Ints) -> list[int]:
    """A quick test, looser than `_wrap_width`, which spares most texts the loop over their lines."""
    if len(breaks) == len(bounds):
        return []
    sizes = sizes_of(np.concatenate(([-1], breaks))) - 1
    is_open = (sizes >= _NARROWEST // 2) & (sizes <= _WIDEST)
    is_open &= ~_is_sentence_end(text.codes[breaks - 1])
    if np.count_nonzero(is_open) < 2:
        return []
    owner = bounds.searchsorted(breaks, "right") - 1
    open_lines, longest_open = np.bincount(owner, is_open), np.zeros(len(bounds), np.int64)
    np.maximum.at(longest_open, owner, sizes * is_open)
    long_lines = np.bincount(owner, sizes > np.minimum(3 * longest_open.take(owner), 1.3 * _WIDEST))
    numbers: list[int] = where(open_lines >= np.maximum(2, 8 * long_lines)).tolist()
    return numbers


def _width(line: str) -> int:
    return 2 * len(line) - len(_WIDE.sub("", line))


def _ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(tuple(_SENTENCE_ENDS))


def _wrap_width(lines: list[str], widths: list[int], may_wrap: list[bool]) -> int:
    """The width that the lines were wrapped at, or 0 if they were not."""
    open_widths = [width for width, wraps in zip(widths, may_wrap, strict=True) if wraps and width >= _NARROWEST]
    if len(open_widths) < 2:
        return 0
    usual = median_high(open_widths)
    is_full = [
        wraps and abs(width - usual) <= usual * _RAGGEDNESS for width, wraps in zip(widths, may_wrap, strict=True)
    ]
    too_long = sum(width > usual * (1 + 1.5 * _RAGGEDNESS) for width in widths)
    full = [number for number, flag in enumerate(is_full) if flag]
    if len(full) < max(2, 0.6 * len(open_widths), 8 * too_long):
        return 0
    # Headlines, one a line, can be as regular, but no sentence runs on from one to the next.
    runs_on = any(_ends_sentence(lines[number + 1]) or lines[number + 1][0].islower() for number in full)
    runs_on = runs_on or sum("。" in lines[number] for number in full) >= 2
    return usual if runs_on and (len(full) > 2 or full[1] == full[0] + 1) else 0


def _unwrap(string: str, offset: int) -> list[Edit]:
    padded = string.split("\n")
    lines = [line.strip(" ") for line in padded]
    widths = list(map(_width, lines))
    may_wrap = [
        bool(line and below) and not _ends_sentence(line) and not _LIST_ITEM.match(below) and "\t" not in line
        for line, below in zip(lines, [*lines[1:], ""], strict=True)
    ]
    usual = _wrap_width(lines, widths, may_wrap)
    if not usual:
        return []
    edits = []
    for number, line in enumerate(lines[:-1]):
        offset += len(padded[number]) + 1
        below = lines[number + 1]
        is_full = widths[number] >= usual * (1 - _RAGGEDNESS)
        if may_wrap[number] and (is_full or (below[0].islower() and widths[number] >= usual / 2)):
            start = offset - 1 - (len(padded[number]) - len(padded[number].rstrip(" ")))
            end = offset + padded[number + 1].index(below[0])
            is_unspaced = max(class_of(line[-1]), class_of(below[0])) >= HAN
            is_in_word = line[-1] == "-" and line[-2].isalnum() and not below.startswith(_AFTER_HANGING_HYPHEN)
            edits.append(Edit(start, end, "" if is_unspaced or is_in_word else " "))
    return edits


def _is_compound(words: set[str], is_hyphenated: IsHyphenated, first: str, last: str) -> bool:
    """Whether a hyphen at a line's end belongs to the word, judged first by the text's other words."""
    if (has_hyphen := f"{first}-{last}" in words) or first + last in words:
        return has_hyphen
    return is_hyphenated(first, last) or (min(len(first), len(last)) > 3 and {first, last} <= words)


def _mend_words(string: str, offset: int, is_hyphenated: IsHyphenated) -> list[Edit]:
    hyphens = list(_HYPHEN_AT_END.finditer(string))
    words = set(_UNBROKEN_WORD.findall(string.lower())) if hyphens else set()
    edits = []
    for hyphen in hyphens:
        start, end = hyphen.span()
        before, after = _LAST_WORD.search(string[max(0, start - 60) : start]), string[end : end + 60]
        if not before or after.startswith(_AFTER_HANGING_HYPHEN):
            continue
        first, last = before[0], _WORD.findall(after)[0]
        is_in_capitals = (first + last).isupper() and len(first + last) > 6
        if last.islower() or is_in_capitals:
            keeps_hyphen = _is_compound(words, is_hyphenated, first.lower(), last.lower())
            edits.append(Edit(offset + start + keeps_hyphen, offset + end, ""))
    return edits
