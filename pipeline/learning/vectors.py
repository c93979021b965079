"""Documents as TF-IDF vectors, and a set of examples to compare them with."""

from typing import NamedTuple

from scipy.sparse import csr_matrix

from pipeline.arrays import Floats, Hashes, Ints, locate, numbered, only_rows, places_in_runs
from pipeline.learning.matrices import normalised


class Terms(NamedTuple):
    """By document, then by falling weight."""

    doc: Ints
    term: Hashes
    weight: Floats

    def heaviest(self, limit: int) -> "Terms":
        """As vectors of length 1."""
        doc, term, weight = only_rows(self, places_in_runs(self.doc) < limit)
        return Terms(doc, term, normalised(weight, doc))


class Space:
    def __init__(self, terms: Terms, examples: int) -> None:
        self._terms, row = numbered(terms.term)
        self.by_term = csr_matrix((terms.weight, (row, terms.doc)), (max(len(self._terms), 1), examples))

    def vectors(self, terms: Terms, documents: int) -> csr_matrix:
        """A row for each document. Its product with `by_term` gives the cosines."""
        column, is_shared = locate(self._terms, terms.term)
        cells = (terms.doc[is_shared], column[is_shared])
        return csr_matrix((terms.weight[is_shared], cells), (documents, self.by_term.shape[0]))
