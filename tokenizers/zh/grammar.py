"""A word's grammar bits: a letter for each of the patterns that find units, and some flags."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import find_runs, joined_keys
from pipeline.arrays import Flags, Ints, where

# The patterns, by the byte that holds their letter.
TRANSLITERATION, OPINION, COMPOUND = range(3)
_BREAK, _ANY_OTHER = ord(","), ord("-")
ALL_BREAKS = int.from_bytes(bytes([_BREAK] * 3))

(
    TITLE,  # 总统, 教授
    BEFORE_NAME,  # a word that a person often follows: a title, 会见, the comma of a list
    AFTER_NAME,  # or comes before: a title, 说, 等
    AFTER_NOUN,  # 的, or a full stop
    SURNAME,  # alone
    OPENS_NAME,  # a surname with more of the name, or with a word glued before it
    GIVEN_NAME,  # or a piece of one
    MAY_BE_NAME,  # a guess of jieba's, or a rare word that it takes for a person
    PROPER,  # any name
    PLACE,
    NUMERAL,
    MEASURE,  # after a numeral: 条, or a guess of jieba's that starts with it
    SUBJECT,  # of an opinion
    VERB,  # one that the dictionary does not know as a noun too
    BEFORE_VERB,  # an adverb, an auxiliary, a subject
    AFTER_VERB,  # 了, or the start of an object
) = (1 << bit for bit in range(24, 40))


def lettered(*rules: tuple[Flags, str]) -> Ints:
    """For each word, the letter of the first rule that holds."""
    letters = np.full(len(rules[0][0]), _ANY_OTHER)
    for applies, letter in reversed(rules):
        letters[applies] = ord(letter)
    return letters


def packed(letters: Sequence[Ints], flags: dict[int, Flags]) -> Ints:
    """The grammar of some words, from their letters in the order of the patterns."""
    places = [1 << 8 * pattern for pattern in range(len(letters))]
    grammar: Ints = np.array([*places, *flags]) @ np.array([*letters, *flags.values()])
    return grammar


class Unit(NamedTuple):
    """One row of `pipeline.analysis.units.Units`."""

    first: int
    size: int
    key: str
    role: int
    grammar: int = 0
    oddness: int = 0
    rarity: float = 1.0
    keeps_words: bool = True
    spare_start: int = 0
    spare_end: int = 0


class Sentences:
    """Tokens with their grammar, to look for patterns in. A space counts as a comma, as it does for a reader."""

    def __init__(self, tokens: Tokens) -> None:
        lexicon, reading = tokens.lexicon, tokens.reading
        self.tokens, self.grammar = tokens, lexicon.grammar[reading]
        # The user's lists have the last word, but 不 on a stop list still negates.
        is_listed = (tokens.word != lexicon.word[reading]) | (tokens.role != lexicon.role[reading])
        listed = where(is_listed)
        is_function_word = (tokens.role.take(listed) == Role.STOP) & (lexicon.role[reading.take(listed)] <= Role.OTHER)
        self.grammar[listed[~is_function_word]] = ALL_BREAKS
        self.touches_next = np.append(tokens.end[:-1] == tokens.start[1:], True)
        self._after_space = where(~self.touches_next) + 1

    def words(self, first: Ints, size: Ints) -> list[str]:
        """The keys of each run, with spaces between."""
        return list(joined_keys(self.tokens, first, size, " "))

    def letters(self, which: int) -> Ints:
        return self.grammar.astype("<i8", copy=False).view(np.uint8)[which::8]

    def find(self, pattern: re.Pattern[bytes], which: int) -> Iterator[tuple[int, str, str]]:
        """The first token, the words and the letters of each match."""
        letters = self.letters(which)
        if len(self._after_space):
            letters = np.insert(letters, self._after_space, _BREAK)
        place, size = find_runs(pattern, letters)
        if not len(place):
            return iter(())
        first = place - (self._after_space + np.arange(len(self._after_space))).searchsorted(place)
        line = letters.tobytes().decode()
        shapes = map(line.__getitem__, map(slice, place.tolist(), (place + size).tolist()))
        return zip(first.tolist(), self.words(first, size), shapes, strict=True)
