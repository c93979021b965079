"""Which documents hold some phrases. The counts narrow them down, and their text decides."""

from collections.abc import Sequence

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.batches import tokenize_batch
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Ints, distinct, where
from pipeline.counting.grams import bigrams_of, grams_of
from pipeline.counting.layers import Layer
from pipeline.counting.passes import IndexReader
from pipeline.search.occurrences import is_one_token, is_one_word, phrase_spans
from pipeline.search.postings import TermWeights
from pipeline.search.queries import whole_words

_DOCUMENTS_AT_ONCE = 2000


def unhyphenated(phrase: str) -> str:
    return phrase.replace("-", " ")


def _with_every_word(weights: TermWeights, lang: str, typed: Tokens) -> Flags:
    token, word = typed.possible_words(where(typed.is_word))
    grams, has_all = grams_of(typed), weights.is_in(lang)
    for each in distinct(token):
        # Its prefixes stand for its being part of a hyphenated word.
        has_prefix = weights.holding(lang, Layer.GRAMS, grams.hash[grams.start == typed.start[each]])
        has_all &= has_prefix | weights.holding(lang, Layer.WORDS, typed.lexicon.hash[word[token == each]])
    return has_all


def _with_every_bigram(weights: TermWeights, lang: str, typed: Tokens, is_raw: bool) -> Flags:
    bigrams = distinct(bigrams_of(typed).hash)
    has_all = weights.is_in(lang) & bool(len(bigrams))
    for bigram in () if is_raw else bigrams[:, None]:
        has_all &= weights.holding(lang, Layer.GRAMS, bigram)
    return has_all


class Holders:
    """By phrase and document: whether the document `may` hold the phrase, and whether it `surely` does.

    `weights` must have the terms of each phrase, both as typed and unhyphenated.
    """

    def __init__(self, index: IndexReader, weights: TermWeights, phrases: Sequence[str]) -> None:
        self._index, self._phrases = index, phrases
        self.may, self.surely = np.zeros((2, len(phrases), weights.documents), bool)
        for lang in index.documents.languages:
            tokenize = analyser_for(lang, index.analysis).tokenize
            for number, phrase in enumerate(phrases):
                if is_one_token(typed := tokenize([phrase])):
                    self.surely[number] |= weights.holding(lang, Layer.WORDS, whole_words(typed).hash)
                if not is_one_word(typed):
                    self.may[number] |= _with_every_word(weights, lang, tokenize([unhyphenated(phrase)]))
                    self.may[number] |= _with_every_bigram(weights, lang, typed, index.analysis.raw)
        self.may |= self.surely

    def read(self, docs: Ints) -> None:
        """Settle these documents."""
        for start in range(0, len(docs), _DOCUMENTS_AT_ONCE):
            run = docs[start : start + _DOCUMENTS_AT_ONCE]
            stored = self._index.documents.fetch(run.tolist())
            unsure = np.flatnonzero((self.may[:, run] & ~self.surely[:, run]).any(axis=1)).tolist()
            for batch in tokenize_batch([d.text for d in stored], [d.lang for d in stored], self._index.analysis):
                for number in unsure:
                    spans = phrase_spans(batch.tokens, batch.analyser.tokenize([self._phrases[number]]))
                    self.surely[number, run[batch.docs[spans.doc]]] = True
            self.surely[:, run] &= self.may[:, run]
            self.may[:, run] = self.surely[:, run]
