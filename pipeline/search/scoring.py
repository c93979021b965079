"""Scoring documents for queries."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from threading import Thread
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.batches import tokenize_batch
from pipeline.arrays import Flags, Floats, Hashes, distinct
from pipeline.counting.layers import Layer
from pipeline.counting.passes import IndexReader
from pipeline.errors import PipelineError
from pipeline.search.postings import AskedTerm, LayerPostings, TermWeights
from pipeline.search.queries import Terms, gram_terms, sub_words, whole_words
from pipeline.weighting import Scheme, Sizes, blended, weigh_counts

# After this many searches, reading the whole index once is cheaper than picking from it again.
_SEARCHES_BEFORE_LOADING = 3
_SUB_WORD_WEIGHT = 0.5
_SAMPLED_ONE_IN, _MOST_SAMPLED, _SAMPLED_AT_ONCE, _SAMPLED_CHARS = 20, 5000, 200, 300


class Scores(NamedTuple):
    """One query's result, by document."""

    score: Floats
    is_real: Flags  # it holds a word of the query
    is_found: Flags  # that, or only a piece of one

    def among(self, allowed: Flags | None) -> "Scores":
        return self if allowed is None else Scores(self.score, self.is_real & allowed, self.is_found & allowed)


class _Asked(NamedTuple):
    """Some terms of each query, as one language reads them."""

    postings: LayerPostings
    by_query: list[list[AskedTerm]]

    @classmethod
    def of(cls, postings: LayerPostings, terms: Terms, queries: int, repeats_count: bool) -> "_Asked":
        starts, ends, is_known = postings.pairs_of(terms.hash)
        asked = zip(starts, ends, terms.weight[is_known].tolist(), strict=True)
        by_query: list[list[AskedTerm]] = [[] for _ in range(queries)]
        for query, term in zip(terms.query[is_known].tolist(), asked, strict=True):
            by_query[query].append(term)
        return cls(postings, by_query if repeats_count else [list(dict.fromkeys(each)) for each in by_query])


def _meet_common_forms(index: IndexReader) -> None:
    """Analyse a sample of the documents, since a query with a form that is new to the process takes twice as long."""
    docs = range(0, len(index.documents), _SAMPLED_ONE_IN)[:_MOST_SAMPLED]
    for start in range(0, len(docs), _SAMPLED_AT_ONCE):  # other threads' queries wait while a batch is analysed
        sample = index.documents.fetch(docs[start : start + _SAMPLED_AT_ONCE])
        texts, langs = [document.text[:_SAMPLED_CHARS] for document in sample], [document.lang for document in sample]
        deque(tokenize_batch(texts, langs, index.analysis), maxlen=0)


class Searcher:
    """One scheme over one corpus. Without a scheme, BM25 on words and grams."""

    def __init__(self, index: IndexReader, scheme: Scheme | None) -> None:
        self.index, self.scheme = index, scheme
        self.layers = (Layer.WORDS,) if scheme or index.analysis.raw else (Layer.WORDS, Layer.GRAMS)
        self._searches, self._lists_all = 0, False
        self._reads_all = bool(scheme and scheme.unit_length)  # scaling to unit length needs every term

    def count_search(self, may_wait: bool = True) -> None:
        """A search that may not wait for the whole index has it read in the background."""
        self._searches += 1
        if self._searches > _SEARCHES_BEFORE_LOADING and may_wait:
            self._reads_all = self._lists_all = True
        elif self._searches == _SEARCHES_BEFORE_LOADING + 1:
            Thread(target=self._read_all, daemon=True).start()

    def _read_all(self) -> None:
        with suppress(PipelineError, OSError, MemoryError):  # searches go on picking their terms
            _ = self._all_weights
            self._reads_all = True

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
        return self._all_weights if self._reads_all else self._weigh(distinct(np.concatenate(terms)))

    def labels_of(self, docs: list[int]) -> list[tuple[str, str]]:
        """Their ids and titles."""
        documents = self.index.documents
        if self._lists_all or len(docs) > len(documents):
            return list(map(self._all_labels.__getitem__, docs))
        return list(zip(documents.names_of(docs), documents.titles_of(docs), strict=True))


class Queries:
    """Plain queries, ready to be scored. Each is read in every language of the corpus, for the documents in it."""

    def __init__(self, searcher: Searcher, texts: Sequence[str]) -> None:
        index, words, pieces = searcher.index, [], []
        self._is_blended = is_blended = Layer.GRAMS in searcher.layers
        for lang in index.documents.languages:
            tokens = analyser_for(lang, index.analysis).tokenize(texts)
            words.append((lang, Layer.WORDS, whole_words(tokens, every_reading=searcher.scheme is None)))
            pieces.append((lang, Layer.WORDS, sub_words(tokens, _SUB_WORD_WEIGHT if is_blended else 1)))
            if is_blended:
                pieces.append((lang, Layer.GRAMS, gram_terms(tokens)))
        self._terms = [terms for *_, terms in words + pieces]
        self.weights = searcher.weights([terms.hash for terms in self._terms])
        asked = [
            _Asked.of(self.weights.postings(lang, layer), terms, len(texts), repeats_count=not is_blended)
            for lang, layer, terms in words + pieces
        ]
        self._words, self._pieces = asked[: len(words)], asked[len(words) :]

    def term_count(self, query: int) -> int:
        return sum(int((terms.query == query).sum()) for terms in self._terms)

    def scores(self, query: int) -> Scores:
        score = np.zeros(self.weights.documents, self.weights.dtype)
        for postings, by_query in self._words:
            postings.add_to(score, by_query[query])
        has_word = score > 0
        for postings, by_query in self._pieces:
            postings.add_to(score, by_query[query])
        if self._is_blended:
            return Scores(score, has_word, score > 0)
        # A named scheme may score a match at zero or below.
        for postings, by_query in self._words + self._pieces:
            has_word |= postings.holding_pairs((start, end) for start, end, _ in by_query[query])
        return Scores(score, has_word, has_word)
