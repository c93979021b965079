"""Furniture: lines that many documents repeat, such as footers and scripts. Lines are counted like terms."""

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Hashes, Ints, ordered_by, owners, sizes_of, where
from pipeline.counting.counts import Counts
from pipeline.counting.frequencies import Frequencies
from pipeline.counting.occurrences import count
from pipeline.hashes import hash_numbers

FEWEST_DOCUMENTS = 3  # that show a line or a phrase to be a habit of the corpus
_ENOUGH_DOCUMENTS = 10  # for a line to be furniture; in a smaller corpus, half of it is enough
# A document with less text of its own than this is a copy of a story, and keeps all its lines.
_LEAST_OWN_SHARE = 0.1


def line_hashes(hashes: Hashes, role: Ints, line_bounds: Ints) -> Hashes:
    """Numbers are left out, so that a line with a date or a counter in it is still the same line."""
    hashes = hashes * (role != Role.NUMBER)
    return hash_numbers(np.add.reduceat(hashes, line_bounds[:-1]) if len(line_bounds) > 1 else hashes[:0])


def _doc_of_line(line_bounds: Ints, doc_bounds: Ints) -> Ints:
    return owners(sizes_of(line_bounds.searchsorted(doc_bounds)))


def count_lines(lines: Hashes, line_bounds: Ints, doc_bounds: Ints) -> Counts:
    """A document of one line has no furniture, and is passed over."""
    doc = _doc_of_line(line_bounds, doc_bounds)
    kept = where(np.bincount(doc).take(doc) > 1)
    order, hashes = ordered_by(lines.take(kept))
    return count(hashes, order, doc.take(kept.take(order))).counts


def furniture_tokens(lines: Hashes, line_bounds: Ints, doc_bounds: Ints, frequencies: Frequencies) -> Flags:
    """Whether each token is in a line of furniture."""
    least = min(max(frequencies.documents // 2, FEWEST_DOCUMENTS), _ENOUGH_DOCUMENTS)
    size, doc = sizes_of(line_bounds), _doc_of_line(line_bounds, doc_bounds)
    is_repeated = frequencies.of(lines) >= least
    keeps_all = np.bincount(doc, size * ~is_repeated, len(doc_bounds) - 1) < _LEAST_OWN_SHARE * sizes_of(doc_bounds)
    flags: Flags = (is_repeated & ~keeps_all.take(doc)).repeat(size)
    return flags
