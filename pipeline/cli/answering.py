"""From a command's options to a call of `Corpus`, and from its rows to the output."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pipeline.corpus import Corpus
    from pipeline.output.results import Results

_CLOSED_PIPE = 141  # what a shell reports for a process that SIGPIPE ended
_QUALITY = (
    "learned {tags:,} tags from {examples:,} examples; cross-validated precision {precision:.2f} and "
    "recall {recall:.2f} (without learning, {plain_precision:.2f} and {plain_recall:.2f})"
)


@contextmanager
def opened_corpus(sources: tuple[str, ...], options: dict[str, Any]) -> Iterator["Corpus"]:
    from pipeline.corpus import Corpus

    with Corpus(sources, reporter=click.get_current_context().obj, **options) as corpus:
        yield corpus


def print_rows(results: "Results[Any]", format: str | None) -> None:
    from pipeline.output.formats import WRITERS

    # Buffered even under PYTHONUNBUFFERED, where a raw write to a full pipe could be cut short.
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
            WRITERS[format or ("table" if stdout.isatty() else "jsonl")](results, stdout)
    except BrokenPipeError:
        sys.exit(_CLOSED_PIPE)


def answer(
    *arguments: Any, sources: tuple[str, ...], format: str | None, output: str | None, **options: Any
) -> "Results[Any]":
    """Call the method of `Corpus` that has the command's name, and write its rows."""
    from pipeline.inputs import Options
    from pipeline.output.formats import check_format, format_of

    command, output = str(click.get_current_context().command.name), None if output == "-" else output
    check_format(command, format_of(output, format) if output else format)
    common = {name: options.pop(name) for name in Options.__annotations__.keys() & options.keys()}
    with opened_corpus(sources, common) as corpus:
        if output:
            corpus.check_output(output)
        results: Results[Any] = getattr(corpus, command)(*arguments, **options)
        if results.quality:
            corpus.reporter.announce(_QUALITY.format_map(results.quality))
        if output:
            results.save(output, format)
        else:
            print_rows(results, format)
    return results
