"""The rows of the similar command."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Flags, Ints, ordered_by, places_in_runs, where
from pipeline.errors import UsageError
from pipeline.execution.local import LocalRunner
from pipeline.execution.runner import RowJobs
from pipeline.nearest import CELLS_AT_ONCE, Matches, as_ones, joined, only_columns, top_products
from pipeline.reading.titles import opening_words
from pipeline.reporting import Reporter
from pipeline.rows import Neighbour, SimilarRow
from pipeline.similarity.groups import ROUNDING
from pipeline.similarity.shared_terms import shared_terms
from pipeline.similarity.vectors import Vectors
from pipeline.storage import StoredDocument

MEASURES = ("cosine", "overlap")
_DOCUMENTS_AT_ONCE = 5000


@dataclass(frozen=True)
class NeighbourOptions:
    top: int
    measure: str
    min_score: float

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise UsageError(f"unknown measure '{self.measure}': choose from {', '.join(MEASURES)}")
        if not 0 <= self.min_score <= 1:
            raise UsageError(f"--min-score must be from 0 to 1, not {self.min_score}")


class Neighbours:
    """Only the `allowed` documents are listed. None stands for all."""

    def __init__(self, vectors: Vectors, options: NeighbourOptions, allowed: Flags | None) -> None:
        self._vectors, self._documents, self._options, self._allowed = vectors, vectors.documents, options, allowed

    def of_document(self, name: str) -> SimilarRow:
        docs = [self._documents.find(name)]
        return self._row(name, self._documents.titles_of(docs)[0], self._documents.fetch(docs)[0], docs[0])

    def of_text(self, name: str, text: str, lang: str) -> SimilarRow:
        [title] = opening_words([text.encode(errors="replace")])
        return self._row(name, title, StoredDocument(text, lang, {}), -1)

    def of_all(self, threads: int, reporter: Reporter) -> RowJobs:
        starts = range(0, len(self._docs), _DOCUMENTS_AT_ONCE)
        jobs = [(self._docs[start : start + _DOCUMENTS_AT_ONCE], threads) for start in starts]
        return RowJobs(LocalRunner(1), self._rows, jobs, reporter, "comparing")

    def _row(self, name: str, title: str, document: StoredDocument, doc: int) -> SimilarRow:
        """With the terms that each neighbour shares with the document."""
        words, vector, by_term = self._vectors.of_document(document)
        found = self._nearest(vector, only_columns(by_term, self._allowed), np.array([doc]), 1)
        docs = found.doc.tolist()
        shared = shared_terms(document, words, self._documents.fetch(docs), self._vectors.analysis)
        columns = (self._documents.names_of(docs), self._documents.titles_of(docs), found.score.tolist(), shared)
        similar: list[Neighbour] = [
            {"id": other, "title": heading, "score": score, "shared": terms}
            for other, heading, score, terms in zip(*columns, strict=True)
        ]
        return {"id": name, "title": title, "lang": document.lang, "similar": similar}

    def _rows(self, docs: Ints, threads: int) -> list[SimilarRow]:
        found = self._nearest(self._vectors.by_doc[docs], self._candidates, docs, threads)
        names, titles = self._documents.names, self._titles
        similar: list[Neighbour] = [
            {"id": names[doc], "title": titles[doc], "score": score}
            for doc, score in zip(found.doc.tolist(), found.score.tolist(), strict=True)
        ]
        bounds = found.row.searchsorted(np.arange(len(docs) + 1)).tolist()
        return [
            {"id": names[doc], "title": titles[doc], "similar": similar[low:high]}
            for doc, (low, high) in zip(docs.tolist(), pairwise(bounds), strict=True)
        ]

    @cached_property
    def _docs(self) -> Ints:
        return np.arange(len(self._documents)) if self._allowed is None else where(self._allowed)

    @cached_property
    def _titles(self) -> dict[int, str]:
        return dict(zip(docs := self._docs.tolist(), self._documents.titles_of(docs), strict=True))

    @cached_property
    def _candidates(self) -> csr_matrix:
        """Ties go to the earlier document, so only the first few copies of a vector can be anyone's neighbours."""
        order, first_copy = ordered_by(self._vectors.first_copy.take(self._docs))
        is_candidate = np.zeros(len(self._documents), bool)
        is_candidate[self._docs.take(order)] = places_in_runs(first_copy) <= self._options.top
        return only_columns(self._vectors.by_term, is_candidate)

    def _nearest(self, vectors: csr_matrix, by_term: csr_matrix, docs: Ints, threads: int) -> Matches:
        """`docs` are the vectors' own documents, which are left out."""
        top, least = self._options.top, max(self._options.min_score - ROUNDING, 0)
        if self._options.measure == "cosine":
            found = top_products(vectors, by_term, top + 1, threads, least)
        else:
            found = _top_overlaps(vectors, by_term, top + 1, least)
        found = found._replace(score=found.score.astype(float).clip(self._options.min_score, 1))  # by rounding only
        return found.where(where(docs.take(found.row) != found.doc)).best(top)


def _top_overlaps(left: csr_matrix, right: csr_matrix, top: int, least: float) -> Matches:
    """A cosine in which the other document has only the shared terms, as in the SQL of the Japanese article."""
    squares, parts = right.power(2), []
    for start in range(0, left.shape[0], step := max(1, CELLS_AT_ONCE // right.shape[1])):
        rows = left[start : start + step]
        products = (rows @ right).tocoo()
        norms = np.sqrt((as_ones(rows) @ squares).toarray()[products.row, products.col])
        found = Matches(products.row + start, products.col, products.data / norms)
        parts.append(found.where(where(found.score > least)).best(top))
    return joined(parts)
