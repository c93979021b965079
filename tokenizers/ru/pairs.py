"""Listed pairs of words, each written as two keys with _ between."""

from collections.abc import Iterable

import numpy as np

from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Hashes, Ints, locate
from pipeline.hashes import chain, hash_keys


def pair_hashes(pairs: Iterable[str]) -> Hashes:
    firsts, seconds = zip(*(pair.split("_") for pair in pairs), strict=True)
    return np.sort(chain(hash_keys(firsts), hash_keys(seconds)))


def is_listed_pair(tokens: Tokens, second: Ints, listed: Hashes) -> Flags:
    """Whether each token makes one of the pairs with the token before it."""
    hashes = tokens.lexicon.hash
    return locate(listed, chain(hashes[tokens.word.take(second - 1)], hashes[tokens.word.take(second)]))[1]
