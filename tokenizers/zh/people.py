"""Chinese and Japanese people, whom jieba cuts into pieces or glues to their neighbours.

A surname and the characters after it are a name if the evidence adds up: that of the characters themselves, and that
of the words beside them anywhere in the document.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

import numpy as np

from pipeline.analysis.chars import one_of
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Ints, among, where

from . import characters as chars
from .dictionary import Words, entry
from .grammar import (
    AFTER_NAME,
    BEFORE_NAME,
    GIVEN_NAME,
    MAY_BE_NAME,
    NUMERAL,
    OPENS_NAME,
    PROPER,
    SURNAME,
    Sentences,
    Unit,
)

NAME_RARITY = 1.15
_ENOUGH = 3.5  # evidence. A plain surname gives 2, and each usual given-name character or telling neighbour 1.
_SURNAME_EVIDENCE = {
    **dict.fromkeys(chars.RARE_SURNAMES, 0.0),
    **dict.fromkeys(chars.COMMON_SURNAMES, 1.0),
    **dict.fromkeys(chars.PLAIN_SURNAMES | chars.COMPOUND_SURNAMES, 2.0),
}
# Frequencies in jieba's dictionary.
_RARE, _EVERYDAY, _FREE_CHARACTER = 300, 2000, 30_000

_is_plain_surname, _is_given = one_of(chars.PLAIN_SURNAMES), one_of(chars.GIVEN_NAMES)
_is_surname = one_of(chars.PLAIN_SURNAMES | chars.COMMON_SURNAMES | chars.RARE_SURNAMES)
_opens_japanese, _ends_japanese = one_of(chars.JAPANESE_SURNAME_STARTS), one_of(chars.JAPANESE_SURNAME_ENDS)
_is_glued_before, _is_glued_after = one_of(chars.GLUED_BEFORE), one_of(chars.GLUED_AFTER)


def is_known_person(words: Words) -> Flags:
    """jieba tags many common nouns as people, and a few people as dates, so its word is not enough."""
    is_usual = (words.size == 3) & _is_given(words.second) & _is_given(words.last)
    is_famous = (words.frequency > _EVERYDAY) & _is_surname(words.first)
    flags: Flags = words.tagged("nr nrfg t") & is_usual & (_is_plain_surname(words.first) | is_famous)
    return flags


def flags(words: Words, role: Ints) -> dict[int, Flags]:
    is_single, is_open = words.size == 1, (words.size < 5) & (role != Role.PERSON)
    is_unsure = words.is_guess | (words.tagged("nr nrfg nrt") & (words.frequency < _EVERYDAY))
    is_japanese = ~is_single & _opens_japanese(words.first) & _ends_japanese(words.second)
    has_surname = _is_surname(words.first) | is_japanese
    is_glued = words.is_guess & _is_glued_before(words.first) & _is_surname(words.second)
    is_compound = among(chars.COMPOUND_SURNAMES, words.forms.string)
    is_usual = _is_given(words.first) & (_is_given(words.second) | (words.second == ord("说"))) & (words.size < 3)
    is_free_character = is_single & (_is_glued_after(words.first) | (words.frequency > _FREE_CHARACTER))
    is_free_character &= ~_is_given(words.first)
    return {
        MAY_BE_NAME: is_unsure & ~is_single,
        SURNAME: (is_single & has_surname) | is_compound | (is_japanese & (words.size == 2)),
        OPENS_NAME: is_open & ~is_single & ((has_surname & is_unsure) | is_glued),
        GIVEN_NAME: is_open & (is_single | is_unsure | is_usual) & ~is_free_character,
    }


def _surnames(text: str) -> Iterator[tuple[int, int, float]]:
    """Where one may start and end in a text, with its evidence."""
    for start in (0, 1) if text[0] in chars.GLUED_BEFORE else (0,):
        for end in (start + 1, start + 2):
            if text[start:end] in _SURNAME_EVIDENCE:
                yield start, end, _SURNAME_EVIDENCE[text[start:end]]
    if text[0] in chars.JAPANESE_SURNAME_STARTS and text[1] in chars.JAPANESE_SURNAME_ENDS:
        yield 0, 2, 1


def _character_evidence(char: str, stands_alone: bool) -> float:
    frequency = entry(char)[1]
    if char not in chars.GIVEN_NAMES:
        return -1 if char in chars.GLUED_AFTER else 1 if frequency < _RARE else -0.1 * stands_alone
    if stands_alone and (char in chars.GLUED_AFTER or frequency > _FREE_CHARACTER):
        return -0.25
    return 0.5 if char in chars.GLUED_AFTER else 1


def _may_be_cut(word: str) -> bool:
    """Only a guess of jieba's may, or a word that ends in 说."""
    return len(word) > 1 and (not entry(word)[0] or word.endswith("说"))


def _dictionary_evidence(word: str) -> float:
    """Of one of jieba's words that lies in a name."""
    tag, frequency = entry(word)
    if len(word) == 1 or not tag:
        return 0
    if tag.startswith("nr"):
        return -1 if frequency > _EVERYDAY else 1.5 if len(word) > 2 else 0.5
    return -1 if frequency > _EVERYDAY else -0.5


@lru_cache(50_000)
def _possible_names(run: str) -> list[tuple[float, Unit]]:
    """The names that some words may start with, each with the evidence of its characters."""
    words, names = run.split(), []
    text, ends = "".join(words), list(accumulate(map(len, words)))
    for start, given, of_surname in _surnames(text):
        for end in range(given + 1, min(given + 2, len(text)) + 1):
            size = sum(word_end < end for word_end in ends) + 1
            spare = ends[size - 1] - end
            if spare > 1 or (spare and not _may_be_cut(words[size - 1])) or (start and not _may_be_cut(words[0])):
                continue
            evidence = of_surname + sum(map(_dictionary_evidence, words[:size]))
            evidence += sum(_character_evidence(char, char in words) for char in text[given:end])
            if spare:
                evidence += 1 if text[end] in chars.GLUED_AFTER else -0.5
            if evidence >= _ENOUGH - 2:
                name = Unit(0, size, text[start:end], Role.PERSON, PROPER, 0, NAME_RARITY, True, start, spare)
                names.append((evidence + 0.01 * end, name))  # a tie goes to the longer
    return names


def _of_neighbours(before: int, after: int) -> int:
    return bool(before & BEFORE_NAME) + bool(after & AFTER_NAME) - bool(before & NUMERAL)


def people(sentences: Sentences) -> Iterator[Unit]:
    grammar = sentences.grammar
    first = where(grammar & (SURNAME | OPENS_NAME) > 0)
    has_second = (grammar.take(first + 1) & GIVEN_NAME > 0) & sentences.touches_next.take(first)
    kept = has_second | (grammar.take(first) & OPENS_NAME > 0)
    first, has_second = first[kept], has_second[kept]
    has_third = has_second & (grammar.take(first + 2, mode="clip") & GIVEN_NAME > 0)
    has_third &= sentences.touches_next.take(first + 1)
    runs = sentences.words(first, 1 + np.add(has_second, has_third, dtype=int))

    found: defaultdict[tuple[int, str], list[tuple[float, int, Unit]]] = defaultdict(list)
    for token, doc, run in zip(first.tolist(), sentences.tokens.doc.take(first).tolist(), runs, strict=True):
        if names := _possible_names(run):
            before = grammar.item(token - 1)
            evidence, name = max((own + _of_neighbours(before, grammar.item(token + n.size)), n) for own, n in names)
            found[doc, name.key].append((evidence, token, name))
    for places in found.values():
        if max(places)[0] + 0.5 * (len(places) > 1) >= _ENOUGH:
            yield from (Unit(token, *name[1:]) for _, token, name in places)
