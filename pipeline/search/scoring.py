"""Scoring documents for queries."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.batches import tokenize_batch
from pipeline.arrays import Flags, Floats, Hashes, distinct
from pipeline.counting.layers import Layer
from pipeline.counting.passes import IndexReader
from pipeline.search.postings import LanguagePostings, TermWeights, WeightedRow
from pipeline.search.queries import Terms, gram_terms, sub_words, whole_words
from pipeline.weighting import Scheme, Sizes, blended, weigh_counts

# After this many searches, reading the whole index once is cheaper than picking from it again.
_SEARCHES_BEFORE_LOADING = 3
_SUB_WORD_WEIGHT = 0.5
_SAMPLED_ONE_IN, _MOST_SAMPLED, _SAMPLED_CHARS = 20, 5000, 300


class Scores(NamedTuple):
    """One query's result, by document."""

    score: Floats
    is_real: Flags  # it holds a word of the query
    is_found: Flags  # that, or only a piece of one

    def among(self, allowed: Flags | None) -> "Scores":
        return self if allowed is None else Scores(self.score, self.is_real & allowed, self.is_found & allowed)


class _Asked(NamedTuple):
    """Queries as one language reads them. Both lists are by query."""

    postings: LanguagePostings
    words: list[list[WeightedRow]]
    pieces: list[list[WeightedRow]]  # sub-words and grams


def _rows_by_query(
    weights: TermWeights, layers: Sequence[tuple[Layer, Terms]], queries: int
) -> list[list[WeightedRow]]:
    by_query: list[list[WeightedRow]] = [[] for _ in range(queries)]
    for layer, terms in layers:
        rows, is_known = weights.rows_of(layer, terms.hash)
        weighted = zip(rows.tolist(), terms.weight[is_known].tolist(), strict=True)
        for query, row in zip(terms.query[is_known].tolist(), weighted, strict=True):
            by_query[query].append(row)
    return by_query


def _once_each(rows: list[WeightedRow]) -> list[WeightedRow]:
    return list(dict.fromkeys(rows))


def _meet_common_forms(index: IndexReader) -> None:
    """Analyse a sample of the documents, since a query with a form that is new to the process takes twice as long."""
    sample = index.documents.fetch(range(0, len(index.documents), _SAMPLED_ONE_IN)[:_MOST_SAMPLED])
    texts, langs = [document.text[:_SAMPLED_CHARS] for document in sample], [document.lang for document in sample]
    deque(tokenize_batch(texts, langs, index.analysis), maxlen=0)


class Searcher:
    """One scheme over one corpus. Without a scheme, BM25 on words and grams."""

    def __init__(self, index: IndexReader, scheme: Scheme | None) -> None:
        self.index, self.scheme = index, scheme
        self.layers = (Layer.WORDS,) if scheme or index.analysis.raw else (Layer.WORDS, Layer.GRAMS)
        # Scaling to unit length needs every term.
        self._searches = _SEARCHES_BEFORE_LOADING if scheme and scheme.unit_length else 0

    def _weigh(self, terms: Hashes | None) -> TermWeights:
        counts = self.index.counts(self.layers, terms)
        sizes = {layer: Sizes.of(counts.profiles, layer) for layer in self.layers}
        scheme, dtype = (self.scheme, np.float64) if self.scheme else (blended(sizes[Layer.WORDS].mean), np.float32)
        layers = {layer: weigh_counts(counts.layers.pop(layer), sizes[layer], scheme, dtype) for layer in self.layers}
        return TermWeights(layers, counts.profiles["lang"].copy())

    @cached_property
    def _all_weights(self) -> TermWeights:
        _meet_common_forms(self.index)
        return self._weigh(None)

    @cached_property
    def _all_labels(self) -> list[tuple[str, str]]:
        documents = self.index.documents
        return list(zip(documents.names, documents.titles_of(range(len(documents))), strict=True))

    def weights(self, terms: Sequence[Hashes]) -> TermWeights:
        """The weights of at least these terms."""
        self._searches += 1
        if self._searches > _SEARCHES_BEFORE_LOADING:
            return self._all_weights
        return self._weigh(distinct(np.concatenate(terms)))

    def labels_of(self, docs: list[int]) -> list[tuple[str, str]]:
        """Their ids and titles."""
        documents = self.index.documents
        if self._searches > _SEARCHES_BEFORE_LOADING or len(docs) > len(documents):
            return list(map(self._all_labels.__getitem__, docs))
        return list(zip(documents.names_of(docs), documents.titles_of(docs), strict=True))


class Queries:
    """Plain queries, ready to be scored. Each is read in every language of the corpus, for the documents in it."""

    def __init__(self, searcher: Searcher, texts: Sequence[str]) -> None:
        index, words, pieces = searcher.index, {}, {}
        self._is_blended = is_blended = Layer.GRAMS in searcher.layers
        for lang in index.documents.languages:
            tokens = analyser_for(lang, index.analysis).tokenize(texts)
            words[lang] = [(Layer.WORDS, whole_words(tokens, every_reading=searcher.scheme is None))]
            pieces[lang] = [(Layer.WORDS, sub_words(tokens, _SUB_WORD_WEIGHT if is_blended else 1))]
            if is_blended:
                pieces[lang].append((Layer.GRAMS, gram_terms(tokens)))
        self._terms = [terms for lang in words for _, terms in words[lang] + pieces[lang]]
        self.weights = weights = searcher.weights([terms.hash for terms in self._terms])
        self._asked = [
            _Asked(weights.postings(lang), *(_rows_by_query(weights, of[lang], len(texts)) for of in (words, pieces)))
            for lang in words
        ]

    def term_count(self, query: int) -> int:
        return sum(int((terms.query == query).sum()) for terms in self._terms)

    def scores(self, query: int) -> Scores:
        score = np.zeros(self.weights.documents, self.weights.dtype)
        counted = _once_each if self._is_blended else list
        for asked in self._asked:
            asked.postings.add_to(score, counted(asked.words[query]))
        has_word = score > 0
        for asked in self._asked:
            asked.postings.add_to(score, counted(asked.pieces[query]))
        if self._is_blended:
            return Scores(score, has_word, score > 0)
        # A named scheme may score a match at zero or below.
        for asked in self._asked:
            has_word |= asked.postings.holding([row for row, _ in asked.words[query] + asked.pieces[query]])
        return Scores(score, has_word, has_word)
