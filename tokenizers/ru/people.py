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
    spread,
    strings,
    where,
)
from pipeline.hashes import hash_numbers

from . import morphology as m
from .declension import ANYONE, name_senses
from .letters import among_letters, runs_among
from .morphology import Sense, Senses, has
from .words import CAPITAL, GUESSED, cyrillic, key_of

# letters.py explains the letters.
_FULL_NAME = re.compile(
    r"""
      (?:I\.){1,2} [RSUJ] (?![RSUP])                 # В. В. Путин
    | [RSUJ] [GH] P (?![RSU])                        # Путин Владимир Владимирович
    | [GHU] P [RSUJCGH]?                             # Владимир Владимирович Путин
    | (?![USH][GH][RSUPJ] | H[GH][CGH] | HU[RSU])    # but not the first word of Израиля Биньямин Нетаньяху
      (?: [GHU] | S(?=[SU]) | K(?=[UK][UK]) | (?<=[^.!_"])K )
      (?: (?:[GUK]|(?<=G)M) [UK]? (?=d{0,2}[RSU](?![RSUP])) | I\. )?  # middle names
      (?: d{0,2} (?:[RSUK] | [GH](?![RSUP])) | (?<=[GH])[CJLM] | (?<=[^.!_"]U)[CJM](?![an]) )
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


def _context(grammar: Ints, letters: Ints, first: Ints, size: Ints) -> Floats:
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
    return odds


def _agreeing(odds: Floats, fills: Flags, counts: Ints, size: Ints, context: Floats) -> tuple[Ints, Floats]:
    """The best cell of each name: gives each word's best option in it, and how well the name fits it."""
    starts = bounds_of(counts)[:-1]
    by_cell = odds.astype(np.float32)[:, None] * fills
    by_name = np.multiply.reduceat(np.maximum.reduceat(by_cell, starts), bounds_of(size)[:-1]) * context
    cell = by_name.argmax(axis=1)
    in_cell = (by_cell[np.arange(len(odds)), cell.repeat(size).repeat(counts)]) + odds * 1e-9
    best = where(in_cell == np.maximum.reduceat(in_cell, starts).repeat(counts))
    return best.compress(changes(owners(counts).take(best))), by_name.max(axis=1)


def _attested(doc: Ints, form: Ints, counts: Ints, lemma: Ints, is_as_written: Flags, is_lone: Flags) -> Floats:
    """How much likelier its document makes each option. `lemma` numbers the pairs of a document and a word."""
    same = numbered(doc.astype(np.int64) << 32 | form)[1]
    starts = bounds_of(counts)[:-1]
    # The best nominative explains the most forms: Марадона alone explains Марадоны and Марадону.
    pairs = distinct(same.repeat(counts).astype(np.int64) << 32 | lemma)
    forms = np.bincount(pairs & 0xFFFFFFFF).take(lemma)
    most = np.maximum.reduceat(forms, starts)
    # A name that recurs in one form only, as Роналду does, probably has no other. Nor is one invented for a lone word.
    unchanged = np.where(most == 1, np.minimum(np.bincount(same).take(same) + is_lone, 3) ** 2, 1)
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
    is_free = (context[:, 0] > _ODDS_OF_CELL[-1]).repeat(size)  # of a preposition
    odds = lexicon.prior[option] * _attested(doc, form, counts, lemma, has(cells, m.FIXED), is_lone & is_free)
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


def _lone_names(tokens: Tokens, letters: Ints, is_free: Flags, in_full_name: Ints) -> Ints:
    """The words outside full names that may be a part of one, or whose nominative the dictionary does not know."""
    lone = where(among_letters(letters, "GHURSPCJKLM") & is_free)
    is_unknown = has(tokens.lexicon.grammar[tokens.reading.take(lone)], GUESSED) & (tokens.role.take(lone) == Role.NAME)
    is_alike = locate(np.sort(_beginnings(tokens, in_full_name)), _beginnings(tokens, lone))[1]
    return lone.compress(is_unknown | is_alike)


def _keys(tokens: Tokens, word: Ints, size: Ints) -> Ints:
    keys = tokens.lexicon.key[word].tolist()
    return tokens.lexicon.word_ids(strings(" ".join(keys[a:b]) for a, b in pairwise(bounds_of(size).tolist())))


def full_names(letters: Ints) -> tuple[Ints, Ints]:
    is_part = among_letters(letters, "GHURSPCJKLMId")
    is_part[1:] |= (letters[:-1] == ord("I")) & (letters[1:] == ord("."))
    is_joined = is_part[:-1] & is_part[1:]
    return runs_among(_FULL_NAME, letters, np.append(is_joined, False) | np.append(False, is_joined))


def people(tokens: Tokens, grammar: Ints, letters: Ints, runs: tuple[Ints, Ints], is_free: Flags) -> list[Units]:
    """Units for the `runs` that are full names, and for the names that stand alone among the free tokens."""
    first, size = runs
    inside = spread(first, size)
    declines = ~among_letters(letters.take(inside), "I.d")
    declined, name = inside.compress(declines), owners(size).compress(declines)
    lone = _lone_names(tokens, letters, is_free, declined)
    if not len(token := np.concatenate((declined, lone))):
        return []
    ones, declined_size = np.ones_like(lone), np.bincount(name, minlength=len(first))
    context = _context(grammar, letters, np.concatenate((first, lone)), np.concatenate((size, ones)))
    word = tokens.word.copy()
    word[token], agrees = _nominatives(tokens, token, np.concatenate((declined_size, ones)), context)

    # The key has the given name and then the surname, with no patronymic or initial between.
    kept = where(agrees[: len(first)])
    first, size = first.take(kept), size.take(kept)
    last = first + size - 1
    is_reversed = (size == 3) & (letters.take(last) == ord("P")) & (letters.take(first + 1) != ord("P"))
    is_reversed &= letters.take(first) != ord("I")
    is_full, is_place = letters.take(first) != ord("I"), letters.take(first) == ord("M")
    given, surname = first + is_reversed, np.where(is_reversed, first, last)
    inside, name = spread(first, size), owners(size)
    inside[(bounds_of(size)[:-1, None] + np.arange(3))[is_reversed]] = first[is_reversed, None] + (1, 2, 0)
    is_keyed = ~among_letters(letters.take(inside), "I.P") | (inside == surname.take(name))
    key = _keys(tokens, word.take(inside.compress(is_keyed)), np.bincount(name.compress(is_keyed), minlength=len(size)))
    # Реджеп Эрдоган is Реджеп Тайип Эрдоган, if the document began so.
    pair = examples_of(word.take(given).astype(np.int64) << 32 | word.take(surname))[1]
    earliest, same = examples_of(tokens.doc.take(first).astype(np.int64) << 32 | pair)
    key = np.where(is_full, key.take(earliest.take(same)), key)

    # A lone word, or a surname with initials, counts for the person whom the document names in full.
    person = first.compress(is_full & ~is_place)
    short_names = word.take(np.concatenate([part.compress(is_full & ~is_place) for part in (given, surname)]))
    word[first] = key
    short, short_size = np.concatenate((lone, first[~is_full])), np.concatenate((ones, size[~is_full]))
    found = mentions(replace(tokens, word=word), np.tile(person, 2), short_names, short)
    is_mention = np.isin(short, found.first)
    is_unknown = has(grammar.take(short), GUESSED) & (tokens.role.take(short) == Role.NAME)
    is_renamed = ~is_mention & ((short_size > 1) | (is_unknown & (word.take(short) != tokens.word.take(short))))
    keys, renamed = tokens.lexicon.key, short.compress(is_renamed)
    as_name = m.NOUN | m.SURNAME | CAPITAL
    return [
        Units(first[is_full], size[is_full], keys[key[is_full]], np.where(is_place, Role.NAME, Role.PERSON)[is_full]),
        found._replace(size=short_size[is_mention], grammar=0, rarity=1.0),
        Units(renamed, short_size[is_renamed], keys[word.take(renamed)], Role.NAME, as_name),
    ]
