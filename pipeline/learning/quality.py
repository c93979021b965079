"""Which proposals are reported, and how good those are on examples that were held out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Flags, Floats, Ints, best_per_row, where
from pipeline.learning.proposals import Fragments, Proposals
from pipeline.learning.tags import NEW


@dataclass(frozen=True)
class Choice:
    top: int
    known_tags: bool = False
    min_score: float = 0.0

    def best(self, proposals: Proposals, fragments: Fragments, probability: Floats) -> Ints:
        """The places of the proposals to report, by document and then by rank."""
        is_allowed = (probability >= self.min_score) & ((proposals.tag != NEW) | (not self.known_tags))
        is_allowed[fragments.outranked(probability)] = False
        allowed = where(is_allowed)
        return allowed.take(best_per_row(proposals.doc.take(allowed), probability.take(allowed), allowed, self.top))


class Trials(NamedTuple):
    """The proposals for some examples, and for each whether the user chose it."""

    proposals: Proposals
    fragments: Fragments
    example: Ints
    is_chosen: Flags
    plain_rank: Ints


class HeldOut(NamedTuple):
    trials: Sequence[Trials]
    probabilities: Sequence[Floats]  # from rankers that never saw the example
    wanted: int  # how many tags these examples have in all

    def learned(self, choice: Choice) -> tuple[float, float]:
        scored = zip(self.trials, self.probabilities, strict=True)
        return self._precision_and_recall(
            [part.is_chosen[choice.best(part.proposals, part.fragments, probability)] for part, probability in scored]
        )

    def plain(self, top: int) -> tuple[float, float]:
        return self._precision_and_recall([part.is_chosen[part.plain_rank < top] for part in self.trials])

    def _precision_and_recall(self, parts: list[Flags]) -> tuple[float, float]:
        is_right = np.concatenate(parts)
        right = int(np.count_nonzero(is_right))
        return right / max(len(is_right), 1), right / self.wanted
