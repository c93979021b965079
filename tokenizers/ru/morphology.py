"""Russian words' lemmas, grammar and inflection.

`MorphAnalyzer.parse` expands the dictionary's slots one word at a time; here the slots of many words are expanded
together, in arrays, several times faster.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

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
    only_rows,
    picked,
    spread,
    where,
)

from . import dictionary as d
from .dictionary import Slot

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
        return only_rows(self, kept)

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
    grammemes = d.TAGS[tag_number].grammemes
    role, grammar = next((_KINDS[name] for name in _KINDS.keys() & grammemes), (Role.OTHER, 0))
    for case in _CASES.keys() & grammemes if grammar else ():
        grammar |= next((cells for name, cells in _COLUMNS.items() if name in grammemes), 0b111) << 4 * _CASES[case]
    for grammeme in _FLAGS.keys() & grammemes:
        grammar |= _FLAGS[grammeme]
    if role == Role.NOUN and grammar & (PERSON | PLACE):
        role = Role.NAME
    return (Role.OTHER if "Apro" in grammemes else role), grammar


def _closest(slot: int, wanted: int) -> int | None:
    """Of the forms in a wanted cell, the one that keeps the word's tense, voice and degree."""
    tags = d.paradigm_of(slot)
    grammemes = d.TAGS[tags[slot]].grammemes
    fitting = [at for at, tag in tags.items() if _kind(tag)[1] & wanted]
    return min(
        fitting, key=lambda at: (len(d.TAGS[tags[at]].grammemes ^ grammemes), at > slot, abs(at - slot)), default=None
    )


@cache
def _lemma_finder(tag: int) -> Callable[[int], int | None] | None:
    """How to find the lemma's slot, for the tags whose lemma is not the first form of their paradigm."""
    grammar, grammemes = _kind(tag)[1], d.TAGS[tag].grammemes
    if grammar & PERSON and grammar & FEMININE:  # the dictionary files Смирнова under Смирнов,
        return partial(_closest, wanted=NOMINATIVE & FEMININE)
    if "Supr" in grammemes:  # крупнейший under крупный,
        return partial(_closest, wanted=NOMINATIVE & MASCULINE)
    if "ADJS" in grammemes and "Qual" not in grammemes:  # and должен under должный
        return lambda slot: next(at for at, other in d.paradigm_of(slot).items() if "ADJS" in d.TAGS[other].grammemes)
    return None


@cache
def _other_lemma_slot(slot: int) -> int:
    find = _lemma_finder(int(d.TAG_OF_SLOT[slot]))
    return (find and find(slot)) or -1


def _senses(word: Ints, spelled: Strings, found: Sequence[Collection[Slot]]) -> tuple[Senses, Ints, Ints]:
    """Merge the slots of each word's spellings by lemma and role. Also gives each slot's sense and tag."""
    spelling, slot, first = d.unpacked(found)
    slot_tag = d.TAG_OF_SLOT.take(slot)
    tags, tag = numbered(slot_tag)
    role, grammar = mapped(_kind, (np.int64, 2), tags).T.take(tag, axis=1)
    target, odd = first.copy(), where(mapped(_lemma_finder, bool, tags).take(tag))
    target[odd] = np.maximum(first[odd], mapped(_other_lemma_slot, np.int64, slot[odd]))
    # Neighbouring slots mostly have one lemma, which is then made once.
    affixes = d.PREFIX_OF_SLOT.take(slot), d.ENDING_OF_SLOT.take(slot)
    differs = np.logical_or.reduce(list(map(changes, (spelling, target, role, *affixes))))
    spelling, slot, target, role = (column.compress(differs) for column in (spelling, slot, target, role))
    word, lemma = word.take(spelling), mapped(d.applied, object, spelled.take(spelling), *d.rule(slot, target))
    kept, sense = examples_of(hashes.chain(hashes.hash_keys(lemma.tolist()), (word << 4 | role).astype(np.uint64)))
    sense, merged = sense.take(differs.cumsum() - 1), np.zeros(len(kept), np.int64)
    np.bitwise_or.at(merged, sense, grammar)
    return Senses(word.take(kept), lemma.take(kept), role.take(kept), merged, np.ones(len(kept))), sense, slot_tag


def known_senses(words: Strings) -> Senses:
    """Lower-case words' senses in the dictionary."""
    senses, sense, tag = _senses(*d.spellings(words))
    word = senses.word.take(sense)

    # For a word with several senses, the dictionary may say how often each tag was right.
    is_open = np.bincount(senses.word, minlength=len(words)) > 1
    odds = {key: value for spelled in words[is_open].tolist() for key, value in d.TAG_ODDS.items(f"{spelled}:")}
    asked = where(is_open.take(word))
    keys = words.take(word[asked]) + mapped(_tag_suffix, object, tag[asked])
    seen = picked(odds, keys)
    weight = np.bincount(sense[asked], seen + 1, len(senses.word))
    has_odds = np.bincount(word[asked], seen, len(words)).take(senses.word) > 0
    return senses._replace(prior=np.where(has_odds, weight, 1.0))


@cache
def _tag_suffix(tag: int) -> str:
    return f":{d.TAGS[tag]}"


def guessed_senses(words: Strings) -> Senses:
    """Lower-case words' senses by analogy, when the dictionary lacks them."""
    found = list(map(d.guessed_slots, words.tolist()))
    senses, sense, _ = _senses(np.arange(len(words)), words, found)
    return senses._replace(prior=np.bincount(sense, np.fromiter(chain.from_iterable(map(dict.values, found)), float)))


@cache
def _inflection_rule(packed: Slot, role: int, now: int, wanted: int) -> tuple[Any, ...] | None:
    slot = d.number_of(packed)
    own_role, grammar = _kind(int(d.TAG_OF_SLOT[slot]))
    if min(own_role, Role.NOUN) != min(role, Role.NOUN) or not grammar & now:
        return None
    return None if (target := _closest(slot, wanted)) is None else d.rule(slot, target)


@lru_cache(50_000)
def inflected(word: str, role: int, now: int, wanted: int) -> str:
    """A lower-case noun or adjective that fills one of the cells `now`, put into the cell `wanted`."""
    slots = d.slots_of(word)
    head, hyphen, tail = word.rpartition("-")
    if not slots and hyphen:
        return f"{head}-{inflected(tail, role, now, wanted)}"
    for spelled, slot in slots or [(word, slot) for slot in d.guessed_slots(word)]:
        if rule := _inflection_rule(slot, role, now, wanted):
            return d.applied(spelled, *rule)
    return word
