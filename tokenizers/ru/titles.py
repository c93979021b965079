"""The names of places, organisations and works that take several words: Белый дом, «Северный поток»."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import NO_UNITS, Units, find_runs, joined_keys
from pipeline.arrays import Flags, Ints, among, reduce_runs

from ..letters import is_any, repeated
from . import morphology as m
from .morphology import has
from .runs import apart, runs_among
from .words import CAPITAL, LATIN

# letters.py explains the letters.
_WITH_ADJECTIVE = re.compile(rb"J[Ja]{0,2}(?:[nCLMK]|[HG](?![RSUP]))|C(?:[CLM](?![RSUGHL])|(?![A-Z]))")
_REPEAT_ODDNESS = 2  # so that a title is spelled from a marked occurrence
_INSTITUTIONS = frozenset(
    "академия институт университет музей комитет служба ассоциация палата министерство федерация лига кубок".split()
)
_LATIN = re.compile(rb"F(?<!FF)F{1,3}(?!F)")
_QUOTED = re.compile(rb'"(?<=[a-zA-Z,]")(?:[CJGHLMK][CJLMKnaUA]{0,2}[CLMKnUA9]|[CKJ])"')


def opens_sentence(letters: Ints, token: Ints) -> Flags:
    before = letters.take(token - 1)
    follows_mark = is_any(before, '",') & is_any(letters.take(token - 2, mode="wrap"), '.!_"')
    opens: Flags = is_any(before, ".!_") | follows_mark
    return opens


def _unit(tokens: Tokens, first: Ints, size: Ints, cells: Ints) -> Units:
    key = joined_keys(tokens, first, size, " ")
    oddness = ~has(cells, m.NOMINATIVE)
    return Units(first, size, key, Role.NAME, cells & m.CELLS | m.NOUN | m.PLACE | CAPITAL, oddness)


def quoted_titles(tokens: Tokens, grammar: Ints, letters: Ints) -> Units:
    first, size = find_runs(_QUOTED, letters)
    if not len(first):
        return NO_UNITS
    return _unit(tokens, first + 1, size - 2, grammar.take(first + 1) & ~m.GENITIVE)


def latin_titles(tokens: Tokens, letters: Ints) -> Units:
    first, size = find_runs(_LATIN, letters)
    if not len(first):
        return NO_UNITS
    is_kept = reduce_runs(np.maximum, tokens.role, first, size) > Role.OTHER
    first, size = first.compress(is_kept), size.compress(is_kept)
    return Units(first, size, joined_keys(tokens, first, size, " "), Role.NAME, LATIN)


def _field_size(tokens: Tokens, grammar: Ints, letters: Ints, head: Ints) -> Ints:
    """The words of the genitive that goes with an institution: академия наук, Министерство иностранных дел."""
    size = 1 + (letters.take(head + 1) == ord("a"))
    is_field = has(reduce_runs(np.bitwise_and, grammar, head + 1, size), m.GENITIVE)
    is_field &= (letters.take(head + size) == ord("n")) & among(
        _INSTITUTIONS, tokens.lexicon.key[tokens.word.take(head)]
    )
    sizes: Ints = size * is_field
    return sizes


def titles(tokens: Tokens, grammar: Ints, letters: Ints) -> Units:
    """An adjective with a capital and its noun, or a noun with a capital and its genitive: Совет Федерации."""
    is_wanted = letters == ord("J")
    for _ in range(2):
        is_wanted[1:] |= is_wanted[:-1]
    is_wanted[:-1] |= (letters[:-1] == ord("C")) & is_any(letters[1:], "CLMan")
    is_wanted[1:] |= is_wanted[:-1]
    first, size = runs_among(_WITH_ADJECTIVE, letters, is_wanted)
    if not len(first):
        return NO_UNITS
    head, last = grammar.take(first), grammar.take(first + size - 1)
    is_genitive = letters.take(first) == ord("C")
    cells = np.where(is_genitive, head, reduce_runs(np.bitwise_and, grammar, first, size))
    is_whole = has(cells, m.CELLS) & has(last, m.NOUN)
    is_attached = has(last, m.GENITIVE) | (has(last, m.PLACE) & has(last & head, m.NOMINATIVE))  # or Реал Мадрид
    is_whole &= ~is_genitive | ((is_attached | (size == 1)) & has(head, m.NOUN) & ~has(head, m.ANIMATE))

    # A sentence's first capital says nothing, unless the next word has one too.
    is_sure = ~opens_sentence(letters, first) | (
        has(last, CAPITAL) & (size == 2) & ~(is_genitive & has(last, m.PLACE | m.ANIMATE))
    )
    first, size, cells = (column.compress(is_whole & is_sure) for column in (first, size, cells))
    size = size + _field_size(tokens, grammar, letters, first + size - 1)
    return _unit(tokens, *(column.compress(size > 1) for column in (first, size, cells)))


def repeats(tokens: Tokens, known: Units, is_free: Flags) -> Units:
    """The same words elsewhere in a title's document, with no capital or quotes to mark them."""
    known = known.only(known.size > 1)
    if not len(known.first):
        return NO_UNITS
    return apart(repeated(tokens, known, is_free)._replace(oddness=_REPEAT_ODDNESS))
