"""A Russian form's readings: its senses, each with the role that it can play in a keyword."""

import re

import numpy as np

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Ints, Strings, changes, first_that_applies, mapped, owners, picked

from ..en.words import analyse_foreign
from ..lists import word_list
from . import morphology as m
from .words import CAPITAL, LATIN, SHOUTED, STOP, cyrillic, key_of, senses_of

_ROLE_OF_LEMMA = {
    **dict.fromkeys(word_list("ru-generic"), Role.GENERIC),
    **dict.fromkeys(word_list("ru-vague"), Role.OTHER),
    **dict.fromkeys(STOP, Role.STOP),
}
INNER_MARK = LATIN << 1  # punctuation after which a capital still suggests a name
_is_inner_mark = one_of(",«(")
_is_latin_compound = re.compile(r"[A-Za-z0-9-]+-[а-яё]{4,}").fullmatch


def has(grammar: Ints, bits: int) -> Flags:
    flags: Flags = grammar & bits != 0
    return flags


def _readings(number: Ints, forms: Strings) -> Readings:
    word, lemma, role, grammar, prior = senses_of(forms)
    written = Forms.of_strings(forms)
    is_shouted = mapped(str.isupper, bool, forms) & (written.size > 1)
    shape = np.where(written.first < ord("а"), CAPITAL + SHOUTED * is_shouted, 0).take(word)
    key = mapped(key_of, object, lemma)
    listed, is_settled = picked(_ROLE_OF_LEMMA, key), (role == Role.NAME) | (role == Role.STOP)
    rules = (
        (is_settled & (grammar & (m.PERSON | m.PLACE) == m.GIVEN_NAME), Role.PREFIX),
        (~is_settled & (listed > 0), listed),
        # A participle with a capital is most likely part of a name: Соединённые Штаты.
        ((shape > 0) & (role == Role.ACTION), Role.MODIFIER),
    )
    role = first_that_applies(rules, role)
    # A form that is surely singular is the best to spell from, then one that is surely plural.
    oddness = has(grammar, m.PLURAL) * (1 + has(grammar, m.SINGULAR | m.ADJECTIVE))
    # In mid-sentence an adjective with a capital opens a name, Единая Россия, which is a second reading.
    sense = owners(1 + ((shape == CAPITAL) & (role == Role.MODIFIER)))
    is_first = changes(sense)
    role, prior = np.where(is_first, role[sense], Role.PREFIX), prior[sense] / (2 - is_first)
    return Readings(
        number[word[sense]], key[sense], role, (grammar | shape)[sense], prior=prior, oddness=oddness[sense]
    )


def _compounds(forms: Forms) -> Readings:
    """Words such as IT-компания, whose Latin part stays as it is."""
    head, _, tail = np.array([form.rpartition("-") for form in forms.string], object).T
    readings = _readings(np.arange(len(tail)), tail)
    key = mapped(str.lower, object, head).take(readings.form) + "-" + readings.key
    return readings._replace(form=forms.number.take(readings.form), key=key)


def _foreign(forms: Forms) -> Readings:
    readings = analyse_foreign(forms)
    is_inner_mark = _is_inner_mark(forms.first) & (forms.size == 1)
    return readings._replace(grammar=np.where(np.greater(readings.role, Role.OTHER), LATIN, INNER_MARK * is_inner_mark))


def analyse(forms: Forms) -> list[Readings]:
    words = mapped(cyrillic, object, forms.string)
    is_russian = words.astype(bool)
    others = forms.only(~is_russian)
    found = [_readings(forms.number[is_russian], words[is_russian])] if is_russian.any() else []
    return found + others.split(mapped(_is_latin_compound, bool, others.string), _compounds, _foreign)
