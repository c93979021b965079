"""Making one token of each name, term and opinion."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import NO_UNITS, Units, mentions, stacked, with_units
from pipeline.arrays import bounds_of, locate, look_up, spread, strings, where

from .aliases import usual_name
from .compounds import compounds
from .context import roles_in_context
from .grammar import NAME_RARITY, OPINION, Flag, Sentences
from .opinions import opinions
from .people import people
from .transliterations import foreign_names


def _apart(units: Units, sentences: Sentences) -> Units:
    """In the order of the text. Of those that overlap, the one that was given first stays."""
    unit = where(np.greater(units.role, 0))
    size = units.size.take(unit)
    inside, holder = spread(units.first.take(unit), size), np.empty(len(sentences.grammar), np.int32)
    holder[inside[::-1]] = (owner := unit.repeat(size))[::-1]
    unit = unit[np.logical_and.reduceat(holder.take(inside) == owner, bounds_of(size)[:-1])]
    return units.only(unit.take(units.first.take(unit).argsort()))


def _without_negated_verbs(sentences: Sentences, units: Units) -> Tokens:
    """没给发票 counts for 发票, but not for 给."""
    negated = where(np.greater_equal(units.role, Role.OPINION) & units.keeps_words)
    if not len(negated):
        return sentences.tokens
    inside, role = spread(units.first.take(negated), units.size.take(negated)), sentences.tokens.role.copy()
    role[inside[sentences.byte(OPINION)[inside] != ord("n")]] = Role.STOP
    return replace(sentences.tokens, role=role)


def _mentions(sentences: Sentences, units: Units) -> Units:
    """史密斯 counts for 约翰·史密斯, and the 李 of 李教授 for 李明."""
    tokens, lexicon = sentences.tokens, sentences.tokens.lexicon
    names = where(np.equal(units.role, Role.NAME) | np.equal(units.role, Role.PERSON))
    is_person, inside = tokens.role == Role.PERSON, spread(units.first, units.size)
    is_person[inside] = False
    is_person[units.first] = units.role == Role.PERSON
    if not len(person := where(is_person)):
        return NO_UNITS
    # Each name stands as its first token, so that the tokens need be merged only once.
    word = tokens.word.copy()
    word[inside] = word[-1]
    word[units.first.take(names)] = lexicon.word_ids(units.key.take(names))
    full_names = lexicon.key[word.take(person)].tolist()
    short_name = lexicon.word_ids(strings(name.rpartition("·")[2] if "·" in name else name[0] for name in full_names))
    is_short_name = np.zeros(lexicon.key.size, bool)
    is_short_name[short_name] = True
    token = where(is_short_name.take(word))
    is_unit = locate(units.first, token)[1]
    may_mention = is_unit | (tokens.end[token] - tokens.start[token] > 1) | sentences.have(token + 1, Flag.TITLE)
    if not len(token := token[may_mention & (is_unit | (tokens.role[token] > Role.STOP))]):
        return NO_UNITS
    found = mentions(replace(tokens, word=word), person, short_name, token)
    size, spare_start, spare_end = (
        look_up(units.first, np.asarray(column), found.first, default)
        for column, default in ((units.size, 1), (units.spare_start, 0), (units.spare_end, 0))
    )
    return found._replace(
        size=size, grammar=Flag.PROPER, rarity=NAME_RARITY, spare_start=spare_start, spare_end=spare_end
    )


def _aliases(sentences: Sentences) -> Units:
    if not len(alias := sentences.flagged(Flag.ALIAS)):
        return NO_UNITS
    key = strings(map(usual_name, sentences.tokens.lexicon.key[sentences.tokens.word.take(alias)].tolist()))
    grammar = Flag.PROPER | sentences.grammar.take(alias) & Flag.PLACE
    return Units(alias, np.ones_like(alias), key, Role.NAME, grammar, oddness=1, keeps_words=False)


def regrouped(tokens: Tokens) -> Tokens:
    sentences = Sentences(tokens)
    quoted, organisations = compounds(sentences)
    names = (foreign_names(sentences), people(sentences))
    units = _apart(stacked([quoted, *names, organisations, opinions(sentences), _aliases(sentences)]), sentences)
    if len((mentioned := _mentions(sentences, units)).first):
        units = _apart(stacked([mentioned, units]), sentences)
    tokens = with_units(_without_negated_verbs(sentences, units), units)
    return replace(tokens, role=roles_in_context(tokens))
