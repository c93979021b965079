"""The passage of a document that shows best why it was found."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter

from pipeline.analysis.chars import has_unspaced
from pipeline.rows import Span
from pipeline.search.marking import Mark, Marked, merged_spans

_SNIPPET_CHARS = 160  # half as many in Chinese and Japanese
_PAUSE_REACH = 20
_PAUSE = re.compile(r"(?:[\n。！？]|[.!?] )\s*|([\s，、]\s*)")


def _densest(marks: list[Mark], width: int) -> int:
    """The start of the first window with the most distinct matches."""
    inside = Counter[int]()
    best, best_start, end = 0, 0, 0
    for start, _, term in marks:
        while end < len(marks) and marks[end][0] < start + width:
            inside[marks[end][2]] += 1
            end += 1
        if len(inside) > best:
            best, best_start = len(inside), start
        inside[term] -= 1
        if not inside[term]:
            del inside[term]
    return best_start


def _start_of(text: str, word_ends: list[int], earliest: int, first_mark: int) -> int:
    """After the last sentence end before the mark, or else after the first pause or word."""
    pauses = list(_PAUSE.finditer(text, earliest, first_mark))
    if pauses:
        return next((pause.end() for pause in reversed(pauses) if not pause[1]), pauses[0].end())
    return min([first_mark, *word_ends[bisect_left(word_ends, earliest) :][:1]])


def _end_of(text: str, word_ends: list[int], earliest: int, latest: int) -> int:
    """At the last pause between the two, or else at the last word's end. Only an endless word is cut."""
    if latest >= len(text):
        return len(text)
    if pauses := list(_PAUSE.finditer(text, max(earliest, latest - _PAUSE_REACH), latest)):
        return pauses[-1].start() + len(pauses[-1][0].rstrip())
    place = bisect_right(word_ends, latest)
    return word_ends[place - 1] if place and word_ends[place - 1] >= earliest else latest


def snippet_of(text: str, marked: Marked) -> tuple[str, list[Span]]:
    """A passage of the text, exactly as written, and the spans to highlight in it."""
    anchors = marked.marks or marked.near
    is_dense = has_unspaced(text[(place := anchors[0][0] if anchors else 0) : place + 20])
    width = _SNIPPET_CHARS // (1 + is_dense)
    first = _densest(anchors, width * 2 // 3)
    start = max(0, min(first - width // 3, len(text) - width))
    if start:
        start = _start_of(text, marked.word_ends, start, first)
    inside = [(low, high) for low, high in merged_spans(marked.marks) if start < high and low < start + width]
    marks_end = min(max([start + 1, *(high for _, high in inside)]), start + 2 * width)
    # A marked sub-word may end inside its word.
    earliest = min([start + 2 * width, *marked.word_ends[bisect_left(marked.word_ends, marks_end) :][:1]])
    end = _end_of(text, marked.word_ends, earliest, max(earliest, start + width))
    return text[start:end], [(max(low, start) - start, min(high, end) - start) for low, high in inside]
