"""Where the known tags occur in a text, whether or not they could be keywords there."""

from typing import NamedTuple

import numpy as np

from pipeline.arrays import Floats, Ints, changes, ordered_by, run_bounds, sizes_of
from pipeline.keywords.candidates import Candidates
from pipeline.learning.matrices import records
from pipeline.learning.pieces import Pieces
from pipeline.learning.tags import KnownTags


class Mentions(NamedTuple):
    """A row for each known tag in each document that holds it."""

    doc: Ints
    tag: Ints
    prominence: Floats  # a rough chance of being chosen, from the text alone
    features: Floats


def mentions_of(candidates: Candidates, pieces: Pieces, tags: KnownTags) -> Mentions:
    start, size, pattern = tags.patterns.find(pieces.hashes[:-1])
    opens_token = np.zeros(len(pieces.hashes), bool)
    opens_token[pieces.token_bounds] = True
    is_whole = opens_token.take(start) & opens_token.take(start + size)
    token = pieces.token_bounds.searchsorted(start, "right") - 1
    doc = candidates.doc_bounds.searchsorted(token, "right") - 1

    order, key = ordered_by(doc * len(tags) + tags.tag_of_pattern.take(pattern))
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
