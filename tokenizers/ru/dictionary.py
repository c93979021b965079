"""pymorphy3's dictionary, which files a word under slots: a paradigm and a place in it."""

import os
import re
import struct
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import pymorphy3
import pymorphy3_dicts_ru

from pipeline.arrays import Ints, Strings, bounds_of, mapped, owners, sizes_of, spread, strings

try:
    from dawg import BytesDAWG
except ImportError:  # pymorphy3 without its compiled extra
    from dawg_python import BytesDAWG

_MORPH = pymorphy3.MorphAnalyzer(pymorphy3_dicts_ru.get_path(), result_type=None)
_DICTIONARY = _MORPH.dictionary
_ENDINGS, _PREFIXES = strings(_DICTIONARY.suffixes), strings(_DICTIONARY.paradigm_prefixes)
_ENDING_SIZES, _PREFIX_SIZES = (mapped(len, np.int64, affixes) for affixes in (_ENDINGS, _PREFIXES))
TAGS, _YO = _DICTIONARY.gramtab, _MORPH.char_substitutes
# pymorphy3's own view of this file unpacks every slot into a tuple, which takes as long as finding the word.
_WORDS = BytesDAWG().load(os.path.join(_DICTIONARY.path, "words.dawg"))
_similar = _WORDS.similar_items
TAG_ODDS = _MORPH.prob_estimator.p_t_given_w
# A paradigm is a row of endings, then of tags, then of prefixes, each as numbers. Here all slots are numbered.
_FIRST_SLOT = bounds_of([len(row) // 3 for row in _DICTIONARY.paradigms])
_PLACES = sizes_of(_FIRST_SLOT)
ENDING_OF_SLOT, TAG_OF_SLOT, PREFIX_OF_SLOT = (
    np.frombuffer(b"".join(_DICTIONARY.paradigms), np.uint16).take(spread(3 * _FIRST_SLOT[:-1] + n * _PLACES, _PLACES))
    for n in range(3)
)

_LONGEST_TELLING_ENDING = 5
# pymorphy3's own guesser is exponential in the number of prefixes that a word starts with.
_is_parsable = re.compile(r"(?=.{1,40}$)[а-яё]+(?:-[а-яё]+){0,3}").fullmatch

Slot = bytes  # a paradigm and a place in it, packed as the dictionary has them
_SLOT = struct.Struct(">HH")


def paradigm_of(slot: int) -> dict[int, int]:
    """The slots of a slot's paradigm, with their tag numbers."""
    paradigm = int(_FIRST_SLOT.searchsorted(slot, "right"))
    first, end = _FIRST_SLOT[paradigm - 1 : paradigm + 1].tolist()
    return dict(enumerate(TAG_OF_SLOT[first:end].tolist(), first))


def rule(slot: Any, target: Any) -> tuple[Any, Any, Any, Any]:
    """What to put before a word, how much to drop from its start and its end, and what to put after it.

    It takes one slot, or an array of them.
    """
    dropped = _PREFIX_SIZES[PREFIX_OF_SLOT[slot]], _ENDING_SIZES[ENDING_OF_SLOT[slot]]
    return _PREFIXES[PREFIX_OF_SLOT[target]], *dropped, _ENDINGS[ENDING_OF_SLOT[target]]


def applied(word: str, prefix: str, start: int, end: int, ending: str) -> str:
    return f"{prefix}{word[start : -end or None]}{ending}"


def unpacked(found: Sequence[Collection[Slot]]) -> tuple[Ints, Ints, Ints]:
    """By slot: the list that it is from, its number, and that of its paradigm's first."""
    paradigm, place = np.frombuffer(b"".join(chain.from_iterable(found)), ">u2").reshape(-1, 2).T
    first = _FIRST_SLOT.take(paradigm)
    return owners(np.fromiter(map(len, found), np.int64, len(found))), first + place, first


def spellings(words: Strings) -> tuple[Ints, Strings, list[list[Slot]]]:
    """Each way that the dictionary spells the words, in their order: the word's number, the spelling and its slots."""
    # Trying ё for е doubles the cost, and a long word that is found as written has no such twin that matters.
    by_word = [
        [(word, exact)] if (len(word) > 7 or "е" not in word) and (exact := _WORDS.get(word)) else _similar(word, _YO)
        for word in words.tolist()
    ]
    found = list(chain.from_iterable(by_word))
    word = owners(np.fromiter(map(len, by_word), np.int64, len(by_word))).astype(np.int64)
    return word, strings([spelled for spelled, _ in found]), [slots for _, slots in found]


def guessed_slots(word: str) -> dict[Slot, int]:
    """The slots of dictionary words that end alike, with their counts."""
    return _slots_of_ending(word[1:][-_LONGEST_TELLING_ENDING:])


@lru_cache(50_000)
def _slots_of_ending(ending: str) -> dict[Slot, int]:
    slots: dict[Slot, int] = {}
    for start in range(len(ending)):
        for found in _DICTIONARY.prediction_suffixes_dawgs[0].similar_item_values(ending[start:], _YO):
            for count, paradigm, place in found:
                if _DICTIONARY.build_tag_info(paradigm, place).is_productive():
                    slot = _SLOT.pack(paradigm, place)
                    slots[slot] = slots.get(slot, 0) + count
        if slots:
            break
    return slots


@lru_cache(100_000)
def first_lemma(word: str) -> str:
    """The lemma of pymorphy3's likeliest parse."""
    return str(_MORPH.parse(word)[0][2]) if _is_parsable(word) else word


def slots_of(word: str) -> list[tuple[str, Slot]]:
    """Each slot of a word, with its spelling there."""
    return [(spelled, slot) for spelled, found in _similar(word, _YO) for slot in found]


def number_of(slot: Slot) -> int:
    paradigm, place = _SLOT.unpack(slot)
    return int(_FIRST_SLOT[paradigm] + place)
