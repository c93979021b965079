"""Keyword terms as postings, which is how an index stores them and how `terms` reads them.

A pair's value has three fields, so that one array holds all that is known without the rest of the corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.analyser import adapter_for
from pipeline.analysis.batches import TokenizedBatch
from pipeline.arrays import Floats, Ints, bounds_of, where
from pipeline.counting.counters import Counter
from pipeline.counting.counts import Counts, merge_counts
from pipeline.keywords import factors
from pipeline.keywords.candidates import CandidateCounter, Candidates
from pipeline.keywords.features import NOUN
from pipeline.keywords.furniture import count_lines

_KIND_BITS, _GRADE_BITS = 2, 4
_COUNT_SHIFT = _KIND_BITS + _GRADE_BITS
_MOST_TIMES = (1 << 31 - _COUNT_SHIFT) - 1
_GRADE_OF_ONE, _GRADE_STEP = 11, 1.6
_WEIGHT_OF_GRADE = np.append(0, _GRADE_STEP ** (np.arange(1.0, 1 << _GRADE_BITS) - _GRADE_OF_ONE))


def times(values: Ints) -> Ints:
    return values >> _COUNT_SHIFT


def kinds(values: Ints) -> Ints:
    return values & (1 << _KIND_BITS) - 1


def weights(values: Ints) -> Floats:
    """How good a keyword the term makes in that document, whatever its count and place, to within a quarter."""
    weight: Floats = _WEIGHT_OF_GRADE.take(values >> _KIND_BITS & (1 << _GRADE_BITS) - 1)
    return weight


def of_counts(count: Ints) -> Ints:
    """The values of a noun of ordinary weight."""
    return count << _COUNT_SHIFT | _GRADE_OF_ONE << _KIND_BITS | NOUN


def _postings(candidates: Candidates, plain: bool) -> list[Counts]:
    """The words, the phrases and the lines."""
    features, style = candidates.features, adapter_for(candidates.lang).style
    pairs, grade = where(features.role_weight * features.whole > 0), np.zeros(len(candidates.doc), np.int32)
    weight = factors.size(candidates, pairs, style) * factors.stance(candidates, pairs, style)
    weight *= (features.role_weight * features.whole * features.rarity).take(pairs)
    grade[pairs] = (np.log(weight) / np.log(_GRADE_STEP) + _GRADE_OF_ONE).round().clip(1, (1 << _GRADE_BITS) - 1)
    if plain:
        grade[:] = _GRADE_OF_ONE * (features.size > 0)
    values = (
        candidates.count.clip(max=_MOST_TIMES).astype(np.int32) << _COUNT_SHIFT | grade << _KIND_BITS | features.kind
    )
    bounds, doc, split = bounds_of(candidates.df), candidates.docs.take(candidates.doc), candidates.word_pairs
    words = int(bounds.searchsorted(split))
    lines = count_lines(candidates.lines, candidates.line_bounds, candidates.doc_bounds).renumbered(candidates.docs)
    return [
        Counts(candidates.terms[:words], bounds[: words + 1], doc[:split], values[:split]),
        Counts(candidates.terms[words:], bounds[words:] - split, doc[split:], values[split:]),
        replace(lines, values=0 * lines.values),
    ]


@dataclass(frozen=True)
class PostingsCounter(Counter[Counts]):
    plain: bool = False  # single words as they were cut, all of one weight
    ranges: int = 1  # of terms, which are kept apart

    def count(self, batch: TokenizedBatch) -> Candidates:
        return CandidateCounter(self.plain).count(batch)

    def combine(self, parts: list[list[Candidates]], langs: Sequence[str]) -> Counts:
        batch = CandidateCounter().combine(parts, langs)
        return merge_counts([rows for candidates in batch for rows in _postings(candidates, self.plain)])

    def pieces(self, result: Counts) -> list[Counts]:
        return result.split(self.ranges)
