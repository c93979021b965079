"""The nominatives that a written name can have. The dictionary lacks most foreign names, so endings must tell."""

import re

from pipeline.analysis.roles import Role

from . import morphology as m
from .morphology import ACCUSATIVE, DATIVE, FEMININE, GENITIVE, INSTRUMENTAL, LOCATIVE, MASCULINE, NOMINATIVE, Sense

ANYONE = MASCULINE | FEMININE
_HIS_OBJECT, _HER_OBLIQUE = GENITIVE | ACCUSATIVE, GENITIVE | DATIVE | INSTRUMENTAL | LOCATIVE
_Rule = tuple[str, int, float]  # the nominative's ending, the cells that the written form then fills, and the odds


def _his(ending: str, cases: int, odds: float = 1.0) -> _Rule:
    return ending, cases & MASCULINE, odds


def _hers(ending: str, cases: int, odds: float = 1.0) -> _Rule:
    return ending, cases & FEMININE, odds


def _anyones(ending: str, cases: int = m.CELLS, odds: float = 1.0) -> _Rule:
    return ending, cases & ANYONE, odds


def _like_ivanov(suffix: str, foreign: float) -> dict[str, list[_Rule]]:
    """`foreign` is the odds that the suffix is a mere accident, as in Кевин and Марадона."""
    woman = suffix + "а"
    return {
        suffix: [_his(suffix, NOMINATIVE), _hers(suffix, m.CELLS, foreign)],
        woman: [_hers(woman, NOMINATIVE), _his(suffix, _HIS_OBJECT), _his(woman, NOMINATIVE, foreign / 10)],
        suffix + "у": [_his(suffix, DATIVE), _hers(woman, ACCUSATIVE, 0.5)],
        suffix + "ым": [_his(suffix, INSTRUMENTAL)],
        suffix + "ой": [_hers(woman, _HER_OBLIQUE), _his(suffix + "ой", NOMINATIVE, 0.1)],
        suffix + "е": [
            _his(suffix, LOCATIVE),
            _anyones(woman, DATIVE | LOCATIVE, foreign),
            _anyones(suffix + "е", odds=0.1),
        ],
    }


def _like_adjective(stem: str, his: str, instrumental: str) -> dict[str, list[_Rule]]:
    man, woman = stem + his, stem + "ая"
    return {
        woman: [_hers(woman, NOMINATIVE)],
        stem + "ого": [_his(man, _HIS_OBJECT)],
        stem + "ому": [_his(man, DATIVE)],
        stem + instrumental: [_his(man, INSTRUMENTAL)],
        stem + "ой": [_hers(woman, _HER_OBLIQUE), _his(stem + "ой", NOMINATIVE, 0.2)],
        stem + "ую": [_hers(woman, ACCUSATIVE)],
    }


def _after_vowel(vowel: str) -> dict[str, list[_Rule]]:
    """Маррея is a form of Маррей, but Гарсия and Хасая are whole."""
    man, other = vowel + "й", vowel + "я"
    odds = 0.2 if vowel == "и" else 1.0
    return {
        other: [_anyones(other, NOMINATIVE, 0.7), _his(man, _HIS_OBJECT, odds)],
        vowel + "ю": [_his(man, DATIVE, odds), _anyones(other, ACCUSATIVE, 0.7), _anyones(vowel + "ю", odds=0.1)],
        vowel + "ем": [_his(man, INSTRUMENTAL), _his(vowel + "ем", NOMINATIVE, 0.3)],
        vowel + "ей": [_anyones(other, INSTRUMENTAL), _his(vowel + "ей", NOMINATIVE, 0.3)],
        vowel + "и": [_anyones(other, GENITIVE | DATIVE | LOCATIVE), _anyones(vowel + "и", odds=odds**2)],
        vowel + "а": [_anyones(vowel + "а")],
        vowel + "у": [_anyones(vowel + "у")],
        vowel + "е": [_anyones(vowel + "е"), _his(man, LOCATIVE, 0.5)],
    }


def _whole(ending: str, odds: float = 1.0) -> list[_Rule]:
    """A woman's name in a consonant never declines, and a man's may not if it is not his last."""
    return [_his(ending, NOMINATIVE, odds), _hers(ending, m.CELLS, odds / 4), _his(ending, m.CELLS, odds / 15)]


# The longest ending that a name has decides. The odds favour leaving a name as it is written.
_RULES: dict[str, list[_Rule]] = {
    "": _whole(""),
    "а": [_anyones("а", NOMINATIVE, 0.6), _his("", _HIS_OBJECT), _anyones("а", odds=0.02)],
    "я": [_anyones("я", NOMINATIVE), _his("ь", _HIS_OBJECT, 0.1), _anyones("я", odds=0.1)],
    "ля": [_anyones("ля", NOMINATIVE, 0.3), _his("ль", _HIS_OBJECT)],
    "у": [_anyones("у", odds=0.4), _his("", DATIVE), _anyones("а", ACCUSATIVE, 0.4)],
    "ю": [_anyones("ю", odds=0.4), _his("ь", DATIVE), _anyones("я", ACCUSATIVE, 0.4)],
    "е": [
        _anyones("е", odds=0.4),
        _his("", LOCATIVE),
        _anyones("а", DATIVE | LOCATIVE, 0.25),
        _anyones("я", DATIVE, 0.1),
    ],
    "ке": [_anyones("ке", odds=0.4), _his("к", LOCATIVE, 0.6), _anyones("ка", DATIVE | LOCATIVE, 0.7)],
    "ле": [
        _anyones("ле", odds=0.4),
        _his("ль", LOCATIVE),
        _his("л", LOCATIVE, 0.7),
        _anyones("ла", DATIVE | LOCATIVE, 0.3),
    ],
    "ы": [_anyones("а", GENITIVE), _anyones("ы", odds=0.15)],
    "и": [_anyones("и"), _anyones("я", GENITIVE, 0.1), _anyones("а", GENITIVE, 0.15)],
    "ом": [_his("", INSTRUMENTAL), _his("ом", NOMINATIVE, 0.1), _hers("ом", m.CELLS, 0.002)],
    "ем": [_his("ь", INSTRUMENTAL), *_whole("ем", 0.5)],
    "ой": [_anyones("а", INSTRUMENTAL), _hers("ая", _HER_OBLIQUE, 0.1), *_whole("ой", 0.3)],
    "ей": [*_whole("ей"), _anyones("я", INSTRUMENTAL, 0.3)],
    **{stem + "ем": [_his(stem, INSTRUMENTAL)] for stem in "чшжц"},
    **{ending: [_anyones(ending)] for ending in ("о", "э", "ых", "их", "ье", "дзе", "ппе", "тте")},
    **{ending: rules for vowel in "аеиоуэ" for ending, rules in _after_vowel(vowel).items()},
    **_like_adjective("ск", "ий", "им"),
    **_like_adjective("цк", "ий", "им"),
    **{
        stem + ending: [_his(stem + "ий", cases)]
        for stem in ("дш", "рш")
        for ending, cases in (("его", _HIS_OBJECT), ("ему", DATIVE), ("им", INSTRUMENTAL))
    },
    **{ending: rules for ending, rules in _like_adjective("н", "ый", "ым").items() if ending != "ной"},
    **_like_ivanov("ов", 0.02),
    **_like_ivanov("ев", 0.02),
    **_like_ivanov("ин", 0.3),
    **_like_ivanov("ын", 0.1),
}
_SHORTEST_STEM = 2
_has_vowel = re.compile("[аеиоуыэюя]").search
# Буша-младшего and Римского-Корсакова, but not Жан-Клода.
_declines_twice = re.compile(r"(\w+(?=-(?:млад|стар)ш)|\w{3,}(?:[ое]в(?:[ау]|ым)|ск(?:ого|ому|им)))-(\w+)").fullmatch


def _by_ending(word: str) -> list[Sense]:
    size = max(min(5, len(word) - _SHORTEST_STEM), 0)
    while size and not (word[-size:] in _RULES and _has_vowel(word, 0, len(word) - size)):
        size -= 1
    stem = word[: len(word) - size]
    if not size and word[-1] in "аеиоуыэюя":
        return [(word, Role.NAME, ANYONE, 1.0)]
    if not size and len(word) <= 3:  # only the last part of Ким Чен Ына declines
        return [(word, Role.NAME, NOMINATIVE & ANYONE, 1.0), (word, Role.NAME, ANYONE, 0.7)]
    return [(stem + ending, Role.NAME, cells, odds) for ending, cells, odds in _RULES[word[len(stem) :]]]


def name_senses(word: str) -> list[Sense]:
    """Of a name in small letters, with е for ё."""
    if "-" not in word or not (double := _declines_twice(word)):
        return _by_ending(word)
    return [
        (f"{head}-{tail}", role, cells & other_cells, odds * other_odds)
        for head, role, cells, odds in _by_ending(double[1])
        for tail, _, other_cells, other_odds in _by_ending(double[2])
        if cells & other_cells
    ] or _by_ending(word)
