"""The order of hits: real matches before loose ones, then by score, with ties going to the earlier document."""

import numpy as np

from pipeline.arrays import Flags, Floats, Ints, where
from pipeline.search.scoring import Scores

_FOLD_WIDTH = 512
_BEST_LOOSE = 0.5  # of the worst real match's score, at most


def _highest(score: Floats, count: int, least: float) -> Ints:
    """Of those above `least`. Folded into a table, its columns' best scores give a bound that few reach."""
    width = max(_FOLD_WIDTH, count)
    bound = least
    if depth := len(score) // width:
        best = score[: depth * width].reshape(depth, width).max(axis=0)
        best.partition(width - count)
        bound = best[width - count]
    near = where(score >= bound if bound > least else score > least)
    return near.take((-score.take(near)).argsort(kind="stable")[:count])


def _highest_among(score: Floats, is_among: Flags, count: int) -> Ints:
    docs = where(is_among)
    return docs.take(_highest(score.take(docs), count, -np.inf))


def ranked(scores: Scores, count: int) -> tuple[Ints, Floats]:
    """The first documents and their scores. Loose matches' are scaled down so far that they fall with the rank."""
    score, is_real, is_found = scores
    docs = _highest(score, count, 0)
    if len(docs) < count or not is_real.take(docs).all():
        docs = _highest_among(score, is_real, count)
    if len(docs) == count or not len(loose := _highest_among(score, is_found & ~is_real, count - len(docs))):
        return docs, score.take(docs)
    factor = min(1, _BEST_LOOSE * score[docs[-1]] / score[loose[0]]) if len(docs) else 1
    return np.concatenate((docs, loose)), np.concatenate((score.take(docs), factor * score.take(loose)))
