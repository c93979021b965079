"""A term's id is a 64-bit hash of its key, so workers agree on ids without talking to each other."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from xxhash import xxh3_64_intdigest

from pipeline.arrays import Hashes, Ints, bounds_of, distinct, locate, reduce_runs, sizes_of, spread, where

_STEP = np.uint64(0x9E3779B97F4A7C15)


def hash_keys(keys: Sequence[str]) -> Hashes:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, keys)), np.uint64, len(keys))


def hash_pieces(pieces_of_word: Sequence[Sequence[str]], word: Ints) -> tuple[Hashes, Ints]:
    """The hashes of each occurring word's pieces, one word after another, and how many each has."""
    bounds = bounds_of(list(map(len, pieces_of_word)))
    counts = sizes_of(bounds).take(word)
    hashes = hash_keys([piece for pieces in pieces_of_word for piece in pieces])
    return hashes.take(spread(bounds.take(word), counts)), counts


def hash_numbers(numbers: Ints) -> Hashes:
    """Spread small numbers, such as code points, over all 64 bits."""
    mixed: Hashes = numbers.astype(np.uint64) * _STEP
    mixed += _STEP
    mixed ^= mixed >> 29
    mixed *= _STEP
    mixed ^= mixed >> 32
    return mixed


def range_edges(ordered: Hashes, ranges: int) -> Ints:
    """Where sorted hashes pass from one to the next of some equal ranges."""
    edges: Ints = ((ordered >> 32) * ranges >> 32).searchsorted(np.arange(1, ranges, dtype=np.uint64))
    return edges


def slots_of(hashes: Hashes, bits: int) -> Ints:
    return (hashes * _STEP >> np.uint64(64 - bits)).view(np.int64)


def chain(head: Hashes, last: Hashes) -> Hashes:
    """The hash of a sequence, from that of its beginning and that of its last element."""
    chained: Hashes = head * _STEP + last
    return chained


def hash_runs(values: Hashes, starts: Ints, sizes: Ints) -> Hashes:
    """The hash of each run of values."""
    return reduce_runs(chain, values, starts, sizes)


@lru_cache(4)
def _powers(size: int) -> tuple[Hashes, Hashes]:
    inverse = np.uint64(pow(int(_STEP), -1, 1 << 64))
    return np.full(size, _STEP).cumprod(), np.full(size, inverse).cumprod()


def hash_spans(codes: Ints, starts: Ints, ends: Ints) -> Hashes:
    """A polynomial hash of each span of code points, in a few passes however long the spans are."""
    powers, inverses = _powers(1 << max(12, len(codes).bit_length()))
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.multiply(codes, powers[: len(codes)], out=sums[1:])
    np.add.accumulate(sums, out=sums)
    hashes = sums.take(ends) - sums.take(starts)
    hashes *= inverses.take(starts)
    return hashes


class Patterns:
    """Sequences of hashes, all looked for in one pass however many there are."""

    def __init__(self, patterns: Sequence[Hashes]) -> None:
        sizes = np.array([len(pattern) for pattern in patterns], np.int64)
        values, starts = np.concatenate([np.zeros(0, np.uint64), *patterns]), sizes.cumsum() - sizes
        self._levels: list[tuple[Hashes, Hashes, Ints]] = []  # by size: prefixes, whole patterns, their numbers
        alive = where(sizes > 0)
        prefix = values[starts[alive]]
        while len(alive):
            size = len(self._levels) + 1
            ends = sizes[alive] == size
            order = prefix[ends].argsort(kind="stable")
            self._levels.append((distinct(prefix), prefix[ends][order], alive[ends][order]))
            alive = alive[~ends]
            prefix = chain(prefix[~ends], values[starts[alive] + size])

    def find(self, values: Hashes) -> tuple[Ints, Ints, Ints]:
        """Start, size and pattern number of every match. Of equal patterns the first is named."""
        found = [np.zeros((3, 0), np.int64)]
        start, hashes = np.arange(len(values)), values
        for size, (prefixes, wholes, numbers) in enumerate(self._levels, 1):
            alive = locate(prefixes, hashes)[1]
            start, hashes = start[alive], hashes[alive]
            place, ends = locate(wholes, hashes)
            found.append(np.stack((start[ends], np.full(ends.sum(), size), numbers[place[ends]])))
            start = start[start + size < len(values)]
            hashes = chain(hashes[: len(start)], values[start + size])
        starts, sizes, numbers = np.concatenate(found, axis=1)
        return starts, sizes, numbers

    def find_apart(self, values: Hashes) -> tuple[Ints, Ints, Ints]:
        """Like `find`, but in order and without overlaps: the leftmost, then the longest, wins."""
        starts, sizes, numbers = self.find(values)
        order = np.lexsort((-sizes, starts))
        kept, free = [], 0
        for match, start, size in zip(order.tolist(), starts[order].tolist(), sizes[order].tolist(), strict=True):
            if start >= free:
                kept.append(match)
                free = start + size
        return starts[kept], sizes[kept], numbers[kept]
