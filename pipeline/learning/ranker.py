"""A logistic regression that turns a proposal's features into the probability that the user would choose it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from scipy.optimize import lsq_linear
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
    "text: listed if known": -1.5,
    "text: rank if known": 0.3,
    "text: share of its words": 0.8,
    "text: weight of its words": 0.8,
    "habit: known": -0.7,
    "+neighbours: vote if absent": 1.0,
    "+neighbours: ridge if absent": 2.0,
    "+neighbours: ridge if mentioned": 2.0,
    "+neighbours: root of ridge if absent": 2.0,
    "+neighbours: root of ridge if mentioned": 1.5,
    "+habit: used twice or more": 0.7,
    "+habit: unmentioned uses if absent": 0.5,
    "+habit: shape": 0.4,
    "+habit: word before": 0.3,
    "+habit: word after": 0.3,
}
_PENALTY = 4.0
_MOST_STEPS = 50
_TOLERANCE = 0.01  # of the loss, which is a sum over proposals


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
            factor = name.removeprefix("+").partition(":")[0]
            sums[factor] = sums.get(factor, 0) + (features[name] - typical) * weight
        return {factor: np.exp(total) for factor, total in sums.items()}


def prior_ranker(features: Floats) -> Ranker:
    names = features.dtype.names or ()
    return Ranker(names, np.array([_PRIOR.get(name, 0.0) for name in names]), np.zeros(len(names)))


def _newton_step(gradient: Floats, hessian: Floats, least: Floats) -> Floats:
    """The step of at least `least` that minimises the loss's quadratic model."""
    root = np.linalg.cholesky(hessian)
    step: Floats = lsq_linear(root.T, -np.linalg.solve(root, gradient), (least, np.inf), method="bvls").x
    return step


def fit_ranker(features: Floats, is_chosen: Flags, counts_as: Floats, start: Ranker | None = None) -> Ranker:
    """Each proposal `counts_as` so many. `start` only shortens the search, which has one optimum.

    A feature whose name starts with + cannot count against a proposal. scikit-learn's regression has neither such
    bounds nor a prior.
    """
    (names, prior, _), matrix = prior_ranker(features), _matrix(features).astype(np.float64)
    lowest = np.array([0 if name.startswith("+") else -np.inf for name in names])

    def loss(weights: Floats) -> float:
        log_odds = matrix @ weights
        errors = np.logaddexp(0, log_odds) - is_chosen * log_odds
        return float(errors @ counts_as + _PENALTY / 2 * np.sum((weights - prior) ** 2))

    weights = start.weights if start else prior
    least_loss = loss(weights)
    for _ in range(_MOST_STEPS):
        chance = expit(matrix @ weights)
        gradient = ((chance - is_chosen) * counts_as) @ matrix + _PENALTY * (weights - prior)
        scaled = matrix * np.sqrt(chance * (1 - chance) * counts_as)[:, None]
        step = _newton_step(gradient, scaled.T @ scaled + _PENALTY * np.eye(len(names)), lowest - weights)
        while -step @ gradient > _TOLERANCE and (found := loss(weights + step)) >= least_loss:
            step /= 2
        if -step @ gradient <= _TOLERANCE:
            break
        weights, least_loss = np.maximum(weights + step, lowest), found
    return Ranker(names, weights, counts_as @ matrix / max(counts_as.sum(), 1))
