"""Each document's best keywords, those that overlap included, with what a ranker may want to know of them."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import classes_of
from pipeline.arrays import Floats, Hashes, Ints, best_per_row, bounds_of, places_in_runs, sizes_of, sum_by_key
from pipeline.hashes import chain, hash_numbers
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.features import NAME
from pipeline.keywords.overlaps import Ranked, remove_overlaps
from pipeline.keywords.score import Scores
from pipeline.learning.matrices import records
from pipeline.learning.pieces import Pieces
from pipeline.learning.tags import KnownTags

SHORTLIST = 100
UNRANKED = 1 << 30
_LONGEST_SHAPE = 12  # characters


class Shortlist(NamedTuple):
    """By document, then rank."""

    doc: Ints
    pair: Ints  # among the candidates
    tag: Ints  # or NEW
    plain_rank: Ints  # among the keywords without learning, from 0; or UNRANKED
    prominence: Floats  # a rough chance of being chosen, from the text alone
    first: Ints  # the token where it first occurs
    size: Ints  # in tokens
    occurrences: Ints
    outer_words: Hashes  # the first and the last
    cues: Hashes  # records of things that other keywords may share, such as the word that follows
    features: Floats


def _best(scores: Scores, pieces: Pieces) -> tuple[Ints, Floats]:
    """Pairs and their scores. Of one spelling that was cut in two ways, the better is kept."""
    candidates, features = scores.candidates, scores.candidates.features
    pairs, score = scores.scored()
    tie = candidates.first_token(pairs) * np.int64(256) - features.size.take(pairs)
    best = best_per_row(candidates.doc.take(pairs), score, tie, SHORTLIST)
    pairs, score = pairs.take(best), score.take(best)
    identity = pieces.identities(features.shown.take(pairs), features.size.take(pairs))
    kept = np.sort(sum_by_key(chain(identity, hash_numbers(candidates.doc.take(pairs))))[0])
    return pairs.take(kept), score.take(kept)


class _Keywords:
    """Some pairs, by document and then by rank."""

    def __init__(self, candidates: Candidates, pairs: Ints) -> None:
        self._candidates, self.pairs = candidates, pairs
        self.doc, self.count = candidates.doc.take(pairs), candidates.count.take(pairs)
        self.shown, self.size = candidates.features.shown.take(pairs), candidates.features.size.take(pairs).astype(int)
        self.first, self.last = candidates.first_token(pairs), candidates.last_token(pairs)
        self.doc_start = candidates.doc_bounds.take(self.doc)
        self.start, self.end = candidates.start.take(self.shown), candidates.end.take(self.shown + self.size - 1)
        self.outer_words = np.stack((self._word(self.shown), self._word(self.shown + self.size - 1)), axis=1)
        self.rank = places_in_runs(self.doc)
        self.leader = np.arange(len(pairs)) - self.rank  # the place of its document's best
        self.is_plain = np.zeros(len(pairs), bool)
        self.is_plain[remove_overlaps(Ranked(self.doc, self.shown, self.size), candidates.word, SHORTLIST)] = True
        plain_before = bounds_of(self.is_plain)
        self.plain_above = plain_before[:-1] - plain_before.take(self.leader)

    def _word(self, token: Ints) -> Hashes:
        """0 outside the keyword's document."""
        candidates = self._candidates
        is_inside = (token >= self.doc_start) & (token < candidates.doc_bounds.take(self.doc + 1))
        word: Hashes = candidates.hashes.take(candidates.word.take(token, mode="clip")) * is_inside
        return word

    def cues(self, pieces: Pieces) -> dict[str, Hashes]:
        is_phrase, after = hash_numbers(self.size > 1), self.first + self.size
        first_piece, piece_count = pieces.spans(self.shown, self.size)
        scripts = (classes_of(self._candidates.codes.take(char)) for char in (self.start, self.end - 1))
        shape = hash_numbers(np.minimum(self.end - self.start, _LONGEST_SHAPE) << 8 | self.size)
        return {
            "keyword": pieces.identities(self.shown, self.size),
            "first word": chain(self.outer_words[:, 0], is_phrase),
            "last word": chain(self.outer_words[:, 1], is_phrase),
            "last piece": chain(pieces.hashes.take(first_piece + piece_count - 1), is_phrase),
            "shape": chain(chain(*map(hash_numbers, scripts)), shape),
            "word before": self._word(self.first - 1),
            "word after": self._word(after),
            "words before": chain(self._word(self.first - 2), self._word(self.first - 1)),
            "words after": chain(self._word(after), self._word(after + 1)),
            "word before the last": self._word(self.last - 1),
            "word after the last": self._word(self.last + self.size),
        }

    def features(self, score: Floats, df: Ints) -> dict[str, Floats]:
        candidates, is_phrase = self._candidates, self.size > 1
        length = sizes_of(candidates.doc_bounds).take(self.doc)
        in_title, chars = self.first < candidates.title_end.take(self.doc), np.log(self.end - self.start)
        return {
            "text: listed": np.ones(len(score)),
            "text: no overlap": self.is_plain,
            "text: rank without overlaps": np.log1p(self.plain_above),
            "text: rank": np.log1p(self.rank),
            "text: score": np.log(score / score.take(self.leader)),
            "text: count": np.log(self.count),
            "text: once": self.count == 1,
            "text: count of a phrase": np.log(self.count) * is_phrase,
            "text: documents": np.log(df),
            "text: in no example": df == 1,
            "text: length": np.log(length),
            "text: position": np.log1p(self.first - self.doc_start),
            "text: title": in_title,
            "text: phrase in title": in_title & is_phrase,
            "text: title and body": in_title & (self.count > 1),
            "text: spread": (self.last - self.first) / length,
            "text: one word": ~is_phrase,
            "text: two words": self.size == 2,
            "text: words": np.log(self.size),
            "text: characters": chars,
            "text: characters squared": chars**2,
            "text: name": candidates.features.kind.take(self.pairs) == NAME,
        }


def shortlist_of(scores: Scores, pieces: Pieces, df_of_pair: Ints, tags: KnownTags) -> Shortlist:
    pairs, score = _best(scores, pieces)
    keywords = _Keywords(scores.candidates, pairs)
    cues, features = keywords.cues(pieces), keywords.features(score, df_of_pair.take(pairs))
    features |= {f"text: factor {name}": np.log(factor) for name, factor in scores.factors(pairs).items()}
    return Shortlist(
        doc=keywords.doc,
        pair=pairs,
        tag=tags.in_text(tags.patterns_of(cues["keyword"]), scores.candidates, keywords.shown, keywords.size),
        plain_rank=np.where(keywords.is_plain, keywords.plain_above, UNRANKED),
        prominence=2 / (keywords.rank + 4),
        first=keywords.first,
        size=keywords.size,
        occurrences=keywords.count,
        outer_words=keywords.outer_words,
        cues=records(cues, np.uint64),
        features=records(features),
    )
