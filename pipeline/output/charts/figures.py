"""Whole pictures: a panel for each group, under a title, as SVG or PNG."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from wcwidth import wcswidth

from pipeline.errors import PipelineError, UsageError
from pipeline.output.charts import panels
from pipeline.output.charts.captions import is_cross_table, key_of, period_of, series_and_period, title_of
from pipeline.output.charts.fonts import ADVICE, fonts_for
from pipeline.output.charts.labels import INK, LABEL_COLUMNS, LINE, SOFT, short
from pipeline.output.question import Question
from pipeline.rows import TermRow

_MOST_PANELS = 12
_COLUMNS_PER_INCH = 7  # of the heading
_LABEL_COLUMNS_PER_INCH = 10
_MOST_TERMS = {"bars": 100, "cloud": 300, "network": 150, "trend": 16}  # in a panel
_STYLE = {
    "font.size": 11,
    "text.parse_math": False,  # a term may hold dollar signs
    "svg.fonttype": "none",
    "svg.hashsalt": "tfidf",  # else each run makes other ids
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 12,
    "axes.titlelocation": "left",
    **dict.fromkeys(("text.color", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.labelcolor", "xtick.labelcolor"), SOFT),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color", "grid.color"), LINE),
}
_DRAWING = threading.Lock()  # Matplotlib's settings are global


class Picture(NamedTuple):
    format: str = "svg"
    width: float = 12  # inches, as on a slide
    is_in_page: bool = False  # which has its own heading and background
    address: panels.Address = lambda _: None


@contextmanager
def _figure(picture: Picture, text: str, langs: Iterable[str], height: float) -> Iterator[Figure]:
    with _DRAWING, matplotlib.rc_context(), warnings.catch_warnings():
        fonts = fonts_for(text, langs)
        # An SVG file holds text, which is drawn with the fonts of whoever opens it.
        if (letters := "".join(sorted(filter(str.isalpha, fonts.missing)))) and picture.format == "png":
            raise PipelineError(f"no installed font has the characters {letters[:8]}; {ADVICE}")
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"font.family": [*fonts.families, "sans-serif"]})  # type: ignore[arg-type]
        yield Figure((picture.width, height), dpi=160, layout="constrained")


def _saved(figure: Figure, picture: Picture) -> bytes:
    file, metadata = (
        io.BytesIO(),
        dict.fromkeys(("Creator", "Date", "Format", "Type") if picture.format == "svg" else ("Software",)),
    )
    figure.savefig(file, format=picture.format, metadata=metadata, transparent=picture.is_in_page)
    return file.getvalue()


def _add_heading(figure: Figure, title: str, notes: Sequence[str]) -> None:
    width, height = figure.get_size_inches()
    lines = [line for note in notes for line in textwrap.wrap(note, int(width * 11))]
    top = 0.42 * bool(title) + 0.2 * len(lines) + 0.1
    if title:
        figure.text(0.01, 1 - 0.1 / height, short(title, int(width * _COLUMNS_PER_INCH)), size=17, va="top")
    figure.text(0.01, 1 - (top - 0.2 * len(lines) - 0.03) / height, "\n".join(lines), size=10, color=SOFT, va="top")
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - top / height), h_pad=0.08, w_pad=0.08)


def _sized(label: str, size: int | None, columns: int) -> str:
    brackets = "" if size is None else f" ({size:,})"
    return short(label or "(none)", columns - len(brackets)) + brackets


def _transposed(rows: Sequence[TermRow]) -> list[TermRow]:
    """With each term as a group, and each group, with its size, as a term."""
    if (terms := len({row["term"] for row in rows})) > _MOST_PANELS:
        raise UsageError(f"--chart bars has room to compare {_MOST_PANELS} terms across groups, not {terms}")
    return [
        {
            **row,
            "term": _sized(row["group"], row["group_size"], LABEL_COLUMNS),
            "group": row["term"],
            "other_share": None,
        }
        for row in rows
    ]


def _grouped(chart: str, rows: Iterable[TermRow], question: Question) -> tuple[dict[str, list[TermRow]], str]:
    """The rows of each panel, and a note if some groups have none."""
    groups: dict[str, list[TermRow]] = {}
    for row in rows:
        label = row.get("group", "")
        groups.setdefault(series_and_period(label)[0] if chart == "trend" else label, []).append(row)
    if len(groups) <= _MOST_PANELS:
        return groups, ""
    is_in_time = chart != "trend" and period_of(question)
    ranked = list(groups)[::-1] if is_in_time else sorted(groups, key=lambda name: -groups[name][0]["group_size"])
    note = f"These are the {_MOST_PANELS} {'last' if is_in_time else 'largest'} of {len(groups):,} groups."
    return {name: rows for name, rows in groups.items() if name in ranked[:_MOST_PANELS]}, note


def _widest(rows: Sequence[TermRow], field: str) -> int:
    return max(wcswidth(short(str(row.get(field, "")))) for row in rows)


def _panel_width(chart: str, rows: Sequence[TermRow]) -> float:
    """The least, in inches. Bars need room for their panel's title, which starts after their labels."""
    if chart != "bars":
        return 6
    columns = _widest(rows, "term") + max(_widest(rows, "group") + len(" (1,000)"), 14)
    return min(max(3, columns / _LABEL_COLUMNS_PER_INCH), 5.5)


def _panel_height(chart: str, width: float, terms: int) -> float:
    if chart == "bars":
        return 0.27 * terms + 0.9
    if chart == "trend":
        return max(0.36 * width, 2.6)
    area_per_term = 0.3 if chart == "cloud" else 0.62  # square inches
    return max(0.48 * width, terms * area_per_term / width)


def terms_chart(chart: str, rows: Sequence[TermRow], question: Question, picture: Picture) -> bytes:
    if not rows:
        raise PipelineError("there are no terms to draw")
    if is_transposed := is_cross_table(chart, question):
        rows = _transposed(rows)
    groups, cut_note = _grouped(chart, rows, question)
    slots = max(len({row["term"] for row in group} if chart == "trend" else group) for group in groups.values())
    if slots > _MOST_TERMS[chart]:
        raise UsageError(
            f"--chart {chart} has room for {_MOST_TERMS[chart]} {'groups' if is_transposed else 'terms'}, not {slots}"
        )
    most_across = max(1, int(picture.width // _panel_width(chart, rows)))
    down = -(-len(groups) // most_across)
    across = -(-len(groups) // down)
    panel_height = _panel_height(chart, picture.width / across, slots)
    indent = _widest(rows, "term") if chart == "bars" else 0
    title_columns = max(int(picture.width / across * _LABEL_COLUMNS_PER_INCH) - indent, 18)
    title = "" if picture.is_in_page else title_of(chart, question)
    is_grouped = list(groups) != [""]
    sizes = "Each group's size is in brackets." * (is_grouped and chart != "trend")
    key = " ".join(filter(None, (key_of(chart, question, rows), sizes, cut_note)))
    notes = [key] if picture.is_in_page else [short(question.scope, 120), key]
    text = "".join([title, *notes, *groups, *(row["term"] for row in rows)])
    with _figure(picture, text, dict.fromkeys(row["lang"] for row in rows), down * panel_height + 1) as figure:
        _add_heading(figure, title, notes)
        grid: list[Axes] = [figure.add_subplot(down, across, number + 1) for number in range(len(groups))]
        for axes, (label, group) in zip(grid, groups.items(), strict=True):
            if is_grouped:
                size = None if chart == "trend" or is_transposed else group[0]["group_size"]
                axes.set_title(_sized(label, size, title_columns))
            if chart == "bars":
                panels.bars(axes, group, picture.address, slots, keep_order=is_transposed and bool(period_of(question)))
            elif chart == "trend":
                periods = list(dict.fromkeys(series_and_period(row["group"])[1] for row in group))
                panels.trend(axes, group, periods, period_of(question) or "month")
            else:
                axes.set_axis_off()
        if chart in ("cloud", "network"):
            # Labels are placed in points, so the panels must have their final size first.
            figure.draw_without_rendering()
            figure.set_layout_engine("none")
            draw: Any = getattr(panels, chart)
            for axes, group in zip(grid, groups.values(), strict=True):
                draw(axes, group, picture.address)
        return _saved(figure, picture)


def timeline_chart(documents_by_period: dict[str, int], period: str, picture: Picture) -> bytes:
    with _figure(picture, "", (), max(0.26 * picture.width, 2.4)) as figure:
        panels.timeline(figure.add_subplot(), documents_by_period, period)
        return _saved(figure, picture)
