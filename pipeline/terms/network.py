"""Which of a list's terms occur together."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Flags, bounds_of
from pipeline.rows import TermRow
from pipeline.terms.source import TermSource
from pipeline.terms.typed import holders_of

_LINKS_PER_TERM = 3


def add_links(source: TermSource, rows: Sequence[TermRow], is_counted: Flags, are_typed: bool) -> None:
    """Link each term to those with which it shares the most documents, by Jaccard's index, if that is above chance."""
    if not rows:
        return
    holders = holders_of(source, [row["term"] for row in rows], mere_runs=are_typed)
    docs = [found.doc.compress(is_counted.take(found.doc)) for found in holders]
    bounds = bounds_of(list(map(len, docs)))
    holds = csr_matrix((np.ones(bounds[-1], np.int64), np.concatenate(docs), bounds), (len(rows), len(is_counted)))
    together = (holds @ holds.T).toarray()
    df = together.diagonal()
    jaccard = together / np.maximum(df[:, None] + df - together, 1)
    jaccard *= (together * np.count_nonzero(is_counted) >= np.outer(df, df)) & ~np.eye(len(rows), dtype=bool)
    for number, row in enumerate(rows):
        row["links"] = [
            {
                "term": rows[other]["term"],
                "documents": int(together[number, other]),
                "jaccard": float(jaccard[number, other]),
            }
            for other in np.argsort(-jaccard[number], kind="stable")[:_LINKS_PER_TERM]
            if jaccard[number, other]
        ]
