"""What the places of a PDF's lines tell: running headers, ruby, columns of vertical text and wrapped lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

_MARGIN = 0.2  # of the page's height
_MOST_MARGIN_LINES = 5
_FEWEST_IN_COLUMN = 3
_PAGE_NUMBER = re.compile(r"\d+|^\W*[ivx]+\W*$")
_SHORTEST_FULL_LINE = 10  # in characters
_INDENT = 40  # in points
_KANA = "[ぁ-ゖァ-ー ]+"
_UPRIGHT = "\u2e80"  # characters from here on stand upright in a column


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def size(self) -> float:
        return max(self.right - self.left, self.top - self.bottom)


class Line(NamedTuple):
    text: str
    first: Box  # of its first character
    last: Box

    @property
    def extent(self) -> tuple[float, float]:
        """Where it starts and ends, in the direction of writing."""
        is_column = self.first.top - self.last.top > abs(self.last.left - self.first.left)
        return (-self.first.top, -self.last.bottom) if is_column else (self.first.left, self.last.right)


class Page(NamedTuple):
    lines: list[Line]
    bottom: float
    top: float


def _is_ruby(line: Line, neighbours: list[Line]) -> bool:
    is_small = any(line.first.size < 0.65 * other.first.size and other.text[0] >= _UPRIGHT for other in neighbours)
    return is_small and bool(re.fullmatch(_KANA, line.text))


def without_ruby(lines: list[Line]) -> list[Line]:
    """Readings come as small lines of kana, often in the middle of the line that they belong to."""
    kept, follows_ruby = list[Line](), False
    for place, line in enumerate(lines):
        if line.text[0] >= _UPRIGHT and _is_ruby(line, [*kept[-1:], *lines[place + 1 : place + 2]]):
            follows_ruby = bool(kept)
            continue
        if follows_ruby and (_goes_on_beside(kept[-1], line) or _goes_on_below(kept[-1], line)):
            kept[-1] = Line(kept[-1].text + line.text, kept[-1].first, line.last)
        else:
            kept.append(line)
        follows_ruby = False
    return kept


def _goes_on_beside(left: Line, right: Line) -> bool:
    return abs(right.first.bottom - left.last.bottom) < 0.3 * right.first.size


def _goes_on_below(above: Line, below: Line) -> bool:
    if max(above.text[-1], below.text[0]) < _UPRIGHT:
        return False
    size = max(above.last.size, below.first.size)
    lefts = [box.left for box in (above.first, above.last, below.first, below.last)]
    return max(lefts) - min(lefts) < size and -0.5 * size < above.last.top - below.first.top < 2.1 * size


def is_vertical(lines: list[Line]) -> bool:
    """PDFium gives vertical text a character or two a line."""
    return sum(starmap(_goes_on_below, pairwise(lines))) >= _FEWEST_IN_COLUMN


def with_columns_joined(lines: list[Line]) -> list[Line]:
    columns = [[lines[0]]]
    for above, below in pairwise(lines):
        if _goes_on_below(above, below):
            columns[-1].append(below)
        else:
            columns.append([below])
    return [Line("".join(line.text for line in column), column[0].first, column[-1].last) for column in columns]


def _full_lines(lines: list[Line]) -> Iterator[Line]:
    """Those that reach as far as any of the lines that start near them."""
    blocks = defaultdict(list)
    for line in lines:
        if len(line.text) >= _SHORTEST_FULL_LINE and line.text[-1] >= _UPRIGHT:
            blocks[line.extent[0] // _INDENT].append(line)
    for block in blocks.values():
        # A few lines may stick out into the margin.
        edge = sorted(line.extent[1] for line in block)[-1 - len(block) // 8]
        if len(full := [line for line in block if abs(line.extent[1] - edge) < 1.5 * line.last.size]) > 1:
            yield from full


def text_of(pages: list[list[Line]]) -> str:
    """Chinese and Japanese wrap in the middle of words, so their full lines run on."""
    lines = [line for page in pages for line in page]
    # A page may have a layout of its own, or too few lines to show one.
    full = {line for group in (*pages, lines) for line in _full_lines(group)}
    pieces: list[str] = []
    for line, below in pairwise(lines):
        runs_on = line in full and line.text[-1] not in "。！？：" and min(line.text[-1], below.text[0]) >= _UPRIGHT
        pieces += (line.text, "" if runs_on and line.last.size < 1.25 * below.first.size else "\n")
    return "".join(pieces) + (lines[-1].text if lines else "")


def _margin_lines(page: Page) -> Iterator[Line]:
    """The top and the bottom line, with the few beside them that a gap sets off from the rest."""
    rows = sorted(page.lines, key=lambda line: line.first.bottom)
    for ordered, edge in ((rows, page.bottom), (rows[::-1], page.top)):
        count = 0
        for place, (line, inner) in enumerate(pairwise(ordered[: _MOST_MARGIN_LINES + 1]), 1):
            if max(abs(box.bottom - edge) for box in (line.first, line.last)) > _MARGIN * (page.top - page.bottom):
                break
            if place == 1 or abs(inner.first.bottom - line.first.bottom) > 1.4 * line.first.size:
                count = place
        yield from ordered[:count]


def _likeness(line: Line) -> tuple[str, int]:
    return "".join(_PAGE_NUMBER.sub("0", line.text).split()), round(line.first.bottom / 4)


def without_running_lines(pages: list[Page]) -> list[list[Line]]:
    """Each page's lines, less the headers, footers and page numbers that several pages have in the same place."""
    margins = [{line: _likeness(line) for line in _margin_lines(page)} for page in pages]
    uses = Counter(likeness for margin in margins for likeness in set(margin.values()))
    fewest = 2 if len(pages) <= 5 else 3
    kept = [
        [line for line in page.lines if line not in margin or uses[margin[line]] < fewest]
        for page, margin in zip(pages, margins, strict=True)
    ]
    return kept if any(kept) else [page.lines for page in pages]
