"""How each term occurs in each document: the raw material of the keyword factors."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pipeline.analysis.contract import KeywordStyle, Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Floats, Ints, distinct, owners, where
from pipeline.counting.occurrences import Counted
from pipeline.counting.phrases import Phrases, by_role
from pipeline.text.chars import CharTable, codes_of

_USER_TERM_WEIGHT = 4.0
_SENTENCE_ENDS = codes_of("\n\t.!?:…。")
_OCCURRENCES_AT_ONCE = 1 << 15  # their temporaries stay in the processor's cache
_RARITY_UNIT = 1024
_case_of = CharTable(lambda char: 1 + char.isupper(), np.uint8)


class Sightings(NamedTuple):
    """By pair."""

    first: Ints  # the token of its first occurrence
    shown: Ints  # the token of the occurrence to spell it from
    size: Ints  # in tokens; 0 for a bare number, or a word seen only inside others
    kind: Floats
    whole: Floats
    rarity: Floats


class _Occurrences(NamedTuple):
    token: Ints
    size: Ints
    kind: Floats
    is_own: Flags  # false for a sub-word or a number, which cannot be a keyword here


def _running_sum(values: Ints) -> Ints:
    """Integers, so that a phrase's sum is the same anywhere in a batch. Overflow cancels in a difference."""
    sums = np.zeros(len(values) + 1, np.int32)
    np.add.accumulate(values, out=sums[1:], dtype=np.int32)
    return sums


def sentence_starts(tokens: Tokens) -> Flags:
    """Quotes and dashes are looked through: only a name explains the capital in `в «Газпроме»`."""
    mark = where(tokens.role == Role.MARK)
    is_stop = np.isin(tokens.first_char.take(mark), _SENTENCE_ENDS)
    is_stop[1:] |= is_stop[:-1] & (mark[1:] == mark[:-1] + 1)
    opens = np.zeros(len(tokens.role) + 1, bool)
    opens[0] = opens[mark.compress(is_stop) + 1] = True
    return opens[:-1]


def _longest_repeats(phrases: Phrases, tokens: int) -> Ints:
    """The size of the longest phrase that its document repeats and that starts at each token, or just before."""
    count = phrases.counted.counts.count
    repeated = phrases.counted.place.compress((count > 1).repeat(count))
    longest = np.zeros(tokens + 1, np.uint8)
    np.maximum.at(longest, phrases.token.take(repeated) + 1, phrases.size.take(repeated))
    return np.maximum(longest[1:], longest[:-1])


class Tracks:
    """What sightings are made of, by token."""

    def __init__(self, tokens: Tokens, style: KeywordStyle, linked: Flags, phrases: Phrases) -> None:
        lexicon, role, left = tokens.lexicon, tokens.role, where(linked)
        self._role, self._phrases = role, phrases
        self._alone = by_role({**style.alone, Role.TERM: _USER_TERM_WEIGHT})
        self._whole_left, self._whole_right = np.ones((2, len(role)), np.float32)
        self._whole_left[left + 1] = by_role(style.cut_left, 1).take(role.take(left))
        self._whole_right[left] = by_role(style.cut_right, 1).take(role.take(left + 1))
        self._never_alone = style.never_alone
        self._nesting = np.array((1, style.nested), np.float32)
        self._longest_repeat = _longest_repeats(phrases, len(role))
        self.opens_sentence = sentence_starts(tokens)
        self._oddness = _running_sum(lexicon.oddness[tokens.reading])
        self._capitals = _running_sum(_case_of(tokens.first_char) + _case_of(tokens.last_char))
        self._rarity = _running_sum((lexicon.rarity[tokens.reading] * _RARITY_UNIT).astype(np.int32))

    def of_words(self, words: Counted) -> list[Sightings]:
        def occurrences(place: Ints) -> _Occurrences:
            role = self._role.take(token := place >> 1)
            is_own = (place & 1 == 0) & (role != Role.NUMBER)
            return _Occurrences(token, np.ones(len(token), np.uint8), self._alone.take(role), is_own)

        return self._in_chunks(words, occurrences)

    def of_phrases(self) -> list[Sightings]:
        def occurrences(place: Ints) -> _Occurrences:
            token, size, kind = (
                own.take(place) for own in (self._phrases.token, self._phrases.size, self._phrases.kind)
            )
            return _Occurrences(token, size, kind, np.ones(len(place), bool))

        return self._in_chunks(self._phrases.counted, occurrences)

    def _in_chunks(self, counted: Counted, occurrences: Callable[[Ints], _Occurrences]) -> list[Sightings]:
        bounds, count = counted.bounds, counted.counts.count
        cuts = distinct(bounds.searchsorted(np.arange(0, bounds[-1], _OCCURRENCES_AT_ONCE))).tolist()
        return [
            self._summed(
                occurrences(counted.place[bounds[low] : bounds[high]]), count[low:high], bounds[low:high] - bounds[low]
            )
            for low, high in pairwise([*(cuts or [0]), len(count)])
        ]

    def _summed(self, seen: _Occurrences, count: Ints, firsts: Ints) -> Sightings:
        token, size = seen.token, seen.size
        whole = self._whole_left.take(token) * self._whole_right.take(token + size - 1) * seen.is_own
        is_nested = self._longest_repeat.take(token) > size
        whole *= self._nesting.take(is_nested.view(np.uint8))
        kind = seen.kind * seen.is_own
        first, pair_size, pair_kind, pair_whole, has_own = (
            own.take(firsts) for own in (token, size, kind, whole, seen.is_own)
        )
        # Most pairs occur once, and are done.
        repeats, at = where(count > 1), where((count > 1).repeat(count))
        pair, shown = owners(count.take(repeats)).astype(np.int64), first.astype(np.int32)
        own_count = np.bincount(pair, seen.is_own.take(at))
        pair_kind[repeats] = np.bincount(pair, kind.take(at)) / np.maximum(own_count, 1)
        pair_whole[repeats] = np.bincount(pair, whole.take(at)) / count.take(repeats)
        pair_whole[repeats[np.bincount(pair, ~is_nested.take(at)) == 0]] *= self._never_alone
        has_own[repeats] = own_count > 0
        shown[repeats] = self._most_typical(_Occurrences(*(own.take(at) for own in seen)), pair, count.take(repeats))
        rarity = (
            (self._rarity.take(shown + pair_size) - self._rarity.take(shown)).astype(np.float32)
            / pair_size
            / _RARITY_UNIT
        )
        return Sightings(first.astype(np.int32), shown, pair_size * has_own, pair_kind, pair_whole, rarity)

    def _most_typical(self, seen: _Occurrences, pair: Ints, count: Ints) -> Ints:
        """Each pair's least odd occurrence; of those, one in mid-sentence, with the usual capitals, and early."""
        token, end = seen.token, seen.token + seen.size
        capitals = self._capitals.take(end) - self._capitals.take(token)
        # Just under the mean, so that a tie goes to the lower case.
        usual = (np.bincount(pair, capitals) / count - 0.1).astype(np.float32).take(pair)
        penalty = (np.abs(capitals - usual) * 16).astype(np.int64) + (self.opens_sentence.take(token) << 10)
        penalty += (self._oddness.take(end) - self._oddness.take(token) + 32 * ~seen.is_own) << 11
        least = np.full(len(count), 1 << 62)
        np.minimum.at(least, pair, penalty << 32 | token)
        return least.astype(np.int32)  # the low half
