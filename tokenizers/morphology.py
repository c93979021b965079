"""Russian words' lemmas, grammar and inflection, from pymorphy3."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import pymorphy3
import pymorphy3_dicts_ru

from pipeline.analysis.contract import Role

_MORPH = pymorphy3.MorphAnalyzer(pymorphy3_dicts_ru.get_path(), result_type=None)
_DICTIONARY = _MORPH.dictionary

# A word's grammar has a bit for each cell of case by gender or plural that it can fill.
_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
_COLUMNS = ("masc", "femn", "neut", "plur")
_MAIN_CASE = {"gen2": "gent", "acc2": "accs", "loc2": "loct", "voct": "nomn"}
CELLS = (1 << 24) - 1
NOMINATIVE, GENITIVE, DATIVE, ACCUSATIVE, INSTRUMENTAL, LOCATIVE = (0b1111 << 4 * case for case in range(6))
MASCULINE, FEMININE, NEUTER, PLURAL = (0x111111 << column for column in range(4))
NOUN, ADJECTIVE, VERB, GIVEN_NAME, SURNAME, PLACE, FIXED = (1 << bit for bit in range(24, 31))
PERSON = GIVEN_NAME | SURNAME
_FLAGS = {
    "Name": GIVEN_NAME,
    "Patr": GIVEN_NAME,
    "Surn": SURNAME,
    "Geox": PLACE,
    "Orgn": PLACE,
    "Fixd": FIXED,
}
_KINDS = {
    "NOUN": (Role.NOUN, NOUN),
    "ADJF": (Role.MODIFIER, ADJECTIVE),
    "PRTF": (Role.ACTION, ADJECTIVE),
    **dict.fromkeys(("VERB", "INFN", "GRND", "PRTS"), (Role.OTHER, VERB)),
    **dict.fromkeys(("PREP", "CONJ", "PRCL", "INTJ", "NPRO"), (Role.STOP, 0)),
    "NUMR": (Role.NUMBER, 0),
}
# pymorphy3's guesser is exponential in the number of prefixes that a word starts with.
is_parsable = re.compile(r"(?=.{1,40}$)[а-яё]+(?:-[а-яё]+){0,3}").fullmatch


class Sense(NamedTuple):
    """The parses of a word that share a lemma and a role."""

    lemma: str
    role: Role
    grammar: int
    prior: float


class _Rule(NamedTuple):
    """A sense of any word with certain paradigm slots: lemma = prefix + word[start:end] + ending."""

    prefix: str
    start: int
    end: int | None
    ending: str
    role: Role
    grammar: int
    tags: tuple[str, ...]


@cache
def _kind(tag: Any) -> tuple[Role, int]:
    grammemes = tag.grammemes
    role, grammar = _KINDS.get(tag.POS, (Role.OTHER, 0))
    case = _MAIN_CASE.get(tag.case, tag.case)
    if case and grammar:
        column = "plur" if "plur" in grammemes else tag.gender
        cells = 1 << _COLUMNS.index(column) if column in _COLUMNS else 0b111
        grammar |= cells << 4 * _CASES.index(case)
    for grammeme in grammemes & _FLAGS.keys():
        grammar |= _FLAGS[grammeme]
    if role == Role.NOUN and grammar & (PERSON | PLACE):
        role = Role.NAME
    return (Role.OTHER if "Apro" in grammemes else role), grammar


@cache
def _paradigm(number: int) -> list[tuple[str, Any, str]]:
    slots: list[tuple[str, Any, str]] = _DICTIONARY.build_paradigm_info(number)
    return slots


def _first_slot(paradigm: int, grammemes: set[str]) -> int:
    return next((at for at, (_, tag, _) in enumerate(_paradigm(paradigm)) if grammemes <= tag.grammemes), 0)


@cache
def _slot_rule(paradigm: int, slot: int) -> tuple[tuple[Any, ...], int, str]:
    # Read slot by slot: expanding a verb's whole paradigm takes longer than parsing ten words.
    table = _DICTIONARY.paradigms[paradigm]
    prefixes = len(table) // 3 * 2
    tag = _DICTIONARY.build_tag_info(paradigm, slot)
    role, grammar = _kind(tag)
    normal = 0
    if grammar & PERSON and grammar & FEMININE:  # the dictionary files Смирнова under Смирнов
        normal = _first_slot(paradigm, {"femn", "nomn"})
    elif "Supr" in tag:  # and крупнейший under крупный
        normal = _target_slot(paradigm, slot, role, CELLS, NOMINATIVE & MASCULINE) or 0
    elif "ADJS" in tag and "Qual" not in tag:  # and должен under должный
        normal = _first_slot(paradigm, {"ADJS", "masc"})
    prefix, own_prefix = (_DICTIONARY.paradigm_prefixes[table[prefixes + at]] for at in (normal, slot))
    ending, own_ending = (_DICTIONARY.suffixes[table[at]] for at in (normal, slot))
    return (prefix, len(own_prefix), -len(own_ending) or None, ending, role), grammar, str(tag)


@cache
def _rules(slots: tuple[tuple[int, int], ...]) -> list[_Rule]:
    merged: dict[tuple[Any, ...], tuple[int, tuple[str, ...]]] = {}
    for paradigm, slot in slots:
        rule, grammar, tag = _slot_rule(paradigm, slot)
        so_far, tags = merged.get(rule, (0, ()))
        merged[rule] = (so_far | grammar, (*tags, tag))
    return [_Rule._make((*rule, *rest)) for rule, rest in merged.items()]


def known_senses(word: str) -> list[Sense]:
    """A lower-case word's senses in the dictionary.

    This gives `parse`'s lemmas several times faster: the work is shared by all words that inflect alike.
    """
    found = _DICTIONARY.words.similar_items(word, _MORPH.char_substitutes)
    if len(found) == 1 and len(rules := _rules(tuple(found[0][1]))) == 1:
        prefix, start, end, ending, role, grammar, _ = rules[0]
        return [Sense(prefix + found[0][0][start:end] + ending, role, grammar, 1.0)]
    seen = dict(_MORPH.prob_estimator.p_t_given_w.items(word + ":")) if found else {}
    return _merged(
        Sense(
            rule.prefix + spelled[rule.start : rule.end] + rule.ending,
            rule.role,
            rule.grammar,
            sum([seen.get(f"{word}:{tag}", 0) for tag in rule.tags]) + 1 if seen else 1,
        )
        for spelled, slots in found
        for rule in _rules(tuple(slots))
    )


def guessed_senses(word: str) -> list[Sense]:
    """What pymorphy3 makes of a lower-case word that is not in its dictionary."""
    return _merged(Sense(lemma, *_kind(tag), score) for _, tag, lemma, score, _ in _MORPH.parse(word))


def _merged(senses: Iterable[Sense]) -> list[Sense]:
    merged: dict[tuple[str, Role], Sense] = {}
    for sense in senses:
        if same := merged.get(sense[:2]):
            sense = Sense(sense.lemma, sense.role, same.grammar | sense.grammar, same.prior + sense.prior)
        merged[sense[:2]] = sense
    return list(merged.values())


@lru_cache(100_000)
def first_lemma(word: str) -> str:
    lemma: str = _MORPH.parse(word)[0][2]
    return lemma


@lru_cache(50_000)
def inflected(word: str, role: Role, now: int, wanted: int) -> str:
    """A lower-case noun or adjective that fills one of the cells `now`, put into the cell `wanted`."""
    for spelled, slots in _DICTIONARY.words.similar_items(word, _MORPH.char_substitutes):
        for paradigm, slot in slots:
            if (target := _target_slot(paradigm, slot, role, now, wanted)) is not None:
                prefix, _, ending = _paradigm(paradigm)[target]
                return f"{prefix}{_DICTIONARY.build_stem(_DICTIONARY.paradigms[paradigm], slot, spelled)}{ending}"
    for parse in _MORPH.parse(word):
        if _fills(parse[1], role, now):
            lexeme = _MORPH.get_lexeme(parse)
            tags = [form[1] for form in lexeme]
            target = _closest(tags, tags.index(parse[1]), wanted) if parse[1] in tags else None
            return word if target is None else str(lexeme[target][0])
    return word


def _fills(tag: Any, role: Role, cells: int) -> bool:
    own_role, grammar = _kind(tag)
    return min(own_role, Role.NOUN) == min(role, Role.NOUN) and bool(grammar & cells)


@cache
def _target_slot(paradigm: int, slot: int, role: Role, now: int, wanted: int) -> int | None:
    own = _DICTIONARY.build_tag_info(paradigm, slot)
    return (
        _closest([tag for _, tag, _ in _paradigm(paradigm)], slot, wanted) if _fills(own, role, now) else None
    )


def _closest(tags: list[Any], slot: int, wanted: int) -> int | None:
    """Of the forms in the wanted cell, the one that keeps the word's tense, voice and degree."""
    own = tags[slot]
    fitting = [at for at, tag in enumerate(tags) if _kind(tag)[1] & wanted]
    return min(
        fitting,
        key=lambda at: (len(tags[at].grammemes ^ own.grammemes), at > slot, abs(at - slot)),
        default=None,
    )
