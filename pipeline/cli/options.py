"""The options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class _Text(click.types.StringParamType):
    """Under an ASCII locale, Python leaves the UTF-8 that a terminal sends undecoded."""

    name = "text"

    def convert(self, value: Any, param: Any, ctx: Any) -> str:
        return str(value).encode(errors="surrogateescape").decode(errors="replace")


def _only_value(_: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
    if len(set(values)) > 1:
        raise click.UsageError(f"{parameter.opts[0]} takes one value, and was given {len(values)}")
    return values[0] if values else None


def option(*names: str, metavar: str | None = None, **settings: Any) -> Decorator:
    if metavar in ("TEXT", "ID", "COLUMN", "TEST", "QUERY"):
        settings["type"] = _Text()
    if not settings.keys() & {"multiple", "is_flag"}:  # or click would keep the last value in silence
        settings |= {"multiple": True, "callback": _only_value} | {
            n: [settings[n]] for n in settings.keys() & {"default"}
        }
    return click.option(*names, metavar=metavar, show_default="default" in settings, **settings)


def _all(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


sources_argument = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
common_options = _all(
    option("--lang", metavar="auto|zh|ja|ru|en", help="The language. [default: auto, per document]"),
    option("--raw", is_flag=True, help="Use the segmenter's tokens as they are: no cleaning, stop list or phrases."),
    option("--terms", metavar="FILE", help="Terms to keep whole, one a line."),
    option("--stopwords", metavar="FILE", help="More words to drop, one a line."),
    option("--synonyms", metavar="FILE", help="One comma-separated set a line; the first is shown."),
    option(
        "--text-column", metavar="COLUMN", multiple=True, help="A table's text. Repeat it to join a title and a body."
    ),
    option("--id-column", metavar="COLUMN", help="A table's ids."),
    option("--title-column", metavar="COLUMN", help="A table's titles."),
    option("--date-column", metavar="COLUMN", help="A table's dates."),
    option("--split", metavar="paragraph|sentence", help="Make each piece of a text a document."),
    option("--encoding", metavar="NAME", help="The input's encoding. [default: detected]"),
    option("--input-format", metavar="TYPE", help="The type of standard input or of oddly named files, such as csv."),
    option("--jobs", metavar="N", type=int, help="Worker processes. [default: the usable cores]"),
    option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
)
_FORMATS = click.Choice(("table", "jsonl", "csv", "html"), case_sensitive=False)
format_option = option("--format", type=_FORMATS, help="[default: table on a terminal, else jsonl]")
where_option = option(
    "--where", metavar="TEST", multiple=True, help="Only documents where, say, 'rating<=2'; repeatable."
)
by_option = option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Compare groups: a column, folder, year, month, week or day; repeatable.",
)
printing_options = _all(
    sources_argument,
    where_option,
    format_option,
    option("--output", "-o", metavar="FILE", help="Write a .csv, .xlsx, .jsonl, .parquet or .html file."),
    common_options,
)
scheme_option = option("--scheme", metavar="NAME", help="A weighting scheme, such as classic, harman, sklearn or bm25.")
plain_option = option("--plain", is_flag=True, help="Single words, scored by tf × idf alone.")
kind_option = option("--kind", metavar="name|noun|opinion", multiple=True, help="Only terms of this kind; repeatable.")
learning_options = _all(
    option("--learn", metavar="SOURCE", help="Tag the documents as these examples are tagged."),
    option("--tag-column", metavar="COLUMN", help="The examples' tags."),
    option("--known-tags", is_flag=True, help="Only the examples' tags, and no new keywords."),
    option("--min-score", metavar="X", type=float, help="Leave out lower scores. With --learn they are probabilities."),
)
max_terms_option = option("--max-terms", metavar="N", type=int, help="Keep only each document's N heaviest words.")


def top_option(what: str, default: int = 10) -> Decorator:
    return option("--top", metavar="N", type=int, default=default, help=f"How many {what}.")
