"""The groups that --by, --with and --where make of a corpus."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from pipeline.arrays import Flags, where
from pipeline.errors import UsageError
from pipeline.reporting import Reporter
from pipeline.selection.grouping import Groups, group_by
from pipeline.storage import Documents
from pipeline.terms.figures import Grouping

_MOST_COLUMNS = 8


def groups_named(documents: Documents, by: str | Iterable[object], allowed: Flags | None, reporter: Reporter) -> Groups:
    """`by` is a column, several columns, or else a label for each document."""
    given = [by] if isinstance(by, str) else list(map(str, by))
    may_be_labels = not isinstance(by, str) and len(given) == len(documents)
    if len(given) <= _MOST_COLUMNS:
        with suppress(*[UsageError] * may_be_labels):
            return group_by(documents, given, reporter, allowed)
    if not may_be_labels:
        raise UsageError(f"there are {len(given)} labels for {len(documents)} documents")
    docs = range(len(given)) if allowed is None else where(allowed).tolist()
    number_of = {label: number for number, label in enumerate(dict.fromkeys(map(given.__getitem__, docs)))}
    group_of_doc = np.full(len(given), -1)
    group_of_doc[docs] = [number_of[given[doc]] for doc in docs]
    return Groups(group_of_doc, list(number_of), None)


def grouping_of(groups: Groups, matching: Flags | None = None) -> Grouping:
    """With `matching`, a group is only those of its documents, and is compared with all others."""
    is_counted = groups.group_of_doc >= 0
    group_of_doc = groups.group_of_doc if matching is None else np.where(matching, groups.group_of_doc, -1)
    return Grouping(group_of_doc, is_counted, groups.previous, len(groups.labels))
