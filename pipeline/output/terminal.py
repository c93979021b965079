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
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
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


def _lines(rows: Iterable[Any], layout: Layout, colour: bool) -> Iterator[dict[str, str]]:
    """What repeats from the line above is left blank."""
    previous: Cells = ()
    leading = list(layout.columns)[: layout.repeated]
    for row in rows:
        snippets = [_highlighted(hit, colour) for hit in row.get("hits", ()) if "snippet" in hit]
        for number, cells in enumerate(layout.flatten(row)):
            line, head = dict(zip(layout.columns, map(shown, cells), strict=True)), cells[: layout.repeated]
            if head == previous:
                line |= dict.fromkeys((*leading, *["title"] * ("title" in row)), "")
            if snippets:
                line["snippet"] = snippets[number]
            previous = head
            yield line


def _width(text: str) -> int:
    text = _COLOUR.sub("", text)
    return len(text) if text.isascii() else max(int(wcswidth(text)), 0)


def table_lines(rows: Iterable[Any], layout: Layout, colour: bool) -> Iterator[str]:
    lines = _lines(rows, layout, colour)
    head = list(islice(lines, _MEASURED_LINES))
    names = layout.on_screen or layout.columns
    used = [name for name in names if len(head) in (0, _MEASURED_LINES) or any(line[name] for line in head)]
    header = dict(zip(used, used, strict=True))
    widths = {name: min(_WIDEST_PADDED, max(_width(line[name]) for line in (header, *head))) for name in used}
    for line in chain([header], head, lines):
        padded = []
        for name in used:
            gap = " " * (widths[name] - _width(line[name]))
            # A left context ends at its term.
            padded.append(line[name] + gap if layout.columns[name] is str and name != "left" else gap + line[name])
        yield "  ".join(padded).rstrip() + "\n"
