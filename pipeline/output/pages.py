"""HTML from the templates that the report and the site share. Every value is escaped."""

import base64
import hashlib
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from pipeline.output.charts.captions import chart_of, is_cross_table, period_of, title_of
from pipeline.output.escaping import one_line
from pipeline.output.question import Question
from pipeline.rows import Span, TermRow

_FOLDER = Path(__file__).with_name("templates")
_HEADINGS = {
    "keywords": "Keywords",
    "tags": "Tags, with new keywords outlined",
    "terms": "Terms",
    "contexts": "Contexts",
    "search": "Search results",
    "similar": "Similar documents",
    "groups": "Story groups",
}
_LANGUAGES = {"zh": "Chinese", "ja": "Japanese", "ru": "Russian", "en": "English"}
_CARDS_AT_ONCE = 200
_BARS_IN_CROSS_TABLE = 100
_TERMS_IN_PICTURE = {"bars": 12, "cloud": 70, "network": 50, "trend": 16}


@cache
def _asset(name: str) -> Markup:
    return Markup((_FOLDER / name).read_text(encoding="utf-8"))


@cache
def policy(script: str) -> str:
    """Should any text ever escape, the browser still runs only this script and loads nothing from elsewhere."""
    digest = base64.b64encode(hashlib.sha256(_asset(script).encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'"
    )


def _pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    done = 0
    for start, end in spans:
        yield from ((text[done:start], False), (text[start:end], True))
        done = end
    yield text[done:], False


def _figure(number: float) -> str:
    return f"{number:,.0f}" if isinstance(number, int) or abs(number) >= 1000 else f"{number:.3g}"


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 or not share else f"{share:.1%}" if share >= 0.001 else "<0.1%"


def _counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def by_group(rows: Sequence[TermRow]) -> list[list[TermRow]]:
    return [list(group) for _, group in groupby(rows, lambda row: row.get("group"))]


def _inline(draw: Callable[[Any], bytes]) -> Markup:
    """Matplotlib escapes the text in an SVG. Without it, a page has the same figures in its tables."""
    if not (find_spec("matplotlib") and find_spec("networkx")):
        return Markup('<p class="soft">Pictures need the package\'s “charts” extra.</p>')
    from pipeline.output.charts import figures

    svg = draw(figures).decode()
    return Markup(f'<div class="chart">{svg[svg.index("<svg") :]}</div>')


def terms_picture(
    chart: str,
    rows: Sequence[TermRow],
    question: Question,
    width: float = 11,
    address: Callable[[TermRow], str | None] = lambda _: None,
) -> Markup:
    groups = by_group(rows)
    if is_cross_table(chart, question) and len(groups) > _BARS_IN_CROSS_TABLE:
        return Markup()
    best = [row for group in groups for row in group[: _TERMS_IN_PICTURE[chart]]]
    if not best:
        return Markup()
    return _inline(
        lambda figures: figures.terms_chart(chart, best, question, figures.Picture("svg", width, True, address))
    )


def timeline_picture(documents_by_period: dict[str, int], period: str, width: float) -> Markup:
    return _inline(
        lambda figures: figures.timeline_chart(documents_by_period, period, figures.Picture("svg", width, True))
    )


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, auto_reload=False
)
_TEMPLATES.filters.update(figure=_figure, percent=_percent, counted=_counted, one_line=one_line)
_TEMPLATES.globals.update(pieces=_pieces, asset=_asset, policy=policy, languages=_LANGUAGES)


def load_templates() -> list[jinja2.Template]:
    return list(map(_TEMPLATES.get_template, _TEMPLATES.list_templates(["html"])))


def page(name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{name}.html").render(values)


def _size(command: str, rows: list[Any], question: Question, total: int | None) -> str:
    if command == "contexts":
        return _counted(len(rows), "occurrence") + (f" of {total:,}" if total and total > len(rows) else "")
    if command == "terms" and "by" in question.options:
        return _counted(len(by_group(rows)), "group")
    noun = {"terms": "term", "search": "query", "groups": "group"}.get(command, "document")
    return _counted(len(rows), "group" if "by" in question.options else noun)


def _cards(command: str, rows: list[Any]) -> list[Any]:
    """A card holds a group's terms, a document's contexts, or else one row."""
    if command == "contexts":
        return [list(of_document) for _, of_document in groupby(rows, lambda row: row["id"])]
    return by_group(rows) if command == "terms" else rows


def report(command: str, rows: list[Any], question: Question, total: int | None = None) -> str:
    """One file that needs nothing else. `total` is how many rows there are, if only the first are given."""
    heading, pictures = _HEADINGS[command], []
    if command == "terms":
        chart = chart_of(question)
        heading, is_whole = title_of(chart, question), not question.options.keys() & {"by", "with", "term", "chart"}
        pictures = [terms_picture(name, rows, question) for name in ["cloud"] * is_whole + [chart]]
    elif "by" in question.options:
        heading += f" by {question.value('by')}"
    return page(
        "report",
        command=command,
        question=question,
        heading=heading,
        made=date.today(),
        size=_size(command, rows, question, total),
        pictures=pictures,
        cards=_cards(command, rows),
        page_size=_CARDS_AT_ONCE,
        others="Before" if period_of(question) else "Others",
    )
