"""Making one token of each name, term and opinion."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, mentions, with_units
from pipeline.arrays import bounds_of, spread, strings, where

from .compounds import compounds
from .context import roles_in_context
from .grammar import OPINION, Flag, Sentences
from .opinions import opinions
from .people import people
from .transliterations import foreign_names


def _stacked(kinds: list[Units]) -> Units:
    sizes = [len(units.first) for units in kinds]
    columns = [np.empty(sum(sizes), dtype) for dtype in (int, int, object, int, int, int, float, bool, int, int)]
    for units, end, size in zip(kinds, np.cumsum(sizes).tolist(), sizes, strict=True):
        for column, values in zip(columns, units, strict=True):
            column[end - size : end] = values
    return Units(*columns)


def _apart(units: Units, tokens: int) -> Units:
    """In the order of the text. Of those that overlap, the one that was given first stays."""
    unit = where(np.greater(units.role, 0))
    size = units.size.take(unit)
    inside, holder = spread(units.first.take(unit), size), np.empty(tokens, np.int32)
    holder[inside[::-1]] = (owner := unit.repeat(size))[::-1]
    unit = unit[np.logical_and.reduceat(holder.take(inside) == owner, bounds_of(size)[:-1])]
    unit = unit.take(units.first.take(unit).argsort())
    return Units(*(np.take(column, unit) for column in units))


def _without_negated_verbs(sentences: Sentences, units: Units) -> Tokens:
    """没给发票 counts for 发票, but not for 给."""
    negated = where(np.greater_equal(units.role, Role.OPINION) & units.keeps_words)
    if not len(negated):
        return sentences.tokens
    inside, role = spread(units.first.take(negated), units.size.take(negated)), sentences.tokens.role.copy()
    role[inside[sentences.byte(OPINION)[inside] != ord("n")]] = Role.STOP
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
    is_long = tokens.end.take(token) - tokens.start.take(token) > 1
    has_title = lexicon.grammar[tokens.reading.take(token + 1)] & Flag.TITLE > 0
    token = token[(is_long | has_title) & (tokens.role.take(token) > Role.STOP)]
    return with_units(tokens, mentions(tokens, person, short_name, token)) if len(token) else tokens


def _short_places(sentences: Sentences) -> Units:
    place = where(sentences.grammar & Flag.LONG_PLACE > 0)
    names = sentences.tokens.lexicon.key[sentences.tokens.word.take(place)].tolist()
    key, grammar = strings(name[:-1] for name in names), Flag.PROPER | Flag.PLACE
    return Units(place, np.ones_like(place), key, Role.NAME, grammar, keeps_words=False)


def regrouped(tokens: Tokens) -> Tokens:
    sentences = Sentences(tokens)
    quoted, organisations = compounds(sentences)
    kinds = [quoted, foreign_names(sentences), people(sentences), organisations, opinions(sentences)]
    kinds.append(_short_places(sentences))
    if kinds := [units for units in kinds if len(units.first)]:
        units = _apart(_stacked(kinds), len(tokens.doc))
        tokens = with_units(_without_negated_verbs(sentences, units), units)
    tokens = _with_mentions(tokens)
    return replace(tokens, role=roles_in_context(tokens))
