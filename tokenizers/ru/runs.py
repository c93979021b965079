"""Finding runs of Russian tokens, by their letters or their words, and handling them as units."""

import re
from collections.abc import Iterable

import numpy as np

from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, find_runs
from pipeline.arrays import Flags, Hashes, Ints, clear_of_earlier, locate, where
from pipeline.hashes import chain, hash_keys


def runs_among(pattern: re.Pattern[bytes], letters: Ints, is_wanted: Flags) -> tuple[Ints, Ints]:
    """As `find_runs`, but quicker, for a pattern that sees no further than one token past the wanted ones."""
    is_seen = is_wanted.copy()
    is_seen[1:] |= is_wanted[:-1]
    is_seen[:-1] |= is_wanted[1:]
    seen = where(is_seen)
    first, size = find_runs(pattern, letters.take(seen))
    return seen.take(first), size


def apart(units: Units) -> Units:
    """In order, without those that overlap an earlier one."""
    order = units.first.argsort(kind="stable")
    first, end = units.first.take(order), (units.first + units.size).take(order)
    return units.only(order.compress(clear_of_earlier(first, end)))


def pair_hashes(pairs: Iterable[str]) -> Hashes:
    """Of pairs of words, each written as two keys with _ between."""
    firsts, seconds = zip(*(pair.split("_") for pair in pairs), strict=True)
    return np.sort(chain(hash_keys(firsts), hash_keys(seconds)))


def is_listed_pair(tokens: Tokens, second: Ints, listed: Hashes) -> Flags:
    """Whether each token makes one of the pairs with the token before it."""
    hashes = tokens.lexicon.hash
    return locate(listed, chain(hashes[tokens.word.take(second - 1)], hashes[tokens.word.take(second)]))[1]
