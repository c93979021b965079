"""The tags and keywords that a document might be given."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Flags, Floats, Ints, best_per_row, distinct, owners, spread, where
from pipeline.learning.matrices import ABSENT, flag_matrix, places_in, rows_of
from pipeline.learning.profiles import Profiles
from pipeline.learning.shortlist import Shortlist
from pipeline.learning.tags import NEW

_SUGGESTED = 40  # tags that need not occur in the text


class Proposals(NamedTuple):
    """By document."""

    doc: Ints
    tag: Ints  # or NEW
    listed: Ints  # its row in the shortlist, or ABSENT
    mentioned: Ints  # and in the mentions


class Fragments(NamedTuple):
    """New keywords that never occur apart from some other proposal, like 芝麻 in 芝麻信用. Both are places."""

    part: Ints
    other: Ints

    def outranked(self, probability: Floats) -> Ints:
        return self.part.compress(probability.take(self.other) > probability.take(self.part))


def _key(doc: Ints, item: Ints) -> Ints:
    key: Ints = doc.astype(np.int64) << 32 | item
    return key


def propose(profiles: Profiles, suggested: csr_matrix, is_known: Callable[[Ints, Ints], Flags]) -> Proposals:
    """The shortlist, the known tags that are mentioned, and the tags that score highest in `suggested`."""
    shortlist, mentions, tags = profiles.shortlist, profiles.mentions, suggested.shape[1]
    # New keywords are numbered after the known tags.
    item = np.where(is_known(shortlist.doc, shortlist.tag), shortlist.tag, tags + np.arange(len(shortlist.doc)))
    listed, mentioned = _key(shortlist.doc, item), _key(mentions.doc, mentions.tag)
    best = best_per_row(rows_of(suggested), suggested.data, suggested.indices, _SUGGESTED)
    others = _key(rows_of(suggested), suggested.indices).take(best)
    keys = distinct(np.concatenate((listed, mentioned[is_known(mentions.doc, mentions.tag)], others)))
    doc, item = keys >> 32, keys & 0xFFFFFFFF
    return Proposals(doc, np.where(item < tags, item, NEW), places_in(listed, keys), places_in(mentioned, keys))


def fragments_among(proposals: Proposals, shortlist: Shortlist) -> Fragments:
    """A fragment's first occurrence overlaps the other's without holding it, and it has no more occurrences."""
    place = where(proposals.listed != ABSENT)
    row = proposals.listed.take(place)
    first, size, count = shortlist.first.take(row), shortlist.size.take(row), shortlist.occurrences.take(row)
    covers = flag_matrix(owners(size), spread(first, size), (len(row), int((first + size).max(initial=1))))
    shared = covers @ covers.T
    part, other = rows_of(shared), shared.indices
    is_fragment = (shared.data < size.take(other)) & (count.take(part) <= count.take(other))
    is_fragment &= proposals.tag.take(place.take(part)) == NEW
    return Fragments(place.take(part[is_fragment]), place.take(other[is_fragment]))
