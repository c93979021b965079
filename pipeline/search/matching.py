"""One query's matches, with its phrases, its exclusions and the other spellings of its numbers."""

from collections.abc import Iterable

import numpy as np

from pipeline.arrays import Flags, Floats, Ints, where
from pipeline.counting.layers import Layer
from pipeline.search.filters import Holders, unhyphenated
from pipeline.search.operators import Query
from pipeline.search.queries import spellings_of, variants_in
from pipeline.search.ranking import ranked
from pipeline.search.scoring import Queries, Scores, Searcher

_SAMPLE = 100  # documents that are read for an estimate


class Matching:
    """`finder` is the corpus's default searcher, whose grams find the phrases.

    Documents are taken to match until reading them shows otherwise.
    """

    def __init__(self, searcher: Searcher, finder: Searcher, query: Query, allowed: Flags | None) -> None:
        langs, analysis = searcher.index.documents.languages, searcher.index.analysis
        self._required = [spellings_of(phrase, langs, analysis) for phrase in query.required]
        self._excluded = [spelling for phrase in query.excluded for spelling in spellings_of(phrase, langs, analysis)]
        variants = variants_in(query.text, langs, analysis) if Layer.GRAMS in searcher.layers else {}
        self._variants = [other for others in variants.values() for other in others]
        phrases = [*(spelling for each in self._required for spelling in each), *self._excluded, *self._variants]
        texts = [*phrases, query.text, *variants, *map(unhyphenated, phrases)]
        self._number = {text: number for number, text in enumerate(dict.fromkeys(texts))}  # the phrases come first
        self._queries = Queries(searcher, list(self._number))
        weights = (self._queries if finder is searcher or not phrases else Queries(finder, texts)).weights
        self._holders = Holders(searcher.index, weights, list(dict.fromkeys(phrases)))
        self._allowed = np.ones(weights.documents, bool) if allowed is None else allowed
        self._plain = self._queries.scores(self._number[query.text])
        self._score = self._plain.score + sum(map(self._gain, variants, variants.values()))

    @property
    def scores(self) -> Scores:
        return self._outcome(self._holders.may, self._holders.surely)

    def settle_all(self) -> None:
        self._holders.read(where(self._is_unsure()))

    def settle_first(self, count: int) -> int | None:
        """Settle the first hits. If that leaves many documents unread, estimate the number of real matches."""
        step = count
        while (is_unsure := self._is_unsure()).take(ranked(self.scores, count)[0]).any():
            head = ranked(self.scores, step := 2 * step)[0]
            self._holders.read(head[is_unsure.take(head)])
        unsure = where(is_unsure)
        sample: Ints = unsure[:: max(1, len(unsure) // _SAMPLE)]
        self._holders.read(sample)
        if len(sample) == len(unsure):
            return None
        is_real = self.scores.is_real
        return round(int((is_real & ~is_unsure).sum()) + float(is_real.take(sample).mean()) * len(unsure))

    def _gain(self, piece: str, others: list[str]) -> Floats:
        """What documents gain if the best other spelling of a piece counts for as many terms as the piece has."""
        queries, typed = self._queries, self._number[piece]
        best = as_typed = queries.scores(typed).score
        for other in map(self._number.__getitem__, others):
            factor = queries.term_count(typed) / max(queries.term_count(other), 1)
            best = np.maximum(best, queries.scores(other).score * self._holders.may[other] * factor)
        gain: Floats = best - as_typed
        return gain

    def _any(self, holds: Flags, phrases: Iterable[str]) -> Flags:
        return np.asarray(holds[[self._number[phrase] for phrase in phrases]].any(axis=0))

    def _outcome(self, holds_wanted: Flags, holds_unwanted: Flags) -> Scores:
        passes = self._allowed & ~self._any(holds_unwanted, self._excluded)
        for spellings in self._required:
            passes &= self._any(holds_wanted, spellings)
        if self._required:
            return Scores(self._score, passes, passes)
        is_real = passes & (self._plain.is_real | self._any(holds_wanted, self._variants))
        return Scores(self._score, is_real, is_real | (passes & self._plain.is_found))

    def _is_unsure(self) -> Flags:
        at_best, at_worst = self.scores, self._outcome(self._holders.surely, self._holders.may)
        flags: Flags = (at_best.is_real != at_worst.is_real) | (at_best.is_found != at_worst.is_found)
        return flags
