"""All that is kept of the examples: their tags, their vectors and the user's habits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Flags, Ints, concatenated, locate, numbered
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.learning.habits import Habit, habits_of, merged
from pipeline.learning.matrices import column_sums
from pipeline.learning.profiles import Profiles, Terms, profiles_of
from pipeline.learning.tags import KnownTags


class Lesson(NamedTuple):
    """What some examples add to the whole."""

    terms: Terms  # by the examples' numbers
    habits: dict[str, Habit]


class ExampleProfiles(NamedTuple):
    example: Ints  # the number of each of the profiles' documents
    profiles: Profiles


def study(
    batch: list[Candidates],
    first: int,
    frequencies: Frequencies,
    options: KeywordOptions,
    tags: KnownTags,
    is_drawn: Flags,
) -> Iterator[tuple[list[ExampleProfiles], list[Lesson]]]:
    """A batch's lessons, and the profiles of those examples that are drawn to fit the ranker."""
    drawn, lessons = [], []
    for candidates in batch:
        scores, example = Scores(candidates, frequencies, options), candidates.docs + first
        given = tags.given[example]
        profiles = profiles_of(scores, scores.df_of_term, frequencies.documents, tags).only(given.getnnz(axis=1) > 0)
        terms = profiles.terms._replace(doc=example.take(profiles.terms.doc).astype(np.int32))
        lessons.append(Lesson(terms, habits_of(profiles, given)))
        if is_drawn.take(example).any():
            drawn.append(ExampleProfiles(example, profiles.only(is_drawn.take(example))))
    yield drawn, lessons


class Examples:
    def __init__(self, tags: KnownTags, lessons: Sequence[Lesson]) -> None:
        self.tags, self.uses = tags, column_sums(tags.given)
        self.count = int(np.count_nonzero(tags.given.getnnz(axis=1)))
        self.habits = {name: merged(*(lesson.habits[name] for lesson in lessons)) for name in lessons[0].habits}
        example, term, weight = concatenated([lesson.terms for lesson in lessons])
        self._terms, row = numbered(term)
        self.by_term = csr_matrix((weight, (row, example)), (len(self._terms) + 1, tags.given.shape[0]))

    def vectors(self, terms: Terms, documents: int) -> csr_matrix:
        """A row for each document, to be multiplied with `by_term`."""
        column, is_shared = locate(self._terms, terms.term)
        cells = (terms.doc[is_shared], column[is_shared])
        return csr_matrix((terms.weight[is_shared], cells), (documents, self.by_term.shape[0]))
