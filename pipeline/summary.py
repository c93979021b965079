"""What a corpus holds: its size, languages, dates and columns."""

from collections import Counter
from itertools import compress

import numpy as np

from pipeline.arrays import Flags, where
from pipeline.errors import UsageError
from pipeline.reporting import Reporter
from pipeline.rows import ListedDocument, Summary
from pipeline.selection.columns import column_named
from pipeline.selection.grouping import group_by
from pipeline.storage import FOLDER, Documents

_MOST_VALUES, _LONGEST_VALUE = 300, 100  # of a column that sorts documents into categories
_PERIOD_UP_TO_DAYS = {"day": 45, "week": 280, "month": 1900}


def listed_documents(documents: Documents, allowed: Flags | None, page: slice) -> tuple[list[ListedDocument], int]:
    """A page of the allowed documents, and how many there are."""
    chosen = np.arange(len(documents)) if allowed is None else where(allowed)
    docs, langs, dates = chosen[page].tolist(), documents.langs, documents.dates
    named = zip(docs, documents.names_of(docs), documents.titles_of(docs), strict=True)
    return [{"id": name, "title": title, "lang": langs[doc], "date": dates[doc]} for doc, name, title in named], len(
        chosen
    )


def _sizes(documents: Documents, name: str, allowed: Flags | None, reporter: Reporter) -> dict[str, int]:
    groups = group_by(documents, [name], reporter, allowed)
    sizes = np.bincount(groups.group_of_doc + 1, minlength=len(groups.labels) + 1)[1:]
    return dict(zip(groups.labels, sizes.tolist(), strict=True))


def _is_category(documents: Documents, name: str) -> bool:
    column, _ = column_named(documents, name, "--by")
    is_few = 1 < len(column.values) <= min(_MOST_VALUES, len(documents) - 1)
    return is_few and not column.holds_dates and max(map(len, column.values)) <= _LONGEST_VALUE


def summary_of(documents: Documents, allowed: Flags | None, reporter: Reporter) -> Summary:
    langs = documents.langs if allowed is None else compress(documents.langs, allowed.tolist())
    languages = dict(Counter(langs).most_common())
    names = [name for name in dict.fromkeys([*documents.column_names, FOLDER]) if _is_category(documents, name)]
    summary: Summary = {
        "documents": sum(languages.values()),
        "languages": languages,
        "columns": {name: _sizes(documents, name, allowed, reporter) for name in names},
    }
    if not any(documents.dates):
        return summary
    try:
        days = column_named(documents, "day", "--by")[0].periods(None, reporter, allowed)
    except UsageError as error:  # the rest of the summary still holds
        reporter.warn(str(error))
        return summary
    if len(used := days.of_doc[(days.of_doc >= 0) & (True if allowed is None else allowed)]):
        first, last = days.keys[used.min()], days.keys[used.max()]
        period = next((name for name, most in _PERIOD_UP_TO_DAYS.items() if (last - first).days <= most), "year")
        with reporter.collecting():  # the undated documents have just been counted
            timeline = _sizes(documents, period, allowed, reporter)
        summary["dates"] = {"first": str(first), "last": str(last), "period": period, "documents": timeline}
    return summary
