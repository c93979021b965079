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
from pipeline.reading.decoding import undecodable, whole_text
from pipeline.reading.limits import Unreadable

WordList = str | os.PathLike[str] | Iterable[str]
SynonymList = str | os.PathLike[str] | Iterable[str | Iterable[str]]

_SEPARATORS = re.compile("[，、;；\t]")


def lines_in(path: str | os.PathLike[str], encoding: str | None = None) -> list[str]:
    try:
        with open(path, "rb") if path != "-" else nullcontext(sys.stdin.buffer) as file:
            text = whole_text(io.BytesIO(file.read()), encoding)
    except (OSError, Unreadable, UnicodeError) as error:
        reason = undecodable(error) if isinstance(error, UnicodeError) else cause(error)
        raise PipelineError(f"{os.fspath(path)}: {reason}") from None
    return text.split("\n") if text else []


def _tidy(entries: Iterable[str]) -> tuple[str, ...]:
    spaced = (" ".join(encodable(entry).split()) for entry in entries)
    return tuple(dict.fromkeys(filter(None, spaced)))


def word_entries(given: WordList) -> tuple[str, ...]:
    return tuple(sorted(_tidy(lines_in(given) if isinstance(given, str | os.PathLike) else given)))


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
