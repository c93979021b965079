"""An aligned table for people."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from wcwidth import wcswidth

from pipeline.output.escaping import one_line
from pipeline.output.layouts import Cells, Layout

_MEASURED_LINES = 20_000  # later lines are printed as they come
_BOLD, _PLAIN = "\x1b[1;31m", "\x1b[0m"
_WIDEST_PADDED = 100


def shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if not value or abs(value) >= 0.001 else f"{value:.2e}"
    return "" if value is None else one_line(str(value))


def _highlighted(hit: Any, colour: bool) -> str:
    snippet, pieces, done = hit["snippet"], list[str](), 0
    before, after = (_BOLD, _PLAIN) if colour else ("[", "]")
    for start, end in hit["highlights"]:
        pieces += (one_line(snippet[done:start]), before, one_line(snippet[start:end]), after)
        done = end
    return re.sub("  +", " ", "".join([*pieces, one_line(snippet[done:])]))


def _lines(rows: Iterable[Any], layout: Layout, colour: bool) -> Iterator[list[str]]:
    previous: Cells = ()
    for row in rows:
        snippets = [_highlighted(hit, colour) for hit in row.get("hits", ()) if "snippet" in hit]
        for number, cells in enumerate(layout.flatten(row)):
            line, head = list(map(shown, cells)), cells[: layout.repeated]
            if head == previous:
                line[: layout.repeated] = [""] * layout.repeated
            if snippets:
                line[-1] = snippets[number]
            previous = head
            yield line


def _width(text: str) -> int:
    return len(text) if text.isascii() else max(int(wcswidth(text)), 0)


def table_lines(rows: Iterable[Any], layout: Layout, colour: bool) -> Iterator[str]:
    lines = _lines(rows, layout, colour)
    head = list(islice(lines, _MEASURED_LINES))
    names, kinds = list(layout.columns), list(layout.columns.values())
    used = [at for at in range(len(names)) if len(head) in (0, _MEASURED_LINES) or any(line[at] for line in head)]
    widths = {at: min(_WIDEST_PADDED, max(_width(line[at]) for line in (names, *head))) for at in used}
    for line in chain([names], head, lines):
        padded = []
        for at in used:
            gap = " " * (widths[at] - _width(line[at]))
            padded.append(line[at] + gap if kinds[at] is str else gap + line[at])
        yield "  ".join(padded).rstrip() + "\n"
