"""Counts turned into weights by a scheme, for search, similarity and export."""

from dataclasses import replace
from typing import Any

import numpy as np

from pipeline.arrays import Ints, best_per_row, owners
from pipeline.counting.counts import Counts
from pipeline.counting.tally import Layer
from pipeline.scoring.schemes import Scheme, Sizes, lengths

_PAIRS_AT_ONCE = 1 << 16  # temporaries of this size stay in the processor's cache


def sizes_in(profiles: Ints, layer: Layer) -> Sizes:
    length = profiles["words" if layer == Layer.WORDS else "grams"]
    return Sizes(length, profiles["distinct"], float(length.mean()) if len(length) else 0.0)


def weighed(
    counts: Counts, sizes: Sizes, scheme: Scheme, dtype: Any = np.float64, df: Ints | None = None, documents: int = 0
) -> Counts:
    """The counts' weights. `df` and `documents` name another corpus to take idf from."""
    own_df = counts.df
    weight = scheme.idf(own_df if df is None else df, documents or len(sizes.length)).astype(dtype).repeat(own_df)
    step = max(_PAIRS_AT_ONCE, 4 * len(sizes.length))
    for start in range(0, len(weight), step):
        pairs = slice(start, start + step)
        weight[pairs] *= scheme.tf(counts.count[pairs], counts.doc[pairs], sizes)
    if scheme.unit_length:
        weight /= lengths(counts.doc, weight, len(sizes.length)).astype(dtype).take(counts.doc)
    return replace(counts, count=weight)


def heaviest(weights: Counts, max_terms: int | None) -> Counts:
    """Only each document's `max_terms` heaviest terms. Ties go by the terms' hashes."""
    if max_terms is None:
        return weights
    return weights.with_pairs(np.sort(best_per_row(weights.doc, weights.count, owners(weights.df), max_terms)))
