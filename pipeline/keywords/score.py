"""A keyword's score: tf × idf × a few named factors."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.analyser import adapter_for
from pipeline.arrays import Floats, Ints, owners, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords import factors
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.features import KIND_NAMES
from pipeline.options import Analysis
from pipeline.weighting import Scheme, Sizes, chosen_scheme, salience, weigh


@dataclass(frozen=True)
class KeywordOptions:
    analysis: Analysis
    top: int
    scheme: str | None = None
    plain: bool = False  # single words by tf × idf alone
    kinds: tuple[str, ...] = ()  # only terms of these kinds; none stands for all
    min_score: float | None = None


class Scores:
    """The scores of some candidates against a corpus. Arrays are by pair unless they say otherwise."""

    def __init__(self, candidates: Candidates, frequencies: Frequencies, options: KeywordOptions) -> None:
        self.candidates, self.options, self._frequencies = candidates, options, frequencies
        self.style = style = adapter_for(candidates.lang).style
        powers = style.plain_powers if options.plain else (style.tf_power, style.idf_power)
        self.scheme: Scheme = chosen_scheme(options.scheme, "salience") or salience(*powers)
        doc, count, words = candidates.doc, candidates.count, slice(candidates.word_pairs)
        distinct = np.bincount(doc[words], minlength=len(candidates.docs))
        self.sizes = Sizes(candidates.length, distinct, frequencies.words / frequencies.documents)
        self.documents, self.term = frequencies.documents, owners(candidates.df)
        self.df_of_term = frequencies.of(candidates.terms)
        idf = self.scheme.idf(self.df_of_term, self.documents).take(self.term)
        self.tfidf, self.norm_of_doc = weigh(self.scheme, count, doc, idf, self.sizes, words)

    def eligible(self) -> Ints:
        """The pairs that can be keywords, unless a factor proves to be 0."""
        features = self.candidates.features
        is_eligible = features.size > 0 if self.options.plain else features.role_weight > 0
        if self.options.kinds:
            is_eligible &= np.isin(KIND_NAMES, self.options.kinds).take(features.kind)
        return where(is_eligible)

    def factors(self, pairs: Ints) -> dict[str, Floats]:
        if self.options.plain:
            return {}
        candidates, style, features = self.candidates, self.style, self.candidates.features
        df = self.df_of_term.take(self.term.take(pairs))
        return {
            "kind": features.role_weight.take(pairs),
            "size": factors.size(candidates, pairs, style),
            "whole": features.whole.take(pairs),
            "early": factors.early(candidates, pairs, style),
            "rarity": features.rarity.take(pairs),
            "recurrence": factors.recurrence(candidates, pairs, style, df, self._frequencies),
            "stance": factors.stance(candidates, pairs, style),
            "body": factors.body(candidates, pairs, self._frequencies),
        }

    def times_factors(self, weight: Floats, pairs: Ints) -> Floats:
        for factor in self.factors(pairs).values():
            weight *= factor
        return weight

    def score(self, pairs: Ints) -> Floats:
        score: Floats = self.tfidf.take(pairs) * self.times_factors(np.ones(len(pairs)), pairs)
        return score

    def scored(self) -> tuple[Ints, Floats]:
        """The pairs that can be keywords, and their scores."""
        pairs = self.eligible()
        factor = self.times_factors(np.ones(len(pairs)), pairs)
        score, least = self.tfidf.take(pairs) * factor, self.options.min_score
        kept = where(factor > 0 if least is None else (factor > 0) & (score >= least))
        return pairs.take(kept), score.take(kept)
