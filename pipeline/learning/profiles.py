"""What learning needs of each document's text. None of it depends on which tags the document was given."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pipeline.arrays import Flags, Floats, Hashes, Ints, best_per_row, only_rows, where
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.score import Scores
from pipeline.learning.matrices import normalised
from pipeline.learning.mentions import Mentions, mentions_of
from pipeline.learning.pieces import Pieces
from pipeline.learning.shortlist import Shortlist, shortlist_of
from pipeline.learning.tags import KnownTags
from pipeline.learning.vectors import Terms

_VECTOR_TERMS = 500
_PHRASE_WEIGHT = 0.5  # in a vector, where its words count too
_OPENING_TOKENS = 30


class Words(NamedTuple):
    """Each document's distinct words."""

    doc: Ints
    word: Hashes
    prominence: Floats  # its weight in a vector of length 1


class Profiles(NamedTuple):
    terms: Terms
    words: Words
    mentions: Mentions
    shortlist: Shortlist

    def only(self, is_kept: Flags) -> "Profiles":
        """Of some documents, numbered afresh."""
        number = is_kept.cumsum(dtype=np.int32) - 1
        tables: Iterator[Any] = (only_rows(table, is_kept.take(table.doc)) for table in self)
        return Profiles._make(table._replace(doc=number.take(table.doc)) for table in tables)


def _term_weights(scores: Scores, df: Ints, documents: int) -> Floats:
    candidates = scores.candidates
    pairs = np.arange(len(df))
    position = candidates.first_token(pairs) - candidates.doc_bounds.take(candidates.doc)
    weight: Floats = (1 + np.log(candidates.count)) * np.sqrt(np.log1p(documents / df))
    weight *= 1 + _OPENING_TOKENS / (_OPENING_TOKENS + position)
    weight[candidates.word_pairs :] *= _PHRASE_WEIGHT
    return weight


def _terms(candidates: Candidates, term: Hashes, weight: Floats, df: Ints) -> Terms:
    # A word of one example may come again in a new document. Phrases that do not repeat are too many to keep.
    pairs = where((np.arange(len(df)) < candidates.word_pairs) | (df > 1))
    best = pairs.take(best_per_row(candidates.doc.take(pairs), weight.take(pairs), term.take(pairs), _VECTOR_TERMS))
    return Terms(candidates.doc.take(best), term.take(best), weight.take(best)).heaviest(_VECTOR_TERMS)


def _words(candidates: Candidates, term: Hashes, weight: Floats) -> Words:
    words = slice(candidates.word_pairs)
    return Words(candidates.doc[words], term[words], normalised(weight[words], candidates.doc[words]))


def profiles_of(scores: Scores, df_of_term: Ints, documents: int, tags: KnownTags) -> Profiles:
    """`df_of_term` and `documents` count the examples and the document itself."""
    candidates, pieces = scores.candidates, Pieces.of(scores.candidates)
    term, df = candidates.terms.take(scores.term), df_of_term.take(scores.term)
    weight = _term_weights(scores, df, documents)
    return Profiles(
        _terms(candidates, term, weight, df),
        _words(candidates, term, weight),
        mentions_of(candidates, pieces, tags),
        shortlist_of(scores, pieces, df, tags),
    )
