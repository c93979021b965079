"""Passing over the terms that only repeat a better one."""

from typing import NamedTuple

import numpy as np

from pipeline.arrays import Flags, Ints, bounds_of, distinct, locate, numbered, ordered_by, spread, where
from pipeline.hashes import chain, hash_numbers, hash_runs


class Candidates(NamedTuple):
    """By row, then by rank. Each is a span of words that no other row reaches into, and occurs so many `times`."""

    row: Ints
    start: Ints
    size: Ints
    times: Ints


def _links(one: Ints, other: Ints) -> Ints:
    """Pairs of candidates as single numbers, the better one in the high half."""
    links: Ints = np.minimum(one, other) << 32 | np.maximum(one, other)
    return links


def _ends(links: Ints) -> tuple[Ints, Ints]:
    return links >> 32, links & 0xFFFFFFFF


def _overlaps(candidates: Candidates) -> Ints:
    order, start = ordered_by(candidates.start)
    following = np.arange(1, len(order) + 1)
    counts = start.searchsorted(start + candidates.size.take(order)) - following
    return _links(order.repeat(counts), order.take(spread(following, counts)))


def _holders(candidates: Candidates, words: Ints) -> tuple[Ints, Ints]:
    """Candidates that hold all the words of another in their row, and those others."""
    row, first, size, _ = candidates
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


def _before(flags: Flags, first: Ints) -> Ints:
    """How many flags are set from each element's `first` up to itself, not counting its own."""
    totals = bounds_of(flags)
    counts: Ints = totals[:-1] - totals.take(first)
    return counts


def apart(candidates: Candidates, words: Ints, top: int, relatives: int = 0) -> Ints:
    """The places of each row's first `top` candidates that repeat none chosen before them.

    Two repeat each other if their spans overlap or one holds the other's words. A keyword may still have
    up to `relatives` that hold it or that it holds, provided that the shorter also occurs outside the longer.
    """
    longer, shorter = _holders(candidates, words)
    may_stay = candidates.times.take(shorter) > candidates.times.take(longer)
    links, overlaps = _links(longer, shorter), _overlaps(candidates)
    kin = distinct(links.compress(may_stay))
    better, worse = _ends(np.concatenate((links.compress(~may_stay), overlaps.compress(~locate(kin, overlaps)[1]))))
    elder, younger = _ends(kin)
    first_of_elder, first_of_row = elder.searchsorted(elder), candidates.row.searchsorted(candidates.row)

    # A choice depends only on those before it, so each round settles more of them, and few rounds settle all.
    is_chosen = np.ones(len(first_of_row), bool)
    while True:
        meets = is_chosen.take(elder)
        elders = np.bincount(younger.compress(meets), minlength=len(is_chosen))
        family = elders.take(elder) + _before(meets & is_chosen.take(younger), first_of_elder)
        is_allowed = elders <= relatives
        is_allowed[younger.compress(meets & (family >= relatives))] = False
        is_allowed[worse.compress(is_chosen.take(better))] = False
        is_allowed &= _before(is_allowed, first_of_row) < top
        if np.array_equal(is_allowed, is_chosen):
            return where(is_chosen)
        is_chosen = is_allowed
