"""Habits: how often the user chose a term when it occurred, or one like it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Floats, Hashes, Ints, concatenated, locate, numbered, sum_by_key
from pipeline.hashes import chain, hash_numbers
from pipeline.learning.matrices import cells, columns_of
from pipeline.learning.profiles import Profiles
from pipeline.learning.tags import KnownTags

# Besides these two, there is a habit for each cue of the shortlist.
MENTION = "mention"  # of choosing a known tag that the text holds
WORD = "word"  # of using a word of the text in any tag
_STEPS = 1024


class Habit(NamedTuple):
    """By cue, in order; or, before merging, by occasion: a chance that the user had to choose something."""

    cue: Hashes
    prominence: Floats
    chosen: Floats

    def of(self, cues: Hashes) -> "Habit":
        if not len(self.cue):
            return Habit(cues, np.zeros(len(cues)), np.zeros(len(cues)))
        place, is_found = locate(self.cue, cues)
        return Habit(cues, self.prominence.take(place) * is_found, self.chosen.take(place) * is_found)


class Occasions(NamedTuple):
    name: str
    doc: Ints
    each: Habit


def occasions_in(profiles: Profiles, tags: KnownTags, given: csr_matrix) -> Iterator[Occasions]:
    """`given` has the tags of each of the profiles' documents."""

    def occasions(name: str, doc: Ints, cue: Hashes, prominence: Floats, chosen: Floats) -> Occasions:
        # Whole steps add up exactly, so the sums do not depend on batches and a document's share can be taken out.
        return Occasions(name, doc, Habit(cue, np.ceil(prominence * _STEPS, dtype=float) / _STEPS, (chosen > 0) * 1.0))

    _, words, mentions, shortlist = profiles
    chosen = cells(given, mentions.doc, mentions.tag)
    yield occasions(MENTION, mentions.doc, hash_numbers(mentions.tag), mentions.prominence, chosen)
    chosen = cells(given @ tags.words, words.doc, tags.word_numbers(words.word))
    yield occasions(WORD, words.doc, words.word, words.prominence, chosen)
    chosen = cells(given, shortlist.doc, shortlist.tag)
    for name, cue in columns_of(shortlist.cues).items():
        yield occasions(name, shortlist.doc, cue, shortlist.prominence, chosen)


def merged(*parts: Habit) -> Habit:
    cue, prominence, chosen = concatenated(parts)
    first, prominence, chosen = sum_by_key(cue, prominence, chosen)
    return Habit(cue.take(first), prominence, chosen)


def habits_of(profiles: Profiles, tags: KnownTags, given: csr_matrix) -> dict[str, Habit]:
    return {name: merged(each) for name, _, each in occasions_in(profiles, tags, given)}


class Habits:
    """Of all the examples."""

    def __init__(self, parts: Sequence[dict[str, Habit]]) -> None:
        self.named = {name: merged(*(part[name] for part in parts)) for name in parts[0]}
        self._totals = {name: (habit.prominence.sum(), habit.chosen.sum()) for name, habit in self.named.items()}

    def elsewhere(self, occasions: Occasions, are_examples: bool) -> tuple[Floats, Floats]:
        """For each occasion, how often its cue was chosen in other documents, and how often any would have been."""
        name, doc, own = occasions
        _, prominence, chosen = self.named[name].of(own.cue)
        all_prominence, all_chosen = self._totals[name]
        if are_examples:
            same_cue = numbered(chain(own.cue, hash_numbers(doc)))[1]
            prominence, chosen = prominence - _sums(own.prominence, same_cue), chosen - _sums(own.chosen, same_cue)
            all_prominence, all_chosen = (
                all_prominence - _sums(own.prominence, doc),
                all_chosen - _sums(own.chosen, doc),
            )
        return chosen, prominence * (all_chosen + 1) / (all_prominence + 1)


def _sums(values: Floats, group: Ints) -> Floats:
    """For each value, the sum of its group."""
    return np.bincount(group, values).take(group)
