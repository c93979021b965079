"""A word's grammar bits: a letter for each of the patterns that find units, and some flags."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import NO_UNITS, Units, find_runs, joined_keys
from pipeline.arrays import Flags, Ints, first_that_applies, integers, strings, where

from ..letters import is_any

# The low bytes. Three hold letters, and the last a small number.
TRANSLITERATION, OPINION, COMPOUND, NAME_EVIDENCE = range(4)
_BREAK, _ANY_OTHER = ord(","), ord("-")
_ALL_BREAKS = int.from_bytes(bytes([_BREAK] * 3))
_PREDICATES = "aokv"  # letters of opinions.py

NAME_RARITY = 1.15  # about that of a word which the dictionary lacks


class Flag:
    (
        TITLE,  # 总统, 教授
        BEFORE_NAME,  # a word that a person often follows: a title, 会见, the comma of a list
        AFTER_NAME,  # or comes before: a title, 说, 等
        BESIDE_NAME,  # one that tells less, on either side: 和, 的
        AFTER_NOUN,  # 的, or a full stop
        SURNAME,  # alone
        RARE_SURNAME,  # mostly a function word: 和, 于
        OPENS_NAME,  # a surname with more of the name
        LONG_SURNAME,  # it starts with one of two characters
        AFTER_GLUED_WORD,  # the surname is its second character: 对王
        GIVEN_NAME,  # or a piece of one
        MAY_BE_CUT,  # its last character may be another word: 明说
        MAY_BE_NAME,  # a guess of jieba's, or a rare word that it takes for a person
        PROPER,  # any name
        PLACE,
        ALIAS,  # a name that is counted as another: 北京市
        NUMERAL,  # or the 中 of 中法, which takes a character in the same way
        MEASURE,  # after a numeral: 条, or a guess of jieba's that starts with it
        ENDING,  # a suffix that is no word alone: 型, 性
        ATTRIBUTE,  # a noun that only describes a noun after it: 关键性
        WEAK_PREFIX,  # one that needs a real noun: 新能源 and 俄军舰, but not 新局面 or 俄进攻
        HIDDEN_NOUN,  # one that the dictionary takes for a numeral
        SUBJECT,  # of an opinion
        VERB,  # one that the dictionary does not know as a noun too
        VERBAL_NOUN,  # and one that it does
        COMMA,
        BEFORE_VERB,  # an adverb, an auxiliary, a subject
        AFTER_VERB,  # 了, or the start of an object
    ) = (1 << bit for bit in range(32, 60))


def lettered(*rules: tuple[Flags, str]) -> Ints:
    """For each word, the letter of the first rule that holds."""
    return first_that_applies([(applies, ord(letter)) for applies, letter in rules], _ANY_OTHER)


def packed(low_bytes: Sequence[Ints], flags: dict[int, Flags]) -> Ints:
    places = [1 << 8 * byte for byte in range(len(low_bytes))]
    grammar: Ints = np.array([*places, *flags]) @ (np.array([*low_bytes, *flags.values()]) & 0xFF)
    return grammar


class Runs(NamedTuple):
    """The matches of a pattern."""

    first: Ints
    size: Ints
    words: list[str]  # the keys of each, with tabs between: the key of a synonym may hold a space
    shape: list[str]  # its letters


class Found(NamedTuple):
    """The unit in a run."""

    key: str
    role: int  # 0 if it has none
    skipped: int = 0  # tokens at its start that are no part of the unit
    left_over: int = 0  # and at its end
    keeps_words: bool = True
    spare_start: int = 0
    spare_end: int = 0


def units_in(runs: Runs, found: list[Found], grammar: int = 0, rarity: float = 1.0) -> Units:
    if not found:
        return NO_UNITS
    key, *traits = zip(*found, strict=True)
    role, skipped, left_over, keeps_words, spare_start, spare_end = integers(chain(*traits)).reshape(len(traits), -1)
    first, size = runs.first + skipped, runs.size - skipped - left_over
    return Units(first, size, strings(key), role, grammar, 0, rarity, keeps_words > 0, spare_start, spare_end)


class Sentences:
    """Tokens with their grammar, to look for patterns in. A space counts as a comma, as it does for a reader."""

    def __init__(self, tokens: Tokens) -> None:
        lexicon, reading = tokens.lexicon, tokens.reading
        self.tokens, self.grammar = tokens, lexicon.grammar[reading].astype("<i8", copy=False)
        listed = where((tokens.word != lexicon.word[reading]) | (tokens.role != lexicon.role[reading]))
        if len(listed):
            self._obey_lists(listed)
        self.touches_next = np.append(tokens.end[:-1] == tokens.start[1:], True)
        # By place in a line of letters, in which each space has one too.
        after_space = where(~self.touches_next) + 1
        self._spaces = after_space + np.arange(len(after_space))
        self._is_token = np.ones(len(reading) + len(after_space), bool)
        self._is_token[self._spaces] = False

    def _obey_lists(self, listed: Ints) -> None:
        """No unit takes in a listed word. But 不 on a stop list still negates, and a synonym can be negated."""
        role, own_role = self.tokens.role[listed], self.tokens.lexicon.role[self.tokens.reading[listed]]
        letter = self.byte(OPINION)[listed]
        self.grammar[listed[(role != Role.STOP) | (own_role > Role.OTHER)]] = _ALL_BREAKS
        is_predicate = (role == own_role) & is_any(letter, _PREDICATES)
        self.byte(OPINION)[listed[is_predicate]] = letter[is_predicate]

    def have(self, token: Ints, flag: int) -> Flags:
        flags: Flags = (self.grammar.take(token, mode="wrap") & flag).astype(bool)
        return flags

    def flagged(self, flag: int) -> Ints:
        return where((self.grammar & flag).astype(bool))

    def byte(self, which: int) -> Ints:
        return self.grammar.view(np.uint8)[which::8]

    def find(self, pattern: re.Pattern[bytes], which: int, with_word_before: str = " ") -> Runs:
        """A match that starts with a letter of `with_word_before` takes the word before it in too."""
        letters = np.full(len(self._is_token), _BREAK, np.uint8)
        letters[self._is_token] = self.byte(which)
        place, size = find_runs(pattern, letters)
        if not len(place):
            return Runs(place, size, [], [])
        takes_more = is_any(letters.take(place), with_word_before)
        place, size = place - takes_more, size + takes_more
        first, line = place - self._spaces.searchsorted(place), letters.tobytes().decode()
        shapes = [line[start:end] for start, end in zip(place.tolist(), (place + size).tolist(), strict=True)]
        return Runs(first, size, joined_keys(self.tokens, first, size, "\t").tolist(), shapes)
