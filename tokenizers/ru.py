"""Russian: words between spaces, keyed by their pymorphy3 lemmas."""

import re
from collections.abc import Iterable

import numpy as np

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, Readings, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, Floats, Ints, Strings, changes, first_that_applies, mapped, owners, picked
from pipeline.text.chars import Forms, Text, one_of

from . import morphology as m
from .en import analyse_foreign
from .lists import word_list
from .ru_spelling import nominatives
from .ru_words import CAPITAL, LATIN, PREPOSITION, SHOUTED, STOP, cyrillic, key_of, senses_of
from .spaced import cut_at_spaces

_ROLE_OF_LEMMA = {
    **dict.fromkeys(word_list("ru-generic"), Role.GENERIC),
    **dict.fromkeys(word_list("ru-vague"), Role.OTHER),
    **dict.fromkeys(STOP, Role.STOP),
}
_INNER_MARK = LATIN << 1  # punctuation after which a capital still suggests a name
_is_inner_mark = one_of(",«(")
_is_latin_compound = re.compile(r"[A-Za-z0-9-]+-[а-яё]{4,}").fullmatch


def _has(grammar: Ints, bits: int) -> Flags:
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
    oddness = _has(grammar, m.PLURAL) * (1 + _has(grammar, m.SINGULAR | m.ADJECTIVE))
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
    return readings._replace(
        grammar=np.where(np.greater(readings.role, Role.OTHER), LATIN, _INNER_MARK * is_inner_mark)
    )


def _analyse(forms: Forms) -> list[Readings]:
    words = mapped(cyrillic, object, forms.string)
    is_russian = words.astype(bool)
    others = forms.only(~is_russian)
    found = [_readings(forms.number[is_russian], words[is_russian])] if is_russian.any() else []
    return found + others.split(mapped(_is_latin_compound, bool, others.string), _compounds, _foreign)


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
    respell = staticmethod(nominatives)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        return cut_at_spaces(text, lexicon, _analyse)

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
