"""Candidates: the words and phrases of a batch, with all that is needed to score and spell them later."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pipeline.analysis.batches import TokenizedBatch
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import (
    Flags,
    Hashes,
    Ints,
    Strings,
    bounds_of,
    concatenated,
    distinct,
    narrowed,
    numbered,
    ordered_by,
    sizes_of,
    spread,
    strings,
    sum_by_key,
    where,
)
from pipeline.counting.counters import Counter
from pipeline.counting.frequencies import Frequencies, merge_frequencies
from pipeline.counting.occurrences import Vocabulary, count_words
from pipeline.counting.phrases import NO_PHRASES, count_phrases, links
from pipeline.keywords.features import TermFeatures, TokenFeatures
from pipeline.keywords.furniture import count_lines, line_hashes

_LONGEST_TITLE = 40  # tokens
_KEY_END = "\n\0"  # no key holds this, since a line break is always a token of its own


@dataclass(frozen=True)
class Candidates:
    """Of the documents of a batch that share a language. A pair is one term in one document."""

    lang: str
    docs: Ints  # the documents' places in the batch
    doc_bounds: Ints  # of each document's tokens
    title_end: Ints  # by document, the token that ends its title; its first token if it has none
    length: Ints  # by document, its words and sub-words as they were cut, which is the length that an index stores
    personal_tokens: Ints  # by document, how many are opinions or personal words
    # By term: the words, then the phrases.
    terms: Hashes
    df: Ints  # within these documents
    # By pair, term after term. The first `word_pairs` are words.
    doc: Ints
    count: Ints
    features: TermFeatures
    word_pairs: int
    occurrences: Ints  # the first token of each, pair after pair and in the order of the text
    line_bounds: Ints  # of each line's tokens
    lines: Hashes
    # By token.
    start: Ints
    end: Ints
    word: Ints
    opens_sentence: Flags
    # By word.
    hashes: Hashes
    joined_keys: str  # which is several times quicker to pickle than a string for each
    codes: Ints  # of the text, in as few bytes as they need

    @cached_property
    def keys(self) -> Strings:
        return strings(self.joined_keys.split(_KEY_END)[: len(self.hashes)])

    @cached_property
    def occurrence_bounds(self) -> Ints:
        return bounds_of(self.count)

    def first_token(self, pairs: Ints) -> Ints:
        return self.occurrences.take(self.occurrence_bounds.take(pairs))

    def word_uses(self, pairs: Ints) -> tuple[Ints, Ints]:
        """The places of the words among these pairs, repeated, with each token in which that word is counted."""
        places = where(pairs < self.word_pairs)
        count = self.count.take(words := pairs.take(places))
        return places.repeat(count), self.occurrences.take(spread(self.occurrence_bounds.take(words), count))

    def last_token(self, pairs: Ints) -> Ints:
        """Where the last occurrence starts."""
        return self.occurrences.take(self.occurrence_bounds.take(pairs + 1) - 1)


def _line_bounds(tokens: Tokens, doc_bounds: Ints) -> Ints:
    """With --raw, a document need not end in a line break."""
    return distinct(np.concatenate((doc_bounds, where(tokens.first_char == ord("\n")) + 1), dtype=np.int32))


def _title_ends(line_bounds: Ints, doc_bounds: Ints) -> Ints:
    """A title is a short first line that more lines follow."""
    first = doc_bounds[:-1]
    end = line_bounds.take(line_bounds.searchsorted(first, "right"), mode="clip") - 1
    return np.where((end - first <= _LONGEST_TITLE) & (end < doc_bounds[1:] - 1), end, first)


def _lengths(tokens: Tokens, documents: int) -> Ints:
    words = sizes_of(where(tokens.is_word).searchsorted(tokens.doc_bounds(documents)))
    lengths: Ints = words + np.bincount(tokens.doc.take(tokens.part_token), minlength=documents)
    return lengths


def keyword_tokens(batch: TokenizedBatch, plain: bool = False) -> Tokens:
    return batch.tokens if plain else batch.analyser.regroup(batch.tokens)


def candidates_of(batch: TokenizedBatch, tokens: Tokens, plain: bool = False) -> Candidates:
    """`tokens` are the batch's `keyword_tokens`. With `plain` there are only words."""
    adapter = tokens.adapter
    vocabulary, doc_bounds = Vocabulary.of(tokens), tokens.doc_bounds(len(batch.docs))
    line_bounds, hashes = _line_bounds(tokens, doc_bounds), vocabulary.hashes.take(vocabulary.of_token)
    words = count_words(tokens, vocabulary)
    linked, phrases = np.zeros(len(tokens.doc), bool), NO_PHRASES
    if not plain:
        linked = links(tokens)
        phrases = count_phrases(tokens, hashes, linked, vocabulary.tokens_among(adapter.conjunctions))
    by_token, pairs = TokenFeatures(tokens, linked, phrases), (words.counts, phrases.counted.counts)
    is_personal = vocabulary.tokens_among(adapter.personal_words) | (tokens.role == Role.OPINION)
    return Candidates(
        lang=batch.lang,
        docs=batch.docs,
        doc_bounds=doc_bounds,
        title_end=_title_ends(line_bounds, doc_bounds),
        length=_lengths(batch.tokens, len(batch.docs)),
        personal_tokens=np.bincount(tokens.doc.compress(is_personal), minlength=len(batch.docs)),
        terms=np.concatenate([counts.terms for counts in pairs]),
        df=np.concatenate([counts.df for counts in pairs], dtype=np.int32),
        doc=np.concatenate([counts.doc for counts in pairs]),
        count=np.concatenate([counts.values for counts in pairs]),
        features=by_token.of_pairs(words),
        word_pairs=len(words.counts.doc),
        occurrences=np.concatenate((words.place >> 1, phrases.counted.place), dtype=np.int32),
        line_bounds=line_bounds,
        lines=line_hashes(hashes, tokens.role, line_bounds),
        start=tokens.start,
        end=tokens.end,
        word=narrowed(vocabulary.of_token),
        opens_sentence=by_token.opens_sentence,
        hashes=vocabulary.hashes,
        joined_keys=_KEY_END.join(tokens.lexicon.key[vocabulary.words].tolist()),
        codes=narrowed(tokens.text.codes),
    )


@dataclass(frozen=True)
class CandidateCounter(Counter[list[Candidates]]):
    plain: bool = False  # single words as they were cut
    ranges: int = 1  # of terms, for each of which the batch's document frequencies are kept

    def count(self, batch: TokenizedBatch) -> Candidates:
        return candidates_of(batch, keyword_tokens(batch, self.plain), self.plain or batch.analyser.raw)

    def combine(self, parts: list[list[Candidates]], langs: Sequence[str]) -> list[Candidates]:
        return [sections[0] if len(sections) == 1 else _joined(sections) for sections in parts]

    def pieces(self, result: list[Candidates]) -> list[Any]:
        return [result, *frequencies_of(result).split(self.ranges)]


def frequencies_of(batch: list[Candidates]) -> Frequencies:
    """Of the terms, and of the lines."""
    parts = []
    for part in batch:
        lines = count_lines(part.lines, part.line_bounds, part.doc_bounds)
        words = int(part.length.sum())
        parts += [Frequencies(part.terms, part.df, len(part.docs), words), Frequencies(lines.terms, lines.df)]
    return merge_frequencies(*parts)


def terms_and_lines(batch: list[Candidates]) -> Hashes:
    """All whose document frequencies scoring needs, in order."""
    return distinct(np.concatenate([hashes for part in batch for hashes in (part.terms, part.lines)]))


def _joined(sections: list[Candidates]) -> Candidates:
    """The candidates of a long document, from those of its sections. In one document, a pair is a term."""

    def column(name: str) -> Ints:
        return np.concatenate([getattr(section, name) for section in sections])

    tokens, chars = (bounds_of([len(getattr(section, name)) for section in sections]) for name in ("word", "codes"))
    features = concatenated([section.features for section in sections])
    shift, count = tokens[:-1].repeat([len(section.terms) for section in sections]), column("count")
    is_phrase = np.concatenate([np.arange(len(section.terms)) >= section.word_pairs for section in sections])
    term = numbered(column("terms"))[1] + is_phrase * len(count)
    alone = count * (features.size > 0)
    first, total, total_alone, role_weight, whole = sum_by_key(
        term, count, alone, features.role_weight * alone, features.whole * count
    )
    # A term is spelled as in the section that has it most often.
    most = (order := np.lexsort((-alone, term))).take(sum_by_key(term.take(order))[0])
    word_place, hashes = sum_by_key(column("hashes"))[0], column("hashes")
    hashes, char_shift = hashes.take(word_place), chars[:-1].repeat(np.diff(tokens))
    return replace(
        sections[0],
        doc_bounds=tokens[[0, -1]],
        length=column("length").sum(keepdims=True),
        personal_tokens=column("personal_tokens").sum(keepdims=True),
        occurrences=(column("occurrences") + shift.repeat(count)).take(ordered_by(term.repeat(count))[0]),
        line_bounds=np.concatenate([[0], *(s.line_bounds[1:] + by for s, by in zip(sections, tokens, strict=False))]),
        lines=column("lines"),
        terms=column("terms").take(first),
        df=np.ones(len(first), np.int32),
        doc=np.zeros(len(first), np.int32),
        count=total,
        features=TermFeatures(*(feature.take(most) for feature in features))._replace(
            shown=(features.shown + shift).take(most),
            role_weight=role_weight / np.maximum(total_alone, 1),
            whole=whole / total,
        ),
        word_pairs=int(np.count_nonzero(~is_phrase.take(first))),
        start=column("start") + char_shift,
        end=column("end") + char_shift,
        word=np.concatenate([hashes.searchsorted(s.hashes).astype(np.int32).take(s.word) for s in sections]),
        opens_sentence=column("opens_sentence"),
        hashes=hashes,
        joined_keys=_KEY_END.join(column("keys").take(word_place).tolist()),
        codes=column("codes"),
    )
