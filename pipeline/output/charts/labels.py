"""Placing labels so that none covers another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from wcwidth import wcswidth

from pipeline.arrays import Floats
from pipeline.output.escaping import one_line

# Safe for colour-blind readers (Okabe and Ito), and dark enough for text on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31", "#6f63bb")
INK, SOFT, LINE = "#1f2328", "#5d6670", "#d9d7cf"  # style.css replaces these in a dark page
LABEL_COLUMNS = 26
_STEP, _GAP = 3.0, 3.0  # points


def short(text: str, columns: int = LABEL_COLUMNS) -> str:
    text = one_line(text)
    if wcswidth(text) <= columns:
        return text
    end = max(end for end in range(columns) if wcswidth(text[:end]) < columns)
    return f"{text[:end]}…"


def box_of(text: str, size: float) -> tuple[float, float]:
    """Width and height in points, with a margin."""
    width, _, _ = text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)
    return width + 0.35 * size + _GAP, 1.1 * size + _GAP


def canvas_of(axes: Axes) -> Floats:
    """Makes the axes a bare area that is measured in points from its centre, and gives half its size."""
    half: Floats = np.array(axes.get_window_extent().size) * 72 / axes.figure.dpi / 2
    axes.set(xlim=(-half[0], half[0]), ylim=(-half[1], half[1]))
    axes.set_axis_off()
    return half


def place(boxes: Sequence[tuple[float, float]], wishes: Floats, half: Floats) -> Floats | None:
    """Each box's centre: the free spot nearest its wish. None if they do not all fit."""
    xs, ys = (np.arange(-edge, edge, _STEP) for edge in half)
    centres = np.zeros((len(boxes), 2))
    reaches: Any = np.array(boxes).reshape(-1, 2) / 2
    for number, (reach, wish) in enumerate(zip(reaches, wishes, strict=True)):
        distance = np.add.outer(((xs - wish[0]) / half[0]) ** 2, ((ys - wish[1]) / half[1]) ** 2)
        distance[abs(xs) + reach[0] > half[0]] = distance[:, abs(ys) + reach[1] > half[1]] = np.inf
        for centre, apart in zip(centres[:number], reaches + reach, strict=False):
            (left, bottom), (right, top) = centre - apart, centre + apart
            distance[slice(*xs.searchsorted((left, right))), slice(*ys.searchsorted((bottom, top)))] = np.inf
        x, y = np.unravel_index(distance.argmin(), distance.shape)
        if np.isinf(distance[x, y]):
            return None
        centres[number] = xs[x], ys[y]
    return centres


def fit(texts: Sequence[str], sizes: Floats, wishes: Floats, half: Floats, fill: float) -> tuple[Floats, Floats]:
    """Centres and font sizes: the given sizes, or smaller ones that cover at most the share `fill` of the area."""
    area = sum(width * height for width, height in map(box_of, texts, sizes))
    sizes = sizes * min(1, (fill * 4 * half.prod() / area) ** 0.5)
    while (centres := place(list(map(box_of, texts, sizes)), wishes, half)) is None and sizes.max() > 1:
        sizes = sizes * 0.9
    return (wishes if centres is None else centres), sizes
