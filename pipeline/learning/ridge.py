"""A ridge regression from a document's words to every tag at once.

Unlike a vote of neighbours, it finds out which words matter for a tag. It is solved over the examples, not over the
words, so it takes a bounded number of them.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_matrix, vstack

from pipeline.arrays import Floats, Ints
from pipeline.learning.vectors import Space, Terms

_PENALTY = 0.7
_FAINTEST = 0.01  # a lower prediction counts as 0
_DOCUMENTS_AT_ONCE = 128


class Ridge:
    def __init__(self, terms: Terms, members: Ints, given: csr_matrix) -> None:
        """`terms` are those of the examples `members`, which are in order."""
        self._members, self._by_tag = members, given[members].T.tocsr().astype(np.float64)
        self._space = Space(terms._replace(doc=members.searchsorted(terms.doc)), len(members))
        cosines = (self._space.by_term.T.tocsr() @ self._space.by_term).toarray()
        self._inverse = np.linalg.inv(cosines + _PENALTY * np.eye(len(members)))

    def _predictions(self, influence_on: Callable[[slice], Floats], documents: int) -> csr_matrix:
        """A prediction is the sum of the influences of the members that have the tag."""
        parts = []
        for start in range(0, documents, _DOCUMENTS_AT_ONCE):
            found = self._by_tag @ influence_on(slice(start, start + _DOCUMENTS_AT_ONCE)).T
            tag, doc = np.divmod(kept := np.flatnonzero(found > _FAINTEST), found.shape[1])
            parts.append(csr_matrix((found.take(kept).astype(np.float32), (doc, tag)), found.shape[::-1]))
        return vstack(parts, "csr")

    def predict(self, terms: Terms, documents: int) -> csr_matrix:
        """A row for each new document, and a column for each tag."""
        vectors = self._space.vectors(terms, documents)
        return self._predictions(
            lambda docs: (vectors[docs] @ self._space.by_term).toarray() @ self._inverse, documents
        )

    def predict_left_out(self, examples: Ints) -> csr_matrix:
        """For members, exactly what a regression on all the other members would predict."""
        member = self._members.searchsorted(examples)

        def influence_on(docs: slice) -> Floats:
            own = member[docs]
            influence: Floats = -self._inverse[own] / self._inverse[own, own][:, None]
            influence[np.arange(len(own)), own] = 0
            return influence

        return self._predictions(influence_on, len(examples))
