"""People and other names of several words. letters.py explains the patterns' letters."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, find_runs, joined_keys, mentions, run_pattern, with_units
from pipeline.arrays import Ints, among, strings, where

from ..letters import extended_left, is_any, letters_of
from .letters import LETTER
from .words import stem_of

_SURNAME = r"(?:I\.?){0,2}p{0,2}[CGL]{1,2}(?![CGL])"
_PERSON = run_pattern(
    ("G", f"(?<!CG) G?{_SURNAME}"),  # John F. Kennedy
    ("I", rf"(?<!CI) \.I\. {_SURNAME}"),  # J. K. Rowling
    ("C", r"(?<!CC) (?:I\.|p{1,2}|O) [CG](?![CG])"),  # Ludwig van Beethoven, Minamoto no Yoritomo
    ("C", rf"(?:(?<=tC)|(?<=t\.C)) (?:{_SURNAME})? (?![CGt])"),  # President Xi Jinping
)
_OF_NAME = re.compile(rb"F(?<=CF)D?[CG]{1,3}(?![CG])")
_INSTITUTIONS = frozenset(
    map(
        stem_of,
        "academy association bank battle board bureau church college council court department federation gulf house "
        "institute kingdom league library ministry museum office republic school sea society state treaty union "
        "university".split(),
    )
)
_FULL_NAME_RARITY = 2.0  # since it no longer gains as a phrase


def people(tokens: Tokens, letters: Ints) -> Units:
    first, size = find_runs(_PERSON, letters)
    is_full = size > 1
    key = joined_keys(tokens, first, size, " ")
    grammar = np.where(is_full, 0, ord("C") << LETTER)
    oddness = tokens.lexicon.oddness[tokens.reading.take(first + size - 1)]
    return Units(first, size, key, Role.PERSON, grammar, oddness, np.where(is_full, _FULL_NAME_RARITY, 1))


def institutions(tokens: Tokens, letters: Ints) -> Units:
    """Bank of England, but not Theory of Games in a heading."""
    of, size = find_runs(_OF_NAME, letters)
    is_institution = among(_INSTITUTIONS, tokens.lexicon.key[tokens.word.take(of - 1)])
    first = extended_left(of[is_institution], letters, "C", 3)
    size = (of + size)[is_institution] - first
    return Units(first, size, joined_keys(tokens, first, size, " "), Role.NAME, rarity=_FULL_NAME_RARITY)


def with_mentions(tokens: Tokens) -> Tokens:
    """A surname alone counts for the person whom its document names in full."""
    person = where(tokens.role == Role.PERSON)
    if not len(person):
        return tokens
    keys = tokens.lexicon.key[tokens.word.take(person)].tolist()
    is_full = np.array([" " in key for key in keys])
    surname = tokens.lexicon.word_ids(strings(key.rpartition(" ")[2] for key in keys))
    alone = where((tokens.role == Role.NAME) | (tokens.role == Role.PERSON))
    before, after = (letters_of(tokens.lexicon.grammar[tokens.reading.take(alone + step)], LETTER) for step in (-1, 1))
    is_free = ~is_any(before, "CG") & ~is_any(after, "CG")
    return with_units(tokens, mentions(tokens, person[is_full], surname[is_full], alone[is_free]))
