"""Russian: words between spaces, keyed by their pymorphy3 lemmas."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, ReadingFields, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, Floats, Ints
from pipeline.text.chars import Text

from . import morphology as m
from .en import analyse_foreign
from .lists import word_list
from .ru_spelling import nominative
from .ru_words import CAPITAL, LATIN, PREPOSITION, SHOUTED, STOP, cyrillic, senses_of
from .spaced import cut_at_spaces

_ROLE_OF_LEMMA = {
    **dict.fromkeys(word_list("ru-generic"), Role.GENERIC),
    **dict.fromkeys(word_list("ru-vague"), Role.OTHER),
    **dict.fromkeys(STOP, Role.STOP),
}
_INNER_MARK = LATIN << 1  # punctuation after which a capital still suggests a name
_LATIN_COMPOUND = re.compile(r"([A-Za-z0-9-]+-)([а-яё]{4,})").fullmatch


def _has(grammar: Ints, bits: int) -> Flags:
    flags: Flags = grammar & bits != 0
    return flags


def _readings(form: str) -> list[ReadingFields]:
    is_capital = form[0] < "а"
    shape = (CAPITAL | SHOUTED if len(form) > 1 and form.isupper() else CAPITAL) if is_capital else 0
    readings: list[ReadingFields] = []
    for lemma, role, grammar, prior in senses_of(form):
        key = lemma.replace("ё", "е")
        if role != Role.NAME and role != Role.STOP:
            # A participle with a capital is most likely part of a name: Соединённые Штаты.
            role = _ROLE_OF_LEMMA.get(key, Role.MODIFIER if is_capital and role == Role.ACTION else role)
        elif grammar & (m.PERSON | m.PLACE) == m.GIVEN_NAME:
            role = Role.PREFIX
        # A form that is surely singular is the best to spell from, then one that is surely plural.
        oddness = 0 if not grammar & m.PLURAL else 2 if grammar & (m.SINGULAR | m.ADJECTIVE) else 1
        readings.append((key, role, 1.0, (), grammar | shape, prior, oddness))
        if shape == CAPITAL and role == Role.MODIFIER:  # in mid-sentence it opens a name: Единая Россия
            readings.append((key, Role.PREFIX, 1.0, (), grammar | shape, prior / 2, oddness))
    return readings


class Russian(Adapter):
    style = KeywordStyle(
        alone={Role.NOUN: 1, Role.NAME: 1.8, Role.GENERIC: 0.13, Role.PREFIX: 0.35},
        first={Role.NOUN: 1, Role.NAME: 1.2, Role.GENERIC: 0.5, Role.PREFIX: 1.8, Role.MODIFIER: 1, Role.ACTION: 0.4},
        inner={Role.NOUN: 1, Role.NAME: 0.7, Role.GENERIC: 0.8, Role.PREFIX: 0.7, Role.MODIFIER: 1, Role.ACTION: 0.4},
        last={Role.NOUN: 1, Role.NAME: 1.4, Role.GENERIC: 0.35, Role.PREFIX: 0.8},
        by_size=(1, 1.15, 1, 0.8),
        tf_power=0.9,
        idf_power=0.2,
        early_boost=1.2,
        early_tokens=60,
        title_boost=0.25,
        cut_left={
            Role.NOUN: 0.8,
            Role.NAME: 0.7,
            Role.GENERIC: 0.95,
            Role.PREFIX: 0.25,
            Role.MODIFIER: 0.6,
            Role.ACTION: 0.8,
        },
        cut_right={Role.NOUN: 0.6, Role.NAME: 0.5, Role.GENERIC: 0.8, Role.PREFIX: 0.5, Role.MODIFIER: 0.6},
        nested=1,
        one_off=0.75,
    )
    respell = staticmethod(nominative)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        return cut_at_spaces(text, lexicon)

    def analyse(self, form: str) -> Sequence[ReadingFields]:
        if word := cyrillic(form):
            return _readings(word)
        if compound := _LATIN_COMPOUND(form):
            return [(compound[1].lower() + own[0], *own[1:]) for own in _readings(compound[2])]
        reading = analyse_foreign(form)
        return (reading._replace(grammar=LATIN if reading.role > Role.OTHER else _INNER_MARK * (form in ",«(")),)

    def fit(self, before: Traits, reading: Traits, after: Traits) -> Floats:
        own, left, right = reading.grammar, before.grammar, after.grammar
        agrees_left, agrees_right = _has(own & left, m.CELLS), _has(own & right, m.CELLS)
        is_noun = _has(own, m.NOUN)
        is_name = (reading.role == Role.NAME) | (reading.role == Role.PREFIX)
        modifies = _has(own, m.ADJECTIVE) & agrees_right & ~_has(right, PREPOSITION)
        is_governed = _has(left, PREPOSITION | m.ADJECTIVE)
        in_full_name = _has(own, m.PERSON) & (
            (_has(left, m.GIVEN_NAME) & agrees_left) | (_has(right, m.SURNAME) & agrees_right & _has(right, CAPITAL))
        )
        mid_sentence = (before.role != Role.MARK) | _has(left, _INNER_MARK)
        factors = (
            (modifies, 4.0),
            (_has(own, m.ADJECTIVE) & ~modifies, 0.7),
            (is_governed & agrees_left, 4.0),
            (_has(left, PREPOSITION) & _has(own, m.VERB), 0.02),
            (is_noun & _has(left, m.NOUN) & _has(own, m.GENITIVE), 1.5),
            (in_full_name & _has(own, CAPITAL), 8.0),
            (is_name & _has(own, CAPITAL) & mid_sentence, 3.0),
            # In a headline in capitals, ПО is the preposition again.
            (is_name & _has(own & left & right, SHOUTED), 0.05),
        )
        fit = np.ones(len(own))
        for applies, factor in factors:
            np.multiply(fit, factor, out=fit, where=applies)
        return fit

    def joins(self, left: Traits, right: Traits) -> Flags:
        """An adjective and its noun, a noun and its genitive, the parts of a name, or Latin words."""
        first, second = left.grammar, right.grammar
        both = first & second
        agree = _has(both, m.CELLS)
        is_person = _has(second, m.PERSON) & _has(second, CAPITAL)
        adjective = _has(first, m.ADJECTIVE) & agree & ~is_person
        genitive = _has(first, m.NOUN) & ~_has(first, m.PERSON | m.PLACE) & _has(second, m.GENITIVE) & ~is_person
        genitive &= right.role != Role.ACTION
        name = _has(first, m.PERSON) & _has(first, CAPITAL) & is_person & agree
        joined: Flags = adjective | genitive | name | _has(both, LATIN)
        return joined

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for found in re.finditer(r"\S+", text):
            yield *found.span(), m.first_lemma(found[0].lower())


ADAPTER = Russian
