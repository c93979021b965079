"""Where the known tags occur in a text, whether or not they could be keywords there."""

from typing import NamedTuple

import numpy as np

from pipeline.arrays import Flags, Floats, Ints, changes, only_rows, ordered_by, run_bounds, sizes_of
from pipeline.keywords.candidates import Candidates
from pipeline.learning.matrices import records
from pipeline.learning.pieces import Pieces
from pipeline.learning.tags import NEW, KnownTags


class Mentions(NamedTuple):
    """A row for each known tag in each document that holds it."""

    doc: Ints
    tag: Ints
    prominence: Floats  # a rough chance of being chosen, from the text alone
    features: Floats


class _Matches(NamedTuple):
    tag: Ints
    token: Ints
    size: Ints  # in pieces
    is_whole: Flags  # whether it starts and ends where tokens do


def _matches(candidates: Candidates, pieces: Pieces, tags: KnownTags) -> _Matches:
    start, size, pattern = tags.patterns.find(pieces.hashes[:-1])
    token, last = (pieces.token_bounds.searchsorted(piece, "right") - 1 for piece in (start, start + size - 1))
    is_whole = (pieces.token_bounds.take(token) == start) & (pieces.token_bounds.take(last + 1) == start + size)
    tag = np.where(is_whole, tags.in_text(pattern, candidates, token, last + 1 - token), tags.tag_of_pattern[pattern])
    return only_rows(_Matches(tag, token, size, is_whole), tag != NEW)


def mentions_of(candidates: Candidates, pieces: Pieces, tags: KnownTags) -> Mentions:
    tag, token, size, is_whole = _matches(candidates, pieces, tags)
    doc = candidates.doc_bounds.searchsorted(token, "right") - 1
    order, key = ordered_by(doc * len(tags) + tag)
    bounds = run_bounds(changes(key))
    firsts, count = bounds[:-1], sizes_of(bounds)
    doc, tag = np.divmod(key.take(firsts), len(tags))
    first, last = (extreme.reduceat(token.take(order), firsts) for extreme in (np.minimum, np.maximum))
    length, position = sizes_of(candidates.doc_bounds).take(doc), first - candidates.doc_bounds.take(doc)
    prominence = count / (count + 3 + np.log1p(position))
    features = {
        "text: mentioned": np.ones(len(doc)),
        "text: mentions": np.log(count),
        "text: mentioned once": count == 1,
        "text: density": np.log(count / length),
        "text: prominence": prominence,
        "text: whole words": np.logical_or.reduceat(is_whole.take(order), firsts),
        "text: position of mention": np.log1p(position),
        "text: mention in title": first < candidates.title_end.take(doc),
        "text: spread of mentions": (last - first) / length,
        "text: pieces": np.log(size.take(order.take(firsts))),
    }
    return Mentions(doc.astype(np.int32), tag.astype(np.int32), prominence.astype(np.float32), records(features))
