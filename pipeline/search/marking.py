"""Where a query's matches stand in documents' original text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.batches import TokenizedBatch, tokenize_batch
from pipeline.analysis.chars import encodable
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import concatenated
from pipeline.options import Analysis
from pipeline.rows import Span
from pipeline.search.occurrences import Spans, gram_spans, phrase_spans, tokens_at, uncounted_spans, word_spans
from pipeline.search.operators import Query, parse_query
from pipeline.search.queries import lone_characters, spellings_of, sub_words, variants_in, whole_words
from pipeline.storage import StoredDocument

Mark = tuple[int, int, int]  # start, end, and a number that is equal for matches of the same thing


class Marked(NamedTuple):
    """Offsets in one document's text, in order."""

    marks: list[Mark]
    near: list[Mark]  # if it has no marks, the grams that it shares with the query
    word_ends: list[int]


def _real_spans(batch: TokenizedBatch, query: Query, typed: Tokens, analysis: Analysis) -> Spans:
    phrases = [spelling for phrase in query.required for spelling in spellings_of(phrase, [batch.lang], analysis)]
    phrases += [other for others in variants_in(query.plain, [batch.lang], analysis).values() for other in others]
    found = [phrase_spans(batch.tokens, batch.analyser.tokenize([phrase])) for phrase in phrases]
    return concatenated([word_spans(batch.tokens, whole_words(typed).hash), *found])


def _piece_spans(tokens: Tokens, typed: Tokens) -> Spans:
    """The query's sub-words and what may be its words, or else the words that hold its only character."""
    if not len(lone_characters(typed)):
        return concatenated(
            [word_spans(tokens, sub_words(typed).hash), uncounted_spans(tokens, whole_words(typed).hash)]
        )
    token = tokens_at(tokens, np.flatnonzero(tokens.folded.codes == typed.first_char[0]))
    return Spans(tokens.doc[token], tokens.start[token], tokens.end[token], tokens.hashes[token])


def _in_original(batch: TokenizedBatch, spans: Spans, marks: list[list[Mark]]) -> None:
    """Add to each document's marks. Inside a token whose length the cleaning changed, a match takes it whole."""
    tokens = batch.tokens
    assert tokens.spans is not None
    starts, ends = tokens.spans
    by_end = tokens.end.argsort(kind="stable")
    first = tokens_at(tokens, spans.start)
    last = by_end[tokens.end.searchsorted(spans.end, "left", by_end).clip(max=len(by_end) - 1)]
    is_kept = ends - starts == tokens.end - tokens.start
    start = starts[first] + (spans.start - tokens.start[first]) * is_kept[first]
    end = ends[last] - (tokens.end[last] - spans.end) * is_kept[last]
    found = zip(start.tolist(), end.tolist(), spans.term.tolist(), strict=True)
    for doc, mark in zip(batch.docs[spans.doc].tolist(), found, strict=True):
        marks[doc].append(mark)


def marked(documents: Sequence[StoredDocument], analysis: Analysis, query: Query) -> list[Marked]:
    """Pieces of the query's words are marked only in a document that has nothing better."""
    real, pieces, near = ([list[Mark]() for _ in documents] for _ in range(3))
    word_ends: list[list[int]] = [[] for _ in documents]
    for batch in tokenize_batch([d.text for d in documents], [d.lang for d in documents], analysis, spans=True):
        tokens, typed, docs = batch.tokens, batch.analyser.tokenize([query.plain]), batch.docs.tolist()
        _in_original(batch, _real_spans(batch, query, typed, analysis), real)
        if not all(real[doc] for doc in docs):
            _in_original(batch, _piece_spans(tokens, typed), pieces)
            if not analysis.raw:
                _in_original(batch, gram_spans(tokens, typed), near)
        assert tokens.spans is not None
        for doc, ends in zip(docs, np.split(tokens.spans[1], tokens.doc_bounds(len(docs))[1:-1]), strict=True):
            word_ends[doc] += np.sort(ends).tolist()
    return [
        Marked(sorted(set(real[doc] or pieces[doc])), sorted(near[doc]), word_ends[doc])
        for doc in range(len(documents))
    ]


def merged_spans(marks: list[Mark]) -> list[Span]:
    """Matches that overlap or touch, as one."""
    spans: list[Span] = []
    for start, end, _ in marks:
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def query_spans(document: StoredDocument, analysis: Analysis, typed: str) -> list[Span]:
    """All that a query, with its operators, marks in a whole document."""
    return merged_spans(marked([document], analysis, parse_query(encodable(typed)))[0].marks)
