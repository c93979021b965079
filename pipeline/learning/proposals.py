"""The tags and keywords that a document might be given, each with the evidence for it.

An example is judged as if it were new: every figure leaves out what its own tags and text added.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Floats, Ints, best_per_row, distinct, look_up, places_in_runs, where
from pipeline.learning.examples import Examples
from pipeline.learning.habits import MENTION, elsewhere, lift, occasions_in
from pipeline.learning.matrices import cells, records, rows_of
from pipeline.learning.profiles import Profiles
from pipeline.learning.tags import NEW
from pipeline.nearest import Matches, top_products

_NEIGHBOURS = 30
_VOTED = 40
ABSENT = -1  # in place of a row of a table


class Proposals(NamedTuple):
    """By document."""

    doc: Ints
    tag: Ints  # or NEW
    listed: Ints  # its row in the shortlist, or ABSENT
    features: Floats


def _key(doc: Ints, item: Ints) -> Ints:
    key: Ints = doc.astype(np.int64) << 32 | item
    return key


def _picked(values: Floats, row: Ints) -> Floats:
    """Zeros for ABSENT."""
    picked: Floats = np.append(values, np.zeros(1, values.dtype)).take(row)
    return picked


class Evidence:
    """For some documents. `own` gives their numbers if they are among the examples."""

    def __init__(self, profiles: Profiles, documents: int, examples: Examples, own: Ints | None = None) -> None:
        self._profiles, self._examples, self._documents = profiles, examples, documents
        self._given = None if own is None else examples.tags.given[own]
        self.vectors = examples.vectors(profiles.terms, documents)
        found = top_products(self.vectors, examples.by_term, _NEIGHBOURS + 1)
        if own is not None:
            found = found.where(where(found.doc != own.take(found.row)))
        self.neighbours: Matches = found.where(where(places_in_runs(found.row) < _NEIGHBOURS))

    def _uses(self, doc: Ints, tag: Ints) -> Floats:
        """How many other examples have the tag."""
        uses: Floats = _picked(self._examples.uses, tag)
        if self._given is not None:
            uses -= cells(self._given, doc, tag)
        return uses

    def _votes(self, weight: Floats) -> csr_matrix:
        given, (doc, example, _) = self._examples.tags.given, self.neighbours
        votes: csr_matrix = csr_matrix((weight, (doc, example)), (self._documents, given.shape[0])) @ given
        return votes

    def _shares(self, weight: Floats) -> csr_matrix:
        return self._votes(weight / np.bincount(self.neighbours.row, weight).take(self.neighbours.row))

    def proposals(self) -> Proposals:
        shortlist, mentions, tags = self._profiles.shortlist, self._profiles.mentions, len(self._examples.tags)
        similarity = self.neighbours.score.astype(np.float64)
        votes = self._shares(similarity**2)
        voted = best_per_row(rows_of(votes), votes.data, votes.indices, _VOTED)

        def row_in(keys: Ints) -> Ints:
            order = keys.argsort(kind="stable")
            return look_up(keys.take(order), order, proposed, ABSENT)

        # New keywords are numbered after the known tags.
        is_known = self._uses(shortlist.doc, shortlist.tag) > 0
        listed_keys = _key(shortlist.doc, np.where(is_known, shortlist.tag, tags + np.arange(len(is_known))))
        mention_keys = _key(mentions.doc, mentions.tag)
        known_mentions = mention_keys[self._uses(mentions.doc, mentions.tag) > 0]
        proposed = distinct(np.concatenate((listed_keys, known_mentions, _key(rows_of(votes), votes.indices)[voted])))
        doc, item = proposed >> 32, proposed & 0xFFFFFFFF
        tag, listed, mentioned = np.where(item < tags, item, NEW), row_in(listed_keys), row_in(mention_keys)

        uses, vote = self._uses(doc, tag), cells(votes, doc, tag)
        columns = {
            "base: constant": np.ones(len(doc)),
            "popularity: known": tag != NEW,
            "popularity: uses": np.log1p(uses),
            "popularity: once": uses == 1,
            "neighbours: vote": np.sqrt(vote),
            "neighbours: lvote": vote,
            "neighbours: close vote": cells(self._shares(similarity**6), doc, tag),
            "neighbours: similarity": np.sqrt(cells(self._votes(similarity**2), doc, tag)),
            "neighbours: count": np.log1p(cells(self._votes(np.ones(len(similarity))), doc, tag)),
        }
        for table, row in ((shortlist.features, listed), (mentions.features, mentioned)):
            found = _picked(table, row)
            columns |= {name: found[name] for name in found.dtype.names or ()}
        for name, occasions in occasions_in(self._profiles):
            chosen, expected = elsewhere(self._examples.habits[name], occasions, self._given)
            row = mentioned if name == MENTION else listed
            columns[f"habit: {name}"] = _picked(lift(chosen, expected), row)
            columns[f"habit: {name} seen"] = _picked(np.log1p(expected), row)
        return Proposals(doc, tag, listed, records(columns))
