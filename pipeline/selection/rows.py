"""Rows about documents: only those of the chosen documents, each with its title."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import compress, repeat
from typing import Any

from pipeline.arrays import Flags
from pipeline.execution.runner import RowJobs
from pipeline.reading.documents import Batch
from pipeline.storage import DocumentStore, titles_in


def _titled(
    batch: Batch,
    allowed: Flags | None,
    make_rows: Callable[..., Iterable[Any]],
    value: Any,
    names: list[str],
    *shared: Any,
) -> Iterator[Any]:
    titles = zip(names, titles_in(batch), strict=True)
    title_of = dict(compress(titles, repeat(True) if allowed is None else allowed))
    for row in make_rows(value, names, *shared):
        if row["id"] in title_of:
            row["title"] = title_of[row["id"]]
            yield row


def chosen_rows(rows: RowJobs, documents: DocumentStore, allowed: Flags | None) -> RowJobs:
    """`rows` come from `documents.rows`. A batch with no chosen document is not scored."""
    jobs = [
        (batch, None if allowed is None else allowed[span], rows.make_rows, *job)
        for batch, span, job in zip(documents.batches, documents.spans, rows.jobs, strict=True)
        if allowed is None or allowed[span].any()
    ]
    return replace(rows, make_rows=_titled, jobs=jobs)
