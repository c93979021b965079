"""What neighbouring Russian words say about each other: which reading fits, and which words make a phrase."""

import numpy as np

from pipeline.analysis.contract import Traits
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Floats

from . import morphology as m
from .morphology import has
from .words import CAPITAL, HAS_OBJECT, HAS_SUBJECT, INNER_MARK, LATIN, PREPOSITION, SHOUTED


def fit(before: Traits, reading: Traits, after: Traits) -> Floats:
    word, left, right = reading.grammar, before.grammar, after.grammar
    agrees_left, agrees_right = has(word & left, m.CELLS), has(word & right, m.CELLS)
    is_noun = has(word, m.NOUN)
    is_name = (reading.role == Role.NAME) | (reading.role == Role.PREFIX)
    modifies = has(word, m.ADJECTIVE) & agrees_right & ~has(right, PREPOSITION)
    is_governed = has(left, PREPOSITION | m.ADJECTIVE)
    in_full_name = has(word, m.PERSON) & (
        (has(left, m.GIVEN_NAME) & agrees_left) | (has(right, m.SURNAME) & agrees_right & has(right, CAPITAL))
    )
    mid_sentence = (before.role != Role.MARK) | has(left, INNER_MARK)
    factors = (
        (modifies, 4.0),
        (has(word, m.ADJECTIVE) & ~modifies, 0.7),
        (is_governed & agrees_left, 4.0),
        (has(left, PREPOSITION) & has(word, m.VERB), 0.02),
        (is_noun & has(left, m.NOUN) & has(word, m.GENITIVE), 1.5),
        (in_full_name & has(word, CAPITAL), 8.0),
        (is_name & has(word, CAPITAL) & mid_sentence, 3.0),
        # In a headline in capitals, ПО is the preposition again.
        (is_name & has(word & left & right, SHOUTED), 0.05),
    )
    fit = np.ones(len(word))
    for applies, factor in factors:
        np.multiply(fit, factor, out=fit, where=applies)
    return fit


def joins(left: Traits, right: Traits) -> Flags:
    """An adjective and its noun, a noun and its genitive, names, Latin words, or an opinion and its noun."""
    first, second = left.grammar, right.grammar
    both = first & second
    agree = has(both, m.CELLS)
    is_person = has(second, m.PERSON) & has(second, CAPITAL)
    adjective = has(first, m.ADJECTIVE) & agree & ~is_person
    genitive = has(first, m.NOUN) & ~has(first, m.PERSON | m.PLACE) & has(second, m.GENITIVE) & ~is_person
    genitive &= right.role != Role.ACTION
    name = has(first, m.PERSON) & has(first, CAPITAL) & is_person & agree
    nominal = (adjective | genitive | name | has(both, LATIN)) & (right.role < Role.OPINION)
    with_object = has(first, HAS_OBJECT) & has(second, m.NOMINATIVE | m.ACCUSATIVE | m.GENITIVE)
    joined: Flags = nominal | has(second, HAS_SUBJECT) | with_object
    return joined
