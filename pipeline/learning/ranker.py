"""A logistic regression that turns a proposal's features into the probability that the user would choose it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from pipeline.arrays import Flags, Floats

# Where the examples say little, the weights stay near these, which rank as plain keywords do.
_PRIOR = {
    "base: constant": -6.0,
    "keyword: listed": 4.0,
    "keyword: no overlap": 1.5,
    "keyword: rank without overlaps": -0.9,
}
_PENALTY = 5.0
_MOST_STEPS = 50
_TOLERANCE = 0.01  # of the loss, which is a sum over proposals


def probability_of(log_odds: Floats) -> Floats:
    probability: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return probability


def _matrix(features: Floats) -> Floats:
    return structured_to_unstructured(features)


class Ranker(NamedTuple):
    names: tuple[str, ...]  # each is "factor: detail"
    weights: Floats

    def probabilities(self, features: Floats) -> Floats:
        # BLAS would round a row's sum differently at different places in a batch.
        return probability_of(np.einsum("ij,j->i", _matrix(features), self.weights))

    def factors(self, features: Floats) -> dict[str, Floats]:
        """What each kind of evidence multiplies the odds by."""
        sums: dict[str, Floats] = {}
        for name, weight in zip(self.names, self.weights, strict=True):
            factor = name.partition(":")[0]
            sums[factor] = sums.get(factor, 0) + features[name] * weight
        return {factor: np.exp(total) for factor, total in sums.items()}


def fit_ranker(features: Floats, is_chosen: Flags, counts_as: Floats, start: Ranker | None = None) -> Ranker:
    """By Newton's method. Each proposal `counts_as` so many."""
    names, matrix = features.dtype.names or (), _matrix(features).astype(np.float64)
    prior = np.array([_PRIOR.get(name, 0.0) for name in names])

    def loss(weights: Floats) -> float:
        log_odds = matrix @ weights
        errors = np.logaddexp(0, log_odds) - is_chosen * log_odds
        return float(errors @ counts_as + _PENALTY / 2 * np.sum((weights - prior) ** 2))

    weights = start.weights if start else prior
    least = loss(weights)
    for _ in range(_MOST_STEPS):
        chance = probability_of(matrix @ weights)
        gradient = ((chance - is_chosen) * counts_as) @ matrix + _PENALTY * (weights - prior)
        scaled = matrix * np.sqrt(chance * (1 - chance) * counts_as)[:, None]
        step = np.linalg.solve(scaled.T @ scaled + _PENALTY * np.eye(len(names)), gradient)
        if step @ gradient < _TOLERANCE:
            break
        while (found := loss(weights - step)) > least:
            step /= 2
        weights, least = weights - step, found
    return Ranker(names, weights)
