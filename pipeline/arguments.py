"""Checking what a caller passed, for `Corpus` and the one-line calls alike."""

import os
from collections.abc import Iterable

from pipeline.analysis.batches import identify
from pipeline.analysis.chars import encodable
from pipeline.errors import UsageError
from pipeline.keywords.features import KIND_NAMES
from pipeline.keywords.score import KeywordOptions
from pipeline.options import Analysis
from pipeline.reporting import Reporter
from pipeline.weighting import chosen_scheme

Path = str | os.PathLike[str]
Texts = str | Iterable[str]  # one value of a repeatable option, or several
NEW_TEXT_ID = "text"


def listed(given: Texts) -> list[str]:
    # Rows must not hold a subclass of str, such as NumPy's.
    return [encodable(str(text)) for text in ([given] if isinstance(given, str) else given)]


def at_least_one(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise UsageError(f"--{name.replace('_', '-')} must be at least 1, not {number}")


def keyword_options(
    analysis: Analysis,
    top: int,
    scheme: str | None = None,
    plain: bool = False,
    kind: Texts = (),
    min_score: float | None = None,
) -> KeywordOptions:
    at_least_one(top=top)
    chosen_scheme(scheme, "salience")
    kinds = tuple(map(str.lower, listed(kind)))
    if unknown := set(kinds) - set(KIND_NAMES):
        raise UsageError(f"unknown kind '{min(unknown)}': choose from name, noun, opinion")
    return KeywordOptions(analysis, top, scheme, plain or analysis.raw, kinds, min_score)


def language_of(text: str, analysis: Analysis, reporter: Reporter) -> str:
    found = identify([text.encode(errors="replace")], analysis)
    if found.unsupported:
        reporter.unsupported({NEW_TEXT_ID: found.unsupported[0]})
    return found.of_doc[0]
