"""A query's operators and terms."""

import re
from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import HAN, classes_of
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Floats, Hashes, Ints, concatenated, where
from pipeline.counting.grams import bigrams_with, doc_of_grams, grams_of
from pipeline.counting.layers import Layer

_OPERATOR = re.compile(r'(?<!\S)-"([^"]*)"|"([^"]*)"|(?<!\S)-([^\s"-]\S*)')
_OTHER_READING_WEIGHT = 0.5
_INSIDE_A_WORD_WEIGHT = 0.05


class Query(NamedTuple):
    text: str  # what is scored: everything but the excluded parts
    required: list[str]
    excluded: list[str]


def parse_query(typed: str) -> Query:
    found = _OPERATOR.findall(typed)
    required = [phrase for _, phrase, _ in found if phrase.strip()]
    excluded = [phrase or word for phrase, _, word in found if (phrase or word).strip()]
    return Query(_OPERATOR.sub(lambda match: f" {match[2] or ''} ", typed), required, excluded)


class Terms(NamedTuple):
    """Occurrences of terms in queries."""

    query: Ints
    hash: Hashes
    weight: Floats


def lone_characters(tokens: Tokens) -> Ints:
    """The tokens that are a word of one Han character, and a whole query."""
    is_whole_query = np.bincount(tokens.doc).take(tokens.doc) == 2  # with the closing line break
    return where(
        is_whole_query & tokens.is_word & (tokens.end - tokens.start == 1) & (classes_of(tokens.first_char) == HAN)
    )


def query_terms(tokens: Tokens, layer: Layer, every_reading: bool) -> Terms:
    if layer == Layer.GRAMS:
        grams = grams_of(tokens)
        parts = [Terms(doc_of_grams(tokens, grams), grams.hash, np.ones(len(grams.hash)))]
        for token in lone_characters(tokens):
            hashes = bigrams_with(tokens.first_char[token])
            parts.append(
                Terms(np.full(len(hashes), tokens.doc[token]), hashes, np.full(len(hashes), _INSIDE_A_WORD_WEIGHT))
            )
        return concatenated(parts)
    chosen = where(tokens.is_word)
    token, word = tokens.possible_words(chosen) if every_reading else (chosen, tokens.word.take(chosen))
    weight = np.ones(len(token) + len(tokens.part_token))
    weight[len(chosen) : len(token)] = _OTHER_READING_WEIGHT
    token, word = np.concatenate((token, tokens.part_token)), np.concatenate((word, tokens.part_word))
    return Terms(tokens.doc.take(token), tokens.lexicon.hash[word], weight)
