"""A keyword's score: tf × idf × a few named factors."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.analyser import adapter_for
from pipeline.arrays import Floats, Ints, owners, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates
from pipeline.options import Analysis
from pipeline.rows import FACTORS
from pipeline.weighting import Scheme, Sizes, chosen_scheme, salience, weigh


@dataclass(frozen=True)
class KeywordOptions:
    analysis: Analysis
    top: int
    scheme: str | None = None
    plain: bool = False  # single words by tf × idf alone


class Scores:
    """The scores of some candidates against a corpus. Arrays are by pair unless they say otherwise."""

    def __init__(self, candidates: Candidates, frequencies: Frequencies, options: KeywordOptions) -> None:
        self.candidates, self.options = candidates, options
        self.style = style = adapter_for(candidates.lang).style
        self.scheme: Scheme = chosen_scheme(options.scheme, "salience") or salience(style.tf_power, style.idf_power)
        doc, count, words = candidates.doc, candidates.count, slice(candidates.word_pairs)
        length = np.bincount(doc[words], count[words], len(candidates.docs)).astype(np.int64)
        distinct = np.bincount(doc[words], minlength=len(length))
        self.sizes = Sizes(length, distinct, frequencies.words / frequencies.documents)
        self.documents, self.term = frequencies.documents, owners(candidates.df)
        self.df_of_term = frequencies.of(candidates.terms)
        idf = self.scheme.idf(self.df_of_term, self.documents).take(self.term)
        self.tfidf, self.norm_of_doc = weigh(self.scheme, count, doc, idf, self.sizes, words)

    def eligible(self) -> Ints:
        """The pairs that can be keywords."""
        features = self.candidates.features
        return where(features.size[: self.candidates.word_pairs] > 0 if self.options.plain else features.kind > 0)

    def factors(self, pairs: Ints) -> dict[str, Floats]:
        if self.options.plain:
            return {}
        candidates, style, features = self.candidates, self.style, self.candidates.features
        size, first, doc = features.size.take(pairs), features.first.take(pairs), candidates.doc.take(pairs)
        chars = candidates.end.take(first + size - 1) - candidates.start.take(first)
        by_size = np.array((0, *style.by_size), float).take(size) * np.array((0, *style.by_chars)).take(
            chars, mode="clip"
        )
        early = 1 + style.early_boost * style.early_tokens / (
            style.early_tokens + (first - candidates.doc_bounds.take(doc))
        )
        early *= 1 + style.title_boost * (first < candidates.title_end.take(doc))
        is_one_off = (
            (size > 1) & (candidates.count.take(pairs) == 1) & (self.df_of_term.take(self.term.take(pairs)) == 1)
        )
        recurrence = np.array((1, style.one_off)).take(is_one_off.view(np.uint8))
        kind, whole, rarity = (column.take(pairs) for column in (features.kind, features.whole, features.rarity))
        return dict(zip(FACTORS, (kind, by_size, whole, early, rarity, recurrence), strict=True))

    def times_factors(self, weight: Floats, pairs: Ints) -> Floats:
        for factor in self.factors(pairs).values():
            weight *= factor
        return weight

    def score(self, pairs: Ints) -> Floats:
        return self.times_factors(self.tfidf.take(pairs), pairs)
