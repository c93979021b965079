"""How each term occurs in each document: the raw material of the keyword factors."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import CharTable, one_of
from pipeline.analysis.contract import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Floats, Ints, bounds_of, reduce_runs, sizes_of, spread, where
from pipeline.counting.occurrences import Counted
from pipeline.counting.phrases import Phrases, by_role

_USER_TERM_WEIGHT = 4.0
_ends_sentence = one_of("\n\t.!?:…。")
_ROLES = Role.TERM + 1
_case_of = CharTable(lambda char: 1 + char.isupper(), np.uint8)


class TermFeatures(NamedTuple):
    """By pair."""

    first: Ints  # the token of its first occurrence
    shown: Ints  # the token of the occurrence to spell it from
    size: Ints  # in tokens; 0 for a bare number, or a word seen only inside others
    kind: Floats  # these three are the factors of the same names
    whole: Floats
    rarity: Floats


class _Occurrences(NamedTuple):
    token: Ints
    size: Ints
    kind: Floats
    is_alone: Flags  # false for a sub-word or a number, which cannot be a keyword here


def sentence_starts(tokens: Tokens) -> Flags:
    """Quotes and dashes are looked through: only a name explains the capital in `в «Газпроме»`."""
    # A text ends in a line break, so what comes "before" the first token is a stop, as for any later document.
    is_mark = tokens.role == Role.MARK
    mark, is_stop = where(is_mark), np.zeros(len(is_mark), bool)
    is_stop[mark] = _ends_sentence(tokens.first_char.take(mark))
    opens: Flags = np.roll(is_stop | (is_mark & np.roll(is_stop, 1)), 1)
    return opens


def _longest_repeats(phrases: Phrases, tokens: int) -> Ints:
    """The size of the longest phrase that its document repeats and that starts at each token, or just before."""
    count = phrases.counted.counts.values
    repeated = where((count > 1).repeat(count))
    longest = np.zeros(tokens + 1, np.uint8)
    np.maximum.at(longest, phrases.counted.place.take(repeated) + 1, phrases.size.take(repeated))
    return np.maximum(longest[1:], longest[:-1])


class TokenFeatures:
    """What terms' features are made of, by token. Most are bytes, which stay in the processor's cache."""

    def __init__(self, tokens: Tokens, linked: Flags, phrases: Phrases) -> None:
        lexicon, role, style = tokens.lexicon, tokens.role, tokens.adapter.style
        self._role, self._phrases = role, phrases
        self._alone = by_role({**style.alone, "term": _USER_TERM_WEIGHT})
        # The role of the word that continues a phrase on each side, or 0.
        self._left, self._right = np.roll(role * linked, 1), np.roll(role, -1) * linked
        # By nesting, left role and right role.
        self._whole = np.multiply.outer(
            np.array((1, style.nested), np.float32), np.outer(by_role(style.cut_left, 1), by_role(style.cut_right, 1))
        )
        self._never_alone = style.never_alone
        self._longest_repeat = _longest_repeats(phrases, len(role))
        self.opens_sentence = sentence_starts(tokens)
        self._oddness = lexicon.oddness[tokens.reading]
        self._capitals = _case_of(tokens.first_char) + _case_of(tokens.last_char)
        self._rarity = lexicon.rarity[tokens.reading]

    def of_words(self, words: Counted) -> TermFeatures:
        role = self._role.take(token := words.place >> 1)
        is_alone = (words.place & 1 == 0) & (role != Role.NUMBER)
        return self._summed(
            words, _Occurrences(token, np.ones(len(token), np.uint8), self._alone.take(role * is_alone), is_alone)
        )

    def of_phrases(self) -> TermFeatures:
        counted, size, kind = self._phrases
        return self._summed(counted, _Occurrences(counted.place, size, kind, np.ones(len(size), bool)))

    def _summed(self, counted: Counted, found: _Occurrences) -> TermFeatures:
        count, firsts = counted.counts.values, counted.bounds[:-1]
        token, size, kind, is_alone = found
        is_nested = self._longest_repeat.take(token) > size
        sides = self._left.take(token) * np.uint8(_ROLES) + self._right.take(token + (size - 1))
        whole = self._whole.take(is_nested * np.int16(_ROLES**2) + sides) * is_alone
        first, pair_size, pair_kind, pair_whole, is_ever_alone = (
            column.take(firsts) for column in (token, size, kind, whole, is_alone)
        )
        # Most pairs occur once, and are done.
        repeats = where(count > 1)
        count, shown = count.take(repeats), first.copy()
        occurrence, bounds = spread(firsts.take(repeats), count), bounds_of(count)
        found, pair = _Occurrences(*(column.take(occurrence) for column in found)), np.arange(len(count)).repeat(count)
        alone_count, nested_count = (
            sizes_of(bounds_of(flags).take(bounds)) for flags in (found.is_alone, is_nested.take(occurrence))
        )
        pair_kind[repeats] = np.bincount(pair, found.kind) / np.maximum(alone_count, 1)
        pair_whole[repeats] = np.bincount(pair, whole.take(occurrence)) / count
        pair_whole[repeats.compress(nested_count == count)] *= self._never_alone
        is_ever_alone[repeats] = alone_count > 0
        shown[repeats] = self._most_typical(found, pair, count)
        rarity = reduce_runs(np.add, self._rarity, shown, pair_size) / pair_size
        return TermFeatures(
            first.astype(np.int32), shown.astype(np.int32), pair_size * is_ever_alone, pair_kind, pair_whole, rarity
        )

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
