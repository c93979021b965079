"""Tags are compared with text piece by piece, so that it does not matter where a segmenter cut either.

A piece is a Han or kana character, a run of other letters and digits, or a punctuation mark. Spaces, hyphens and
quotes are not pieces.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.arrays import Hashes, Ints, bounds_of
from pipeline.hashes import hash_pieces, hash_runs
from pipeline.keywords.candidates import Candidates

_UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
pieces_of = re.compile(rf"[^\W_{_UNSPACED}]+|[^ _\-‐–·・'’\"«»“”「」《》]").findall


def pieces_in(keys: Sequence[str]) -> tuple[str, ...]:
    return tuple(pieces_of(" ".join(keys)))


def identities_of(sequences: Sequence[Sequence[str]]) -> Hashes:
    """The hash of each sequence of pieces, as `Pieces.identities` gives it for the same pieces in a text."""
    hashes, sizes = hash_pieces(sequences, np.arange(len(sequences)))
    return hash_runs(np.append(hashes, np.uint64(0)), bounds_of(sizes)[:-1], sizes)


class Pieces(NamedTuple):
    """The text of some candidates."""

    hashes: Hashes  # by piece
    token_bounds: Ints  # of each token's pieces

    @classmethod
    def of(cls, candidates: Candidates) -> "Pieces":
        hashes, counts = hash_pieces(list(map(pieces_of, candidates.keys.tolist())), candidates.word)
        return cls(np.append(hashes, np.uint64(0)), bounds_of(counts))  # a last token may have no pieces

    def spans(self, token: Ints, size: Ints) -> tuple[Ints, Ints]:
        """The first piece of each run of tokens, and how many it has."""
        start = self.token_bounds.take(token)
        return start, self.token_bounds.take(token + size) - start

    def identities(self, token: Ints, size: Ints) -> Hashes:
        return hash_runs(self.hashes, *self.spans(token, size))
