"""Candidates: the words and phrases of a batch, with all that is needed to score and spell them later."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pipeline.analysis.batches import TokenizedBatch
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Hashes, Ints, Strings, bounds_of, concatenated, narrowed, numbered, sum_by_key, where
from pipeline.counting.counters import Counter
from pipeline.counting.frequencies import Frequencies, merge_frequencies
from pipeline.counting.occurrences import Vocabulary, count_words
from pipeline.counting.phrases import count_phrases, links
from pipeline.keywords.features import TermFeatures, TokenFeatures

_LONGEST_TITLE = 40  # tokens


@dataclass(frozen=True)
class Candidates:
    """Of the documents of a batch that share a language. A pair is one term in one document."""

    lang: str
    docs: Ints  # the documents' places in the batch
    doc_bounds: Ints  # of each document's tokens
    title_end: Ints  # by document, the token that ends its title; its first token if it has none
    # By term: the words, then the phrases.
    terms: Hashes
    df: Ints  # within these documents
    # By pair, term after term. The first `word_pairs` are words.
    doc: Ints
    count: Ints
    features: TermFeatures
    word_pairs: int
    # By token.
    start: Ints
    end: Ints
    word: Ints
    opens_sentence: Flags
    # By word.
    hashes: Hashes
    keys: Strings
    codes: Ints  # of the text, in as few bytes as they need


def _title_ends(tokens: Tokens, doc_bounds: Ints) -> Ints:
    """A title is a short first line that more lines follow."""
    breaks = np.append(where(tokens.first_char == ord("\n")), len(tokens.start))
    first, end = doc_bounds[:-1], breaks.take(breaks.searchsorted(doc_bounds[:-1]))
    return np.where((end - first <= _LONGEST_TITLE) & (end < doc_bounds[1:] - 1), end, first)


@dataclass(frozen=True)
class CandidateCounter(Counter[list[Candidates]]):
    ranges: int = 1  # of terms, for each of which the batch's document frequencies are kept

    def count(self, batch: TokenizedBatch) -> Candidates:
        tokens = batch.tokens
        linked = np.zeros(len(tokens.doc), bool) if batch.analyser.raw else links(tokens)
        vocabulary, doc_bounds = Vocabulary.of(tokens), tokens.doc_bounds(len(batch.docs))
        words, phrases = count_words(tokens, vocabulary), count_phrases(tokens, linked)
        by_token = TokenFeatures(tokens, linked, phrases)
        pairs = (words.counts, phrases.counted.counts)
        features = concatenated([by_token.of_words(words), by_token.of_phrases()])
        return Candidates(
            lang=batch.lang,
            docs=batch.docs,
            doc_bounds=doc_bounds,
            title_end=_title_ends(tokens, doc_bounds),
            terms=np.concatenate([counts.terms for counts in pairs]),
            df=np.concatenate([counts.df for counts in pairs], dtype=np.int32),
            doc=np.concatenate([counts.doc for counts in pairs]),
            count=np.concatenate([counts.values for counts in pairs]),
            features=features,
            word_pairs=len(words.counts.doc),
            start=tokens.start,
            end=tokens.end,
            word=narrowed(vocabulary.of_token),
            opens_sentence=by_token.opens_sentence,
            hashes=vocabulary.hashes,
            keys=tokens.lexicon.key[vocabulary.words],
            codes=narrowed(tokens.text.codes),
        )

    def combine(self, parts: list[list[Candidates]], langs: Sequence[str]) -> list[Candidates]:
        return [sections[0] if len(sections) == 1 else _joined(sections) for sections in parts]

    def pieces(self, result: list[Candidates]) -> list[Any]:
        return [result, *frequencies_of(result).split(self.ranges)]


def frequencies_of(batch: list[Candidates]) -> Frequencies:
    totals = ((len(part.docs), int(part.count[: part.word_pairs].sum())) for part in batch)
    return merge_frequencies(*(Frequencies(part.terms, part.df, *n) for part, n in zip(batch, totals, strict=True)))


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
    first, total, total_alone, kind, whole = sum_by_key(
        term, count, alone, features.kind * alone, features.whole * count
    )
    # A term is spelled as in the section that has it most often.
    most = (order := np.lexsort((-alone, term))).take(sum_by_key(term.take(order))[0])
    word_place, hashes = sum_by_key(column("hashes"))[0], column("hashes")
    hashes, char_shift = hashes.take(word_place), chars[:-1].repeat(np.diff(tokens))
    return replace(
        sections[0],
        doc_bounds=tokens[[0, -1]],
        terms=column("terms").take(first),
        df=np.ones(len(first), np.int32),
        doc=np.zeros(len(first), np.int32),
        count=total,
        features=TermFeatures(*(feature.take(most) for feature in features))._replace(
            first=(features.first + shift).take(first),
            shown=(features.shown + shift).take(most),
            kind=kind / np.maximum(total_alone, 1),
            whole=whole / total,
        ),
        word_pairs=int(np.count_nonzero(~is_phrase.take(first))),
        start=column("start") + char_shift,
        end=column("end") + char_shift,
        word=np.concatenate([hashes.searchsorted(s.hashes).astype(np.int32).take(s.word) for s in sections]),
        opens_sentence=column("opens_sentence"),
        hashes=hashes,
        keys=column("keys").take(word_place),
        codes=column("codes"),
    )
