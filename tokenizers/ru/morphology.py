"""Russian words' lemmas, grammar and inflection, from pymorphy3's dictionary.

The dictionary files a word under slots: a paradigm and a place in it. `MorphAnalyzer.parse` expands
them one word at a time; here the slots of many words are expanded together, in arrays, several times faster.
"""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pymorphy3
import pymorphy3_dicts_ru

from pipeline import hashes
from pipeline.analysis.roles import Role
from pipeline.arrays import (
    Flags,
    Floats,
    Ints,
    Strings,
    bounds_of,
    changes,
    examples_of,
    mapped,
    numbered,
    owners,
    picked,
    sizes_of,
    spread,
    strings,
    where,
)

_MORPH = pymorphy3.MorphAnalyzer(pymorphy3_dicts_ru.get_path(), result_type=None)
_DICTIONARY = _MORPH.dictionary
_ENDINGS, _PREFIXES = strings(_DICTIONARY.suffixes), strings(_DICTIONARY.paradigm_prefixes)
_ENDING_SIZES, _PREFIX_SIZES = (mapped(len, np.int64, affixes) for affixes in (_ENDINGS, _PREFIXES))
_WORDS, _TAGS, _YO = _DICTIONARY.words, _DICTIONARY.gramtab, _MORPH.char_substitutes
_similar = _WORDS.similar_items
_TAG_ODDS = _MORPH.prob_estimator.p_t_given_w
# A paradigm is a row of endings, then of tags, then of prefixes, each as numbers. Here all slots are numbered.
_FIRST_SLOT = bounds_of([len(row) // 3 for row in _DICTIONARY.paradigms])
_PLACES = sizes_of(_FIRST_SLOT)
_ENDING_OF_SLOT, _TAG_OF_SLOT, _PREFIX_OF_SLOT = (
    np.frombuffer(b"".join(_DICTIONARY.paradigms), np.uint16).take(spread(3 * _FIRST_SLOT[:-1] + n * _PLACES, _PLACES))
    for n in range(3)
)

# A word's grammar has a bit for each cell of case by gender or plural that it can fill.
_CASES = {"nomn": 0, "voct": 0, "gent": 1, "gen2": 1, "datv": 2, "accs": 3, "acc2": 3, "ablt": 4, "loct": 5, "loc2": 5}
_COLUMNS = {"plur": 0b1000, "masc": 0b0001, "femn": 0b0010, "neut": 0b0100}
CELLS = (1 << 24) - 1
NOMINATIVE, GENITIVE, DATIVE, ACCUSATIVE, INSTRUMENTAL, LOCATIVE = (0b1111 << 4 * case for case in range(6))
MASCULINE, FEMININE, NEUTER, PLURAL = (0x111111 << column for column in range(4))
SINGULAR = CELLS & ~PLURAL
NOUN, ADJECTIVE, VERB, GIVEN_NAME, SURNAME, PLACE, FIXED = (1 << bit for bit in range(24, 31))
PATRONYMIC, ANIMATE, QUALITY, SHORT, INFINITIVE, GERUND = (1 << bit for bit in range(31, 37))
PERSON = GIVEN_NAME | SURNAME
_FLAGS = {"Name": GIVEN_NAME, "Patr": GIVEN_NAME | PATRONYMIC, "Surn": SURNAME, "Geox": PLACE, "Orgn": PLACE}
_FLAGS |= {"Fixd": FIXED, "anim": ANIMATE, "Qual": QUALITY, "ADJS": SHORT, "INFN": INFINITIVE, "GRND": GERUND}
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


class Senses(NamedTuple):
    """The senses of some words as columns, in order of the words."""

    word: Ints
    lemma: Strings
    role: Ints
    grammar: Ints
    prior: Floats

    @classmethod
    def of_lists(cls, words: Ints, senses: list[list[Sense]]) -> "Senses":
        rows = np.fromiter(chain.from_iterable(senses), "O,i8,i8,f8")
        return cls(
            words.repeat(np.fromiter(map(len, senses), np.int64)), rows["f0"], rows["f1"], rows["f2"], rows["f3"]
        )

    def only(self, kept: Ints) -> "Senses":
        return Senses(*(column[kept] for column in self))

    def lists(self, words: Ints) -> list[list[Sense]]:
        """The senses of each of these words."""
        first = self.word.searchsorted(words)
        counts = self.word.searchsorted(words, "right") - first
        rows = list(zip(*(column.tolist() for column in self.only(spread(first, counts))[1:]), strict=True))
        return [rows[low:high] for low, high in pairwise(bounds_of(counts).tolist())]


def has(grammar: Ints, bits: int) -> Flags:
    flags: Flags = grammar & bits != 0
    return flags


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


def _paradigm_of(slot: int) -> dict[int, int]:
    """The slots of a slot's paradigm, with their tag numbers."""
    paradigm = int(_FIRST_SLOT.searchsorted(slot, "right"))
    first, end = _FIRST_SLOT[paradigm - 1 : paradigm + 1].tolist()
    return dict(enumerate(_TAG_OF_SLOT[first:end].tolist(), first))


def _closest(slot: int, wanted: int) -> int | None:
    """Of the forms in a wanted cell, the one that keeps the word's tense, voice and degree."""
    tags = _paradigm_of(slot)
    grammemes = _TAGS[tags[slot]].grammemes
    fitting = [at for at, tag in tags.items() if _kind(tag)[1] & wanted]
    return min(
        fitting, key=lambda at: (len(_TAGS[tags[at]].grammemes ^ grammemes), at > slot, abs(at - slot)), default=None
    )


@cache
def _lemma_finder(tag: int) -> Callable[[int], int | None] | None:
    """How to find the lemma's slot, for the tags whose lemma is not the first form of their paradigm."""
    grammar, grammemes = _kind(tag)[1], _TAGS[tag].grammemes
    if grammar & PERSON and grammar & FEMININE:  # the dictionary files Смирнова under Смирнов,
        return partial(_closest, wanted=NOMINATIVE & FEMININE)
    if "Supr" in grammemes:  # крупнейший under крупный,
        return partial(_closest, wanted=NOMINATIVE & MASCULINE)
    if "ADJS" in grammemes and "Qual" not in grammemes:  # and должен under должный
        return lambda slot: next(at for at, other in _paradigm_of(slot).items() if "ADJS" in _TAGS[other].grammemes)
    return None


@cache
def _other_lemma_slot(slot: int) -> int:
    find = _lemma_finder(int(_TAG_OF_SLOT[slot]))
    return (find and find(slot)) or -1


def _rule(slot: Any, target: Any) -> tuple[Any, Any, Any, Any]:
    """What to put before a word, how much to drop from its start and its end, and what to put after it.

    It takes one slot, or an array of them.
    """
    dropped = _PREFIX_SIZES[_PREFIX_OF_SLOT[slot]], _ENDING_SIZES[_ENDING_OF_SLOT[slot]]
    return _PREFIXES[_PREFIX_OF_SLOT[target]], *dropped, _ENDINGS[_ENDING_OF_SLOT[target]]


def _applied(word: str, prefix: str, start: int, end: int, ending: str) -> str:
    return f"{prefix}{word[start : -end or None]}{ending}"


def _slots(found: Sequence[Collection[Slot]]) -> tuple[Ints, Ints, Ints]:
    """By slot: the list that it is from, its number, and that of its paradigm's first."""
    paradigm, place = np.fromiter(chain.from_iterable(chain.from_iterable(found)), np.int64).reshape(-1, 2).T
    first = _FIRST_SLOT.take(paradigm)
    return owners(np.fromiter(map(len, found), np.int64, len(found))), first + place, first


def _senses(word: Ints, spelled: Strings, slot: Ints, first: Ints) -> tuple[Senses, Ints]:
    """Merge the slots of each word by lemma and role. Also gives the sense of each slot."""
    tags, tag = numbered(_TAG_OF_SLOT.take(slot))
    role, grammar = mapped(_kind, (np.int64, 2), tags).T.take(tag, axis=1)
    target, odd = first.copy(), where(mapped(_lemma_finder, bool, tags).take(tag))
    target[odd] = np.maximum(first[odd], mapped(_other_lemma_slot, np.int64, slot[odd]))
    rule = _rule(slot, target)
    # Neighbouring slots mostly have one lemma, which is then made once.
    differs = np.logical_or.reduce(list(map(changes, (word, spelled, target, role, *rule[1:3]))))
    run = where(differs)
    lemma = mapped(_applied, object, *(column.take(run) for column in (spelled, *rule)))
    kept, sense = examples_of(
        hashes.chain(hashes.hash_keys(lemma.tolist()), (word << 4 | role).take(run).view(np.uint64))
    )
    sense, merged = sense.take(differs.cumsum() - 1), np.zeros(len(kept), np.int64)
    np.bitwise_or.at(merged, sense, grammar)
    return Senses(word.take(run[kept]), lemma.take(kept), role.take(run[kept]), merged, np.ones(len(kept))), sense


def known_senses(words: Strings) -> Senses:
    """Lower-case words' senses in the dictionary."""
    # Trying ё for е doubles the cost, and a long word that is found as written has no such twin that matters.
    found = [
        [(word, exact)] if (len(word) > 7 or "е" not in word) and (exact := _WORDS.get(word)) else _similar(word, _YO)
        for word in words.tolist()
    ]
    spellings = list(chain.from_iterable(found))
    spelling, slot, first = _slots([slots for _, slots in spellings])
    word = owners(np.fromiter(map(len, found), np.int64, len(found))).take(spelling).astype(np.int64)
    senses, sense = _senses(word, strings([spelled for spelled, _ in spellings]).take(spelling), slot, first)

    # For a word with several senses, the dictionary may say how often each tag was right.
    is_open = np.bincount(senses.word, minlength=len(words)) > 1
    odds = {key: value for spelled in words[is_open].tolist() for key, value in _TAG_ODDS.items(f"{spelled}:")}
    asked = where(is_open.take(word))
    keys = words.take(word[asked]) + mapped(_tag_suffix, object, _TAG_OF_SLOT.take(slot[asked]))
    seen = picked(odds, keys)
    weight = np.bincount(sense[asked], seen + 1, len(senses.word))
    has_odds = np.bincount(word[asked], seen, len(words)).take(senses.word) > 0
    return senses._replace(prior=np.where(has_odds, weight, 1.0))


@cache
def _tag_suffix(tag: int) -> str:
    return f":{_TAGS[tag]}"


def _guessed_slots(word: str) -> dict[Slot, int]:
    """The slots of dictionary words that end alike, with their counts."""
    return _slots_of_ending(word[1:][-_LONGEST_TELLING_ENDING:])


@lru_cache(50_000)
def _slots_of_ending(ending: str) -> dict[Slot, int]:
    slots: dict[Slot, int] = {}
    for start in range(len(ending)):
        for found in _DICTIONARY.prediction_suffixes_dawgs[0].similar_item_values(ending[start:], _YO):
            for count, paradigm, place in found:
                if _DICTIONARY.build_tag_info(paradigm, place).is_productive():
                    slots[paradigm, place] = slots.get((paradigm, place), 0) + count
        if slots:
            break
    return slots


def guessed_senses(words: Strings) -> Senses:
    """Lower-case words' senses by analogy, when the dictionary lacks them."""
    found = list(map(_guessed_slots, words.tolist()))
    word, slot, first = _slots(found)
    senses, sense = _senses(word.astype(np.int64), words.take(word), slot, first)
    return senses._replace(prior=np.bincount(sense, np.fromiter(chain.from_iterable(map(dict.values, found)), float)))


@lru_cache(100_000)
def first_lemma(word: str) -> str:
    """The lemma of pymorphy3's likeliest parse."""
    return str(_MORPH.parse(word)[0][2]) if _is_parsable(word) else word


@cache
def _inflection_rule(paradigm: int, place: int, role: int, now: int, wanted: int) -> tuple[Any, ...] | None:
    slot = int(_FIRST_SLOT[paradigm]) + place
    own_role, grammar = _kind(int(_TAG_OF_SLOT[slot]))
    if min(own_role, Role.NOUN) != min(role, Role.NOUN) or not grammar & now:
        return None
    return None if (target := _closest(slot, wanted)) is None else _rule(slot, target)


def inflected(word: str, role: int, now: int, wanted: int) -> str:
    """A lower-case noun or adjective that fills one of the cells `now`, put into the cell `wanted`."""
    slots = [(spelled, slot) for spelled, found in _similar(word, _YO) for slot in found]
    head, hyphen, tail = word.rpartition("-")
    if not slots and hyphen:
        return f"{head}-{inflected(tail, role, now, wanted)}"
    for spelled, slot in slots or [(word, slot) for slot in _guessed_slots(word)]:
        if rule := _inflection_rule(*slot, role, now, wanted):
            return _applied(spelled, *rule)
    return word
