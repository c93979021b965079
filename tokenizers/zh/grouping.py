"""Making one token of each name, term and opinion."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, mentions, with_units
from pipeline.arrays import spread, strings, where

from .compounds import compounds, roles_in_context
from .grammar import OPINION, SURNAME, TITLE, Sentences, Unit
from .opinions import opinions
from .people import people
from .transliterations import foreign_names


def _apart(units: Iterable[Unit], tokens: int) -> list[Unit]:
    """Of those that overlap, the first."""
    kept, is_taken = [], bytearray(tokens)
    for unit in units:
        first, end = unit.first, unit.first + unit.size
        if is_taken.find(1, first, end) < 0:
            is_taken[first:end] = b"\1" * unit.size
            kept.append(unit)
    return kept


def _without_negated_verbs(sentences: Sentences, units: Units) -> Tokens:
    """没给发票 counts for 发票, but not for 给."""
    negated = where(np.logical_and(np.greater_equal(units.role, Role.OPINION), units.keeps_words))
    inside, role = spread(units.first.take(negated), units.size.take(negated)), sentences.tokens.role.copy()
    role[inside[sentences.letters(OPINION).take(inside) != ord("n")]] = Role.STOP
    return replace(sentences.tokens, role=role)


def _with_mentions(tokens: Tokens) -> Tokens:
    """史密斯 counts for 约翰·史密斯, and the 李 of 李教授 for 李明."""
    lexicon, person = tokens.lexicon, where(tokens.role == Role.PERSON)
    if not len(person):
        return tokens
    names = lexicon.key[tokens.word.take(person)].tolist()
    short_name = lexicon.word_ids(strings(name.rpartition("·")[2] if "·" in name else name[0] for name in names))
    is_short_name = np.zeros(lexicon.key.size, bool)
    is_short_name[short_name] = True
    token = where(is_short_name.take(tokens.word))
    own, following = (lexicon.grammar[tokens.reading.take(at)] for at in (token, token + 1))
    is_long = tokens.end.take(token) - tokens.start.take(token) > 1
    may_mention = (is_long | ((own & SURNAME > 0) & (following & TITLE > 0))) & (tokens.role.take(token) > Role.STOP)
    return with_units(tokens, mentions(tokens, person, short_name, token[may_mention]))


def regrouped(tokens: Tokens) -> Tokens:
    sentences = Sentences(tokens)
    quoted, organisations = compounds(sentences)
    found = chain(quoted, foreign_names(sentences), people(sentences), organisations, opinions(sentences))
    if units := sorted(_apart(found, len(tokens.doc))):
        first, size, key, *traits = zip(*units, strict=True)
        columns = Units(np.array(first), np.array(size), strings(key), *map(np.array, traits))
        tokens = with_units(_without_negated_verbs(sentences, columns), columns)
    tokens = _with_mentions(tokens)
    return replace(tokens, role=roles_in_context(tokens))
