"""HTML from the templates that the report and the site share. Every value is escaped."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from pipeline.rows import Span

_FOLDER = Path(__file__).with_name("templates")
_STYLE, _SCRIPT = (Markup((_FOLDER / name).read_text(encoding="utf-8")) for name in ("style.css", "report.js"))
# Should any text ever escape, the browser still runs and loads nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; base-uri 'none'"
_SCRIPT_POLICY = f"; script-src 'sha256-{base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()}'"
_HEADINGS = {
    "keywords": "Keywords",
    "tags": "Tags, with new keywords outlined",
    "search": "Search results",
    "similar": "Similar documents",
    "groups": "Story groups",
}
_CARDS_AT_ONCE = 200


def _pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    done = 0
    for start, end in spans:
        yield from ((text[done:start], False), (text[start:end], True))
        done = end
    yield text[done:], False


def _figure(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{number:.0f}" if number >= 1000 else f"{number:.3g}"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, auto_reload=False
)
_TEMPLATES.filters["figure"] = _figure
_TEMPLATES.globals.update(pieces=_pieces, style=_STYLE, policy=POLICY, linked=True)


def page(name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{name}.html").render(values)


def report(command: str, rows: list[Any]) -> str:
    """One file that needs nothing else."""
    settings = {"linked": False, "script": _SCRIPT, "policy": POLICY + _SCRIPT_POLICY, "page_size": _CARDS_AT_ONCE}
    return page("report", command=command, heading=_HEADINGS[command], rows=rows, **settings)
