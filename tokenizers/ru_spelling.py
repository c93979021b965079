"""A Russian keyword in the nominative, with its adjectives agreeing and its names in capitals."""

import re
from collections.abc import Sequence

from pipeline.analysis.contract import Role

from . import morphology as m
from .morphology import Sense
from .ru_words import cyrillic, key_of, senses_of

_USUALLY_PLURAL = frozenset(
    "санкция отход войско стих право выбор финанс инвестиция учение боеприпас стройматериал выброс осадок запас".split()
)
_is_shouted = re.compile("[А-ЯЁ]{6}").search


def _sense(form: str, keys: Sequence[str], wanted: int) -> Sense:
    senses = senses_of(form)
    chosen = [sense for sense in senses if key_of(sense.lemma) in keys] or senses
    return next((sense for sense in chosen if sense.grammar & wanted), chosen[0])


def _cased(word: str, written: str, sense: Sense, is_own_capital: bool) -> str:
    """`word`, a form of `written`, with the capitals that belong to the word itself."""
    if "ё" not in written.lower():
        word = key_of(word)
    if written.isupper() and (len(written) <= 5 or sense.grammar & m.FIXED) and is_own_capital:
        return written if word == written.lower() else word.title() if sense.role == Role.NAME else word
    if written.isupper():
        return word.title() if sense.role == Role.NAME else word
    capitals = [char.isupper() for char in written]
    capitals[0] &= is_own_capital or sense.role == Role.NAME or any(capitals[1:])
    return "".join(
        char.upper() if at < len(capitals) and capitals[at] else char for at, char in enumerate(word)
    )


def nominative(written: str, keys: Sequence[str], opens_sentence: bool) -> str:
    forms = [cyrillic(form) or "" for form in written.split()]
    if not all(forms):
        return written
    senses = [_sense(form, keys, m.NOUN if form is forms[-1] else m.CELLS) for form in forms]
    words = [form.lower() for form in forms]
    head = next((at for at, sense in enumerate(senses) if sense.grammar & m.NOUN), len(senses))
    if len(forms) == 1:
        is_plural = not senses[0].grammar & m.CELLS & ~m.PLURAL and key_of(senses[0].lemma) in _USUALLY_PLURAL
        words = _agreeing(words, senses, 0) if is_plural else [senses[0].lemma]
    elif head < len(senses):
        words = _agreeing(words, senses, head)
    is_headline = bool(_is_shouted(written)) and written.isupper() and not senses[0].grammar & m.FIXED
    # In Соединённые Штаты the second capital shows that the first belongs to a name.
    is_title = len(forms) > 1 and forms[1].istitle() and senses[1].role != Role.NAME
    return " ".join(
        _cased(
            word,
            form,
            sense,
            not is_headline and (at > 0 or not opens_sentence or is_title or form.isupper()),
        )
        for at, (word, form, sense) in enumerate(zip(words, forms, senses, strict=True))
    )


def _agreeing(words: list[str], senses: list[Sense], head: int) -> list[str]:
    """Put the head noun, the adjectives before it and the rest of a person's name in the nominative."""
    cells = senses[head].grammar & m.CELLS
    for sense in senses[:head]:
        cells = cells & sense.grammar or cells
    end = head + 1
    while end < len(senses) and senses[head].grammar & m.PERSON and senses[end].grammar & m.PERSON:
        cells = cells & senses[end].grammar or cells
        end += 1
    singular = cells & ~m.PLURAL
    if singular & m.NOMINATIVE or not cells:
        return words
    column = next(column for column in (m.MASCULINE, m.FEMININE, m.NEUTER, m.PLURAL) if cells & column)
    wanted = m.NOMINATIVE & column
    changed = [
        word
        if sense.grammar & m.FIXED
        else sense.lemma
        if at >= head and singular
        else m.inflected(word, sense.role, cells & column, wanted)
        for at, (word, sense) in enumerate(zip(words[:end], senses, strict=False))
    ]
    return changed + words[end:]
