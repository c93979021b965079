"""The terms that queries look for."""

import unicodedata
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import adapter_for
from pipeline.analysis.chars import HAN, classes_of
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Floats, Hashes, Ints, concatenated, where
from pipeline.counting.grams import bigrams_with, doc_of_grams, grams_of
from pipeline.options import Analysis

_OTHER_READING_WEIGHT = 0.5
_INSIDE_A_WORD_WEIGHT = 0.05
_MOST_VARIED_PIECES = 4


class Terms(NamedTuple):
    """Occurrences of terms in queries."""

    query: Ints
    hash: Hashes
    weight: Floats


def whole_words(tokens: Tokens, every_reading: bool = True) -> Terms:
    chosen = where(tokens.is_word)
    token, word = tokens.possible_words(chosen) if every_reading else (chosen, tokens.word.take(chosen))
    weight = np.ones(len(token))
    weight[len(chosen) :] = _OTHER_READING_WEIGHT
    return Terms(tokens.doc.take(token), tokens.lexicon.hash[word], weight)


def sub_words(tokens: Tokens, weight: float = 1) -> Terms:
    word = tokens.part_word
    return Terms(tokens.doc.take(tokens.part_token), tokens.lexicon.hash[word], np.full(len(word), weight))


def lone_characters(tokens: Tokens) -> Ints:
    """The tokens that are a word of one Han character, and a whole query."""
    token = where(np.bincount(tokens.doc).take(tokens.doc) == 2)  # with the closing line break
    if not len(token):
        return token
    is_han = (tokens.end - tokens.start == 1) & (classes_of(tokens.first_char) == HAN)
    return token.compress((tokens.is_word & is_han).take(token))


def gram_terms(tokens: Tokens) -> Terms:
    grams = grams_of(tokens)
    parts = [Terms(doc_of_grams(tokens, grams), grams.hash, np.ones(len(grams.hash)))]
    for token in lone_characters(tokens):
        size = len(hashes := bigrams_with(tokens.first_char[token]))
        parts.append(Terms(np.full(size, tokens.doc[token]), hashes, np.full(size, _INSIDE_A_WORD_WEIGHT)))
    return concatenated(parts) if len(parts) > 1 else parts[0]


def variants_in(text: str, langs: Sequence[str], analysis: Analysis) -> dict[str, list[str]]:
    """The first few pieces of a query that can be written otherwise, each with those spellings."""
    typed, variants = unicodedata.normalize("NFKC", text), dict[str, list[str]]()
    for lang in () if analysis.raw else langs:
        variants |= adapter_for(lang).variants(typed)
    return dict(list(variants.items())[:_MOST_VARIED_PIECES])


def spellings_of(phrase: str, langs: Sequence[str], analysis: Analysis) -> list[str]:
    """A phrase as typed, with each piece in each other spelling, and with all its pieces in their first."""
    typed, variants = unicodedata.normalize("NFKC", phrase), variants_in(phrase, langs, analysis)
    singly = [typed.replace(piece, other) for piece, others in variants.items() for other in others]
    together = reduce(lambda text, piece: text.replace(piece, variants[piece][0]), variants, typed)
    return list(dict.fromkeys([phrase, *singly, together])) if variants else [phrase]
