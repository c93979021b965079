"""Grams: character bigrams and word stems, which match where words are cut or inflected differently."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import HAN, classes_of
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Hashes, Ints, changes, concatenated, numbered, run_bounds, sizes_of, where
from pipeline.counting.counts import Counts
from pipeline.hashes import hash_numbers, hash_pieces

# A gram's hash leaves its low bits free for a document number, so one plain sort counts them.
_DOC_BITS = np.uint64((1 << 20) - 1)


class Grams(NamedTuple):
    """One element per occurrence; the span is in the clean text."""

    hash: Hashes
    start: Ints
    end: Ints


def _stem_grams(tokens: Tokens) -> Grams:
    """The stems of each word that a token can be: стали is found by сталь and by стать."""
    token = where(tokens.is_word)
    token = token.compress(classes_of(tokens.first_char.take(token)) < HAN)
    if not len(token):
        return Grams(np.zeros(0, np.uint64), token, token)
    token, word = tokens.possible_words(token)
    words, word_number = numbered(word)
    hashes, sizes = hash_pieces(list(map(tokens.adapter.stems, tokens.lexicon.key[words])), word_number)
    token = token.repeat(sizes)
    return Grams(hashes & ~_DOC_BITS, tokens.start.take(token), tokens.end.take(token))


def bigrams_of(tokens: Tokens) -> Grams:
    is_unspaced = tokens.folded.classes >= HAN
    start = where(is_unspaced[:-1] & is_unspaced[1:])
    codes = tokens.folded.codes
    return Grams(_bigram_hashes(codes.take(start), codes.take(start + 1)), start, start + 2)


def _bigram_hashes(first: Ints, second: Ints) -> Hashes:
    hashes: Hashes = hash_numbers(first.astype(np.uint64) << np.uint64(21) | second) & ~_DOC_BITS
    return hashes


def bigrams_with(code: int) -> Hashes:
    """Every bigram of a character with a Han character, which finds it without a layer of single characters."""
    char, han = np.array([code], np.uint32), np.arange(ord("一"), ord("鿿") + 1, dtype=np.uint32)
    return np.concatenate((_bigram_hashes(char, han), _bigram_hashes(han, char)))


def grams_of(tokens: Tokens) -> Grams:
    return concatenated([bigrams_of(tokens), _stem_grams(tokens)])


def doc_of_grams(tokens: Tokens, grams: Grams) -> Ints:
    if not tokens.doc[-1:].any():
        return np.zeros(len(grams.start), np.int32)
    firsts = where(changes(tokens.doc))
    # A document's characters run up to the first token of the next.
    chars = sizes_of(np.concatenate(([0], tokens.start.take(firsts[1:]), [len(tokens.text.codes)])))
    return tokens.doc.take(firsts).repeat(chars[: len(firsts)]).take(grams.start)


def count_grams(tokens: Tokens) -> Counts:
    grams = grams_of(tokens)
    packed = grams.hash | doc_of_grams(tokens, grams).astype(np.uint64)
    packed.sort()
    bounds = run_bounds(changes(packed))
    pairs = packed.take(bounds[:-1])
    return Counts.of_sorted(pairs & ~_DOC_BITS, pairs & _DOC_BITS, sizes_of(bounds).astype(np.int32))
