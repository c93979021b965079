"""Sheets: all that keywords need of a batch, kept between the counting pass and the scoring pass."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from pipeline.analysis.languages import Share, shares
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Hashes, Ints, Strings, bounds_of, distinct, narrowed, numbered, strings, where
from pipeline.counting.counts import Counts
from pipeline.counting.frequencies import Frequencies, joined_frequencies
from pipeline.counting.occurrences import Vocabulary, count_words
from pipeline.counting.phrases import count_phrases, links
from pipeline.options import Analysis
from pipeline.scoring.sightings import Sightings, Tracks

_LONGEST_TITLE = 40  # tokens


@dataclass(frozen=True)
class Sheet:
    """The documents of a batch that share a language."""

    lang: str
    docs: Ints  # their places in the batch
    counts: Counts  # the words' rows, then the phrases'
    word_pairs: int  # how many pairs are words
    sightings: Sightings
    codes: Ints  # of the text, in as few bytes as they need
    doc_bounds: Ints  # of each document's tokens
    title_end: Ints  # by document, the token that ends its title; its first token if it has none
    start: Ints  # by token, and so are the next three
    end: Ints
    word: Ints
    opens_sentence: Flags
    hashes: Hashes  # by word, and so are the keys, which are kept only for raw tokens
    keys: Strings

    @property
    def words(self) -> int:
        return int(self.counts.count[: self.word_pairs].sum())

    @property
    def length(self) -> Ints:
        words = slice(self.word_pairs)
        return np.bincount(self.counts.doc[words], self.counts.count[words], len(self.docs)).astype(np.int64)

    @property
    def distinct(self) -> Ints:
        return np.bincount(self.counts.doc[: self.word_pairs], minlength=len(self.docs))


def _title_ends(tokens: Tokens, doc_bounds: Ints) -> Ints:
    """A title is a short first line that more lines follow."""
    breaks = np.append(where(tokens.first_char == ord("\n")), len(tokens.start))
    first, end = doc_bounds[:-1], breaks.take(breaks.searchsorted(doc_bounds[:-1]))
    return np.where((end - first <= _LONGEST_TITLE) & (end < doc_bounds[1:] - 1), end, first)


def sheet_of(share: Share) -> Sheet:
    tokens, analyser = share.tokens, share.analyser
    linked = np.zeros(len(tokens.doc), bool) if analyser.raw else links(tokens, analyser.adapter)
    vocabulary = Vocabulary.of(tokens)
    words = count_words(tokens, vocabulary)
    phrases = count_phrases(tokens, analyser.adapter, linked)
    tracks = Tracks(tokens, analyser.adapter.style, linked, phrases)
    sightings = Sightings(*map(np.concatenate, zip(*tracks.of_words(words), *tracks.of_phrases(), strict=True)))
    layers = (words.counts, phrases.counted.counts)
    terms, df, doc, count = (
        np.concatenate([getattr(c, name) for c in layers]) for name in ("terms", "df", "doc", "count")
    )
    doc_bounds = tokens.doc_bounds(len(share.docs))
    return Sheet(
        share.lang,
        share.docs,
        Counts(terms, bounds_of(df), doc, count),
        len(words.counts.doc),
        sightings,
        narrowed(tokens.text.codes),
        doc_bounds,
        _title_ends(tokens, doc_bounds),
        tokens.start,
        tokens.end,
        narrowed(vocabulary.of_token),
        tracks.opens_sentence,
        vocabulary.hashes,
        tokens.lexicon.key[vocabulary.words if analyser.raw else vocabulary.words[:0]],
    )


def _joined_pairs(
    sections: list[Sheet], shifts: list[int], layer: Callable[[Sheet], slice]
) -> tuple[Hashes, Ints, Sightings]:
    """In a sheet of one document, a pair is a term. The spelling is that of the section with the most occurrences."""
    terms, term = numbered(np.concatenate([own.counts.terms[layer(own)] for own in sections]))
    count, own_count, most = np.zeros((3, len(terms)), np.int32)
    seen = Sightings(*(np.zeros(len(terms), column.dtype) for column in sections[0].sightings))
    for own, shift in zip(reversed(sections), reversed(shifts), strict=True):
        part, counts = (Sightings(*(column[layer(own)] for column in own.sightings)), own.counts.count[layer(own)])
        at, term = term[len(term) - len(counts) :], term[: len(term) - len(counts)]
        weight = counts * (part.size > 0)
        count[at] += counts
        own_count[at] += weight
        seen.first[at] = part.first + shift
        seen.kind[at] += part.kind * weight
        seen.whole[at] += part.whole * counts
        wins = where(weight >= most[at])
        most[at[wins]], seen.shown[at[wins]] = weight[wins], part.shown[wins] + shift
        seen.size[at[wins]], seen.rarity[at[wins]] = part.size[wins], part.rarity[wins]
    seen.kind[:] /= np.maximum(own_count, 1)
    seen.whole[:] /= count
    return terms, count, seen


def _joined(sections: list[Sheet]) -> Sheet:
    """The sheet of a long document, from those of its sections."""
    if len(sections) == 1:
        return sections[0]
    *shifts, tokens = bounds_of([len(own.word) for own in sections]).tolist()
    chars = bounds_of([len(own.codes) for own in sections]).tolist()[:-1]
    words = _joined_pairs(sections, shifts, lambda own: slice(own.word_pairs))
    phrases = _joined_pairs(sections, shifts, lambda own: slice(own.word_pairs, None))
    terms, count = np.concatenate((words[0], phrases[0])), np.concatenate((words[1], phrases[1]))
    hashes = distinct(np.concatenate([own.hashes for own in sections]))
    keys = {word: key for own in sections for word, key in zip(own.hashes.tolist(), own.keys, strict=False)}
    return replace(
        sections[0],
        counts=Counts(terms, np.arange(len(terms) + 1), np.zeros(len(terms), np.int32), count),
        word_pairs=len(words[0]),
        sightings=Sightings(*map(np.concatenate, zip(words[2], phrases[2], strict=True))),
        codes=np.concatenate([own.codes for own in sections]),
        doc_bounds=np.array((0, tokens)),
        start=np.concatenate([own.start + by for own, by in zip(sections, chars, strict=True)]),
        end=np.concatenate([own.end + by for own, by in zip(sections, chars, strict=True)]),
        word=np.concatenate([hashes.searchsorted(own.hashes).astype(np.int32).take(own.word) for own in sections]),
        opens_sentence=np.concatenate([own.opens_sentence for own in sections]),
        hashes=hashes,
        keys=strings(keys[word] for word in sorted(keys)),
    )


def joined_sheets(sections: Iterable[Sheet]) -> list[Sheet]:
    return [_joined(list(own)) for _, own in groupby(sections, lambda sheet: sheet.docs[0])]


def sheets_of(texts: Sequence[str], langs: Sequence[str], options: Analysis) -> list[Sheet]:
    return joined_sheets(map(sheet_of, shares(texts, langs, options)))


def frequencies_of(sheets: list[Sheet]) -> Frequencies:
    """Not in order until they are merged."""
    return joined_frequencies(*(Frequencies(sheet.counts.terms, sheet.counts.df) for sheet in sheets))
