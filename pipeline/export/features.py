"""What a classifier can learn from: every token, the opinions, pieces of words, and how a long text opens."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.batches import TokenizedBatch
from pipeline.analysis.chars import DIGIT, HAN, Text, string_of
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Floats, Ints, bounds_of, examples_of, numbered, owners, sizes_of, spread, where
from pipeline.counting.counters import Counter
from pipeline.counting.passes import CountingPasses
from pipeline.hashes import hash_spans

# A feature is named "kind=value", or by its key alone if it is a token, which weighs 1.
_WEIGHT_OF_KIND = {"opinion": 2.0, "char": 1.0, "pair": 0.6, "letters": 0.4, "lead": 3.0, "early": 2.0}
_OPENING_TOKENS = {"lead": 20, "early": 50}
_LONG_TEXT_TOKENS = 100  # such a text has an opening, and only this much of it is cut into pieces
_PIECE_SIZES = {"char": 1, "pair": 2, "letters": 4}


class Features(NamedTuple):
    """Occurrences of named features in documents."""

    names: list[str]  # they may repeat
    name: Ints  # its place among the names
    doc: Ints


class FeatureCounts(NamedTuple):
    names: list[str]
    counts: csr_matrix  # a row for each document and a column for each name


def _of_words(tokens: Tokens, prefix: str, word: Ints, doc: Ints) -> Features:
    words, name = numbered(word)
    return Features([prefix + key for key in tokens.lexicon.key[words].tolist()], name, doc)


def _pieces(text: Text, doc_of_char: Ints) -> Iterator[Features]:
    """Chinese and Japanese characters and their pairs, and runs of letters, which may span a space."""
    is_unspaced = text.classes >= HAN
    is_spaced = ~is_unspaced & (text.codes != ord("\n"))
    for kind, size in _PIECE_SIZES.items():
        fitting = bounds_of(is_spaced if kind == "letters" else is_unspaced)
        start = where(fitting[size:] - fitting[:-size] == size)
        example, name = examples_of(hash_spans(text.codes, start, start + size))
        first = start.take(example)
        yield Features([f"{kind}={piece}" for piece in text.slices(first, first + size)], name, doc_of_char.take(start))


def _as_plain_text(tokens: Tokens, token: Ints, documents: int) -> tuple[Text, Ints]:
    """Those tokens in lower case, a document a line, with a space for all else. Also each character's document."""
    folded, start = tokens.folded, tokens.start.take(token)
    codes = np.full(len(folded.codes), ord(" "), np.uint32)
    kept = spread(start, tokens.end.take(token) - start)
    kept = kept.compress(folded.classes.take(kept) >= DIGIT)
    codes[kept] = folded.codes.take(kept)
    string, lines = string_of(codes), [" "] * documents
    bounds = tokens.doc.take(token).searchsorted(np.arange(documents + 1))
    docs = where(sizes_of(bounds) > 0)
    starts, ends = start.take(bounds.take(docs)), tokens.end.take(token.take(bounds.take(docs + 1) - 1))
    for doc, low, high in zip(docs.tolist(), starts.tolist(), ends.tolist(), strict=True):
        lines[doc] = f" {' '.join(string[low:high].lower().split())} "
    return Text("\n".join(lines)), owners(np.array([len(line) + 1 for line in lines]))


@dataclass(frozen=True)
class _FeatureCounter(Counter[FeatureCounts]):
    stopwords: tuple[str, ...]  # the user's. The language's own stay, since "but" and "too" tell classes apart.

    def count(self, batch: TokenizedBatch) -> list[Features]:
        return [found._replace(doc=batch.docs.take(found.doc)) for found in self._features(batch)]

    def _features(self, batch: TokenizedBatch) -> Iterator[Features]:
        tokens, units = batch.tokens, batch.analyser.regroup(batch.tokens)
        is_kept = tokens.first_char > ord(" ")
        if self.stopwords:
            is_kept &= ~np.isin(tokens.word, batch.analyser.tokenize(self.stopwords).word)
        bounds = tokens.doc_bounds(len(batch.docs))
        place = np.arange(len(is_kept)) - bounds.take(tokens.doc)
        is_in_long_text = (sizes_of(bounds) > _LONG_TEXT_TOKENS).take(tokens.doc)

        yield _of_words(tokens, "", tokens.word[is_kept], tokens.doc[is_kept])
        yield _of_words(tokens, "", tokens.part_word, tokens.doc.take(tokens.part_token))
        is_opinion = (units.role == Role.OPINION) | (units.role == Role.PREDICATE)
        yield _of_words(units, "opinion=", units.word[is_opinion], units.doc[is_opinion])
        for kind, size in _OPENING_TOKENS.items():
            token = where(is_kept & is_in_long_text & (place < size))
            yield _of_words(tokens, f"{kind}=", tokens.word.take(token), tokens.doc.take(token))
        yield from _pieces(*_as_plain_text(tokens, where(is_kept & (place < _LONG_TEXT_TOKENS)), len(batch.docs)))

    def combine(self, parts: list[list[list[Features]]], langs: Sequence[str]) -> FeatureCounts:
        found = [features for part in parts for section in part for features in section]
        names, columns = _united([features.names for features in found])
        column = np.concatenate([of_name.take(features.name) for of_name, features in zip(columns, found, strict=True)])
        doc = np.concatenate([features.doc for features in found])
        return FeatureCounts(names, csr_matrix((np.ones(len(doc), np.int32), (doc, column)), (len(langs), len(names))))


def _united(lists: Sequence[list[str]]) -> tuple[list[str], list[Ints]]:
    """The distinct names in order, and the places of each list's names among them."""
    names = sorted(set(chain.from_iterable(lists)))
    place_of = dict(zip(names, range(len(names)), strict=True))
    return names, [np.fromiter(map(place_of.__getitem__, each), np.int32, len(each)) for each in lists]


def count_features(passes: CountingPasses) -> FeatureCounts:
    [refs] = passes.count(_FeatureCounter(passes.analysis.stopwords))
    batches: list[FeatureCounts] = list(map(passes.runner.fetch, refs))
    if len(batches) == 1:
        return batches[0]
    names, columns = _united([batch.names for batch in batches])
    column = np.concatenate(
        [of_name.take(batch.counts.indices) for of_name, batch in zip(columns, batches, strict=True)]
    )
    count = np.concatenate([batch.counts.data for batch in batches])
    sizes = np.concatenate([sizes_of(batch.counts.indptr) for batch in batches])
    return FeatureCounts(names, csr_matrix((count, column, bounds_of(sizes)), (len(sizes), len(names))))


def kind_weights(names: Sequence[str]) -> Floats:
    """Of names that are in order, so that each kind is one run."""
    weights = np.ones(len(names))
    for kind, weight in _WEIGHT_OF_KIND.items():
        weights[bisect_left(names, f"{kind}=") : bisect_left(names, f"{kind}>")] = weight  # > follows =
    return weights
