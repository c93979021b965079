"""A logistic regression that turns a proposal's features into the probability that the user would choose it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from scipy.optimize import minimize
from scipy.special import expit

from pipeline.arrays import Flags, Floats

# Where the examples say little, the weights stay near these, which rank as plain keywords do.
_PRIOR = {
    "base: constant": -6.0,
    "keyword: listed": 4.0,
    "keyword: no overlap": 1.5,
    "keyword: rank without overlaps": -0.9,
}
_PENALTY = 2.0
_SEARCH = {"initial_trust_radius": 4.0, "gtol": 0.1, "maxiter": 100}


def _matrix(features: Floats) -> Floats:
    return structured_to_unstructured(features)


class Ranker(NamedTuple):
    names: tuple[str, ...]  # each is "factor: detail"
    weights: Floats

    def probabilities(self, features: Floats) -> Floats:
        # BLAS would round a row's sum differently at different places in a batch.
        probability: Floats = expit(np.einsum("ij,j->i", _matrix(features), self.weights))
        return probability

    def factors(self, features: Floats) -> dict[str, Floats]:
        """What each kind of evidence multiplies the odds by."""
        sums: dict[str, Floats] = {}
        for name, weight in zip(self.names, self.weights, strict=True):
            factor = name.partition(":")[0]
            sums[factor] = sums.get(factor, 0) + features[name] * weight
        return {factor: np.exp(total) for factor, total in sums.items()}


def fit_ranker(features: Floats, is_chosen: Flags, counts_as: Floats, start: Ranker | None = None) -> Ranker:
    """Each proposal `counts_as` so many. `start` only shortens the search, which has one optimum."""
    names, matrix = features.dtype.names or (), _matrix(features)
    precise, prior = matrix.astype(np.float64), np.array([_PRIOR.get(name, 0.0) for name in names])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        log_odds, departure = precise @ weights, weights - prior
        loss = (np.logaddexp(0, log_odds) - is_chosen * log_odds) @ counts_as + _PENALTY / 2 * departure @ departure
        return loss, ((expit(log_odds) - is_chosen) * counts_as) @ precise + _PENALTY * departure

    def hessian(weights: Floats) -> Floats:
        chance = expit(precise @ weights)
        scaled = matrix * np.sqrt(chance * (1 - chance) * counts_as).astype(np.float32)[:, None]
        curvature: Floats = scaled.T @ scaled + _PENALTY * np.eye(len(names))
        return curvature

    first = start.weights if start else prior
    found = minimize(loss_and_gradient, first, method="trust-exact", jac=True, hess=hessian, options=_SEARCH)
    return Ranker(names, found.x)
