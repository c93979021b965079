"""Russian words' lemmas, grammar and inflection, from pymorphy3's dictionary.

The dictionary files a word under slots: a paradigm and a place in it. `MorphAnalyzer.parse` expands
them anew for every word; here all words with the same slots share that work, which is five times faster.
"""

import re
from functools import cache, lru_cache
from typing import Any

import pymorphy3
import pymorphy3_dicts_ru

from pipeline.analysis.contract import Role

_MORPH = pymorphy3.MorphAnalyzer(pymorphy3_dicts_ru.get_path(), result_type=None)
_DICTIONARY = _MORPH.dictionary
_PARADIGMS, _ENDINGS, _PREFIXES = _DICTIONARY.paradigms, _DICTIONARY.suffixes, _DICTIONARY.paradigm_prefixes
_WORDS, _TAGS, _YO = _DICTIONARY.words, _DICTIONARY.gramtab, _MORPH.char_substitutes

# A word's grammar has a bit for each cell of case by gender or plural that it can fill.
_CASES = {"nomn": 0, "voct": 0, "gent": 1, "gen2": 1, "datv": 2, "accs": 3, "acc2": 3, "ablt": 4, "loct": 5, "loc2": 5}
_COLUMNS = {"plur": 0b1000, "masc": 0b0001, "femn": 0b0010, "neut": 0b0100}
CELLS = (1 << 24) - 1
NOMINATIVE, GENITIVE, DATIVE, ACCUSATIVE, INSTRUMENTAL, LOCATIVE = (0b1111 << 4 * case for case in range(6))
MASCULINE, FEMININE, NEUTER, PLURAL = (0x111111 << column for column in range(4))
SINGULAR = CELLS & ~PLURAL
NOUN, ADJECTIVE, VERB, GIVEN_NAME, SURNAME, PLACE, FIXED = (1 << bit for bit in range(24, 31))
PERSON = GIVEN_NAME | SURNAME
_FLAGS = {"Name": GIVEN_NAME, "Patr": GIVEN_NAME, "Surn": SURNAME, "Geox": PLACE, "Orgn": PLACE, "Fixd": FIXED}
_KINDS = {
    "NOUN": (Role.NOUN, NOUN),
    "ADJF": (Role.MODIFIER, ADJECTIVE),
    "PRTF": (Role.ACTION, ADJECTIVE),
    **dict.fromkeys(("VERB", "INFN", "GRND", "PRTS"), (Role.OTHER, VERB)),
    **dict.fromkeys(("PREP", "CONJ", "PRCL", "INTJ", "NPRO"), (Role.STOP, 0)),
    "NUMR": (Role.NUMBER, 0),
}
_LONGEST_TELLING_ENDING = 5
# pymorphy3's own guesser is exponential in the number of prefixes that a word starts with.
_is_parsable = re.compile(r"(?=.{1,40}$)[а-яё]+(?:-[а-яё]+){0,3}").fullmatch

Slot = tuple[int, int]
Sense = tuple[str, int, int, float]  # the parses of a word that share a lemma: that, role, grammar and prior
# How to get a lemma, as prefix + word[start:end] + ending, and the role that it has.
_Rule = tuple[str, int, int | None, str, int]


@cache
def _kind(tag_number: int) -> tuple[int, int]:
    grammemes = _TAGS[tag_number].grammemes
    role, grammar = next((_KINDS[name] for name in _KINDS.keys() & grammemes), (Role.OTHER, 0))
    for case in _CASES.keys() & grammemes if grammar else ():
        grammar |= next((cells for name, cells in _COLUMNS.items() if name in grammemes), 0b111) << 4 * _CASES[case]
    for grammeme in _FLAGS.keys() & grammemes:
        grammar |= _FLAGS[grammeme]
    if role == Role.NOUN and grammar & (PERSON | PLACE):
        role = Role.NAME
    return (Role.OTHER if "Apro" in grammemes else role), grammar


def _tag_numbers(paradigm: int) -> Any:
    """A paradigm is a row of endings, then of tags, then of prefixes, each as numbers."""
    size = len(_PARADIGMS[paradigm]) // 3
    return _PARADIGMS[paradigm][size : 2 * size]


def _closest(paradigm: int, place: int, wanted: int) -> int | None:
    """Of the forms in a wanted cell, the one that keeps the word's tense, voice and degree."""
    tags = _tag_numbers(paradigm)
    own = _TAGS[tags[place]].grammemes
    fitting = [at for at, tag in enumerate(tags) if _kind(tag)[1] & wanted]
    return min(
        fitting, key=lambda at: (len(_TAGS[tags[at]].grammemes ^ own), at > place, abs(at - place)), default=None
    )


def _rule(paradigm: int, place: int, target: int, role: int) -> _Rule:
    row = _PARADIGMS[paradigm]
    prefixes = len(row) // 3 * 2
    start, end = len(_PREFIXES[row[prefixes + place]]), -len(_ENDINGS[row[place]]) or None
    return _PREFIXES[row[prefixes + target]], start, end, _ENDINGS[row[target]], role


@cache
def _lemma_rule(paradigm: int, place: int) -> tuple[_Rule, int, int]:
    """A slot's rule, grammar and tag number."""
    row = _PARADIGMS[paradigm]
    tag = row[len(row) // 3 + place]
    (role, grammar), grammemes, lemma = _kind(tag), _TAGS[tag].grammemes, None
    if grammar & PERSON and grammar & FEMININE:  # the dictionary files Смирнова under Смирнов,
        lemma = _closest(paradigm, place, NOMINATIVE & FEMININE)
    elif "Supr" in grammemes:  # крупнейший under крупный,
        lemma = _closest(paradigm, place, NOMINATIVE & MASCULINE)
    elif "ADJS" in grammemes and "Qual" not in grammemes:  # and должен under должный
        lemma = next((at for at, own in enumerate(_tag_numbers(paradigm)) if "ADJS" in _TAGS[own].grammemes), None)
    return _rule(paradigm, place, lemma or 0, role), grammar, tag


@cache
def _rules(*slots: Slot) -> list[tuple[_Rule, int]]:
    merged: dict[_Rule, int] = {}
    for slot in slots:
        rule, grammar, _ = _lemma_rule(*slot)
        merged[rule] = merged.get(rule, 0) | grammar
    return list(merged.items())


def _merged(weighed_slots: list[tuple[str, Slot, float]]) -> list[Sense]:
    merged: dict[tuple[str, int], Sense] = {}
    for word, slot, weight in weighed_slots:
        (prefix, start, end, ending, role), grammar, _ = _lemma_rule(*slot)
        lemma = prefix + word[start:end] + ending
        _, _, other_grammar, other_weight = merged.get((lemma, role), ("", 0, 0, 0.0))
        merged[lemma, role] = (lemma, role, grammar | other_grammar, weight + other_weight)
    return list(merged.values())


def known_senses(word: str) -> list[Sense]:
    """A lower-case word's senses in the dictionary."""
    # Trying ё for е doubles the cost, and a long word that is found as written has no such twin that matters.
    exact = _WORDS.get(word) if len(word) > 7 or "е" not in word else None
    found = [(word, exact)] if exact else _WORDS.similar_items(word, _YO)
    if len(found) == 1 and len(rules := _rules(*found[0][1])) == 1:
        (prefix, start, end, ending, role), grammar = rules[0]
        return [(prefix + found[0][0][start:end] + ending, role, grammar, 1.0)]
    slots = [(spelled, slot) for spelled, own in found for slot in own]
    if slots and (seen := dict(_MORPH.prob_estimator.p_t_given_w.items(word + ":"))):
        return _merged([(own, slot, seen.get(f"{word}:{_TAGS[_lemma_rule(*slot)[2]]}", 0) + 1) for own, slot in slots])
    return [(*sense[:3], 1.0) for sense in _merged([(own, slot, 1) for own, slot in slots])]


@lru_cache(50_000)
def _guessed_slots(ending: str) -> list[tuple[Slot, int]]:
    """The slots of dictionary words that end alike, with their counts."""
    for start in range(len(ending)):
        found = _DICTIONARY.prediction_suffixes_dawgs[0].similar_item_values(ending[start:], _YO)
        slots = [((paradigm, place), count) for own in found for count, paradigm, place in own]
        if slots := [pair for pair in slots if _TAGS[_lemma_rule(*pair[0])[2]].is_productive()]:
            return slots
    return []


def guessed_senses(word: str) -> list[Sense]:
    """A lower-case word's senses by analogy, when the dictionary lacks it."""
    return _merged([(word, slot, count) for slot, count in _guessed_slots(word[1:][-_LONGEST_TELLING_ENDING:])])


@lru_cache(100_000)
def first_lemma(word: str) -> str:
    """The lemma of pymorphy3's likeliest parse."""
    return str(_MORPH.parse(word)[0][2]) if _is_parsable(word) else word


@cache
def _inflection_rule(paradigm: int, place: int, role: int, now: int, wanted: int) -> _Rule | None:
    own_role, grammar = _kind(_tag_numbers(paradigm)[place])
    if min(own_role, Role.NOUN) != min(role, Role.NOUN) or not grammar & now:
        return None
    return None if (target := _closest(paradigm, place, wanted)) is None else _rule(paradigm, place, target, role)


def inflected(word: str, role: int, now: int, wanted: int) -> str:
    """A lower-case noun or adjective that fills one of the cells `now`, put into the cell `wanted`."""
    slots = [(spelled, slot) for spelled, own in _WORDS.similar_items(word, _YO) for slot in own]
    head, hyphen, tail = word.rpartition("-")
    if not slots and hyphen:
        return f"{head}-{inflected(tail, role, now, wanted)}"
    for spelled, slot in slots or [(word, slot) for slot, _ in _guessed_slots(word[1:][-_LONGEST_TELLING_ENDING:])]:
        if rule := _inflection_rule(*slot, role, now, wanted):
            prefix, start, end, ending, _ = rule
            return f"{prefix}{spelled[start:end]}{ending}"
    return word
