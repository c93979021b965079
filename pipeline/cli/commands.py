"""The commands and their options."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from pipeline.errors import UsageError
from pipeline.options import DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from pipeline.corpus import Corpus
    from pipeline.results import Results

_CLOSED_PIPE = 141  # what a shell reports for a process that SIGPIPE ended
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class _Text(click.ParamType[str]):
    """Under an ASCII locale, Python leaves the UTF-8 that a terminal sends undecoded."""

    name = "text"

    def convert(self, value: str, param: Any, ctx: Any) -> str:
        return value.encode(errors="surrogateescape").decode(errors="replace")


def _option(*names: str, metavar: str | None = None, **settings: Any) -> Decorator:
    if metavar in ("TEXT", "ID", "COLUMN"):
        settings["type"] = _Text()
    return click.option(*names, metavar=metavar, **settings)


def _all(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


_sources = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
_common = _all(
    _option("--lang", metavar="auto|zh|ja|ru|en", help="The language. [default: auto, per document]"),
    _option(
        "--raw", is_flag=True, help="Tokens as the articles take them: no cleaning, stop list or phrases."
    ),
    _option("--terms", metavar="FILE", help="Terms to keep whole, one a line."),
    _option("--stopwords", metavar="FILE", help="More words to drop, one a line."),
    _option("--synonyms", metavar="FILE", help="One comma-separated set a line; the first is shown."),
    _option(
        "--text-column",
        metavar="COLUMN",
        multiple=True,
        help="A table's text. Repeat it to join a title and a body.",
    ),
    _option("--id-column", metavar="COLUMN", help="A table's ids."),
    _option("--encoding", metavar="NAME", help="The input's encoding. [default: detected]"),
    _option(
        "--input-format",
        metavar="TYPE",
        help="The type of standard input or of oddly named files, such as csv.",
    ),
    _option("--jobs", metavar="N", type=int, help="Worker processes. [default: the usable cores]"),
    _option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
)
_format = _option(
    "--format",
    metavar="table|jsonl|csv|html",
    type=click.Choice(("table", "jsonl", "csv", "html"), False),
    help="[default: table on a terminal, else jsonl]",
)
_printed = _all(
    _format,
    _option("--output", "-o", metavar="FILE", help="Write a .csv, .xlsx, .jsonl, .parquet or .html file."),
    _common,
)
_scheme = _option("--scheme", metavar="NAME", help="classic, ratio, plus-one, harman, sklearn or bm25.")
_plain = _option("--plain", is_flag=True, help="Single words, scored by tf × idf alone.")
_max_terms = _option("--max-terms", metavar="N", type=int, help="Keep only each document's N heaviest words.")


def _top(what: str, default: int = 10) -> Decorator:
    return _option(
        "--top", metavar="N", type=int, default=default, show_default=True, help=f"How many {what}."
    )


@contextmanager
def _corpus(sources: tuple[str, ...], options: dict[str, Any]) -> Iterator["Corpus"]:
    from pipeline.corpus import Corpus

    with Corpus(sources, reporter=click.get_current_context().obj, **options) as corpus:
        yield corpus


def _print(results: "Results[Any]", format: str | None) -> None:
    from pipeline.writing.formats import WRITERS

    # Buffered even under PYTHONUNBUFFERED, where a raw write to a full pipe could be cut short.
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
            WRITERS[format or ("table" if stdout.isatty() else "jsonl")](results, stdout)
    except BrokenPipeError:
        sys.exit(_CLOSED_PIPE)


def _answer(
    ask: Callable[["Corpus"], "Results[Any]"],
    sources: tuple[str, ...],
    format: str | None,
    output: str | None,
    **options: Any,
) -> None:
    from pipeline.writing.formats import check_format, format_of

    output = None if output == "-" else output
    check_format(
        str(click.get_current_context().command.name), format_of(output, format) if output else format
    )
    with _corpus(sources, options) as corpus:
        if output:
            corpus.check_output(output)
            ask(corpus).save(output, format)
        else:
            _print(ask(corpus), format)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="tfidf-pipeline")
def commands() -> None:
    """Keywords, search and related documents for Chinese, Japanese, Russian and English text.

    A SOURCE is a folder, a file, a saved index, or - for standard input. Without a command, keywords runs.
    COMMAND --help lists a command's options.

    \b
    Examples:
      tfidf --lang zh docs/
      tfidf reviews.xlsx --by product --output keywords.xlsx
      tfidf index docs/ --output docs.idx
      tfidf search docs.idx --query "半導体"
      tfidf serve docs.idx
    """


@commands.command()
@_sources
@_top("keywords")
@_plain
@_option("--by", metavar="COLUMN", help="Give what sets each group apart: a table's column, or folder.")
@_option("--background", metavar="INDEX", help="Score against this index's document frequencies.")
@_scheme
@_printed
def keywords(
    top: int, plain: bool, by: str | None, background: str | None, scheme: str | None, **rest: Any
) -> None:
    """Print each document's keywords (the default).

    \b
    Examples:
      tfidf --lang zh docs/
      tfidf keywords news.csv --by section --top 20
    """
    _answer(
        lambda corpus: corpus.keywords(
            top, scheme=scheme, plain=plain, by=by, background=background, stream=True
        ),
        **rest,
    )


@commands.command()
@_sources
@_option(
    "--term",
    metavar="TEXT",
    multiple=True,
    help="A word or phrase; repeatable. [default: each document's keywords]",
)
@_top("keywords to explain, without --term")
@_plain
@_scheme
@_printed
def explain(term: tuple[str, ...], top: int, plain: bool, scheme: str | None, **rest: Any) -> None:
    """Show the figures behind a score.

    \b
    Example:
      tfidf explain corpora/ru --raw --scheme classic --term кот
    """
    _answer(lambda corpus: corpus.explain(term, top=top, scheme=scheme, plain=plain, stream=True), **rest)


@commands.command()
@_sources
@_option("--scheme", hidden=True, expose_value=False)
@_printed
def tokens(**rest: Any) -> None:
    """Show how the text is cut and what is counted.

    \b
    Example:
      echo "弁護士が半導体について話した。" | tfidf tokens -
    """
    _answer(lambda corpus: corpus.tokens(stream=True), **rest)


@commands.command()
@_sources
@_option("--query", metavar="TEXT", help='A query. A "quoted phrase" must occur, and a -word must not.')
@_option("--queries", metavar="FILE", help="Plain queries, one a line.")
@_top("hits")
@_scheme
@_printed
def search(query: str | None, queries: str | None, top: int, scheme: str | None, **rest: Any) -> None:
    """Find the documents for a query.

    \b
    Example:
      tfidf search docs/ --query '"нейронная сеть" -реклама'
    """
    from pipeline.reading.wordfiles import lines_in

    if (query is None) == (queries is None):
        raise UsageError("give either --query TEXT or --queries FILE")
    if queries and rest["output"] and os.path.realpath(queries) == os.path.realpath(rest["output"]):
        raise UsageError(f"{queries} is one of the inputs; name another output")
    asked = lines_in(queries) if queries is not None else query or ""

    def ask(corpus: "Corpus") -> "Results[Any]":
        results = corpus.search(asked, top, scheme=scheme)
        if (
            query is not None
            and not results[0]["hits"]
            and (sys.stderr.isatty() or sys.stdout.isatty() or rest["format"] == "table")
        ):
            click.get_current_context().obj.warn(f"no documents match '{query}'")
        return results

    _answer(ask, **rest)


@commands.command()
@_sources
@_option("--to", metavar="ID", help="Only this document's neighbours, with the shared terms.")
@_option("--text", metavar="TEXT", help="The neighbours of a new text, with the shared terms.")
@_top("neighbours")
@_max_terms
@_option(
    "--measure",
    metavar="cosine|overlap",
    default="cosine",
    show_default=True,
    help="overlap is the Japanese article's SQL.",
)
@_scheme
@_printed
def similar(
    to: str | None,
    text: str | None,
    top: int,
    max_terms: int | None,
    measure: str,
    scheme: str | None,
    **rest: Any,
) -> None:
    """List each document's nearest neighbours.

    \b
    Example:
      tfidf similar corpora/ja --to economy-5.txt
    """
    _answer(
        lambda corpus: corpus.similar(
            to, top, text=text, scheme=scheme, max_terms=max_terms, measure=measure, stream=True
        ),
        **rest,
    )


@commands.command()
@_sources
@_option(
    "--threshold",
    metavar="X",
    type=float,
    default=DEFAULT_THRESHOLD,
    show_default=True,
    help="The least mean cosine; 0.9 finds near-duplicates.",
)
@_top("keywords label a group", default=5)
@_scheme
@_printed
def groups(threshold: float, top: int, scheme: str | None, **rest: Any) -> None:
    """Group near-duplicates and reports of one story.

    \b
    Example:
      tfidf groups news.jsonl --threshold 0.9
    """
    _answer(lambda corpus: corpus.groups(threshold, top, scheme=scheme), **rest)


@commands.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@_option("--output", "-o", metavar="FILE", required=True, help="The index to create or update.")
@_option("--remove", metavar="ID", multiple=True, help="Delete this document; repeatable.")
@_option("--scheme", hidden=True, expose_value=False)
@_format
@_common
def index(
    sources: tuple[str, ...], output: str, remove: tuple[str, ...], format: str | None, **options: Any
) -> None:
    """Save the counts in one file, or bring it up to date.

    \b
    Examples:
      tfidf index docs/ --output docs.idx
      tfidf index --output docs.idx --remove old.txt
    """
    from pipeline.results import Results
    from pipeline.writing.formats import check_format

    check_format("index", format)
    if not sources and not os.path.exists(output):
        raise UsageError(f"give a SOURCE to build {output} from")
    # `index x.idx --output x.idx` means the index itself, not a copy of it to add.
    sources = tuple(
        own
        for own in sources
        if not (own.endswith(".idx") and os.path.realpath(own) == os.path.realpath(output))
    )
    with _corpus(sources, options) as corpus:
        _print(Results("index", [corpus.index(output, remove=remove)]), format)


@commands.command()
@_sources
@_option(
    "--output",
    "-o",
    metavar="TARGET",
    required=True,
    help="A database URL, or a .sqlite, .npz or .parquet file.",
)
@_max_terms
@_option("--replace", is_flag=True, help="Replace tables that already exist.")
@_scheme
@_common
def export(
    sources: tuple[str, ...],
    output: str,
    max_terms: int | None,
    replace: bool,
    scheme: str | None,
    **options: Any,
) -> None:
    """Write counts and weights to a database or a matrix file.

    \b
    Example:
      tfidf export docs/ --output mysql://analyst@localhost/news --max-terms 100
    """
    with _corpus(sources, options) as corpus:
        corpus.export(output, scheme=scheme, max_terms=max_terms, replace=replace)


@commands.command()
@_sources
@_option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Any other address shows the corpus to the network.",
)
@_option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 picks a free one.",
)
@_common
def serve(sources: tuple[str, ...], host: str, port: int, **options: Any) -> None:
    """Browse the corpus on a local site.

    \b
    Example:
      tfidf serve docs.idx
    """
    with _corpus(sources, options) as corpus:
        corpus.serve(host, port)
