"""A Russian form's readings: its senses, each with the role that it can play in a keyword."""

import re
from operator import methodcaller

import numpy as np

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import Floats, Ints, Strings, changes, first_that_applies, mapped, owners, picked, where

from ..en.words import analyse_foreign
from ..lists import word_list
from . import letters
from . import morphology as m
from .morphology import Senses, has
from .words import CAPITAL, GUESSED, INNER_MARK, LATIN, SHOUTED, STOP, cyrillic, keys_of, senses_of

_ROLE_OF_LEMMA = {
    **dict.fromkeys(word_list("ru-generic"), Role.GENERIC),
    **dict.fromkeys(word_list("ru-vague"), Role.OTHER),
    **dict.fromkeys(STOP, Role.STOP),
}
_PROPER_RARITY, _PLAIN_RARITY, _LATIN_RARITY = 1.6, 0.8, 0.7
_ABSTRACT_ENDINGS = ("ние", "тие", "ость")
_is_inner_mark = one_of(",«(")  # punctuation after which a capital still suggests a name
_is_russian_letter = one_of([*map(chr, range(ord("А"), ord("я") + 1)), "ё", "Ё"])
_is_latin_compound = re.compile(r"[A-Za-z0-9-]+-[а-яё]{4,}").fullmatch


def _rarity(key: Strings, grammar: Ints) -> Floats:
    """There are no word frequencies to go by, but a word's class says how often it is a text's topic."""
    is_proper = has(grammar, m.PLACE) | (has(grammar, SHOUTED) & ~has(grammar, GUESSED) & has(grammar, m.FIXED))
    noun = where(has(grammar, m.NOUN) & ~has(grammar, CAPITAL))
    rarity = np.where(is_proper & has(grammar, CAPITAL), _PROPER_RARITY, 1.0)
    rarity[noun.compress(mapped(methodcaller("endswith", _ABSTRACT_ENDINGS), bool, key[noun]))] = _PLAIN_RARITY
    rarity[noun.compress(has(grammar.take(noun), m.ANIMATE))] = _PLAIN_RARITY
    return rarity


def _readings(number: Ints, forms: Strings) -> Readings:
    word, lemma, role, grammar, prior = senses_of(forms)
    is_capital, size = forms < "а", mapped(len, np.int64, forms)
    is_shouted = is_capital & (size > 1)
    is_shouted[is_shouted] = mapped(str.isupper, bool, forms[is_shouted])
    shape = (CAPITAL * is_capital + SHOUTED * is_shouted).take(word)
    unknown = where((role == Role.NAME) & has(grammar, GUESSED) & (shape == 0))
    shape[unknown] = CAPITAL * ~mapped(str.islower, bool, forms[word[unknown]])  # ас-Сиси
    key = keys_of(lemma)
    listed, is_settled = picked(_ROLE_OF_LEMMA, key), (role == Role.NAME) | (role == Role.STOP)
    rules = (
        (is_settled & (grammar & (m.PERSON | m.PLACE) == m.GIVEN_NAME), Role.PREFIX),
        (~is_settled & (listed > 0), listed),
        # A participle with a capital is most likely part of a name: Соединённые Штаты.
        ((shape > 0) & (role == Role.ACTION), Role.MODIFIER),
    )
    role, grammar = first_that_applies(rules, role), grammar | shape
    grammar |= letters.of_words(Senses(word, lemma, role, grammar, prior), key, forms, size)
    # A form that is surely singular is the best to spell from, then one that is surely plural.
    oddness = has(grammar, m.PLURAL) * (1 + has(grammar, m.SINGULAR | m.ADJECTIVE))
    rarity = _rarity(key, grammar)
    # In mid-sentence an adjective with a capital opens a name, Единая Россия, which is a second reading.
    sense = owners(1 + ((shape == CAPITAL) & (role == Role.MODIFIER)))
    is_first = changes(sense)
    role, prior = np.where(is_first, role[sense], Role.PREFIX), prior[sense] / (2 - is_first)
    return Readings(number[word[sense]], key[sense], role, grammar[sense], rarity[sense], prior, oddness[sense])


def _compounds(forms: Forms) -> Readings:
    """Words such as IT-компания, whose Latin part stays as it is."""
    head, _, tail = np.array([form.rpartition("-") for form in forms.string], object).T
    readings = _readings(np.arange(len(tail)), tail)
    key = mapped(str.lower, object, head).take(readings.form) + "-" + readings.key
    return readings._replace(form=forms.number.take(readings.form), key=key)


def _foreign(forms: Forms) -> Readings:
    readings = analyse_foreign(forms)
    is_inner_mark = _is_inner_mark(forms.first) & (forms.size == 1)
    role = np.asarray(readings.role)
    grammar = np.where(role > Role.OTHER, LATIN, INNER_MARK * is_inner_mark)
    return readings._replace(grammar=grammar | letters.of_others(forms, role, grammar), rarity=_LATIN_RARITY)


def _alphabetical(forms: Forms, chosen: Ints) -> Ints:
    """Roughly, by the first letters. The dictionary is a third faster in that order, as it stays in the cache."""
    letters = forms.text.codes.take(forms.start.take(chosen)[:, None] + np.arange(6), mode="clip") & 31
    return chosen.take((letters @ 32 ** np.arange(5, -1, -1)).argsort(kind="stable"))


def analyse(forms: Forms) -> list[Readings]:
    words, is_russian = forms.string.copy(), ~forms.have(lambda codes: ~_is_russian_letter(codes))
    mixed = where(~is_russian & forms.have(_is_russian_letter))
    words[mixed] = mapped(cyrillic, object, words[mixed])
    is_russian[mixed] = words[mixed].astype(bool)
    others = forms.only(~is_russian)
    russian = _alphabetical(forms, where(is_russian))
    found = [_readings(forms.number.take(russian), words.take(russian))] if len(russian) else []
    return found + others.split(mapped(_is_latin_compound, bool, others.string), _compounds, _foreign)
