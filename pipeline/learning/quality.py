"""Which proposals are reported, and how good those are on examples that were held out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Flags, Floats, Ints, best_per_row, where
from pipeline.rows import Quality


@dataclass(frozen=True)
class Choice:
    top: int
    known_tags: bool = False
    min_score: float = 0.0

    def best(self, doc: Ints, probability: Floats, is_known: Flags) -> Ints:
        """The places of the proposals to report, by document and then by rank."""
        allowed = where((probability >= self.min_score) & (is_known | (not self.known_tags)))
        return allowed.take(best_per_row(doc.take(allowed), probability.take(allowed), allowed, self.top))


class HeldOut(NamedTuple):
    """Proposals for examples, scored without the examples' own tags."""

    example: Ints
    is_known: Flags
    is_chosen: Flags
    plain_rank: Ints
    probability: Floats


def quality_of(held_out: HeldOut, choice: Choice, wanted: int, examples: int, tags: int) -> Quality:
    """`wanted` is how many tags the held-out examples have in all."""
    learned = held_out.is_chosen.take(choice.best(held_out.example, held_out.probability, held_out.is_known))
    plain = held_out.is_chosen[held_out.plain_rank < choice.top]
    right, plain_right = int(np.count_nonzero(learned)), int(np.count_nonzero(plain))
    return {
        "examples": examples,
        "tags": tags,
        "precision": right / max(len(learned), 1),
        "recall": right / wanted,
        "plain_precision": plain_right / max(len(plain), 1),
        "plain_recall": plain_right / wanted,
    }
