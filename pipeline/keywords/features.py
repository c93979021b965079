"""How each term occurs in each document: the raw material of the keyword factors."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import CharTable, one_of
from pipeline.analysis.roles import ROLES, Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import (
    Flags,
    Floats,
    Ints,
    bounds_of,
    concatenated,
    owners,
    reduce_runs,
    rolled,
    sizes_of,
    spread,
    where,
)
from pipeline.counting.occurrences import Counted
from pipeline.counting.phrases import Phrases

# A term's kind is the highest that any of its words has. LOOSE is a noun that may prove to be a set phrase.
NAME, NOUN, OPINION, LOOSE = range(4)
KIND_NAMES = ("name", "noun", "opinion", "noun")
_KIND_OF_ROLE = np.full(ROLES, NOUN, np.uint8)
_KIND_OF_ROLE[[Role.NAME, Role.PERSON, Role.LINK]], _KIND_OF_ROLE[[Role.OPINION, Role.PREDICATE]] = NAME, OPINION
_NEVER_ALONE = 0.35  # what is left of a term all of whose occurrences are nested
_ends_sentence = one_of("\n\t.!?:…。")
_case_of = CharTable(lambda char: 1 + char.isupper(), np.uint8)


class TermFeatures(NamedTuple):
    """By pair."""

    shown: Ints  # the token of the occurrence to spell it from
    size: Ints  # in tokens; 0 for a bare number, or a word seen only inside others
    kind: Ints
    role_weight: Floats  # the factor `kind`
    whole: Floats  # the factor of that name, and so is the next
    rarity: Floats


class _Occurrences(NamedTuple):
    token: Ints
    size: Ints
    role_weight: Floats
    is_alone: Flags  # false for a sub-word or a number, which cannot be a keyword here


def sentence_starts(tokens: Tokens) -> Flags:
    """Quotes and dashes are looked through: only a name explains the capital in `в «Газпроме»`."""
    # A text ends in a line break, so what comes "before" the first token is a stop, as for any later document.
    is_mark = tokens.role == Role.MARK
    mark, is_stop = where(is_mark), np.zeros(len(is_mark), bool)
    is_stop[mark] = _ends_sentence(tokens.first_char.take(mark))
    opens: Flags = rolled(is_stop | (is_mark & rolled(is_stop, 1)), 1)
    return opens


def _longest_repeats(phrases: Phrases, role: Ints) -> Ints:
    """The size of the longest phrase that its document repeats and that starts at each token, or just before."""
    count = phrases.counted.counts.values
    repeated = where((count > 1).repeat(count) & ~phrases.is_loose)
    last = phrases.counted.place.take(repeated) + phrases.size.take(repeated) - 1
    repeated = repeated.compress(role.take(last) < Role.OPINION)  # a noun is whole beside its predicate
    longest = np.zeros(len(role) + 1, np.uint8)
    np.maximum.at(longest, phrases.counted.place.take(repeated) + 1, phrases.size.take(repeated))
    return np.maximum(longest[1:], longest[:-1])


class TokenFeatures:
    """What terms' features are made of, by token. Most are bytes, which stay in the processor's cache."""

    def __init__(self, tokens: Tokens, linked: Flags, phrases: Phrases) -> None:
        lexicon, role, style = tokens.lexicon, tokens.role, tokens.adapter.style
        self._role, self._phrases = role, phrases
        self._alone = style.roles.alone
        # The role of the word that continues a phrase on each side, or 0.
        self._left, self._right = rolled(role * linked, 1), rolled(role, -1) * linked
        self._right[:-1][(self._right[:-1] == Role.LINK) & (self._right[1:] >= Role.OPINION)] = 0  # as in 部屋が狭い
        self._whole = style.wholeness
        self._longest_repeat = _longest_repeats(phrases, role)
        self.opens_sentence = sentence_starts(tokens)
        self._oddness = lexicon.oddness[tokens.reading]
        self._capitals = _case_of(tokens.first_char) + _case_of(tokens.last_char)
        self._rarity = lexicon.rarity[tokens.reading]

    def of_pairs(self, words: Counted) -> TermFeatures:
        """Those of the words, then those of the phrases."""
        phrases, size, weight, is_loose = self._phrases
        role = self._role.take(token := words.place >> 1)
        is_alone = (words.place & 1 == 0) & (role != Role.NUMBER)
        of_words = _Occurrences(token, np.ones(len(token), np.uint8), self._alone.take(role * is_alone), is_alone)
        every = concatenated([of_words, _Occurrences(phrases.place, size, weight, np.ones(len(size), bool))])
        count = np.concatenate((words.counts.values, phrases.counts.values))
        features = self._summed(count, np.concatenate((words.bounds[:-1], phrases.bounds[:-1] + len(token))), every)
        features.kind[len(words.counts.values) :][is_loose.take(phrases.bounds[:-1])] = LOOSE
        return features

    def _summed(self, count: Ints, firsts: Ints, every: _Occurrences) -> TermFeatures:
        is_nested = self._longest_repeat.take(every.token) > every.size
        sides = self._left.take(every.token) * np.uint8(ROLES) + self._right.take(every.token + (every.size - 1))
        whole = self._whole.take(is_nested * np.int16(ROLES**2) + sides) * every.is_alone
        shown, size, role_weight, is_ever_alone, pair_whole = (column.take(firsts) for column in (*every, whole))
        # Most pairs occur once, and are done.
        repeats = where(count > 1)
        count = count.take(repeats)
        occurrence, bounds, pair = spread(firsts.take(repeats), count), bounds_of(count), owners(count)
        repeated = _Occurrences(*(column.take(occurrence) for column in every))
        alone_count, nested_count = (
            sizes_of(bounds_of(flags).take(bounds)) for flags in (repeated.is_alone, is_nested.take(occurrence))
        )
        role_weight[repeats] = np.bincount(pair, repeated.role_weight) / np.maximum(alone_count, 1)
        pair_whole[repeats] = np.bincount(pair, whole.take(occurrence)) / count
        pair_whole[repeats.compress(nested_count == count)] *= _NEVER_ALONE
        is_ever_alone[repeats] = alone_count > 0
        shown[repeats] = self._most_typical(repeated, pair, count)
        kind = reduce_runs(np.maximum, _KIND_OF_ROLE.take(self._role), shown, size)
        rarity = reduce_runs(np.add, self._rarity, shown, size) / size
        return TermFeatures(shown.astype(np.int32), size * is_ever_alone, kind, role_weight, pair_whole, rarity)

    def _most_typical(self, found: _Occurrences, pair: Ints, count: Ints) -> Ints:
        """Each pair's least odd occurrence; of those, one in mid-sentence, with the usual capitals, and early."""
        capitals, oddness = (
            reduce_runs(np.add, column, found.token, found.size) for column in (self._capitals, self._oddness)
        )
        # Just under the mean, so that a tie goes to the lower case.
        usual = (np.bincount(pair, capitals) / count - 0.1).astype(np.float32).take(pair)
        flaws = (oddness + ~found.is_alone * np.uint8(32)) * 2 + self.opens_sentence.take(found.token)
        penalty = (np.abs(capitals - usual) * 16).astype(np.int32) + flaws * np.int32(1024)
        least = np.full(len(count), 1 << 62)
        np.minimum.at(least, pair, penalty.astype(np.int64) << 32 | found.token)
        return least.astype(np.int32)  # the low half
