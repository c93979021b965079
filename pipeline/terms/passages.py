"""The text around an occurrence."""

import re

from pipeline.analysis.chars import has_unspaced

# A full stop after a lone letter belongs to an initial or an abbreviation.
_SENTENCE_END = re.compile(r"[\n。！？]+[」』”]?|(?:[!?…]|(?<!\b[^\W\d])\.)[.!?…]*(?=\s)")
_PAUSE = re.compile(r"[\s，、；,;]+")
_PASSAGE_SIDE = 90  # terminal columns


def _chars(text: str, start: int, end: int, columns: int) -> int:
    return columns // (1 + has_unspaced(text[max(0, start - 10) : end + 10]))


def sides(text: str, start: int, end: int, columns: int) -> tuple[str, str]:
    """About so many columns on the left and on the right, with no word of a spaced script cut in two."""
    reach = _chars(text, start, end, columns)
    left, right = text[max(0, start - reach) : start], text[end : end + reach]
    if reach == columns:
        left = left.partition(" ")[2] or left if start > reach and not text[start - reach - 1].isspace() else left
        right = right.rpartition(" ")[0] or right if text[end + reach : end + reach + 1].strip() else right
    return left, right


def passage(text: str, start: int, end: int) -> str:
    """The sentence that holds a span, or as much of it as reads well in a table."""
    reach = _chars(text, start, end, _PASSAGE_SIDE)
    low, high = max(0, start - reach), min(len(text), end + reach)
    before = [stop.end() for stop in _SENTENCE_END.finditer(text, low, start + 1) if stop.end() <= start]
    after = _SENTENCE_END.search(text, end, high)
    opening = closing = ""
    if before:
        low = before[-1]
    elif low:
        opening, low = "…", pause.end() if (pause := _PAUSE.search(text, low, start)) else low
    if after:
        high = after.end()
    elif high < len(text):
        closing, high = "…", max((pause.start() for pause in _PAUSE.finditer(text, end, high)), default=high)
    return opening + " ".join(text[low:high].split()).lstrip(",;:)，、；） ") + closing
