"""What learning needs of each document's text. None of it depends on which tags the document was given."""

from typing import NamedTuple

import numpy as np

from pipeline.arrays import Flags, Floats, Hashes, Ints, best_per_row, locate, where
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.score import Scores
from pipeline.learning.matrices import only_rows
from pipeline.learning.mentions import Mentions, mentions_of
from pipeline.learning.pieces import Pieces
from pipeline.learning.shortlist import Shortlist, shortlist_of
from pipeline.learning.tags import KnownTags

_VECTOR_TERMS = 150
_PHRASE_WEIGHT = 0.5  # in a vector, where its words count too
_OPENING_TOKENS = 30


class Terms(NamedTuple):
    """The heaviest terms of each document, as a vector of length 1."""

    doc: Ints
    term: Hashes
    weight: Floats


class TagWords(NamedTuple):
    """The words of known tags that occur in each document."""

    doc: Ints
    word: Ints  # in the tags' vocabulary
    strength: Floats


class Profiles(NamedTuple):
    terms: Terms
    words: TagWords
    mentions: Mentions
    shortlist: Shortlist

    def only(self, is_kept: Flags) -> "Profiles":
        """Of some documents, which keep their numbers."""
        return Profiles._make(only_rows(table, is_kept.take(table.doc)) for table in self)


def _term_weights(scores: Scores, df: Ints, documents: int) -> Floats:
    candidates = scores.candidates
    pairs = np.arange(len(df))
    position = candidates.first_token(pairs) - candidates.doc_bounds.take(candidates.doc)
    weight: Floats = (1 + np.log(candidates.count)) * np.log1p(documents / df)
    weight *= 1 + _OPENING_TOKENS / (_OPENING_TOKENS + position)
    weight[candidates.word_pairs :] *= _PHRASE_WEIGHT
    return weight


def _terms(candidates: Candidates, term: Hashes, weight: Floats, df: Ints) -> Terms:
    pairs = where(df > 1)  # no example shares the others
    best = pairs.take(best_per_row(candidates.doc.take(pairs), weight.take(pairs), term.take(pairs), _VECTOR_TERMS))
    doc, weight = candidates.doc.take(best), weight.take(best)
    return Terms(doc, term.take(best), (weight / np.sqrt(np.bincount(doc, weight**2)).take(doc)).astype(np.float32))


def _tag_words(candidates: Candidates, term: Hashes, weight: Floats, tags: KnownTags) -> TagWords:
    words = slice(candidates.word_pairs)
    doc, weight = candidates.doc[words], weight[words]
    strength = weight / np.sqrt(np.bincount(doc, weight**2)).take(doc)
    word, is_in_tag = locate(tags.vocabulary, term[words])
    return only_rows(TagWords(doc, word.astype(np.int32), strength.astype(np.float32)), is_in_tag)


def profiles_of(scores: Scores, df_of_term: Ints, documents: int, tags: KnownTags) -> Profiles:
    """`df_of_term` and `documents` count the examples and the document itself."""
    candidates, pieces = scores.candidates, Pieces.of(scores.candidates)
    term, df = candidates.terms.take(scores.term), df_of_term.take(scores.term)
    weight = _term_weights(scores, df, documents)
    return Profiles(
        _terms(candidates, term, weight, df),
        _tag_words(candidates, term, weight, tags),
        mentions_of(candidates, pieces, tags),
        shortlist_of(scores, pieces, df, tags),
    )
