"""The commands."""

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from pipeline.cli.answering import answer, opened_corpus, print_rows
from pipeline.cli.options import (
    by_option,
    common_options,
    format_option,
    kind_option,
    learning_options,
    max_terms_option,
    option,
    plain_option,
    printing_options,
    scheme_option,
    sources_argument,
    top_option,
)
from pipeline.errors import UsageError
from pipeline.options import CHARTS, DEFAULT_THRESHOLD

if TYPE_CHECKING:
    pass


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
@top_option("keywords")
@plain_option
@kind_option
@by_option
@option("--background", metavar="INDEX", help="Score against this index's document frequencies.")
@learning_options
@scheme_option
@printing_options
def keywords(by: tuple[str, ...], **options: Any) -> None:
    """Print each document's keywords (the default).

    \b
    Examples:
      tfidf --lang zh docs/
      tfidf keywords news.csv --by section --top 20
      tfidf new/ --learn tagged.csv
    """
    answer(by=by or None, stream=True, **options)


@commands.command()
@option("--top", metavar="N", type=int, help="How many terms, in each group. [default: 100, or what suits the chart]")
@option("--term", metavar="TEXT", multiple=True, help="Only this term's figures, even if they are 0; repeatable.")
@by_option
@option("--with", "with_", metavar="QUERY", help="The terms that go with a query.")
@kind_option
@option("--chart", type=click.Choice(CHARTS), help="Draw a picture, for an --output that ends in .png or .svg.")
@printing_options
def terms(**options: Any) -> None:
    """List the corpus's terms, or compare its groups or periods.

    \b
    Examples:
      tfidf terms news.csv --by month
      tfidf terms reviews.xlsx --where 'rating<=2' --by product --output complaints.xlsx
      tfidf terms docs/ --chart cloud --output cloud.png
    """
    from pipeline.output.formats import PICTURES, format_of

    chosen = (
        format_of(output, options["format"]) if (output := options["output"]) not in (None, "-") else options["format"]
    )
    if options["chart"] and chosen not in (*PICTURES, "html"):
        raise UsageError("--chart needs an --output that ends in .png, .svg or .html")
    if chosen in PICTURES and not options["term"]:
        options["chart"] = options["chart"] or "bars"
    answer(**options)


@commands.command()
@option("--term", metavar="TEXT", required=True, help="A word or phrase, found in any inflection.")
@top_option("occurrences", default=100)
@printing_options
def contexts(**options: Any) -> None:
    """Show each occurrence of a term between its neighbours.

    \b
    Example:
      tfidf contexts corpora/ja --term 格差
    """
    rows = answer(**options)
    if rows.total != len(rows):
        click.get_current_context().obj.warn(f"these are the first {len(rows)} of {rows.total}; --top gives more")


@commands.command()
@option(
    "--term", metavar="TEXT", multiple=True, help="A word or phrase; repeatable. [default: each document's keywords]"
)
@top_option("keywords to explain, without --term")
@learning_options
@plain_option
@scheme_option
@printing_options
def explain(term: tuple[str, ...], **options: Any) -> None:
    """Show the figures behind a score.

    \b
    Example:
      tfidf explain corpora/ru --raw --scheme classic --term кот
    """
    answer(term, stream=True, **options)


@commands.command()
@option("--scheme", hidden=True, expose_value=False)
@printing_options
def tokens(**options: Any) -> None:
    """Show how the text is cut and what is counted.

    \b
    Example:
      echo "弁護士が半導体について話した。" | tfidf tokens -
    """
    answer(stream=True, **options)


@commands.command()
@option("--query", metavar="TEXT", help='A query. A "quoted phrase" must occur, and a -word must not.')
@option("--queries", metavar="FILE", help="Plain queries, one a line.")
@top_option("hits")
@option("--skip", metavar="N", type=int, default=0, help="Leave out the first N hits, for a later page.")
@scheme_option
@printing_options
def search(query: str | None, queries: str | None, **options: Any) -> None:
    """Find the documents for a query.

    \b
    Example:
      tfidf search docs/ --query '"нейронная сеть" -реклама'
    """
    from pipeline.reading.wordfiles import lines_in

    if (query is None) == (queries is None):
        raise UsageError("give either --query TEXT or --queries FILE")
    if queries and options["output"] and os.path.realpath(queries) == os.path.realpath(options["output"]):
        raise UsageError(f"{queries} is one of the inputs; name another output")
    rows = answer(lines_in(queries) if queries is not None else query, **options)
    is_watched = sys.stderr.isatty() or sys.stdout.isatty() or options["format"] == "table"
    if query is not None and (is_watched or "note" in rows[0]):
        from pipeline.search.hits import summary_of

        click.get_current_context().obj.warn(summary_of(rows[0]))


@commands.command()
@option("--to", metavar="ID", multiple=True, help="Only this document's neighbours, with shared terms; repeatable.")
@option("--text", metavar="TEXT", help="The neighbours of a new text, with the shared terms.")
@top_option("neighbours")
@option("--min-score", metavar="X", type=float, help="Only neighbours that score at least this, from 0 to 1.")
@max_terms_option
@option(
    "--measure", metavar="cosine|overlap", default="cosine", help="overlap ignores the other document's unshared terms."
)
@scheme_option
@printing_options
def similar(to: tuple[str, ...], **options: Any) -> None:
    """List each document's nearest neighbours.

    \b
    Example:
      tfidf similar corpora/ja --to economy-5.txt
    """
    answer(to or None, stream=True, **options)


@commands.command()
@option(
    "--threshold",
    metavar="X",
    type=float,
    default=DEFAULT_THRESHOLD,
    help="The least mean cosine; 0.9 finds near-duplicates.",
)
@top_option("keywords label a group", default=5)
@scheme_option
@printing_options
def groups(**options: Any) -> None:
    """Group near-duplicates and reports of one story.

    \b
    Example:
      tfidf groups news.jsonl --threshold 0.9
    """
    answer(**options)


@commands.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@option("--output", "-o", metavar="FILE", required=True, help="The index to create or update.")
@option("--remove", metavar="ID", multiple=True, help="Delete this document; repeatable.")
@option("--remove-source", metavar="SOURCE", multiple=True, help="Delete a source and its documents; repeatable.")
@option("--scheme", hidden=True, expose_value=False)
@format_option
@common_options
def index(
    sources: tuple[str, ...],
    output: str,
    remove: tuple[str, ...],
    remove_source: tuple[str, ...],
    format: str | None,
    **options: Any,
) -> None:
    """Save the counts in one file, or bring it up to date.

    \b
    Examples:
      tfidf index docs/ --output docs.idx
      tfidf index --output docs.idx --remove old.txt
    """
    from pipeline.output.formats import check_format
    from pipeline.output.results import Results

    check_format("index", format)
    if not sources and not os.path.exists(output):
        raise UsageError(f"give a SOURCE to build {output} from")
    # `index x.idx --output x.idx` means the index itself, not a copy of it to add.
    sources = tuple(
        path for path in sources if not (path.endswith(".idx") and os.path.realpath(path) == os.path.realpath(output))
    )
    with opened_corpus(sources, options) as corpus:
        print_rows(Results("index", [corpus.index(output, remove=remove, remove_source=remove_source)]), format)


@commands.command()
@sources_argument
@option("--output", "-o", metavar="TARGET", required=True, help="A database URL, or a .sqlite, .npz or .parquet file.")
@max_terms_option
@option("--replace", is_flag=True, help="Replace tables that already exist.")
@scheme_option
@common_options
def export(
    sources: tuple[str, ...], output: str, max_terms: int | None, replace: bool, scheme: str | None, **options: Any
) -> None:
    """Write counts and weights to a database or a matrix file.

    \b
    Example:
      tfidf export docs/ --output mysql://analyst@localhost/news --max-terms 100
    """
    with opened_corpus(sources, options) as corpus:
        corpus.export(output, scheme=scheme, max_terms=max_terms, replace=replace)


@commands.command()
@sources_argument
@option("--host", metavar="ADDRESS", default="127.0.0.1", help="Any other shows the corpus to the network.")
@option("--port", metavar="N", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@common_options
def serve(sources: tuple[str, ...], host: str, port: int, **options: Any) -> None:
    """Browse the corpus on a local site.

    \b
    Example:
      tfidf serve docs.idx
    """
    with opened_corpus(sources, options) as corpus:
        corpus.serve(host, port)
