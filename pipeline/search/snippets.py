"""The passage of a document that shows best why it was found."""

import re
from collections import Counter

from pipeline.analysis.chars import has_unspaced
from pipeline.rows import Span
from pipeline.search.marking import Mark, merged_spans

_SNIPPET_CHARS = 160  # half as many in Chinese and Japanese
_PAUSE = re.compile(r"[\n。！？]|[.!?] |([\s，、,])")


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


def snippet_of(text: str, marks: list[Mark]) -> tuple[str, list[Span]]:
    """A passage of the text, exactly as written, and the spans to highlight in it."""
    is_dense = has_unspaced(text[(place := marks[0][0] if marks else 0) : place + 20])
    width = _SNIPPET_CHARS // (1 + is_dense)
    first = _densest(marks, width * 2 // 3)
    start = max(0, min(first - width // 3, len(text) - width))
    if start:
        pauses = list(_PAUSE.finditer(text, start, first))
        start = next((p.end() for p in reversed(pauses) if not p[1]), pauses[0].end() if pauses else start)
    end = min(len(text), start + width)
    if end < len(text) and not is_dense:
        end = max(text.rfind(" ", start, end), end - 20)
    inside = [(low, high) for low, high in merged_spans(marks) if start < high and low < end]
    end = min(max([end, *(high for _, high in inside)]), start + 2 * width)
    return text[start:end], [(max(low, start) - start, min(high, end) - start) for low, high in inside]
