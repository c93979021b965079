"""Habits: how often the user chose a term when it occurred, or one like it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Floats, Hashes, Ints, concatenated, locate, numbered, sum_by_key
from pipeline.hashes import chain, hash_numbers
from pipeline.learning.matrices import cells
from pipeline.learning.profiles import Profiles

MENTION = "mention"
_SMOOTHING = 1.0  # in expected choices


class Occasions(NamedTuple):
    """Chances that the user had to choose a tag, each with one cue."""

    doc: Ints
    tag: Ints
    prominence: Floats
    cue: Hashes


class Habit(NamedTuple):
    """By cue, in order."""

    cue: Hashes
    expected: Floats  # the sum of its occasions' prominence
    chosen: Floats


def occasions_in(profiles: Profiles) -> Iterator[tuple[str, Occasions]]:
    mentions, shortlist = profiles.mentions, profiles.shortlist
    yield MENTION, Occasions(mentions.doc, mentions.tag, mentions.prominence, hash_numbers(mentions.tag))
    for name in shortlist.cues.dtype.names or ():
        yield name, Occasions(shortlist.doc, shortlist.tag, shortlist.prominence, shortlist.cues[name])


def _by_occasion(occasions: Occasions, given: csr_matrix) -> Habit:
    # Whole numbers add up exactly, so the sums do not depend on batches and a document's share can be taken out.
    expected = np.ceil(occasions.prominence * 1024).astype(np.float64) / 1024
    return Habit(occasions.cue, expected, cells(given, occasions.doc, occasions.tag).astype(np.float64))


def merged(*parts: Habit) -> Habit:
    cue, expected, chosen = concatenated(parts)
    first, expected, chosen = sum_by_key(cue, expected, chosen)
    return Habit(cue.take(first), expected, chosen)


def habits_of(profiles: Profiles, given: csr_matrix) -> dict[str, Habit]:
    """`given` has the tags of each of the profiles' documents."""
    return {name: merged(_by_occasion(occasions, given)) for name, occasions in occasions_in(profiles)}


def elsewhere(habit: Habit, occasions: Occasions, given: csr_matrix | None) -> tuple[Floats, Floats]:
    """For each occasion, how often its cue was chosen in other documents, and how often that was to be expected.

    `given` is for documents that are among the examples.
    """
    place, is_found = locate(habit.cue, occasions.cue)
    expected, chosen = np.zeros((2, len(place)))
    expected[is_found], chosen[is_found] = habit.expected[place[is_found]], habit.chosen[place[is_found]]
    totals = np.full((2, len(place)), [[habit.expected.sum()], [habit.chosen.sum()]])
    if given is not None:
        own = _by_occasion(occasions, given)
        group = numbered(chain(occasions.cue, hash_numbers(occasions.doc)))[1]
        for by_cue, total, share in zip((expected, chosen), totals, own[1:], strict=True):
            by_cue -= np.bincount(group, share).take(group)
            total -= np.bincount(occasions.doc, share).take(occasions.doc)
    return chosen, expected * (totals[1] + 1) / (totals[0] + 1)


def lift(chosen: Floats, expected: Floats) -> Floats:
    ratio: Floats = np.log((chosen + _SMOOTHING) / (expected + _SMOOTHING))
    return ratio
