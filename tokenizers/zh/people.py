"""Chinese and Japanese people, whom jieba cuts into pieces or glues to their neighbours.

A surname and the one or two characters after it are a name if the evidence adds up: that of the characters, of the
dictionary, and of the words beside them anywhere in the document.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from pipeline.analysis.chars import CharTable, one_of
from pipeline.analysis.roles import Role
from pipeline.analysis.units import NO_UNITS, Units
from pipeline.arrays import Flags, Ints, first_that_applies, numbered, strings, where
from pipeline.hashes import chain, hash_keys, hash_numbers

from . import characters as chars
from .dictionary import Words, entry
from .grammar import NAME_EVIDENCE, NAME_RARITY, Flag, Sentences

# Evidence is in tenths. A plain surname gives 20, and each usual given-name character or telling neighbour 10.
_ENOUGH, _NEIGHBOUR, _HINT, _IMPOSSIBLE = 35, 10, 5, -100
# Frequencies in jieba's dictionary.
_RARE, _EVERYDAY, _FREE_CHARACTER = 300, 2000, 30_000
# The four ways to read a name, as rows.
_SURNAME_SIZE, _GIVEN_SIZE = np.array([[1], [1], [2], [2]]), np.array([[1], [2], [1], [2]])
_LAST_TWO = np.array([[[-2]], [[-1]]])

_is_plain_surname, _is_rare_surname = one_of(chars.PLAIN_SURNAMES), one_of(chars.RARE_SURNAMES)
_is_surname = one_of(chars.PLAIN_SURNAMES | chars.COMMON_SURNAMES | chars.RARE_SURNAMES)
_opens_japanese, _ends_japanese = one_of(chars.JAPANESE_SURNAME_STARTS), one_of(chars.JAPANESE_SURNAME_ENDS)
_is_given, _is_glued_before, _is_glued_after = map(one_of, (chars.GIVEN_NAMES, chars.GLUED_BEFORE, chars.GLUED_AFTER))
_opens_compound = one_of(surname[0] for surname in chars.COMPOUND_SURNAMES)
_is_measure_too = one_of("张周万段章孔方车路包石米韩")
_NOUN_ENDINGS = "性型式镇县区乡村局期病观史数法岛湾堡鱼鸡糖酸素您"


def is_known_person(words: Words) -> Flags:
    """jieba tags many common nouns as people, and a few people as dates, so its word is not enough."""
    is_usual = (words.size == 3) & _is_given(words.second) & _is_given(words.last)
    is_famous = (words.frequency > _EVERYDAY) & _is_surname(words.first)
    flags: Flags = words.tagged("nr nrfg t") & is_usual & (_is_plain_surname(words.first) | is_famous)
    return flags


def dictionary_evidence(words: Words) -> Ints:
    """For or against a name that holds each word."""
    is_person = words.tagged("nr nrfg nrt")
    is_usual = _is_given(words.first) & _is_given(words.last) & ~_is_surname(words.first)
    rules = (
        (words.is_single, 0),
        (words.is_guess, 5 * _is_plain_surname(words.first)),
        (is_usual & (words.frequency < _FREE_CHARACTER // 3), 0),
        (words.frequency > _EVERYDAY, -10),
        (is_person, np.where((words.size > 2) & _is_plain_surname(words.first), 15, 5)),
    )
    return first_that_applies(rules, -5)


def flags(words: Words, role: Ints) -> dict[int, Flags]:
    is_single, is_open = words.is_single, (words.size < 5) & (role != Role.PERSON)
    is_rare_person = words.tagged("nr nrfg nrt") & (words.frequency < _EVERYDAY) & (role > Role.OTHER)
    is_unsure = ~is_single & (words.is_guess | is_rare_person)
    is_japanese = ~is_single & _opens_japanese(words.first) & _ends_japanese(words.second)
    is_compound = words.those(_opens_compound(words.first), lambda word: word[:2] in chars.COMPOUND_SURNAMES)
    has_surname, starts_given = _is_surname(words.first), _is_given(words.first)
    is_glued = words.is_guess & _is_glued_before(words.first) & _is_surname(words.second) & ~has_surname
    is_rare_name = (role == Role.NAME) & (words.size == 2) & (words.frequency < _RARE)
    is_foreign = (words.size > 3) & words.is_transliteration
    says = words.last == ord("说")
    is_usual = starts_given & (_is_given(words.second) | says) & (words.size < 3)
    is_free = is_single & ~starts_given & (_is_glued_after(words.first) | (words.frequency > _FREE_CHARACTER))
    return {
        Flag.MAY_BE_NAME: is_unsure,
        Flag.SURNAME: (is_single & has_surname) | ((is_compound | is_japanese) & (words.size == 2)),
        Flag.RARE_SURNAME: is_single & _is_rare_surname(words.first),
        Flag.OPENS_NAME: is_open & is_unsure & ~is_foreign & (has_surname | is_compound | is_japanese | is_glued),
        Flag.LONG_SURNAME: is_japanese | is_compound,
        Flag.AFTER_GLUED_WORD: is_glued,
        Flag.GIVEN_NAME: is_open & (is_single | is_unsure | is_usual | is_rare_name) & ~is_free,
        Flag.MAY_BE_CUT: ~is_single & (words.is_guess | says),
    }


def _as_surname(char: str) -> int:
    kinds = ((chars.PLAIN_SURNAMES, 20), (chars.COMMON_SURNAMES, 12), (chars.RARE_SURNAMES, 5))
    return sum(evidence for surnames, evidence in kinds if char in surnames) or _IMPOSSIBLE


def _as_given_name(char: str, stands_alone: bool) -> int:
    frequency, is_usual, is_function_word = entry(char)[1] + 1, char in chars.GIVEN_NAMES, char in chars.GLUED_AFTER
    if stands_alone and char == "和":
        return -8
    if stands_alone and is_usual and (is_function_word or frequency > _FREE_CHARACTER):
        return -2
    if is_function_word:
        return 5 if is_usual else -10
    if char in _NOUN_ENDINGS:
        return -15
    if is_usual or frequency < _RARE:
        return 10
    return 4 if char in chars.SYLLABLES else -stands_alone


def _by_character(evidence: Callable[[str], int]) -> Callable[[Ints], Ints]:
    table = CharTable(lambda char: 2 * evidence(char) + 1, np.int16)  # odd, since a table cannot hold 0
    return lambda codes: table(codes) >> 1


_short_surname_evidence = _by_character(_as_surname)
_lone_character_evidence = _by_character(partial(_as_given_name, stands_alone=True))
_inner_character_evidence = _by_character(partial(_as_given_name, stands_alone=False))


def _surname_evidence(char: Ints, grammar: Ints) -> Ints:
    long = np.where(grammar & Flag.LONG_SURNAME, 20 - 10 * _opens_japanese(char), _IMPOSSIBLE)
    return np.where(_SURNAME_SIZE == 1, _short_surname_evidence(char), long)


def _given_name_evidence(char: Ints, stands_alone: Flags) -> Ints:
    return np.where(stands_alone, _lone_character_evidence(char), _inner_character_evidence(char))


def _neighbour_evidence(sentences: Sentences, token: Ints, telling: int) -> Ints:
    return np.where(sentences.have(token, telling), _NEIGHBOUR, sentences.have(token, Flag.BESIDE_NAME) * _HINT)


def _candidates(sentences: Sentences) -> tuple[Ints, Ints]:
    """The first and the last token that each may have."""
    first = sentences.flagged(Flag.SURNAME | Flag.OPENS_NAME)
    has_second = sentences.have(first + 1, Flag.GIVEN_NAME) & sentences.touches_next.take(first)
    has_third = has_second & sentences.have(first + 2, Flag.GIVEN_NAME) & sentences.touches_next.take(first + 1)
    is_likely = sentences.have(first - 1, Flag.BEFORE_NAME | Flag.BESIDE_NAME) | ~sentences.have(
        first, Flag.RARE_SURNAME
    )
    kept = (has_second & is_likely) | sentences.have(first, Flag.OPENS_NAME)
    return first[kept], (first + has_second + has_third)[kept]


def _readings(sentences: Sentences, first: Ints, start: Ints, reach: Ints) -> tuple[Ints, Ints, Ints]:
    """For each way to read each candidate: its evidence, its last token and where it ends."""
    tokens, codes = sentences.tokens, sentences.tokens.folded.codes
    evidence = _surname_evidence(codes.take(start), sentences.grammar.take(first))
    end = start + _SURNAME_SIZE + _GIVEN_SIZE
    evidence[end > reach] = _IMPOSSIBLE
    end = np.minimum(end, reach)

    given = end + _LAST_TWO
    owner = first + (given >= tokens.end.take(first)) + (given >= tokens.end.take(first + 1))
    of_given = _given_name_evidence(codes.take(given), tokens.end.take(owner) - tokens.start.take(owner) == 1)
    evidence += of_given[0] * (_GIVEN_SIZE - 1) + of_given[1]

    last, of_word = owner[1], sentences.byte(NAME_EVIDENCE).view(np.int8)
    evidence += of_word[first] + of_word[first + 1] * (last > first) + of_word[last] * (last > first + 1)
    spare = tokens.end.take(last) - end
    evidence += (spare > 0) * np.where(_is_glued_after(codes.take(end)), 10, -5)
    evidence[spare > sentences.have(last, Flag.MAY_BE_CUT)] = _IMPOSSIBLE

    evidence += _neighbour_evidence(sentences, first - 1, Flag.BEFORE_NAME)
    evidence += _neighbour_evidence(sentences, last + 1, Flag.AFTER_NAME) * (spare == 0)
    is_counted = sentences.have(first - 1, Flag.NUMERAL) & _is_measure_too(codes.take(start))
    return evidence - 2 * _NEIGHBOUR * is_counted, last, end


def people(sentences: Sentences) -> Units:
    tokens, (first, last) = sentences.tokens, _candidates(sentences)
    if not len(first):
        return NO_UNITS
    is_glued = sentences.have(first, Flag.AFTER_GLUED_WORD)
    start = tokens.start.take(first) + is_glued
    evidence, last, end = _readings(sentences, first, start, tokens.end.take(last))
    likely = where(evidence.max(axis=0) >= _ENOUGH - 2 * _NEIGHBOUR)
    if not len(likely):
        return NO_UNITS
    best = (evidence * 8 + end - start).take(likely, axis=1).argmax(axis=0), likely  # a tie goes to the longer
    evidence, last, end, first, start = evidence[best], last[best], end[best], first[likely], start[likely]

    names = tokens.folded.slices(start, end)
    distinct, person = numbered(chain(hash_keys(names), hash_numbers(tokens.doc.take(first))))
    most = np.zeros(len(distinct), np.int64)
    np.maximum.at(most, person, evidence)
    kept = where((most + _HINT * (np.bincount(person) > 1)).take(person) >= _ENOUGH)
    first, last = first.take(kept), last.take(kept)
    spare = {"spare_start": start[kept] - tokens.start[first], "spare_end": tokens.end[last] - end[kept]}
    return Units(first, last - first + 1, strings(names)[kept], Role.PERSON, Flag.PROPER, 0, NAME_RARITY, **spare)
