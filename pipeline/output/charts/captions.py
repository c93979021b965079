"""A chart's title, and the note under it that says how to read it."""

import re
from collections.abc import Sequence

from pipeline.output.question import Question
from pipeline.rows import TermRow

PERIOD_NAMES = ("year", "month", "week", "day")
_PERIOD = re.compile(r"\d{4}(-W\d\d|-\d\d(-\d\d)?)?")
_KEYS = {
    "bars": "Numbers are documents.",
    "cloud": "Larger terms rank higher. Names are green, opinions orange and other terms blue.",
    "network": "Lines join terms that share documents, thicker for more. A colour is a community of terms.",
    "trend": "",
}


def period_of(question: Question) -> str | None:
    return next(
        (name.lower() for name in question.options.get("by", ()) if name.lower() in (*PERIOD_NAMES, "date")), None
    )


def chart_of(question: Question) -> str:
    """The chart that was named, or else the one that suits the question."""
    return question.value("chart") or ("trend" if "term" in question.options and period_of(question) else "bars")


def series_and_period(label: str) -> tuple[str, str]:
    """A group's label without its period, and the period."""
    parts = label.split(" / ")
    at = max((at for at, part in enumerate(parts) if _PERIOD.fullmatch(part)), default=len(parts) - 1)
    return " / ".join(parts[:at] + parts[at + 1 :]), parts[at]


def is_cross_table(chart: str, question: Question) -> bool:
    """Chosen terms are compared across the groups, so each gets a panel with a bar for each group."""
    return chart == "bars" and {"term", "by"} <= question.options.keys()


def title_of(chart: str, question: Question) -> str:
    by, query, kinds = question.value("by"), question.value("with"), question.options.get("kind", ())
    terms = " and ".join(f"{kind.lower()}s" for kind in kinds) or "terms"
    if chart == "trend" or "term" in question.options:
        title = f"{terms} by {by}" if by else f"{terms} by month" if chart == "trend" else f"chosen {terms}"
    elif query:
        title = f"{terms} that go with “{query}”" + f", by {by}" * bool(by)
    elif period := period_of(question):
        title = f"{terms} that rose since the {period} before"
    else:
        title = f"{terms} that set each {by} apart" if by else f"top {terms}"
    return title[0].upper() + title[1:] + ", and which occur together" * (chart == "network")


def key_of(chart: str, question: Question, rows: Sequence[TermRow]) -> str:
    notes, period = [_KEYS[chart]], period_of(question)
    is_compared = {row.get("other_share") is not None for row in rows}
    if chart == "bars" and True in is_compared:
        notes.append(f"Grey bars show the share in {f'the {period} before' if period else 'all other documents'}.")
    if period and False in is_compared and chart != "trend" and "term" not in question.options:
        notes.append(f"A {period} with no documents before it shows its top terms.")
    return " ".join(notes)
