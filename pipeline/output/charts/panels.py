"""One group's terms on one pair of axes, in each kind of chart."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from pipeline.arrays import Floats
from pipeline.output.charts.labels import COLOURS, INK, SOFT, canvas_of, fit, short
from pipeline.rows import TermRow

Address = Callable[[TermRow], str | None]  # where a term's label leads
_COLOUR_OF_KIND = dict(zip(("noun", "opinion", "name"), COLOURS, strict=False))
_MARKERS = "os^Dv<>P"


def _by_weight(rows: Sequence[TermRow]) -> list[TermRow]:
    return sorted(rows, key=lambda row: -_weight(row))


def _weight(row: TermRow) -> float:
    return row["score"] if (keyness := row.get("keyness")) is None else max(keyness, 0)


def _sizes(rows: Sequence[TermRow], smallest: float, largest: float) -> Floats:
    roots = np.sqrt(list(map(_weight, rows)))
    sizes: Floats = smallest + (largest - smallest) * (roots - roots.min()) / (np.ptp(roots) or 1)
    return sizes


def _in_percent(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{100 * share:g}%" if share < 1.001 else "")


def bars(axes: Axes, rows: Sequence[TermRow], address: Address, slots: int, keep_order: bool) -> None:
    rows = rows if keep_order else sorted(rows, key=lambda row: -row["share"])
    shares, places = [row["share"] for row in rows], np.arange(len(rows))
    others = [row.get("other_share") or 0 for row in rows]
    if is_compared := any(row.get("other_share") is not None for row in rows):
        axes.barh(places + 0.3, others, 0.2, color="#a5adb5")
    drawn = axes.barh(places - 0.1 * is_compared, shares, 0.75 - 0.17 * is_compared, color=COLOURS[0])
    axes.bar_label(drawn, [f"{row['documents']:,}" for row in rows], padding=3, color=SOFT, size="small")
    axes.set_yticks(places, [short(row["term"]) for row in rows])
    for label, row in zip(axes.get_yticklabels(), rows, strict=True):
        label.set_url(address(row))
    axes.set(xlabel="Share of documents", xlim=(0, 1.18 * (max(*shares, *others) or 1)), ylim=(slots - 0.4, -0.6))
    _in_percent(axes.xaxis)
    axes.tick_params("y", length=0)


def cloud(axes: Axes, rows: Sequence[TermRow], address: Address) -> None:
    rows, half = _by_weight(rows), canvas_of(axes)
    texts, scale = [short(row["term"], 40) for row in rows], half.prod() ** 0.5 / 230
    centres, sizes = fit(texts, _sizes(rows, 13, 54) * scale, np.zeros((len(rows), 2)), half, fill=0.62)
    for row, text, (x, y), size in zip(rows, texts, centres, sizes, strict=True):
        colour = _COLOUR_OF_KIND[row["kind"]]
        axes.text(x, y, text, size=size, color=colour, ha="center", va="center", url=address(row))


def _graph_layout(rows: Sequence[TermRow]) -> tuple[Any, Floats, list[set[int]]]:
    """The graph of the links, each term's place between -1 and 1, and the communities, largest first."""
    import networkx

    number_of, graph = {row["term"]: number for number, row in enumerate(rows)}, networkx.empty_graph(len(rows))
    for number, row in enumerate(rows):
        for link in (link for link in row.get("links", ()) if link["term"] in number_of):
            graph.add_edge(number, number_of[link["term"]], weight=link["jaccard"], length=1.6)
    communities = sorted(networkx.community.louvain_communities(graph, seed=0), key=lambda c: (-len(c), min(c)))
    for community in communities:
        networkx.set_edge_attributes(graph, dict.fromkeys(graph.subgraph(community).edges, 1.0), "length")
    # Terms with no path between them are set as far apart as the farthest that have one.
    distance = networkx.floyd_warshall_numpy(graph, weight="length")
    distance[np.isinf(distance)] = max(distance[np.isfinite(distance)].max(), 2)
    spots = networkx.kamada_kawai_layout(graph, {a: dict(enumerate(row)) for a, row in enumerate(distance)})
    places = np.array([spots[number] for number in graph])
    return graph, 2 * (places - places.min(0)) / np.maximum(np.ptp(places, axis=0), 1e-9) - 1, communities


def network(axes: Axes, rows: Sequence[TermRow], address: Address) -> None:
    rows, half = _by_weight(rows), canvas_of(axes)
    graph, places, communities = _graph_layout(rows)
    # The spaces leave room for the frame around each term.
    texts = [short(row["term"]) for row in rows]
    sizes = _sizes(rows, 11, 16)
    centres, sizes = fit([f" {text} " for text in texts], sizes * 1.3, places * half * 0.9, half, fill=0.42)
    for a, b, weight in graph.edges(data="weight"):
        axes.plot(*centres[[a, b]].T, color="#a5adb5", linewidth=0.5 + 4 * weight, alpha=0.7, zorder=1)
    colour_of = {number: colour for members, colour in zip(communities, COLOURS, strict=False) for number in members}
    for number, (row, text, (x, y), size) in enumerate(zip(rows, texts, centres, sizes / 1.3, strict=True)):
        colour = colour_of.get(number, SOFT)
        tint = [0.75 + 0.25 * int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        frame = {"boxstyle": "round,pad=0.22", "facecolor": tint, "edgecolor": colour}
        axes.text(x, y, text, size=size, color="black", ha="center", va="center", bbox=frame, url=address(row))


def _period_axis(axes: Axes, periods: Sequence[str], name: str) -> None:
    room = axes.get_window_extent().width * 72 / axes.figure.dpi * 0.7 // (7 * len(periods[0]) + 8)
    step = -(-len(periods) // max(int(room), 1))
    axes.set_xticks(range(0, len(periods), step), periods[::step])
    axes.set_xlabel(name.capitalize())
    axes.grid(axis="y")


def trend(axes: Axes, rows: Sequence[TermRow], periods: Sequence[str], name: str) -> None:
    """`rows` has every term in each of the periods."""
    terms = list(dict.fromkeys(row["term"] for row in rows))
    lines = []
    for term, colour, marker in zip(terms, cycle(COLOURS), cycle(_MARKERS), strict=False):
        shares = [row["share"] if row["group_size"] else np.nan for row in rows if row["term"] == term]
        lines += axes.plot(
            shares, color=colour, marker=marker, markersize=5 if len(shares) < 40 else 2.5, clip_on=False
        )
    labels = [short(term) for term in terms]
    axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, labelcolor=INK)
    axes.set(ylabel="Share of documents", ylim=(0, None))
    _in_percent(axes.yaxis)
    _period_axis(axes, periods, name)


def timeline(axes: Axes, documents_by_period: dict[str, int], name: str) -> None:
    axes.bar(range(len(documents_by_period)), list(documents_by_period.values()), color=COLOURS[0])
    axes.set_ylabel("Documents")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    _period_axis(axes, list(documents_by_period), name)
