"""The rows of the groups command."""

from collections import defaultdict

import numpy as np

from pipeline.arrays import Flags, where
from pipeline.rows import GroupRow
from pipeline.similarity.groups import most_central, story_groups
from pipeline.similarity.vectors import Vectors
from pipeline.terms.figures import Grouping
from pipeline.terms.source import TermSource
from pipeline.terms.table import group_keywords


def _copies(vectors: Vectors, allowed: Flags | None) -> list[list[int]]:
    copies, first_copy = defaultdict(list), vectors.first_copy.tolist()
    for doc in range(len(first_copy)) if allowed is None else where(allowed).tolist():
        copies[first_copy[doc]].append(doc)
    return list(copies.values())


def story_rows(
    vectors: Vectors, terms: TermSource, threshold: float, allowed: Flags | None, threads: int
) -> list[GroupRow]:
    documents = vectors.documents
    groups = story_groups(vectors.by_doc, _copies(vectors, allowed), threshold, threads)
    group_of_doc = np.full(len(documents), -1)
    for number, docs in enumerate(groups):
        group_of_doc[docs] = number
    labels = group_keywords(terms, Grouping.of(group_of_doc))
    rows: list[GroupRow] = []
    for number, (docs, (lang, keywords)) in enumerate(zip(groups, labels, strict=True), 1):
        ids, titles = documents.names_of(docs), documents.titles_of(docs)
        keep = ids[docs.index(most_central(vectors.by_doc, docs))]
        rows.append({"group": number, "ids": ids, "titles": titles, "keep": keep, "lang": lang, "keywords": keywords})
    return rows
