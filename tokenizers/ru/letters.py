"""Each reading as two ASCII letters, kept in its grammar, so that names and opinions can be found by patterns."""

import re

import numpy as np

from pipeline.analysis.chars import CharTable, Forms
from pipeline.analysis.roles import Role
from pipeline.arrays import Ints, Strings, among, first_that_applies, mapped, numbered, picked, where

from ..lists import word_list
from . import morphology as m
from .morphology import Senses, has
from .words import CAPITAL, GUESSED, LATIN, PREPOSITION, SHOUTED, key_of

_NAME_BIT, _CLAUSE_BIT = 45, 53  # where each starts in the grammar
_is_native_surname = re.compile(r"...(?:[оеё]в(?:[ау]|ой|ым)?|[сц]к(?:ий|ая|ого|ому|им|ой|ую))$").search
_JUDGING = {
    prefix + form: 1
    for lemma in map(key_of, word_list("ru-opinions"))
    for form in ((lemma, lemma[:-2] + "о") if lemma.endswith(("ый", "ий", "ой")) else (lemma,))
    for prefix in ("", "не")
}
_CLAUSE_WORDS = {
    "-": "не ни нельзя невозможно вряд перестать прийтись",
    "0": "нет нету без никакой ничто ничего",
    "t": "слишком чересчур чуть едва менее недостаточно мало",
    "x": """очень весьма довольно достаточно совсем совершенно абсолютно крайне вполне просто действительно реально
        такой так особо особенно самый столь слегка немного несколько всегда вообще тоже также уж даже уже еще
        невероятно безумно чрезвычайно более никогда сильно явно постоянно ли бы это тут там здесь""",
    "b": "быть был была было были будет будут оказаться показаться остаться выглядеть",
    "z": "мочь может смочь стать надо нужно",
    "k": "сообщать сообщить передавать передать писать рассказать заявить сказать пояснить отметить интервью",
    "p": "я мы мне меня нам нас вам вас никто",
    "&": "и а но",
    "c": "что чтобы",
    "u": "раз",
    "y": "через спустя",
    "m": "минута час полчаса день сутки неделя месяц",
    ":": " ".join(word_list("ru-abbreviations")),
}
_CLAUSE_LETTER_OF_KEY = {word: ord(letter) for letter, words in _CLAUSE_WORDS.items() for word in words.split()}
_ASIAN_SURNAMES = frozenset("Си Ким Пак Пан Мун Чон Чан Ху Лю Ма".split())
_PARTICLES = frozenset("де ди да дю ла ле ван фон дер ден бен бин ибн аль эль дель дос".split())
_MARK_LETTERS = {
    **dict.fromkeys('«»"“”„', '"'),
    **dict.fromkeys("\n\t!?:…", "!"),
    **dict.fromkeys("—–-", "_"),
    ".": ".",
}
_letter_of_mark = CharTable(lambda char: ord(_MARK_LETTERS.get(char, ",")), np.uint8)


def _capital_letters(senses: Senses, words: Strings, size: Ints) -> Ints:
    """By form. All readings of a form with a capital share a letter, since a name can be any of them."""
    form, grammar = senses.word, senses.grammar
    known = np.zeros(len(words), np.int64)
    np.bitwise_or.at(known, form, np.where(has(grammar, GUESSED) | (senses.prior < 0.02), 0, grammar))
    is_given = np.bincount(form, has(grammar, m.GIVEN_NAME) & has(grammar, m.SINGULAR) & ~has(grammar, GUESSED)) > 0
    is_surname = mapped(_is_native_surname, bool, words)
    is_lemma = np.bincount(form, has(grammar, m.NOMINATIVE) & has(grammar, m.SINGULAR), len(words)) > 0
    is_stop = np.bincount(form, senses.role == Role.STOP) > 0
    is_unknown = (known == 0) & (np.bincount(form, has(grammar, GUESSED)) > 0)
    by_form = (
        (size == 1, ord("I")),  # an initial
        (np.bincount(form, has(grammar, SHOUTED)) > 0, ord("A")),  # an acronym
        (among(_ASIAN_SURNAMES, words), ord("G")),  # which come first, as given names do
        (has(known, m.PATRONYMIC), ord("P")),
        (is_given & has(known, m.PLACE), ord("H")),  # a given name or a place: Владимир
        (is_given & ~is_stop, ord("G")),
        (has(known, m.PLACE) & ~has(known, m.FIXED | m.ADJECTIVE) & is_lemma, ord("M")),  # a place in the nominative
        (has(known, m.PLACE) & ~has(known, m.ADJECTIVE), ord("L")),  # any other place
        (is_surname & (is_unknown | has(known, m.SURNAME)), ord("R")),  # a Russian surname, which ends a name
        (is_unknown | (has(known, m.SURNAME) & is_lemma), ord("U")),  # a foreign word
        (has(known, m.SURNAME), ord("S")),  # a foreign surname in another case
        ((size <= 3) & (is_lemma | is_stop), ord("K")),  # a short word that may be a name too: Ли, Мел
        (is_stop & (size <= 4), ord("o")),
    )
    return first_that_applies(by_form, ord("C"))  # any other word with a capital


def _name_letters(senses: Senses, key: Strings, words: Strings, size: Ints) -> Ints:
    grammar, letter = senses.grammar, np.zeros(len(key), np.int64)
    capitals = where(has(grammar, CAPITAL))
    forms, form = numbered(senses.word.take(capitals))
    own = senses.only(capitals)._replace(word=form)
    letter[capitals] = _capital_letters(own, words.take(forms), size.take(forms)).take(form)
    is_particle = size.take(senses.word) <= 4
    is_particle[is_particle] = among(_PARTICLES, key[is_particle])
    is_adjective = has(grammar, m.ADJECTIVE) & (senses.role != Role.OTHER)
    by_reading = (
        (has(grammar, CAPITAL) & is_adjective & ((letter == ord("C")) | (letter == ord("R"))), ord("J")),
        (has(grammar, CAPITAL), letter),
        (is_particle, ord("d")),
        (is_adjective, ord("a")),
        (has(grammar, m.NOUN), ord("n")),
        (has(grammar, m.VERB), ord("v")),
        (has(grammar, PREPOSITION), ord("r")),
    )
    return first_that_applies(by_reading, ord("o"))


def _clause_letters(senses: Senses, key: Strings) -> Ints:
    form, grammar, role = senses.word, senses.grammar, senses.role
    judges, listed = picked(_JUDGING, key) > 0, picked(_CLAUSE_LETTER_OF_KEY, key)
    is_full, is_verb = has(grammar, m.ADJECTIVE), has(grammar, m.VERB)
    # The dictionary has вкусно as an adverb of its own, and again as a short form of вкусный.
    is_short = (role == Role.OTHER) & ~is_full & ~is_verb
    judges_briefly, is_quality = (
        is_short & (np.bincount(form, flags & is_short) > 0).take(form) for flags in (judges, has(grammar, m.QUALITY))
    )
    rules = (
        (has(grammar, m.INFINITIVE), ord("i")),
        (has(grammar, m.GERUND) & (listed != ord(":")), ord("o")),
        (listed > 0, listed),
        (has(grammar, PREPOSITION), ord("r")),
        (role == Role.NUMBER, ord("9")),
        (judges_briefly, ord("d")),
        (judges & is_full, ord("e")),
        (judges & is_verb, ord("l")),
        (judges & (role != Role.NAME) & (has(grammar, m.NOMINATIVE | m.ACCUSATIVE) | (role == Role.STOP)), ord("w")),
        (has(grammar, m.NOUN), ord("n")),
        (is_full & has(grammar, m.QUALITY) & (role > Role.OTHER), ord("q")),
        (is_full & (role > Role.OTHER), ord("a")),
        (is_quality, ord("s")),
        (is_verb, ord("v")),
        (is_short & has(grammar, m.SHORT), ord("s")),
    )
    return first_that_applies(rules, ord("o"))


def of_words(senses: Senses, key: Strings, words: Strings, size: Ints) -> Ints:
    """The bits to add to the senses' grammar.

    For names the capitals are explained in `_capital_letters`; the rest are d a particle such as фон, a an adjective,
    n a noun, v a verb and r a preposition. For clauses:

        e l d w  an adjective, a verb, an adverb or short adjective, and a noun that praise or complain
        q s      any other adjective of quality, in its full and its short form
        a v i n  any other adjective, verb, infinitive and noun
        - 0      не and нет, with their kin
        x t b    очень, слишком and быть, with theirs
        p r & z  a personal pronoun, a preposition, a conjunction and a modal word
        c u y m  что, раз, через and a unit of time
        k        a word that introduces a source, such as сообщает
        :        an abbreviation, if a dot follows
    """
    names, clauses = _name_letters(senses, key, words, size), _clause_letters(senses, key)
    bits: Ints = names.astype(np.int64) << _NAME_BIT | clauses.astype(np.int64) << _CLAUSE_BIT
    return bits


def of_others(forms: Forms, role: Ints, grammar: Ints) -> Ints:
    """In both sets a mark is . ! " _ or a comma, a number is 9 and a Latin word is f, or as a name F."""
    rules = ((role == Role.NUMBER, ord("9")), ((role != Role.MARK) | has(grammar, LATIN), ord("f")))
    letter = first_that_applies(rules, _letter_of_mark(forms.first)).astype(np.int64)
    is_name = (role > Role.NUMBER) & (forms.first <= ord("Z")) & (forms.first >= ord("A"))
    return np.where(is_name, ord("F"), letter) << _NAME_BIT | letter << _CLAUSE_BIT


def name_letters(grammar: Ints) -> Ints:
    return (grammar >> _NAME_BIT).astype(np.uint8)


def clause_letters(grammar: Ints) -> Ints:
    return (grammar >> _CLAUSE_BIT).astype(np.uint8)
