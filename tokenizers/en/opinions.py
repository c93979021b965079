"""Negations and evaluating adjectives. letters.py explains the patterns' letters."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import OPINION_END, Units, find_runs, joined_keys, run_pattern
from pipeline.arrays import Ints, first_that_applies, strings, where

from ..letters import extended_left, is_any
from .letters import AFTER_NOUN, BEFORE_NOUN

_ENDS = "(?![nACGgd])"
_INFINITIVE = "(?:T[nVA])?"  # easy to use
_NEGATION = run_pattern(
    ("N", "v? K [-PD]?n?B? [vS]{0,2} [AE]"),  # don't think it is good
    ("N", f"[vSBHX]{{0,3}} (?: D?[vS]?[AE]{_INFINITIVE} | D?[nVWKdg] )"),  # does not work, is not very clean
    ("O", "v[nVWdg] | [AEd]?[ng]{1,3} | E"),  # no longer works, no hot water
)
_EVALUATION = run_pattern(("E", _INFINITIVE), ("A", _INFINITIVE + _ENDS), ("W", _ENDS))
_COPULA = re.compile(r"^(?:am|is|are|was|were|it['’]s)(?: not|n['’]t)\b", re.IGNORECASE)


def negations(tokens: Tokens, letters: Ints) -> Units:
    """Each with its auxiliary. Its key is "not" or "no" and its last word, so that "didn't work" is "does not work"."""
    head, size = find_runs(_NEGATION, letters)
    end, is_absence = head + size, (letters.take(head) == ord("O")) & (letters.take(head + 1) != ord("v"))
    first = head - (is_any(letters.take(head - 1), "XBH") & ~is_absence)
    has_infinitive = letters.take(end - 2) == ord("T")
    start = first_that_applies(((is_absence, head + 1), (has_infinitive, end - 3)), end - 1)
    key = np.where(is_absence, "no ", "not ").astype(object) + joined_keys(tokens, start, end - start, " ")
    return Units(first, end - first, key, Role.OPINION, ~is_absence * AFTER_NOUN, keeps_words=False)


def evaluations(tokens: Tokens, letters: Ints) -> list[Units]:
    """Adjectives and verbs of failure, and the links to their subjects: the "was very" of "room was very dirty"."""
    letters, intensified = letters.copy(), where(letters == ord("S")) + 1
    letters[intensified[is_any(letters.take(intensified), "ndg")]] = ord("A")  # too dim
    first, size = find_runs(_EVALUATION, letters)
    kind, verb = letters.take(first), extended_left(first, letters, "vS", 2) - 1
    is_predicate, is_failure = letters.take(verb) == ord("B"), kind == ord("W")
    is_in_name = letters.take(first + size) == ord("C")  # Great Britain
    kept = is_predicate | is_failure | ((kind == ord("E")) & ~is_in_name)
    first, size, verb, is_predicate, is_failure = (
        column[kept] for column in (first, size, verb, is_predicate, is_failure)
    )
    key = joined_keys(tokens, first, size, " ") + OPINION_END
    grammar = first_that_applies(((is_predicate, 0), (is_failure, AFTER_NOUN)), BEFORE_NOUN)
    linked = is_predicate & is_any(letters.take(verb - 1, mode="wrap"), "ngC")
    link = verb[linked]
    return [
        Units(first, size, key, Role.OPINION, grammar, keeps_words=False),
        Units(link, first[linked] - link, strings(["is"] * len(link)), Role.LINK, keeps_words=False),
    ]


def without_copula(keyword: str) -> str:
    """The keyword for "wasn't clean" is "not clean"."""
    return _COPULA.sub("not", keyword)
