"""From counts to weights. A scheme is a tf and an idf function; docs/weighting.md has the formulas in one table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pipeline.arrays import Floats, Ints, best_per_row, owners
from pipeline.counting.counts import Counts, Weights
from pipeline.counting.layers import Layer
from pipeline.errors import UsageError

_PAIRS_AT_ONCE = 1 << 18


class Sizes(NamedTuple):
    """By document: L, its word count, and T, its distinct words. `mean` is the corpus's mean L."""

    length: Ints
    distinct: Ints
    mean: float

    @classmethod
    def of(cls, profiles: Ints, layer: Layer) -> "Sizes":
        length = profiles["words" if layer == Layer.WORDS else "grams"]
        return cls(length, profiles["distinct"], float(length.mean()) if len(length) else 0.0)


@dataclass(frozen=True)
class Scheme:
    tf: Callable[[Ints, Ints, Sizes], Floats]  # of pairs' counts and documents
    idf: Callable[[Ints, int], Floats]  # of df and N
    unit_length: bool = False  # whether each document's weights are then scaled to length 1


def _fraction_of_words(count: Ints, doc: Ints, sizes: Sizes) -> Floats:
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
    """Keywords' default: c ** tf_power times ln(1 + N / df) ** idf_power, above zero even for one document."""

    def idf(df: Ints, n: int) -> Floats:
        # Powers are slow, so they go through a table, unless that would be longer than the terms.
        if len(df) > (most := df.max(initial=0)):
            return idf(np.arange(1, most + 1), n).take(df - 1)
        rarity: Floats = np.log1p(n / df) ** idf_power
        return rarity

    return Scheme(lambda count, _, __: (np.arange(count.max(initial=0) + 1) ** float(tf_power)).take(count), idf)


def blended(mean_length: float) -> Scheme:
    """Search's default: BM25 whose k1 grows with the documents, since a repeat says more in an article."""
    return bm25(float(np.interp(np.log(mean_length + 1), np.log([100, 600]), [0.6, 1.5])), b=0.85)


# Similarity's default. A term of one document matches nothing, and at full weight would only shrink other cosines.
SUBLINEAR = Scheme(
    lambda count, _, __: 1 + np.log(count, dtype=np.float32), lambda df, n: np.log1p(n / df) * np.where(df > 1, 1, 0.6)
)
SCHEMES = {
    "classic": Scheme(_fraction_of_words, lambda df, n: np.log(n / df)),
    "ratio": Scheme(_fraction_of_words, lambda df, n: n / df),
    "plus-one": Scheme(_fraction_of_words, lambda df, n: np.log(n / (df + 1))),
    "harman": Scheme(_harman_tf, lambda df, n: np.log2(n / df) + 1),
    "sklearn": Scheme(lambda count, _, __: count * 1.0, lambda df, n: np.log((1 + n) / (1 + df)) + 1, unit_length=True),
    "bm25": bm25(k1=1.2, b=0.75),
}
# `TextVectorizer`'s default: scikit-learn's `sublinear_tf`.
CLASSIFYING = Scheme(lambda count, _, __: 1 + np.log(count), SCHEMES["sklearn"].idf, unit_length=True)


def scheme_named(name: str, default: str = "") -> Scheme:
    if name not in SCHEMES:
        raise UsageError(
            f"unknown scheme '{name}' for this job: choose from {', '.join(filter(None, (default, *SCHEMES)))}"
        )
    return SCHEMES[name]


def chosen_scheme(name: str | None, default: str) -> Scheme | None:
    """None stands for the command's default, which may be asked for by its name too."""
    return None if name in (None, default) else scheme_named(str(name), default)


def _in_turn(pairs: int) -> Iterator[slice]:
    """Some pairs at a time, since a whole corpus's would need several times their memory in passing."""
    return (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, pairs, _PAIRS_AT_ONCE))


def lengths(doc: Ints, weight: Floats, documents: int) -> Floats:
    """The Euclidean length of each document's weights, or 1 where there is nothing to scale."""
    squares = np.zeros(documents)
    for pairs in _in_turn(len(doc)):
        np.add.at(squares, doc[pairs], np.square(weight[pairs], dtype=np.float64))
    length: Floats = np.sqrt(squares)
    length[length == 0] = 1
    return length


def weigh(
    scheme: Scheme, count: Ints, doc: Ints, idf: Floats, sizes: Sizes, words: slice = slice(None)
) -> tuple[Floats, Floats]:
    """tf × idf of pairs, and what each document's weights were divided by. It overwrites `idf`, which is by pair.

    A scheme of unit length measures a document by the pairs in `words`.
    """
    for pairs in _in_turn(len(idf)):
        idf[pairs] *= scheme.tf(count[pairs], doc[pairs], sizes)
    if not scheme.unit_length:
        return idf, np.ones(len(sizes.length))
    norm = lengths(doc[words], idf[words], len(sizes.length))
    idf /= norm.astype(idf.dtype).take(doc)
    return idf, norm


def weigh_counts(
    counts: Counts, sizes: Sizes, scheme: Scheme, dtype: Any = np.float64, df: Ints | None = None, documents: int = 0
) -> Weights:
    """`df` and `documents` name another corpus to take idf from."""
    idf = scheme.idf(counts.df if df is None else df, documents or len(sizes.length)).astype(dtype).repeat(counts.df)
    return Weights(counts.terms, counts.bounds, counts.doc, weigh(scheme, counts.values, counts.doc, idf, sizes)[0])


def heaviest(weights: Weights, max_terms: int | None) -> Weights:
    """Only each document's `max_terms` heaviest terms. Ties go by the terms' hashes."""
    if max_terms is None:
        return weights
    return weights.with_pairs(np.sort(best_per_row(weights.doc, weights.values, owners(weights.df), max_terms)))
