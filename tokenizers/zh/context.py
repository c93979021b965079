"""What a word's neighbours say of it, since jieba's dictionary has one part of speech for each word."""

import numpy as np

from pipeline.analysis.contract import Traits
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Ints, where

from .grammar import Flag


def roles_in_context(tokens: Tokens) -> Ints:
    """A predicate names nothing, and nor does a measure word, a stray suffix or the title beside a person."""
    role, grammar = tokens.role.copy(), tokens.lexicon.grammar[tokens.reading]

    def have(token: Ints, flag: int) -> Flags:
        flags: Flags = grammar.take(token) & flag > 0
        return flags

    def free(token: Ints) -> Ints:
        """Those that could be in a keyword, and that neither the user's lists nor a pattern has settled."""
        own = role.take(token)
        return token.compress((own > Role.OTHER) & (own < Role.TERM))

    verb = where(grammar & (Flag.VERB | Flag.VERBAL_NOUN) > 0)
    is_surely_verb = have(verb - 1, Flag.COMMA) | have(verb + 1, Flag.AFTER_VERB)
    is_predicate = have(verb - 1, Flag.BEFORE_VERB) | (have(verb, Flag.VERB) & is_surely_verb)
    predicate = verb[is_predicate & (role.take(verb + 1) < Role.OPINION)]
    counted, person = where(grammar & Flag.NUMERAL > 0) + 1, where(role == Role.PERSON)
    beside = np.concatenate((person - 1, person + 1))
    unnamed = np.concatenate((predicate, counted[have(counted, Flag.MEASURE)], beside[have(beside, Flag.TITLE)]))
    role[free(unnamed)] = Role.OTHER

    ending = free(where(grammar & Flag.ENDING > 0))
    role[ending[role.take(ending) == Role.PREFIX]] = Role.LINK  # 型 and 式 stand only between two words
    role[ending[role.take(ending - 1) <= Role.OTHER]] = Role.OTHER

    attribute = free(where(grammar & Flag.ATTRIBUTE > 0))
    role[attribute[have(attribute + 1, Flag.SUBJECT)]] = Role.PREFIX

    hidden = where(grammar & Flag.HIDDEN_NOUN > 0)
    role[hidden[role.take(hidden) == Role.NUMBER]] = Role.NOUN

    # An opinion must not be lost with its subject.
    opinion = where(role == Role.PREDICATE)
    subject = role.take(opinion - 1)
    role[opinion[(subject < Role.ACTION) | (subject > Role.NAME)]] = Role.OPINION
    return role


def joins(left: Traits, right: Traits) -> Flags:
    """A name with a verb is a clause. A name and a title, or two places, are two things; 北京时间 is none."""
    either, both = left.grammar | right.grammar, left.grammar & right.grammar
    is_apart = ((either & Flag.PROPER > 0) & (either & (Flag.VERB | Flag.TITLE) > 0)) | (both & Flag.PLACE > 0)
    is_apart |= (right.grammar & Flag.PLACE > 0) & (left.grammar & Flag.PROPER == 0)
    is_apart |= (left.grammar & Flag.PLACE > 0) & (right.role == Role.GENERIC)
    is_apart |= (either & Flag.TITLE > 0) & (either & (Flag.MAY_BE_NAME | Flag.VERB) > 0)
    is_apart |= (left.grammar & Flag.WEAK_PREFIX > 0) & ((right.role == Role.GENERIC) | (right.role == Role.ACTION))
    return np.logical_not(is_apart)
