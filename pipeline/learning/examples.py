"""All that is kept of the examples: their tags, their vectors and the user's habits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Flags, Ints, concatenated, only_rows, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.learning.habits import Habit, Habits, habits_of
from pipeline.learning.matrices import column_sums
from pipeline.learning.profiles import Profiles, profiles_of
from pipeline.learning.ridge import Ridge
from pipeline.learning.sampling import Sample
from pipeline.learning.tags import KnownTags
from pipeline.learning.vectors import Space, Terms

NEIGHBOUR_TERMS = 100


class Lesson(NamedTuple):
    """What some examples add to the whole. Terms are by the examples' numbers."""

    heaviest_terms: Terms
    drawn_terms: Terms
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
    sample: Sample,
) -> Iterator[tuple[list[ExampleProfiles], list[Lesson]]]:
    """A batch's lessons, and the profiles of those examples that are drawn to fit the ranker."""
    drawn, lessons = [], []
    for candidates in batch:
        scores, example = Scores(candidates, frequencies, options), candidates.docs + first
        is_tagged = tags.given[example].getnnz(axis=1) > 0
        profiles = profiles_of(scores, scores.df_of_term, frequencies.documents, tags).only(is_tagged)
        example = example[is_tagged].astype(np.int32)
        terms = profiles.terms._replace(doc=example.take(profiles.terms.doc))
        is_drawn, is_observed = (flags.take(example) for flags in sample)
        words, shortlist = profiles.words, profiles.shortlist
        observed = profiles._replace(
            words=only_rows(words, is_observed.take(words.doc)),
            shortlist=only_rows(shortlist, is_observed.take(shortlist.doc)),
        )
        habits = habits_of(observed, tags, tags.given[example])
        lessons.append(
            Lesson(terms.heaviest(NEIGHBOUR_TERMS), only_rows(terms, sample.is_drawn.take(terms.doc)), habits)
        )
        if is_drawn.any():
            drawn.append(ExampleProfiles(example[is_drawn], profiles.only(is_drawn)))
    yield drawn, lessons


class Examples:
    def __init__(self, tags: KnownTags, lessons: Sequence[Lesson], is_drawn: Flags) -> None:
        self.tags, self.uses = tags, column_sums(tags.given)
        self.count = int(np.count_nonzero(tags.given.getnnz(axis=1)))
        self.habits = Habits([lesson.habits for lesson in lessons])
        self.space = Space(concatenated([lesson.heaviest_terms for lesson in lessons]), len(is_drawn))
        self.ridge = Ridge(concatenated([lesson.drawn_terms for lesson in lessons]), where(is_drawn), tags.given)
