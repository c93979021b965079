"""The names of places, organisations and works that take several words: Белый дом, «Северный поток»."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, find_runs, joined_keys
from pipeline.arrays import Flags, Ints, locate, reduce_runs, where

from . import morphology as m
from .letters import among_letters, runs_among
from .morphology import has
from .words import CAPITAL, LATIN

# letters.py explains the letters.
_WITH_ADJECTIVE = re.compile(rb"J[Ja]{0,2}(?:[nCLMK]|[HG](?![RSUP]))|C[CLM](?![RSUGH])")
_LATIN = re.compile(rb"F(?<!FF)F{1,3}(?!F)")
_QUOTED = re.compile(rb'"(?<=[a-zA-Z,]")(?:[CJGHLMK][CJLMKnaUA]{0,2}[CLMKnUA9]|[CKJ])"')


def _opens_sentence(letters: Ints, token: Ints) -> Flags:
    before = letters.take(token - 1)
    is_quoted = (before == ord('"')) & among_letters(letters.take(token - 2, mode="wrap"), '.!_"')
    opens: Flags = among_letters(before, ".!_") | is_quoted
    return opens


def _unit(tokens: Tokens, first: Ints, size: Ints, cells: Ints) -> Units:
    key = joined_keys(tokens, first, size, " ")
    oddness = ~has(cells, m.NOMINATIVE)
    return Units(first, size, key, Role.NAME, cells & m.CELLS | m.NOUN | m.PLACE | CAPITAL, oddness)


def quoted_titles(tokens: Tokens, grammar: Ints, letters: Ints) -> Units:
    first, size = find_runs(_QUOTED, letters)
    return _unit(tokens, first + 1, size - 2, grammar.take(first + 1) & ~m.GENITIVE)


def latin_titles(tokens: Tokens, letters: Ints) -> Units:
    first, size = find_runs(_LATIN, letters)
    is_kept = reduce_runs(np.minimum, tokens.role, first, size) > Role.OTHER
    first, size = first.compress(is_kept), size.compress(is_kept)
    return Units(first, size, joined_keys(tokens, first, size, " "), Role.NAME, LATIN)


def titles(tokens: Tokens, grammar: Ints, letters: Ints) -> Units:
    """An adjective with a capital and its noun, or a noun with a capital and its genitive: Совет Федерации."""
    is_wanted = letters == ord("J")
    for _ in range(2):
        is_wanted[1:] |= is_wanted[:-1]
    is_wanted[:-1] |= (letters[:-1] == ord("C")) & (letters[1:] <= ord("Z")) & (letters[1:] >= ord("C"))
    is_wanted[1:] |= is_wanted[:-1]
    first, size = runs_among(_WITH_ADJECTIVE, letters, is_wanted)
    head, last = grammar.take(first), grammar.take(first + size - 1)
    is_genitive = letters.take(first) == ord("C")
    cells = np.where(is_genitive, head, reduce_runs(np.bitwise_and, grammar, first, size))
    is_whole = has(cells, m.CELLS) & has(last, m.NOUN)
    is_attached = has(last, m.GENITIVE) | (has(last, m.PLACE) & has(last & head, m.NOMINATIVE))  # or Реал Мадрид
    is_whole &= ~is_genitive | (is_attached & has(head, m.NOUN) & ~has(head, m.ANIMATE))

    # A sentence's first capital says nothing, unless the next word has one too or the document has the name elsewhere.
    is_sure = ~_opens_sentence(letters, first) | (~is_genitive & has(last, CAPITAL) & (size == 2))
    name = (
        tokens.lexicon.hash[tokens.word.take(first)] * np.uint64(31) + tokens.lexicon.hash[tokens.word.take(first + 1)]
    )
    name += tokens.doc.take(first).astype(np.uint64)
    kept = where(is_whole & locate(np.sort(name.compress(is_sure & is_whole)), name)[1])
    return _unit(tokens, first.take(kept), size.take(kept), cells.take(kept))
