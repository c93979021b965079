"""Passing over the terms that only repeat a better one."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Ints, bounds_of, distinct, numbered, ordered_by, places_in_runs, spread, where
from pipeline.hashes import chain, hash_numbers, hash_runs


class Ranked(NamedTuple):
    """Terms by row, then rank. Each is a span of words that no other row reaches into, and occurs so many `times`."""

    row: Ints
    start: Ints
    size: Ints
    times: Ints


def _links(one: Ints, other: Ints) -> Ints:
    """Pairs of candidates as single numbers, which sort by the worse of the two."""
    links: Ints = np.maximum(one, other) << 32 | np.minimum(one, other)
    return links


def _overlaps(ranked: Ranked) -> Ints:
    order, start = ordered_by(ranked.start)
    following = np.arange(1, len(order) + 1)
    counts = start.searchsorted(start + ranked.size.take(order)) - following
    return _links(order.repeat(counts), order.take(spread(following, counts)))


def _holders(ranked: Ranked, words: Ints) -> tuple[Ints, Ints]:
    """Candidates that hold all the words of another in their row, and those others."""
    row, first, size, _ = ranked
    hashes, bounds = hash_numbers(words.take(spread(first, size))), bounds_of(size)
    owner, start = np.arange(len(row)).repeat(size), np.arange(bounds[-1])
    # Every run of words in every candidate.
    runs = bounds.take(owner + 1) - start
    owner, start, length = owner.repeat(runs), start.repeat(runs), spread(np.ones(len(runs), np.int64), runs)
    keys, key = numbered(chain(hash_runs(hashes, start, length), hash_numbers(row).take(owner)))
    is_whole, candidate_of_key = length == size.take(owner), np.full(len(keys), -1)
    candidate_of_key[key.compress(is_whole)] = owner.compress(is_whole)
    held = candidate_of_key.take(key)
    found = where((held >= 0) & (held != owner))
    return owner.take(found), held.take(found)


def remove_overlaps(ranked: Ranked, words: Ints, top: int, relatives: int = 0) -> Ints:
    """The places of each row's first `top` candidates that repeat none chosen before them.

    Two repeat each other if their spans overlap or one holds the other's words. A keyword may still have
    up to `relatives` that hold it or that it holds, provided that the shorter also occurs outside the longer.
    """
    longer, shorter = _holders(ranked, words)
    holdings = _links(longer, shorter)
    links = distinct(np.concatenate((holdings, _overlaps(ranked))))
    may_both_stay = np.zeros(len(links), bool)
    may_both_stay[links.searchsorted(holdings)] = ranked.times.take(shorter) > ranked.times.take(longer)

    is_chosen, family = bytearray([True]) * len(ranked.row), defaultdict[int, list[int]](list)
    for worse, better, may_stay in zip(
        *(column.tolist() for column in (links >> 32, links & 0xFFFFFFFF, may_both_stay)), strict=True
    ):
        if is_chosen[better] and is_chosen[worse]:
            if may_stay and len(family[better]) < relatives and len(family[worse]) < relatives:
                family[better].append(worse)
                family[worse].append(better)
            else:
                is_chosen[worse] = False
                for relative in family.pop(worse, ()):
                    family[relative].pop()
    chosen = where(np.frombuffer(is_chosen, bool))
    return chosen.compress(places_in_runs(ranked.row.take(chosen)) < top)
