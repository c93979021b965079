"""Quoted phrases and exclusions. The counts narrow the documents down, and their text decides."""

from collections.abc import Sequence

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.batches import tokenize_batch
from pipeline.arrays import Flags, Hashes, Ints, distinct, where
from pipeline.counting.counts import Weights
from pipeline.counting.grams import bigrams_of, grams_of
from pipeline.counting.layers import Layer
from pipeline.counting.passes import IndexReader
from pipeline.search.marking import phrase_spans
from pipeline.search.queries import Query, lone_characters, query_terms
from pipeline.search.scoring import Searcher

_DOCUMENTS_AT_ONCE = 2000


def _holders(finder: Searcher, phrase: str) -> tuple[Flags, Flags]:
    """The documents that may hold a phrase, and those of them that surely do."""
    documents = len(finder.index.documents)
    may, sure = np.zeros((2, documents), bool)
    for lang in finder.index.documents.languages:
        tokens = analyser_for(lang, finder.index.analysis).tokenize([phrase])
        token, word = tokens.possible_words(where(tokens.is_word))
        words, grams = tokens.lexicon.hash[word], grams_of(tokens)
        bigrams, inside = distinct(bigrams_of(tokens).hash), query_terms(tokens, Layer.GRAMS, True).hash
        weights = finder.weights(np.concatenate((words, inside)))
        by_word, by_gram, is_in = weights.layers[0], weights.layers[-1], weights.langs == lang.encode()

        def held(layer: Weights, terms: Hashes) -> Ints:
            return np.bincount(layer.only(distinct(terms)).doc, minlength=documents)

        has_words = is_in.copy()
        for each in distinct(token):
            # Its prefixes stand for its other readings, and for its being part of a hyphenated word.
            token_grams = inside if len(lone_characters(tokens)) else grams.hash[grams.start == tokens.start[each]]
            has_words &= held(by_word, words[token == each]) + held(by_gram, token_grams) > 0
        may |= has_words
        if len(token) and len(tokens.doc) <= 2:  # one word and the closing line break
            sure |= is_in & (held(by_word, words) > 0)
        if len(bigrams):
            may |= is_in & ((held(by_gram, bigrams) == len(bigrams)) | finder.index.analysis.raw)
    return may, sure


def _holds(index: IndexReader, docs: Sequence[int], phrases: Sequence[str]) -> Flags:
    """By phrase and document."""
    stored = index.documents.fetch(docs)
    holds = np.zeros((len(phrases), len(docs)), bool)
    for batch in tokenize_batch(
        [document.text for document in stored], [document.lang for document in stored], index.analysis
    ):
        for number, phrase in enumerate(phrases):
            holds[number, batch.docs[phrase_spans(batch, phrase).doc]] = True
    return holds


def passing(finder: Searcher, query: Query, candidates: Flags) -> Flags:
    """Those of the documents that have the query's phrases and none of its exclusions."""
    passes = candidates.copy()
    for phrase in (*query.required, *query.excluded):
        may, holds = _holders(finder, phrase)
        unsure = where(passes & may & ~holds)
        for start in range(0, len(unsure), _DOCUMENTS_AT_ONCE):
            docs = unsure[start : start + _DOCUMENTS_AT_ONCE]
            holds[docs] = _holds(finder.index, docs.tolist(), [phrase])[0]
        passes &= holds if phrase in query.required else ~holds
    return passes
