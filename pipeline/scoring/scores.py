"""The one keyword scorer: tf times idf times a few named factors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.analysis.analyser import adapter_for
from pipeline.arrays import Floats, Ints, where
from pipeline.counting.frequencies import Frequencies
from pipeline.options import Analysis
from pipeline.scoring.schemes import Sizes, lengths, salience, scheme_named
from pipeline.scoring.sheets import Sheet

FACTORS = ("kind", "size", "whole", "early", "rarity", "recurrence")


@dataclass(frozen=True)
class Scoring:
    """How to score, and against how many documents."""

    analysis: Analysis
    scheme: str | None
    plain: bool
    documents: int
    mean_length: float


class Scores:
    """The weights of one sheet's pairs."""

    def __init__(self, sheet: Sheet, frequencies: Frequencies, scoring: Scoring) -> None:
        self.sheet, self.scoring = sheet, scoring
        self.style = style = adapter_for(sheet.lang).style
        self._scheme = scheme_named(scoring.scheme) if scoring.scheme else salience(style.tf_power, style.idf_power)
        self.sizes = Sizes(sheet.length, sheet.distinct, scoring.mean_length)
        self.df_of_term = frequencies.of(sheet.counts.terms, default=1)
        self.term_of_pair = np.arange(len(self.df_of_term)).repeat(sheet.counts.df)

    def tf(self, count: Ints, doc: Ints) -> Floats:
        return self._scheme.tf(count, doc, self.sizes)

    def idf(self, df: Ints) -> Floats:
        return self._scheme.idf(df, self.scoring.documents)

    @cached_property
    def _idf_of_term(self) -> Floats:
        return self.idf(self.df_of_term)

    def _unscaled(self, pairs: Ints) -> Floats:
        counts = self.sheet.counts
        weight: Floats = self.tf(counts.count.take(pairs), counts.doc.take(pairs))
        return weight * self._idf_of_term.take(self.term_of_pair.take(pairs))

    @cached_property
    def scale(self) -> Floats:
        """What each document's weights are divided by."""
        if not self._scheme.unit_length:
            return np.ones(len(self.sheet.docs))
        words = np.arange(self.sheet.word_pairs)
        return lengths(self.sheet.counts.doc.take(words), self._unscaled(words), len(self.sheet.docs))

    def tfidf(self, pairs: Ints) -> Floats:
        weight = self._unscaled(pairs)
        return weight / self.scale.take(self.sheet.counts.doc.take(pairs)) if self._scheme.unit_length else weight

    def candidates(self) -> Ints:
        """The pairs that can be keywords."""
        seen = self.sheet.sightings
        return where(seen.size[: self.sheet.word_pairs] > 0) if self.scoring.plain else where(seen.kind > 0)

    def factors(self, pairs: Ints) -> dict[str, Floats]:
        if self.scoring.plain:
            return {}
        sheet, style, seen = self.sheet, self.style, self.sheet.sightings
        size, first, count, doc = (
            own.take(pairs) for own in (seen.size, seen.first, sheet.counts.count, sheet.counts.doc)
        )
        position = first - sheet.doc_bounds.take(doc)
        chars = sheet.end.take(first + size - 1) - sheet.start.take(first)
        is_one_off = (size > 1) & (count == 1) & (self.df_of_term.take(self.term_of_pair.take(pairs)) == 1)
        values = (
            seen.kind.take(pairs),
            np.array((0, *style.by_size), float).take(size) * np.array((0, *style.by_chars)).take(chars, mode="clip"),
            seen.whole.take(pairs),
            (1 + style.early_boost * style.early_tokens / (style.early_tokens + position))
            * (1 + style.title_boost * (first < sheet.title_end.take(doc))),
            seen.rarity.take(pairs),
            np.array((1, style.one_off)).take(is_one_off.view(np.uint8)),
        )
        return dict(zip(FACTORS, values, strict=True))

    def times_factors(self, weight: Floats, pairs: Ints) -> Floats:
        for factor in self.factors(pairs).values():
            weight *= factor
        return weight

    def score(self, pairs: Ints) -> Floats:
        return self.times_factors(self.tfidf(pairs), pairs)
