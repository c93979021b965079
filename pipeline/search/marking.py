"""Where queries and keywords stand in documents' original text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.batches import TokenizedBatch, tokenize_batch
from pipeline.analysis.chars import Text, has_unspaced
from pipeline.analysis.entries import entries_of
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.wordlists import literal_hashes
from pipeline.arrays import Hashes, Ints, concatenated, distinct, locate, numbered, where
from pipeline.counting.grams import grams_of
from pipeline.counting.layers import Layer
from pipeline.hashes import Patterns, hash_keys, hash_pieces
from pipeline.options import Analysis
from pipeline.rows import Span
from pipeline.search.queries import lone_characters, query_terms
from pipeline.storage import StoredDocument


class Spans(NamedTuple):
    """Matches in the clean text of some tokens."""

    doc: Ints
    start: Ints
    end: Ints
    term: Hashes  # equal for matches of the same thing


def _spans(tokens: Tokens, start: Ints, end: Ints, term: Hashes) -> Spans:
    by_start = tokens.start.argsort(kind="stable")
    return Spans(tokens.doc[by_start[tokens.start.searchsorted(start, "right", by_start) - 1]], start, end, term)


def _word_spans(tokens: Tokens, words: Hashes) -> Spans:
    token, word = tokens.possible_words(where(tokens.is_word))
    hashes = tokens.lexicon.hash[word]
    found = locate(distinct(words), hashes)[1]
    token = token[found]
    return Spans(tokens.doc[token], tokens.start[token], tokens.end[token], hashes[found])


def _pieces(key: str) -> Sequence[str]:
    """Hyphens, and the spaces in a user's term, separate words as any space does."""
    return key.replace("-", " ").split() or [key]


def phrase_spans(batch: TokenizedBatch, phrase: str) -> Spans:
    """Its words in a row, in any inflection; in Chinese and Japanese also its characters, however they were cut."""
    tokens, typed = batch.tokens, batch.analyser.tokenize([phrase])
    variants = [
        hash_keys([piece for key in keys for piece in _pieces(key)]) for keys in entries_of(typed, 1)[0].sequences()
    ]
    # One word matches any reading of a token; several match the readings that were chosen.
    every = np.arange(len(tokens.word))
    token, word = tokens.possible_words(every) if len(variants[0]) == 1 else (every, tokens.word)
    words, number = numbered(word)
    hashes, counts = hash_pieces(list(map(_pieces, tokens.lexicon.key[words])), number)
    token = token.repeat(counts)
    first, size, _ = Patterns(variants).find(hashes)
    start, end = tokens.start[token[first]], tokens.end[token[first + size - 1]]
    folded = typed.folded.string.strip()
    if has_unspaced(folded):
        offset, chars, _ = Patterns([literal_hashes(Text(folded))]).find(literal_hashes(tokens.folded))
        start, end = np.concatenate((start, offset)), np.concatenate((end, offset + chars))
    return _spans(tokens, start, end, np.zeros(len(start), np.uint64))


def query_spans(batch: TokenizedBatch, query: str) -> Spans:
    tokens, asked = batch.tokens, batch.analyser.tokenize([query])
    words = _word_spans(tokens, query_terms(asked, Layer.WORDS, True).hash)
    if batch.analyser.raw:
        return words
    if len(lone_characters(asked)):
        return phrase_spans(batch, query)
    grams, wanted = grams_of(tokens), grams_of(asked)
    # A bigram that straddles two of the query's words is marked only where nothing better matches.
    owner = asked.start.searchsorted(wanted.start, "right") - 1
    in_word = asked.is_word[owner] & (wanted.end <= asked.end[owner])
    found = locate(distinct(wanted.hash), grams.hash)[1]
    any_gram = _spans(tokens, grams.start[found], grams.end[found], grams.hash[found])
    is_good = np.isin(any_gram.term, wanted.hash[in_word])
    kept = is_good | ~np.isin(any_gram.doc, np.concatenate((words.doc, any_gram.doc[is_good])))
    return concatenated((words, Spans(*(column[kept] for column in any_gram))))


def _in_original(tokens: Tokens, spans: Spans) -> Spans:
    """Inside a token whose length the cleaning changed, a match takes the whole token."""
    assert tokens.spans is not None
    starts, ends = tokens.spans
    by_start, by_end = tokens.start.argsort(kind="stable"), tokens.end.argsort(kind="stable")
    first = by_start[tokens.start.searchsorted(spans.start, "right", by_start) - 1]
    last = by_end[tokens.end.searchsorted(spans.end, "left", by_end).clip(max=len(by_end) - 1)]
    is_kept = ends - starts == tokens.end - tokens.start
    start = starts[first] + (spans.start - tokens.start[first]) * is_kept[first]
    return spans._replace(start=start, end=ends[last] - (tokens.end[last] - spans.end) * is_kept[last])


Mark = tuple[int, int, int]  # start, end, and a number that is equal for matches of the same thing


def marks_in(
    documents: Sequence[StoredDocument], analysis: Analysis, query: str = "", phrases: Sequence[str] = ()
) -> list[list[Mark]]:
    """Each document's matches in order. A phrase's number is its place in `phrases`."""
    marks: list[list[Mark]] = [[] for _ in documents]
    for batch in tokenize_batch([d.text for d in documents], [d.lang for d in documents], analysis, spans=True):
        found = [query_spans(batch, query)] if query else []
        for number, phrase in enumerate(phrases):
            spans = phrase_spans(batch, phrase)
            found.append(spans._replace(term=spans.term * 0 + number))
        if found:
            doc, *columns = _in_original(batch.tokens, concatenated(found))
            for place, *mark in zip(batch.docs[doc].tolist(), *(column.tolist() for column in columns), strict=True):
                marks[place].append((mark[0], mark[1], mark[2]))
    return [sorted(set(found)) for found in marks]


def merged_spans(marks: list[Mark]) -> list[Span]:
    """Matches that overlap or touch, as one."""
    spans: list[Span] = []
    for start, end, _ in marks:
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans
