"""A logistic regression that turns a proposal's features into the probability that the user would choose it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from scipy.optimize import minimize
from scipy.special import expit

from pipeline.arrays import Flags, Floats

# Where the examples say little, the weights stay near these, and the others near 0. They follow the plain keywords'
# order, and trust each kind of evidence about as much as larger sets of examples come to.
_PRIOR = {
    "base: constant": -5.5,
    "text: listed": 4.5,
    "text: no overlap": 0.5,
    "text: rank without overlaps": -0.3,
    "text: rank": -0.4,
    "text: count": 0.3,
    "text: length": -0.3,
    "text: mentioned": 1.5,
    "text: mentions": 0.3,
    "text: known and listed": -1.5,
    "text: rank if known": 0.3,
    "text: share of its words": 0.8,
    "text: weight of its words": 0.8,
    "neighbours: vote": 1.0,
    "neighbours: vote if mentioned": -0.8,
    "neighbours: ridge": 2.0,
    "neighbours: root of ridge": 2.0,
    "habit: used once": -0.7,
    "habit: unmentioned uses": 0.5,
    "habit: unmentioned uses if mentioned": -0.4,
    "habit: shape": 0.4,
    "habit: word before": 0.3,
    "habit: word after": 0.3,
}
_PENALTY = 8.0
_SEARCH = {"initial_trust_radius": 4.0, "gtol": 0.1, "maxiter": 100}


def _matrix(features: Floats) -> Floats:
    return structured_to_unstructured(features)


class Ranker(NamedTuple):
    names: tuple[str, ...]  # each is "factor: detail"
    weights: Floats
    typical: Floats  # each feature's mean

    def probabilities(self, features: Floats) -> Floats:
        # BLAS would round a row's sum differently at different places in a batch.
        probability: Floats = expit(np.einsum("ij,j->i", _matrix(features), self.weights))
        return probability

    def factors(self, features: Floats) -> dict[str, Floats]:
        """`base` is the odds of a typical proposal, and each kind of evidence multiplies them."""
        sums = {"base": np.full(len(features), self.typical @ self.weights)}
        for name, weight, typical in zip(self.names, self.weights, self.typical, strict=True):
            factor = name.partition(":")[0]
            sums[factor] = sums.get(factor, 0) + (features[name] - typical) * weight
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
    return Ranker(names, found.x, counts_as @ precise / max(counts_as.sum(), 1))
