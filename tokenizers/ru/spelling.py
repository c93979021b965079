"""A Russian keyword in the nominative, with its adjectives agreeing and its names in capitals."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, starmap, zip_longest
from typing import NamedTuple

from pipeline.analysis.analyser import TURN
from pipeline.analysis.contract import Written
from pipeline.analysis.roles import Role

from . import morphology as m
from .morphology import Sense
from .words import GUESSED, by_word, cyrillic, key_of, senses_of

_MOST_REMEMBERED = 100_000
_remembered: dict[str, list[Sense]] = {}
_USUALLY_PLURAL = frozenset(
    """деньга санкция отход войско стих финанс инвестиция боеприпас выброс осадок запас лыжа конек
    дивиденд учение цветок овощ фрукт специя сапог ботинок кроссовок кроссовка наушник перчатка""".split()
)
_PLURAL_TITLES = frozenset("известие ведомость новость весть игра".split())
_pieces = re.compile(r"(?<![^\s.])(?![А-ЯЁ]\.|[—–-]\s)[^\s.]+").findall  # the words, without initials or dashes
_is_common_word = re.compile("[а-я]+").fullmatch
_is_in_small_letters = re.compile("[а-яё ]+").fullmatch
_has_shouted_word = re.compile("[А-ЯЁ]{6}").search


class _Word(NamedTuple):
    written: str
    lemma: str
    role: int
    grammar: int


def _word(written: str, senses: list[Sense], keys: list[str], wanted: int) -> _Word:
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
        is_acronym = (
            is_own_capital
            and form == written.lower()
            and (max(map(len, form.split("-"))) <= 5 or word.grammar & m.FIXED)
        )
        return written if is_acronym else form.title() if word.role == Role.NAME else form
    if written[1:].islower():
        return form.capitalize() if is_own_capital or word.role == Role.NAME else form
    # Санкт-Петербург, АвтоВАЗ: each part keeps its own capitals.
    parts = zip(form.split("-"), written.split("-"), strict=False)
    return "-".join(
        "".join(new.upper() if old.isupper() else new for new, old in zip(part, model.ljust(len(part)), strict=False))
        for part, model in parts
    )


def _goes_with(head: _Word, word: _Word) -> bool:
    """Whether a word after the head declines with it, as in Анна Смирнова and Речь Посполитая."""
    is_epithet = word.written.istitle() and word.grammar & m.ADJECTIVE and word.grammar & head.grammar & m.CELLS
    return bool(is_epithet or (head.grammar & m.PERSON and word.grammar & m.PERSON))


def _agreeing(words: list[_Word]) -> list[str]:
    """Put the head noun, the adjectives before it and the rest of a person's name in the nominative."""
    forms = [word.written.lower() for word in words]
    head = next((at for at, word in enumerate(words) if word.grammar & m.NOUN), None)
    if head is None:
        return forms
    end = head + 1
    while end < len(words) and _goes_with(words[head], words[end]):
        end += 1
    cells = words[head].grammar & m.CELLS
    for word in words[:end]:
        cells = cells & word.grammar or cells
    if cells & m.SINGULAR & m.NOMINATIVE or not cells:
        return forms
    column = next(column for column in (m.MASCULINE, m.FEMININE, m.NEUTER, m.PLURAL) if cells & column)
    for at, word in enumerate(words[:end]):
        if at >= head and column != m.PLURAL and word.grammar & m.NOUN:
            forms[at] = word.lemma
        elif not word.grammar & m.FIXED:
            forms[at] = m.inflected(forms[at], word.role, cells & column, m.NOMINATIVE & column)
    return forms


def _shared_start(piece: str, word: str) -> int:
    folded, size = key_of(piece.lower()), len(word)
    if folded[0] != word[0]:
        return 0
    while not folded.startswith(word[:size]):
        size -= 1
    return size


def _name(pieces: list[str], key: str) -> str:
    """A name whose key is its nominative, with the capitals and the ё that the text gives it."""
    shown = []
    for word in key.split():
        same, piece = max([(_shared_start(piece, word), piece) for piece in pieces])
        # What follows the first change takes its capitals from the same part of the written word.
        name = piece[:same] + word[same:] if same > 1 and not piece.isupper() else word.title()
        parts = zip_longest(name.split("-"), piece.split("-")[: name.count("-") + 1], fillvalue="")
        shown.append("-".join([part[:1].upper() + part[1:] if old[:1].isupper() else part for part, old in parts]))
    return " ".join(shown)


def _is_name(words: list[_Word], keys: tuple[str, ...], opening: list[Sense]) -> bool:
    """Whether it is a person, or a word that the dictionary lacks, and so was put in the nominative for its key."""
    if len(keys) > 1 or words[-1].written.islower():
        return False
    if " " not in keys[0]:
        return words[-1].role == Role.NAME and (len(words) > 1 or key_of(words[0].lemma) != keys[0])
    if any(grammar & m.GIVEN_NAME and keys[0].startswith(f"{key_of(lemma)} ") for lemma, _, grammar, _ in opening):
        return True
    is_title = all(key_of(word.lemma) in keys[0].split() for word in words) and words[0].role != Role.NAME
    is_title &= len(words[0].written) > 3 or not words[-1].grammar & m.PERSON  # but Си Цзиньпин
    return not is_title and any(word.grammar & (m.PERSON | GUESSED) for word in words)


def _is_statement(words: list[_Word]) -> bool:
    """Whether it has a predicate, and so stays in the words that the writer chose."""
    ends_in_noun = words[-1].grammar & m.NOUN or words[-1].written.partition("-")[0].istitle()
    return (
        not ends_in_noun
        or words[0].lemma == "никакой"
        or any(not word.grammar & (m.NOUN | m.ADJECTIVE) for word in words)
    )


def _statement(words: list[_Word], keys: list[str], opens_sentence: bool) -> str:
    """Without the words that its key leaves out: номер был очень грязным becomes номер грязный."""
    is_shouted = all(word.written.isupper() for word in words)
    kept = [word for word in words if {key_of(word.lemma), key_of(word.written.lower())} & {*keys}] or words
    forms = [word.written.lower() for word in kept]
    last = kept[-1]
    if len(kept) < len(words) and last.grammar & m.ADJECTIVE and not last.grammar & m.NOMINATIVE:
        columns = (m.MASCULINE, m.FEMININE, m.NEUTER, m.PLURAL)
        cells = last.grammar & m.INSTRUMENTAL
        if fitting := [column for column in columns if cells & column]:
            column = max(fitting, key=lambda column: bool(kept[0].grammar & column))
            forms[-1] = m.inflected(forms[-1], last.role, cells & column, m.NOMINATIVE & column)
    elif len(kept) == 2 and forms[0] == "не" and last.role == Role.MODIFIER and not last.grammar & m.NOMINATIVE:
        forms[-1] = last.lemma
    return " ".join(
        _cased(form, word, not is_shouted and word.grammar & m.NOUN > 0 and not (word is words[0] and opens_sentence))
        for form, word in zip(forms, kept, strict=True)
    )


def _nominative(keyword: Written, pieces: list[str], senses: dict[str, list[Sense]]) -> str:
    written, keys, opens_sentence = keyword
    lemmas = " ".join(keys).split()
    words = [
        _word(piece, senses[piece], lemmas, m.NOUN if at == len(pieces) else m.CELLS)
        for at, piece in enumerate(pieces, 1)
    ]
    if _is_name(words, keys, senses[pieces[0]]):
        return _name(pieces, keys[0])
    if keys == (key_of(written.lower()),) and not words[0].grammar & (m.NOUN | m.ADJECTIVE):
        return written.lower()
    if len(words) > 1 and _is_statement(words):
        return _statement(words, lemmas, opens_sentence)
    first = words[0]
    is_titled = first.written.istitle() and not opens_sentence and first.role == Role.NOUN  # «Братья-мусульмане»
    is_plural = first.grammar & m.PLURAL and (
        key_of(first.lemma) in _USUALLY_PLURAL
        or (is_titled and (not first.grammar & m.SINGULAR or first.lemma in _PLURAL_TITLES))
    )
    if is_plural and (len(words) == 1 or first.lemma == "деньга"):
        words[0] = first = first._replace(grammar=first.grammar & ~m.SINGULAR)
    forms = _agreeing(words) if len(words) > 1 or is_plural else [first.lemma]
    is_headline = written.isupper() and bool(_has_shouted_word(written)) and not first.grammar & m.FIXED
    # In Соединённые Штаты the second capital shows that the first belongs to a name.
    is_title = (
        len(words) > 1 and pieces[1].istitle() and (words[1].role != Role.NAME or first.grammar & m.ADJECTIVE > 0)
    )
    keeps_first = not opens_sentence or " " in keys[0] or is_title or first.written.isupper()
    return " ".join(
        [
            _cased(form, word, not is_headline and (word is not first or keeps_first))
            for form, word in zip(forms, words, strict=True)
        ]
    )


def _as_written(written: str, keys: tuple[str, ...], opens_sentence: bool) -> str:
    """For a keyword with Latin words, numbers or punctuation."""
    is_clause = keys[0].startswith(("не ", "нет ", "без ", "через ", "спустя ", "минута ", "ждать "))
    return written[0].lower() + written[1:] if opens_sentence and is_clause else written


def _from_key(written: str, keys: tuple[str, ...], opens_sentence: bool) -> str | None:
    """The spelling, if the key alone shows it, as it does for about half of all keywords."""
    if len(keys) > 1:
        return None
    if written.lower() == keys[0] and (written.islower() or not (opens_sentence or written.isupper())):
        return written
    # A common word's key is its lemma, which lacks only ё.
    return keys[0] if _is_common_word(written) and keys[0] not in _USUALLY_PLURAL else None


def _senses_by_word(words: set[str]) -> dict[str, list[Sense]]:
    """Remembered between batches, which `lru_cache` cannot do for words that are looked up together."""
    with TURN:
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        _remembered.update(by_word(senses_of, [word for word in words if word not in _remembered]))
        return {word: _remembered[word] for word in words}


def _russian_pieces(written: str) -> list[str]:
    """Its words, or none if any is not Russian."""
    pieces = written.split() if _is_in_small_letters(written) else [cyrillic(each) or "" for each in _pieces(written)]
    return pieces if all(pieces) else []


def nominatives(keywords: Sequence[Written]) -> list[str]:
    number_of = defaultdict[Written, int](count().__next__)
    numbers = list(map(number_of.__getitem__, keywords))
    plain = list(starmap(_from_key, number_of))
    pieces = [[] if spelled else _russian_pieces(keyword[0]) for keyword, spelled in zip(number_of, plain, strict=True)]
    senses = _senses_by_word(set(chain.from_iterable(pieces)))
    spellings = [
        spelled or (_nominative(keyword, parts, senses) if parts else _as_written(*keyword))
        for keyword, spelled, parts in zip(number_of, plain, pieces, strict=True)
    ]
    return list(map(spellings.__getitem__, numbers))
