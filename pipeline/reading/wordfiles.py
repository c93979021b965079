"""The user's word lists and queries, from files or from Python."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterable
from contextlib import nullcontext

from pipeline.analysis.chars import encodable
from pipeline.errors import PipelineError, cause
from pipeline.reading.decoding import whole_text
from pipeline.reading.limits import Unreadable

WordList = str | os.PathLike[str] | Iterable[str]
SynonymList = str | os.PathLike[str] | Iterable[str | Iterable[str]]

_SEPARATORS = re.compile("[，、;；\t]")


def lines_in(path: str | os.PathLike[str]) -> list[str]:
    try:
        with open(path, "rb") if path != "-" else nullcontext(sys.stdin.buffer) as file:
            text = whole_text(io.BytesIO(file.read()), None)
    except OSError as error:
        raise PipelineError(f"{os.fspath(path)}: {cause(error)}") from None
    except (Unreadable, UnicodeError):
        raise PipelineError(f"{os.fspath(path)}: it cannot be read as lines of text; save it as UTF-8 text") from None
    return [line.strip() for line in text.rstrip().split("\n")] if text.strip() else []


def _first_cell(line: str) -> str:
    """A spreadsheet saves a list with quotes around some entries, and separators after all of them."""
    entry = line.rstrip(",;") or line
    return entry[1:-1].replace('""', '"') if len(entry) > 2 and entry[0] == entry[-1] == '"' else entry


def _tidy(entries: Iterable[str]) -> tuple[str, ...]:
    spaced = (" ".join(encodable(entry).split()) for entry in entries)
    return tuple(dict.fromkeys(filter(None, spaced)))


def word_entries(given: WordList) -> tuple[str, ...]:
    return tuple(sorted(_tidy(map(_first_cell, lines_in(given)) if isinstance(given, str | os.PathLike) else given)))


def synonym_sets(given: SynonymList) -> tuple[tuple[str, ...], ...]:
    sets = (
        _tidy(
            next(csv.reader([_SEPARATORS.sub(",", line)], skipinitialspace=True), []) if isinstance(line, str) else line
        )
        for line in (lines_in(given) if isinstance(given, str | os.PathLike) else given)
    )
    # Sets that share an entry are one set, shown as the first entry of the earliest.
    merged: dict[int, list[str]] = {}
    home: dict[str, int] = {}
    for number, entries in enumerate(filter(None, sets)):
        first, *others = sorted({home[key] for key in map(str.casefold, entries) if key in home} | {number})
        arriving = [*(entry for other in others for entry in merged.pop(other, ())), *entries]
        merged.setdefault(first, []).extend(arriving)
        home |= dict.fromkeys(map(str.casefold, arriving), first)
    return tuple(map(_tidy, merged.values()))
