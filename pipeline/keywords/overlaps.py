"""Passing over the terms that only repeat a better one."""

from typing import NamedTuple

import numpy as np

from pipeline.arrays import Ints, bounds_of, numbered, ordered_by, places_in_runs, spread, where
from pipeline.hashes import chain, hash_numbers, hash_runs


class Ranked(NamedTuple):
    """Terms by row, then rank. Each is a span of words that no other row reaches into."""

    row: Ints
    start: Ints
    size: Ints
    stands_apart: Ints | None = None  # 1 for an opinion and -1 for a topic, which are two ideas even if they overlap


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


def _parts(ranked: Ranked, uses: tuple[Ints, Ints], tokens: int) -> Ints:
    """Candidates that are counted inside a token of another, as 義経 is in 源義経."""
    best_holder, (candidate, token) = np.full(tokens, len(ranked.row)), uses
    np.minimum.at(best_holder, spread(ranked.start, ranked.size), np.arange(len(ranked.row)).repeat(ranked.size))
    holder = best_holder.take(token)
    found = where((holder < len(ranked.row)) & (holder != candidate))
    return _links(holder.take(found), candidate.take(found))


def remove_overlaps(ranked: Ranked, words: Ints, top: int, uses: tuple[Ints, Ints] | None = None) -> Ints:
    """The places of each row's first `top` terms that repeat none chosen before them.

    Two repeat each other if their spans overlap or one holds the other's words. With `uses`, from
    `Candidates.word_uses`, a token also holds its sub-words.
    """
    parts = [] if uses is None else [_parts(ranked, uses, len(words))]
    links = np.sort(np.concatenate((_links(*_holders(ranked, words)), _overlaps(ranked), *parts)))
    if (side := ranked.stands_apart) is not None:
        links = links.compress(side.take(links >> 32) * side.take(links & 0xFFFFFFFF) >= 0)
    is_chosen = bytearray([True]) * len(ranked.row)
    for worse, better in zip((links >> 32).tolist(), (links & 0xFFFFFFFF).tolist(), strict=True):
        if is_chosen[better]:
            is_chosen[worse] = False
    chosen = where(np.frombuffer(is_chosen, bool))
    return chosen.compress(places_in_runs(ranked.row.take(chosen)) < top)
