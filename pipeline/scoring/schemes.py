"""Weighting schemes. Each is a tf and an idf function; docs/weighting.md has the formulas in one table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Floats, Ints, tabulated
from pipeline.errors import UsageError


class Sizes(NamedTuple):
    """By document: L, its word count, and T, its distinct words. `mean` is the corpus's mean L."""

    length: Ints
    distinct: Ints
    mean: float


@dataclass(frozen=True)
class Scheme:
    tf: Callable[[Ints, Ints, Sizes], Floats]  # of pairs' counts and documents
    idf: Callable[[Ints, int], Floats]  # of df and N
    unit_length: bool = False  # whether each document's weights are then scaled to length 1


def _share_of_words(count: Ints, doc: Ints, sizes: Sizes) -> Floats:
    """c / L"""
    return np.divide(count, np.maximum(sizes.length, 1).take(doc))


def _harman_tf(count: Ints, doc: Ints, sizes: Sizes) -> Floats:
    """log2(c + 1) / log2(T), dividing by 1 when T = 1"""
    return np.divide(np.log2(count + 1.0), np.log2(np.maximum(sizes.distinct, 2.0)).take(doc))


def bm25(k1: float, b: float) -> Scheme:
    """As in Lucene, which leaves out the textbook's constant factor k1 + 1 and keeps idf above zero."""

    def tf(count: Ints, doc: Ints, sizes: Sizes) -> Floats:
        return np.divide(count, count + (k1 * (1 - b + b * sizes.length / (sizes.mean or 1))).take(doc))

    return Scheme(tf, lambda df, n: np.log(1 + (n - df + 0.5) / (df + 0.5)))


def salience(tf_power: float, idf_power: float) -> Scheme:
    """c ** tf_power times ln(1 + N / df) ** idf_power, which is above zero even for one document."""
    return Scheme(
        lambda count, _, __: tabulated(lambda c: c**tf_power, count),
        lambda df, n: tabulated(lambda d: np.log1p(n / d) ** idf_power, df),
    )


SCHEMES = {
    "classic": Scheme(_share_of_words, lambda df, n: np.log(n / df)),
    "ratio": Scheme(_share_of_words, lambda df, n: n / df),
    "plus-one": Scheme(_share_of_words, lambda df, n: np.log(n / (df + 1))),
    "harman": Scheme(_harman_tf, lambda df, n: np.log2(n / df) + 1),
    "sklearn": Scheme(lambda count, _, __: count * 1.0, lambda df, n: np.log((1 + n) / (1 + df)) + 1, unit_length=True),
    "bm25": bm25(k1=1.2, b=0.75),
}


def scheme_named(name: str) -> Scheme:
    if name not in SCHEMES:
        raise UsageError(f"unknown scheme '{name}': choose from {', '.join(SCHEMES)}")
    return SCHEMES[name]


def lengths(doc: Ints, weight: Floats, documents: int) -> Floats:
    """The Euclidean length of each document's weights, or 1 where there is nothing to scale."""
    length: Floats = np.sqrt(np.bincount(doc, np.square(weight, dtype=np.float64), documents))
    length[length == 0] = 1
    return length
