"""A Russian keyword in the nominative, with its adjectives agreeing and its names in capitals."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.analysis.contract import Written
from pipeline.analysis.roles import Role

from . import morphology as m
from .morphology import Sense
from .words import by_word, cyrillic, key_of, senses_of

_USUALLY_PLURAL = frozenset("деньга санкция отход войско стих финанс инвестиция боеприпас выброс осадок запас".split())
_has_shouted_word = re.compile("[А-ЯЁ]{6}").search


class _Word(NamedTuple):
    written: str
    lemma: str
    role: int
    grammar: int


def _word(written: str, senses: list[Sense], keys: tuple[str, ...], wanted: int) -> _Word:
    if len(senses) > 1:
        senses = [sense for sense in senses if key_of(sense[0]) in keys] or senses
        senses = [sense for sense in senses if sense[2] & wanted] or senses
    return _Word(written, *senses[0][:3])


def _cased(form: str, word: _Word, is_own_capital: bool) -> str:
    """A lower-case form of a word, with the capitals that belong to the word itself."""
    written = word.written
    if "ё" not in written and "Ё" not in written:
        form = key_of(form)
    if written.islower():
        return form
    if written.isupper():
        is_acronym = is_own_capital and form == written.lower() and (len(form) <= 5 or word.grammar & m.FIXED)
        return written if is_acronym else form.title() if word.role == Role.NAME else form
    if written[1:].islower():
        return form.capitalize() if is_own_capital or word.role == Role.NAME else form
    # Санкт-Петербург, АвтоВАЗ: each part keeps its own capitals.
    parts = zip(form.split("-"), written.split("-"), strict=False)
    return "-".join(
        "".join(new.upper() if old.isupper() else new for new, old in zip(part, model.ljust(len(part)), strict=False))
        for part, model in parts
    )


def _agreeing(words: list[_Word]) -> list[str]:
    """Put the head noun, the adjectives before it and the rest of a person's name in the nominative."""
    forms = [word.written.lower() for word in words]
    head = next((at for at, word in enumerate(words) if word.grammar & m.NOUN), None)
    if head is None:
        return forms
    end = head + 1
    while end < len(words) and words[head].grammar & m.PERSON and words[end].grammar & m.PERSON:
        end += 1
    cells = words[head].grammar & m.CELLS
    for word in words[:end]:
        cells = cells & word.grammar or cells
    if cells & m.SINGULAR & m.NOMINATIVE or not cells:
        return forms
    column = next(column for column in (m.MASCULINE, m.FEMININE, m.NEUTER, m.PLURAL) if cells & column)
    for at, word in enumerate(words[:end]):
        if at >= head and column != m.PLURAL:
            forms[at] = word.lemma
        elif not word.grammar & m.FIXED:
            forms[at] = m.inflected(forms[at], word.role, cells & column, m.NOMINATIVE & column)
    return forms


def _nominative(keyword: Written, pieces: list[str], senses: dict[str, list[Sense]]) -> str:
    written, keys, opens_sentence = keyword
    words = [
        _word(piece, senses[piece], keys, m.NOUN if at == len(pieces) else m.CELLS)
        for at, piece in enumerate(pieces, 1)
    ]
    first = words[0]
    is_phrase = len(words) > 1 or (not first.grammar & m.SINGULAR and key_of(first.lemma) in _USUALLY_PLURAL)
    forms = _agreeing(words) if is_phrase else [first.lemma]
    is_headline = written.isupper() and bool(_has_shouted_word(written)) and not first.grammar & m.FIXED
    # In Соединённые Штаты the second capital shows that the first belongs to a name.
    is_title = (
        len(words) > 1 and pieces[1].istitle() and (words[1].role != Role.NAME or first.grammar & m.ADJECTIVE > 0)
    )
    keeps_first = not opens_sentence or is_title or first.written.isupper()
    return " ".join(
        [
            _cased(form, word, not is_headline and (word is not first or keeps_first))
            for form, word in zip(forms, words, strict=True)
        ]
    )


def nominatives(keywords: Sequence[Written]) -> list[str]:
    pieces = {keyword: [cyrillic(piece) or "" for piece in keyword[0].split()] for keyword in keywords}
    russian = {keyword: parts for keyword, parts in pieces.items() if parts and all(parts)}
    senses = by_word(senses_of, list({piece: None for parts in russian.values() for piece in parts}))
    spelled = {keyword: _nominative(keyword, parts, senses) for keyword, parts in russian.items()}
    return [spelled.get(keyword, keyword[0]) for keyword in keywords]
