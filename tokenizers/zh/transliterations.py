"""Foreign names, which jieba cuts into pieces unless they are famous: 佩列/格里/尼.

The letters:
    f  a piece of one                        F  a whole one that the dictionary knows
    b  a piece with a word glued before it   e  with one glued after it
    .  the dot between a name's parts        i  a Latin initial               u  another guess or name
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Ints

from . import characters as chars
from .dictionary import Words
from .grammar import AFTER_NAME, AFTER_NOUN, BEFORE_NAME, PROPER, TRANSLITERATION, Sentences, Unit, lettered
from .people import NAME_RARITY

_PART = rb"(?:[fF]{1,8}e?|[iue])"
_PATTERN = re.compile(rb"[bfFiue](?:(?<=[bfF])(?:[fF]{1,7}e?|e)|(?=\.%b)|(?<=[be]))(?:\.%b){0,5}" % (_PART, _PART))
_FAMOUS = 400  # a frequency in jieba's dictionary, past which a word is no piece of another
_is_syllable, is_name_dot = one_of(chars.SYLLABLES), one_of(chars.NAME_DOTS)
_is_glued_before, _is_glued_after = one_of(chars.GLUED_BEFORE), one_of(chars.GLUED_AFTER)


def is_transliteration(words: Words) -> Flags:
    flags: Flags = words.how_many(_is_syllable) == words.size
    return flags


def letters(words: Words) -> Ints:
    others = words.size - words.how_many(_is_syllable)
    is_name, is_rare = words.tagged("nr nrt nrfg ns nz"), words.frequency < _FAMOUS
    has_one_glued = words.is_guess & (others == 1)
    return lettered(
        (words.tagged("ns") & ~is_rare & (words.size > 1), "u"),
        ((others == 0) & is_name & (words.size > 2), "F"),
        ((others == 0) & (is_rare | (words.size == 1) | words.tagged("nr nrt")), "f"),
        (has_one_glued & _is_glued_before(words.first) & ~_is_syllable(words.first), "b"),
        (has_one_glued & _is_glued_after(words.last) & ~_is_syllable(words.last), "e"),
        (words.tagged("nrt") & (words.size > 2) & _is_syllable(words.last), "F"),
        (words.is_guess | is_name, "u"),
    )


def foreign_letters(forms: Forms) -> Ints:
    is_capital = (forms.first >= ord("A")) & (forms.first <= ord("Z"))
    return lettered((is_name_dot(forms.first), "."), (is_capital & (forms.size == 1), "i"))


@lru_cache(50_000)
def _name_in(run: str, shape: str, is_introduced: bool, is_closed: bool) -> Unit | None:
    words, first = run.split(), 0
    # Words such as 可 and 里 are syllables too, but at a name's edge they are mostly themselves.
    while not is_introduced and shape[1:2] not in ("", ".") and words[0] in chars.EVERYDAY_SYLLABLES:
        words, shape, first = words[1:], shape[1:], first + 1
    while not is_closed and shape[-2:-1] not in ("", ".") and words[-1] in chars.EVERYDAY_SYLLABLES:
        words, shape = words[:-1], shape[:-1]
    text, spare_start, spare_end = "".join(words), shape[0] == "b", shape[-1] == "e"
    name = text[spare_start : len(text) - spare_end]
    if "." in shape:
        is_name = "f" in shape.lower()
    else:
        sure_syllables = sum(char not in chars.EVERYDAY_SYLLABLES for char in name)
        is_name = len(name) + is_introduced > 2 and sure_syllables > 1 and set(shape) != {"F"}
    role = Role.PERSON if "." in shape or (is_introduced and is_closed) else Role.NAME
    return (
        Unit(first, len(words), name, role, PROPER, 0, NAME_RARITY, True, spare_start, spare_end) if is_name else None
    )


def foreign_names(sentences: Sentences) -> Iterator[Unit]:
    grammar = sentences.grammar
    for first, run, shape in sentences.find(_PATTERN, TRANSLITERATION):
        before, after = grammar.item(first - 1), grammar.item(first + len(shape))
        if name := _name_in(run, shape, bool(before & BEFORE_NAME), bool(after & (AFTER_NAME | AFTER_NOUN))):
            yield Unit(first + name.first, *name[1:])
