"""Russian text's people: each is one unit, keyed by the nominative of the name, and so is each later mention."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, mentions
from pipeline.arrays import (
    Flags,
    Floats,
    Ints,
    bounds_of,
    changes,
    distinct,
    examples_of,
    locate,
    numbered,
    owners,
    reduce_runs,
    spread,
    strings,
    where,
)
from pipeline.hashes import hash_numbers

from ..letters import in_document, is_any
from . import morphology as m
from .declension import ANYONE, name_senses
from .morphology import Sense, Senses, has
from .runs import runs_among
from .words import GUESSED, cyrillic, key_of

# letters.py explains the letters.
_FULL_NAME = re.compile(
    r"""
      (?:I\.){1,2} [RSUJ] (?![RSUP])                 # В. В. Путин
    | [RSUJ] [GH] P (?![RSU])                        # Путин Владимир Владимирович
    | [GHU] P [RSUJCGH]?                             # Владимир Владимирович Путин
    | (?![USH][GH][RSUPJ] | H[GH][CGH] | HU[RSU])    # but not the first word of Израиля Биньямин Нетаньяху
      (?: [GHU] | S(?=[SU]) | K(?=[UK][UK]) | (?<=[^.!_"])K )
      (?: (?:[GUK]|(?<=G)M) [UK]? (?=d{0,2}[RSU](?![RSUP])) | I\. )?  # middle names
      (?: d{0,2} (?:[RSUK] | [GH](?![RSUP])) | (?<=[GH])[CJLM] | (?<=[^.!_"]U)[CJM](?![an]) | (?<=U)C(?=v) )
    | M U (?![RSUGHP])                               # Манчестер Юнайтед, which declines as a person does
    """.encode(),
    re.VERBOSE,
)
# A name fills one cell: a case and a gender. These are the odds of each case where nothing else tells.
_CELLS = np.array([1 << 4 * case + gender for case in range(6) for gender in range(2)])
_ODDS_OF_CELL = np.array((1, 0.6, 0.2, 0.25, 0.25, 0.02), np.float32).repeat(2)
_AGAINST_PREPOSITION = np.float32(0.003)
_UNLISTED = 0.03  # the odds of a reading by rule, beside one from the dictionary
_LEAST_AGREEMENT = 1e-6


def _senses(word: str, known: list[Sense]) -> list[Sense]:
    senses = name_senses(word)
    listed = [(lemma, Role.NAME, grammar & ANYONE, 1.0) for lemma, _, grammar, _ in known if grammar & m.PERSON]
    if listed and len(word) > 3:
        return listed + [(lemma, role, cells, odds * _UNLISTED) for lemma, role, cells, odds in senses]
    if any(grammar & m.PLACE for _, _, grammar, _ in known):  # Хьюстон may be a surname, but России is none
        lemmas = [lemma for lemma, _, _, _ in known]
        return [sense for sense in senses if sense[0] in lemmas] or [(word, Role.NAME, 0, 1.0)]
    # Чайки is a form of Чайка.
    lemmas = [lemma for lemma, _, grammar, _ in known if grammar & m.SINGULAR]
    return [(lemma, role, cells, odds * (4 if lemma in lemmas else 1)) for lemma, role, cells, odds in senses]


def _as_names(tokens: Tokens, token: Ints, new: Ints) -> list[Readings]:
    lexicon, token = tokens.lexicon, token.take(new)
    reading, counts = lexicon.readings_of(tokens.form.take(token))
    grammar = lexicon.grammar[reading]
    grammar = np.where(has(grammar, GUESSED), 0, grammar)
    columns = (lexicon.key[lexicon.word[reading]], lexicon.role[reading], grammar, lexicon.prior[reading])
    numbers = np.arange(len(token))
    known = Senses(owners(counts), *columns).lists(numbers)
    written = tokens.folded.slices(tokens.start.take(token), tokens.end.take(token))
    words = [key_of((cyrillic(form) or form).lower()) for form in written]
    form, key, role, cells, prior = Senses.of_lists(numbers, list(map(_senses, words, known)))
    cells = cells | m.FIXED * (key == strings(words).take(form))  # here it marks the name as it is written
    return [Readings(form, key, role, cells, prior=prior / np.bincount(form, prior).take(form))]


def _context(tokens: Tokens, grammar: Ints, letters: Ints, first: Ints, size: Ints) -> Floats:
    """The odds of each cell for each name, by the words on either side."""
    is_quoted = letters.take(first - 1) == ord('"')
    previous, is_subject = first - 1 - is_quoted, letters.take(first + size + is_quoted, mode="clip") == ord("v")
    before = grammar.take(previous)
    is_governed, is_title = letters.take(previous) == ord("r"), has(before, m.ANIMATE) & ~has(before, m.PERSON)
    allowed = before[:, None] & _CELLS != 0
    odds = np.where(is_governed[:, None], np.where(allowed, np.float32(1), _AGAINST_PREPOSITION), _ODDS_OF_CELL)
    odds[is_title[:, None] & allowed] *= 5  # in the case of its title: президента Макрона
    odds[has(before, m.NOUN), 2:4] *= 2  # a genitive
    odds[is_subject & ~is_governed & (is_title | ~has(before, m.NOUN)), :2] *= 6
    follows_verb = letters.take(previous) == ord("v")  # сказала Евгения Медведева, but обвинили Евгения Медведева
    odds[follows_verb, 1] *= np.where(tokens.last_char.take(previous.compress(follows_verb)) == ord("а"), 6, 0.4)
    return odds


def _agreeing(odds: Floats, fills: Flags, counts: Ints, size: Ints, context: Floats) -> tuple[Ints, Floats]:
    """The best cell of each name: gives each word's best option in it, and how well the name fits it."""
    starts = bounds_of(counts)[:-1]
    by_cell = odds.astype(np.float32)[:, None] * fills
    by_word = reduce_runs(np.maximum, by_cell, starts, counts)
    by_name = reduce_runs(np.multiply, by_word, bounds_of(size)[:-1], size) * context
    cell = by_name.argmax(axis=1)
    in_cell = (by_cell[np.arange(len(odds)), cell.repeat(size).repeat(counts)]) + odds * 1e-9
    best = where(in_cell == np.maximum.reduceat(in_cell, starts).repeat(counts))
    return best.compress(changes(owners(counts).take(best))), by_name.max(axis=1)


def _attested(doc: Ints, form: Ints, counts: Ints, lemma: Ints, is_as_written: Flags, doubt: Floats) -> Floats:
    """How much likelier its document makes each option. `lemma` numbers the pairs of a document and a word.

    `doubt` is how much each token speaks against inventing a form that the document never has.
    """
    same = numbered(doc.astype(np.int64) << 32 | form)[1]
    starts = bounds_of(counts)[:-1]
    # The best nominative explains the most forms: Марадона alone explains Марадоны and Марадону.
    pairs = distinct(same.repeat(counts).astype(np.int64) << 32 | lemma)
    forms = np.bincount(pairs & 0xFFFFFFFF).take(lemma)
    most = np.maximum.reduceat(forms, starts)
    # A name that recurs in one form only, as Роналду does, probably has no other.
    unchanged = np.where(most == 1, np.bincount(same, doubt).clip(1, 3).take(same) ** 2, 1)
    odds: Floats = np.where(forms == most.repeat(counts), 1, 0.08) * np.where(
        is_as_written, unchanged.repeat(counts), 1
    )
    return odds


def _nominatives(tokens: Tokens, token: Ints, size: Ints, context: Floats) -> tuple[Ints, Flags]:
    """The word that each token of some names is a form of, and whether each name's words agree."""
    lexicon, doc, is_lone = tokens.lexicon, tokens.doc.take(token), (size == 1).repeat(size)
    form = lexicon.form_ids(hash_numbers(lexicon.form_hash[tokens.form.take(token)]), partial(_as_names, tokens, token))
    option, counts = lexicon.readings_of(form)
    word, cells = lexicon.word[option], lexicon.grammar[option]
    fills, lemma = cells[:, None] & _CELLS != 0, numbered(doc.repeat(counts).astype(np.int64) << 32 | word)[1]
    is_governed = (context[:, 0] < _ODDS_OF_CELL[-1]).repeat(size)  # a preposition rules the nominative out
    doubt = np.where(is_governed, 0, np.where(is_lone, 2, 0.5))
    odds = lexicon.prior[option] * _attested(doc, form, counts, lemma, has(cells, m.FIXED), doubt)
    chosen, _ = _agreeing(odds, fills, counts, size, context)
    # The document's names then vote, the full ones most, so that a doubtful form follows the others.
    votes = np.bincount(lemma.take(chosen), np.where(is_lone, 0.25, 1), len(lemma))
    chosen, fit = _agreeing(odds * (0.25 + np.minimum(votes, 4).take(lemma)), fills, counts, size, context)
    return word.take(chosen), fit > _LEAST_AGREEMENT


def _beginnings(tokens: Tokens, token: Ints) -> Ints:
    """A number that the forms of a name share in a document."""
    codes, start = tokens.folded.codes, tokens.start.take(token)
    letters = (codes.take(start + step, mode="clip").astype(np.int64) & 0xFF for step in range(3))
    first, second, third = letters
    beginnings: Ints = tokens.doc.take(token).astype(np.int64) << 24 | first << 16 | second << 8 | third
    return beginnings


def _is_unknown(tokens: Tokens, token: Ints) -> Flags:
    is_name: Flags = tokens.role.take(token) == Role.NAME
    return is_name & has(tokens.lexicon.grammar[tokens.reading.take(token)], GUESSED)


def _lone_names(tokens: Tokens, letters: Ints, is_free: Flags, in_full_name: Ints) -> Ints:
    """The words outside full names that may be a part of one, or whose nominative the dictionary does not know."""
    lone = where(is_any(letters, "GHURSPCJKLM") & is_free)
    is_alike = locate(np.sort(_beginnings(tokens, in_full_name)), _beginnings(tokens, lone))[1]
    return lone.compress(_is_unknown(tokens, lone) | is_alike)


def full_names(letters: Ints) -> tuple[Ints, Ints]:
    is_part = is_any(letters, "GHURSPCJKLMId")
    is_part[1:] |= (letters[:-1] == ord("I")) & (letters[1:] == ord("."))
    is_joined = is_part[:-1] & is_part[1:]
    return runs_among(_FULL_NAME, letters, np.append(is_joined, False) | np.append(False, is_joined))


def _is_two_people(tokens: Tokens, letters: Ints, word: Ints, first: Ints, size: Ints) -> Flags:
    """Whether each run opens with the surname of someone named before it, as in с Барбозой Нурмагомедов сразится."""
    surnames = in_document(tokens, first, word.take(first + size - 1))
    order = surnames.argsort(kind="stable")
    place, is_surname = locate(surnames.take(order), in_document(tokens, first, word.take(first)))
    is_later = np.append(order, 0).take(place, mode="clip") < np.arange(len(first))
    is_two: Flags = is_surname & is_later & (size == 2) & ~is_any(letters.take(first), "GM")
    return is_two


def _full_keys(tokens: Tokens, letters: Ints, word: Ints, first: Ints, size: Ints) -> tuple[Ints, Ints, Ints]:
    """The ids of full names' keys, given names and surnames. A key has no patronymic or initial between those."""
    last = first + size - 1
    is_reversed = (size == 3) & (letters.take(last) == ord("P")) & (letters.take(first + 1) != ord("P"))
    given, surname = first + is_reversed, np.where(is_reversed, first, last)
    inside, name = spread(first, size), owners(size)
    inside[bounds_of(size)[:-1][is_reversed, None] + np.arange(3)] = first[is_reversed, None] + (1, 2, 0)
    is_keyed = ~is_any(letters.take(inside), "I.P") | (inside == surname.take(name))
    words = tokens.lexicon.key[word.take(inside.compress(is_keyed))].tolist()
    bounds = bounds_of(np.bincount(name.compress(is_keyed), minlength=len(size))).tolist()
    key = tokens.lexicon.word_ids(strings([" ".join(words[low:high]) for low, high in pairwise(bounds)]))
    # Реджеп Эрдоган is Реджеп Тайип Эрдоган if the document began so, and Ле Пен is Марин Ле Пен.
    order = np.argsort(-size, kind="stable")
    longest, same = examples_of(in_document(tokens, last, word.take(last - 1), word.take(last)).take(order))
    key[order] = np.where(letters.take(last.take(order)) == ord("P"), key.take(order), key.take(order[longest[same]]))
    earliest, same = examples_of(in_document(tokens, first, word.take(given), word.take(surname)))
    return key.take(earliest.take(same)), word.take(given), word.take(surname)


def people(tokens: Tokens, grammar: Ints, letters: Ints, runs: tuple[Ints, Ints], is_free: Flags) -> list[Units]:
    """Units for the `runs` that are full names, and for the names that stand alone among the free tokens."""
    first, size = runs
    inside = spread(first, size)
    declines = ~is_any(letters.take(inside), "I.d")
    declined, name = inside.compress(declines), owners(size).compress(declines)
    lone = _lone_names(tokens, letters, is_free, declined)
    if not len(token := np.concatenate((declined, lone))):
        return []
    ones, word = np.ones_like(lone), tokens.word.copy()
    context = _context(tokens, grammar, letters, np.append(first, lone), np.append(size, ones))
    word[token], agrees = _nominatives(tokens, token, np.append(np.bincount(name), ones), context)

    has_initials = letters.take(first) == ord("I")
    is_full = agrees[: len(first)] & ~has_initials & ~_is_two_people(tokens, letters, word, first, size)
    lone = np.append(lone, declined.compress((~is_full & ~has_initials).take(name)))
    short, short_size = np.append(lone, first[has_initials]), np.append(np.ones_like(lone), size[has_initials])
    word[short] = word.take(short + short_size - 1)
    first, size = first.compress(is_full), size.compress(is_full)
    word[first], given, surname = _full_keys(tokens, letters, word, first, size)

    # A lone word, or a surname with initials, counts for the person whom the document names in full.
    is_person, keys = letters.take(first) != ord("M"), tokens.lexicon.key
    short_names = np.append(given.compress(is_person), surname.compress(is_person))
    found = mentions(replace(tokens, word=word), np.tile(first.compress(is_person), 2), short_names, short)
    is_mention = locate(np.sort(found.first), short)[1]
    is_renamed = _is_unknown(tokens, short) & (word.take(short) != tokens.word.take(short))
    others = where(~is_mention & (is_renamed | (short_size > 1)))
    return [
        Units(first, size, keys[word.take(first)], np.where(is_person, Role.PERSON, Role.NAME)),
        found._replace(size=short_size.compress(is_mention), grammar=0, rarity=1.0),
        Units(short.take(others), short_size.take(others), keys[word.take(short.take(others))], Role.NAME),
    ]
