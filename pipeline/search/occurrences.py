"""Where typed words and phrases occur among tokens. A word occurs where it is counted, whole or as a sub-word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import Text, has_unspaced
from pipeline.analysis.entries import entries_of
from pipeline.analysis.listing import sub_word_spans
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.wordlists import literal_hashes
from pipeline.arrays import Flags, Hashes, Ints, concatenated, distinct, locate, numbered, where
from pipeline.counting.grams import grams_of
from pipeline.hashes import Patterns, hash_keys, hash_pieces
from pipeline.search.queries import gram_terms, whole_words


class Spans(NamedTuple):
    """Matches in the clean text of some tokens."""

    doc: Ints
    start: Ints
    end: Ints
    term: Hashes  # equal for matches of the same thing


def tokens_at(tokens: Tokens, offset: Ints) -> Ints:
    """The last token that starts at or before each offset. Those of --raw may be out of order."""
    by_start = tokens.start.argsort(kind="stable")
    token: Ints = by_start[tokens.start.searchsorted(offset, "right", by_start) - 1]
    return token


def _among(wanted: Hashes, hashes: Hashes) -> Flags:
    return locate(distinct(wanted), hashes)[1]


def _sub_word_spans(tokens: Tokens) -> Ints:
    return sub_word_spans(tokens, np.stack((tokens.start, tokens.end)))


def word_spans(tokens: Tokens, words: Hashes) -> Spans:
    token = where(_among(words, tokens.hashes) & tokens.is_word)
    whole = Spans(tokens.doc[token], tokens.start[token], tokens.end[token], tokens.hashes[token])
    inside = tokens.with_parts(_among(words, tokens.lexicon.hash[tokens.part_word]))
    start, end = _sub_word_spans(inside)
    return concatenated(
        (whole, Spans(tokens.doc[inside.part_token], start, end, tokens.lexicon.hash[inside.part_word]))
    )


def gram_spans(tokens: Tokens, typed: Tokens) -> Spans:
    grams = grams_of(tokens)
    term, start, end = (column[_among(gram_terms(typed).hash, grams.hash)] for column in grams)
    return Spans(tokens.doc[tokens_at(tokens, start)], start, end, term)


def _pieces(key: str) -> Sequence[str]:
    """Hyphens, and the spaces in a user's term, separate words as any space does."""
    return key.replace("-", " ").split() or [key]


def is_one_token(typed: Tokens) -> bool:
    """Whether a typed text is a single word that the index counts."""
    return np.count_nonzero(typed.first_char != ord("\n")) == 1 and bool(typed.is_word[0])


def is_one_word(typed: Tokens) -> bool:
    """Whether the index alone can tell where it occurs."""
    return is_one_token(typed) and len(_pieces(typed.lexicon.key[typed.word[:1]][0])) == 1


def _hashed_pieces(tokens: Tokens, token: Ints, word: Ints) -> tuple[Ints, Hashes]:
    """The tokens, repeated, with each piece of their words."""
    words, number = numbered(word)
    hashes, counts = hash_pieces(list(map(_pieces, tokens.lexicon.key[words])), number)
    return token.repeat(counts), hashes


def uncounted_spans(tokens: Tokens, words: Hashes) -> Spans:
    """The tokens that have one of the words as another reading, or beside a hyphen."""
    token, hashes = _hashed_pieces(tokens, *tokens.possible_words(where(tokens.is_word)))
    token = token[is_wanted := _among(words, hashes)]
    return Spans(tokens.doc[token], tokens.start[token], tokens.end[token], hashes[is_wanted])


def _runs_of_words(tokens: Tokens, typed: Tokens) -> tuple[Ints, Ints]:
    sequences = entries_of(typed, 1)[0].sequences()
    patterns = Patterns([hash_keys([piece for key in keys for piece in _pieces(key)]) for keys in sequences])
    token, hashes = _hashed_pieces(tokens, np.arange(len(tokens.word)), tokens.word)
    first, size, _ = patterns.find(hashes)
    return tokens.start[token[first]], tokens.end[token[first + size - 1]]


def _runs_of_characters(tokens: Tokens, folded: str) -> tuple[Ints, Ints]:
    """Only those that start and end where a word or sub-word does."""
    start, size, _ = Patterns([literal_hashes(Text(folded))]).find(literal_hashes(tokens.folded))
    end = start + size
    is_cut_into = np.zeros(len(tokens.doc), bool)
    is_cut_into[tokens_at(tokens, np.concatenate((start, end - 1)))] = True
    inner_edges = _sub_word_spans(tokens.with_parts(is_cut_into.take(tokens.part_token)))
    is_edge = np.zeros(len(tokens.folded.codes) + 1, bool)
    is_edge[tokens.start] = is_edge[tokens.end] = is_edge[inner_edges] = True
    is_whole = is_edge.take(start) & is_edge.take(end)
    return start[is_whole], end[is_whole]


def phrase_spans(tokens: Tokens, typed: Tokens) -> Spans:
    """Its words in a row, in any inflection. Chinese and Japanese may be cut into other words than it was."""
    if is_one_word(typed):
        return word_spans(tokens, whole_words(typed).hash)
    runs = [_runs_of_words(tokens, typed)]
    if has_unspaced(folded := typed.folded.string.strip()):
        runs.append(_runs_of_characters(tokens, folded))
    start, end = np.concatenate(runs, axis=1)
    doc = tokens.doc[tokens_at(tokens, start)]
    kept = where(doc == tokens.doc[tokens_at(tokens, end - 1)])  # under --raw no line break parts the documents
    return Spans(doc[kept], start[kept], end[kept], hash_keys([folded]).repeat(len(kept)))
