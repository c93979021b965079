"""Sheets: all that keywords need of a batch, kept between the counting pass and the scoring pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.analysis.contract import Role
from pipeline.analysis.languages import Share, shares
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Floats, Hashes, Ints, bounds_of, where
from pipeline.counting.counts import Counts, Frequencies, merge_frequencies
from pipeline.counting.occurrences import Counted, Vocabulary, count_words
from pipeline.counting.phrases import Phrases, by_role, count_phrases, links
from pipeline.options import Analysis
from pipeline.text.chars import codes_of

_USER_TERM_WEIGHT = 4.0
_SENTENCE_ENDS = codes_of("\n\t.!?:…。")
_LONGEST_TITLE = 40  # tokens


class Sightings(NamedTuple):
    """By pair: how a term occurs in a document."""

    first: Ints  # the token of its first occurrence
    shown: Ints  # the token of the occurrence to spell it from
    size: Ints  # in tokens; 0 for a bare number, or a word seen only inside others
    kind: Floats
    whole: Floats
    rarity: Floats


@dataclass(frozen=True)
class Sheet:
    """The documents of a batch that share a language."""

    lang: str
    docs: Ints  # their places in the batch
    counts: Counts  # the words' rows, then the phrases'
    word_pairs: int  # how many pairs are words
    sightings: Sightings
    text: str
    doc_bounds: Ints  # of each document's tokens
    title_end: Ints  # by document, the token that ends its title; its first token if it has none
    start: Ints  # by token, and so are the next three
    end: Ints
    word: Ints
    opens_sentence: Flags
    hashes: Hashes  # by word, and so are the keys, which are kept only if spelling needs them
    keys: list[str]

    @property
    def length(self) -> Ints:
        words = slice(self.word_pairs)
        return np.bincount(self.counts.doc[words], self.counts.count[words], len(self.docs)).astype(np.int64)

    @property
    def distinct(self) -> Ints:
        return np.bincount(self.counts.doc[: self.word_pairs], minlength=len(self.docs))


class _Tracks:
    """What the sightings are made of, by token."""

    def __init__(self, share: Share, linked: Flags, phrases: Phrases) -> None:
        tokens, style = share.tokens, share.analyser.adapter.style
        lexicon, role = tokens.lexicon, tokens.role
        self.alone = by_role({**style.alone, Role.TERM: _USER_TERM_WEIGHT}).take(role)
        self.whole_left, self.whole_right = np.ones((2, len(role)), np.float32)
        left = where(linked)
        self.whole_left[left + 1] = by_role(style.cut_left, 1).take(role.take(left))
        self.whole_right[left] = by_role(style.cut_right, 1).take(role.take(left + 1))
        self.nesting = np.array((1, style.nested), np.float32)
        self.longest_repeat = _longest_repeats(phrases, len(role))
        self.opens_sentence = _sentence_starts(tokens)
        # Integers, so that a phrase's sum is the same wherever in a batch it stands.
        self.oddness = bounds_of(lexicon.oddness[tokens.reading] * np.uint8(2))
        self.rarity = bounds_of((lexicon.rarity[tokens.reading] * 1024).astype(np.int32))


def _longest_repeats(phrases: Phrases, tokens: int) -> Ints:
    """The size of the longest phrase that its document repeats and that starts at each token, or just before."""
    count = phrases.counted.counts.count
    repeated = phrases.counted.place.compress((count > 1).repeat(count))
    longest = np.zeros(tokens + 1, np.uint8)
    np.maximum.at(longest, phrases.token.take(repeated) + 1, phrases.size.take(repeated))
    return np.maximum(longest[1:], longest[:-1])


def _sentence_starts(tokens: Tokens) -> Flags:
    """Quotes and dashes are looked through: only the start of a name explains the capital in `в «Газпроме»`."""
    mark = where(tokens.role == Role.MARK)
    is_stop = np.isin(tokens.text.codes.take(tokens.start.take(mark)), _SENTENCE_ENDS)
    is_stop[1:] |= is_stop[:-1] & (mark[1:] == mark[:-1] + 1)
    opens = np.zeros(len(tokens.role) + 1, bool)
    opens[0] = opens[mark.compress(is_stop) + 1] = True
    return opens[:-1]


def _title_ends(tokens: Tokens, doc_bounds: Ints) -> Ints:
    """A title is a short first line that more lines follow."""
    breaks = np.append(where(tokens.text.codes.take(tokens.start) == ord("\n")), len(tokens.start))
    first, end = doc_bounds[:-1], breaks.take(breaks.searchsorted(doc_bounds[:-1]))
    return np.where((end - first <= _LONGEST_TITLE) & (end < doc_bounds[1:] - 1), end, first)


def _sightings(
    counted: Counted, tracks: _Tracks, token: Ints, size: Ints, kind: Floats, counts: Flags | None
) -> Sightings:
    """Sum up each pair's occurrences. Those for which `counts` is false are no keyword occurrences."""
    firsts, total = counted.bounds[:-1], counted.counts.count
    pair = np.arange(len(total)).repeat(total)
    end = token + size
    whole = tracks.whole_left.take(token) * tracks.whole_right.take(end - 1)
    whole *= tracks.nesting.take((tracks.longest_repeat.take(token) > size).view(np.uint8))
    oddness = tracks.oddness.take(end) - tracks.oddness.take(token) + tracks.opens_sentence.take(token)
    seen = total
    if counts is not None:
        kind, whole, oddness = kind * counts, whole * counts, oddness + 64 * ~counts
        seen = np.bincount(pair, counts, len(total))
    least_odd = np.full(len(total), 1 << 62)
    np.minimum.at(least_odd, pair, oddness << 32 | token)
    shown, pair_size = least_odd & 0xFFFFFFFF, size.take(firsts)
    rarity = (tracks.rarity.take(shown + pair_size) - tracks.rarity.take(shown)) / (1024.0 * pair_size)
    return Sightings(
        token.take(firsts).astype(np.int32),
        shown.astype(np.int32),
        pair_size * (seen > 0),
        (np.bincount(pair, kind, len(total)) / np.maximum(seen, 1)).astype(np.float32),
        (np.bincount(pair, whole, len(total)) / total).astype(np.float32),
        rarity.astype(np.float32),
    )


def sheet_of(share: Share) -> Sheet:
    tokens, analyser = share.tokens, share.analyser
    linked = np.zeros(len(tokens.doc), bool) if analyser.raw else links(tokens, analyser.adapter)
    vocabulary = Vocabulary.of(tokens)
    words = count_words(tokens, vocabulary)
    phrases = count_phrases(tokens, analyser.adapter, linked)
    tracks = _Tracks(share, linked, phrases)

    token = words.place >> 1
    counts = (words.place & 1 == 0) & (tokens.role.take(token) != Role.NUMBER)
    of_words = _sightings(
        words, tracks, token, np.ones(len(token), np.uint8), tracks.alone.take(token), counts
    )

    token, size, kind = (
        column.take(phrases.counted.place) for column in (phrases.token, phrases.size, phrases.kind)
    )
    of_phrases = _sightings(phrases.counted, tracks, token, size, kind, None)

    layers = (words.counts, phrases.counted.counts)
    terms, df, doc, count = (
        np.concatenate([getattr(c, name) for c in layers]) for name in ("terms", "df", "doc", "count")
    )
    doc_bounds = tokens.doc_bounds(len(share.docs))
    needs_keys = analyser.raw or analyser.shown or analyser.adapter.respell
    return Sheet(
        share.lang,
        share.docs,
        Counts(terms, bounds_of(df), doc, count),
        len(words.counts.doc),
        Sightings(*map(np.concatenate, zip(of_words, of_phrases, strict=True))),
        tokens.text.string,
        doc_bounds,
        _title_ends(tokens, doc_bounds),
        tokens.start,
        tokens.end,
        vocabulary.number_of_word.take(tokens.word),
        tracks.opens_sentence,
        vocabulary.hashes,
        list(map(tokens.lexicon.keys.__getitem__, vocabulary.words.tolist())) if needs_keys else [],
    )


def sheets_of(texts: Sequence[str], langs: Sequence[str], options: Analysis) -> list[Sheet]:
    return list(map(sheet_of, shares(texts, langs, options)))


def frequencies_of(sheets: list[Sheet]) -> Frequencies:
    return merge_frequencies(*(Frequencies(sheet.counts.terms, sheet.counts.df) for sheet in sheets))
