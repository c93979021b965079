"""The evidence for each proposal. A feature is named "factor: detail", and `explain` shows each factor's product.

An example is judged as if it were new: every figure leaves out what its own tags added. That leaves its own tags
one use short of the others, and where all tags are used equally often, a ranker could tell them by that. So every
feature that grows with a tag's uses is marked with a +, and may only count in the tag's favour.
"""

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Flags, Floats, Hashes, Ints, places_in_runs, where
from pipeline.hashes import chain, hash_numbers
from pipeline.learning.examples import NEIGHBOUR_TERMS, Examples
from pipeline.learning.habits import MENTION, WORD, occasions_in
from pipeline.learning.matrices import ABSENT, cells, columns_of, picked, places_in, records, rows_of
from pipeline.learning.profiles import Profiles
from pipeline.learning.proposals import fragments_among, propose
from pipeline.learning.tags import NEW
from pipeline.nearest import Matches, top_products

_NEIGHBOURS, _NEAREST = 30, 8
Features = dict[str, Floats]


def _by_mention(features: Features, is_mentioned: Flags) -> Features:
    """Evidence weighs differently for a tag that the text holds."""
    cases = (("mentioned", is_mentioned), ("absent", ~is_mentioned))
    return {f"{name} if {case}": column * holds for name, column in features.items() for case, holds in cases}


class Evidence:
    """For some documents. `own` gives their numbers if they are among the drawn examples."""

    def __init__(self, profiles: Profiles, documents: int, examples: Examples, own: Ints | None = None) -> None:
        self._profiles, self._examples, self._documents, self._own = profiles, examples, documents, own
        if own is None:
            self._given = csr_matrix((documents, len(examples.tags)))
            self._predicted = examples.ridge.predict(profiles.terms, documents)
        else:
            self._given, self._predicted = examples.tags.given[own], examples.ridge.predict_left_out(own)
        self.neighbours = self._neighbours()
        self._vote = self._shares(_NEIGHBOURS)
        self.proposals = propose(profiles, self._vote + self._predicted, lambda doc, tag: self._uses(doc, tag) > 0)
        self.fragments = fragments_among(self.proposals, profiles.shortlist)

    def _neighbours(self) -> Matches:
        space = self._examples.space
        vectors = space.vectors(self._profiles.terms.heaviest(NEIGHBOUR_TERMS), self._documents)
        found = top_products(vectors, space.by_term, _NEIGHBOURS + 1)
        if self._own is not None:
            found = found.where(where(found.doc != self._own.take(found.row)))
        return found.where(where(places_in_runs(found.row) < _NEIGHBOURS))

    def _votes(self, weight: Floats) -> csr_matrix:
        given, (doc, example, _) = self._examples.tags.given, self.neighbours
        return csr_matrix((weight, (doc, example)), (self._documents, given.shape[0])) @ given

    def _shares(self, voters: int) -> csr_matrix:
        """Each tag's share of the nearest examples, of which the closer count for more."""
        doc, _, similarity = self.neighbours
        closeness = similarity.astype(np.float64) ** 2 * (places_in_runs(doc) < voters)
        return self._votes(closeness / np.bincount(doc, closeness).take(doc))

    def _uses(self, doc: Ints, tag: Ints) -> Floats:
        """How many other examples have the tag."""
        uses: Floats = picked(self._examples.uses, tag) - cells(self._given, doc, tag)
        return uses

    def _word_rows(self, doc: Ints, word: Hashes) -> Ints:
        words = self._profiles.words
        return places_in(chain(words.word, hash_numbers(words.doc)), chain(word, hash_numbers(doc)))

    def features(self) -> Floats:
        constant = {"base: constant": np.ones(len(self.proposals.doc))}
        return records(
            constant | self._text() | self._popularity() | self._likeness() | self._coverage() | self._habits()
        )

    def _text(self) -> Features:
        _, tag, listed, mentioned = self.proposals
        as_keyword = columns_of(picked(self._profiles.shortlist.features, listed))
        if_known = {f"{name} if known": column * (tag != NEW) for name, column in as_keyword.items()}
        return as_keyword | if_known | columns_of(picked(self._profiles.mentions.features, mentioned))

    def _popularity(self) -> Features:
        doc, tag, _, mentioned = self.proposals
        is_known, is_mentioned, uses = tag != NEW, mentioned != ABSENT, self._uses(doc, tag)
        in_text = self._examples.habits.named[MENTION].of(hash_numbers(tag)).chosen
        unmentioned_uses = uses - in_text + cells(self._given, doc, tag) * is_mentioned
        popularity = {"+habit: uses": np.log1p(uses), "+habit: unmentioned uses": np.log1p(unmentioned_uses)}
        return {
            "habit: known": is_known,
            "+habit: used twice or more": uses > 1,
            **_by_mention(popularity, is_mentioned),
        }

    def _likeness(self) -> Features:
        doc, tag, _, mentioned = self.proposals
        predicted = cells(self._predicted, doc, tag)
        likeness = {
            "+neighbours: vote": np.sqrt(cells(self._vote, doc, tag)),
            "+neighbours: vote of the nearest": np.sqrt(cells(self._shares(_NEAREST), doc, tag)),
            "+neighbours: count": np.log1p(cells(self._votes(np.ones(len(self.neighbours.row))), doc, tag)),
            "+neighbours: ridge": predicted,
            "+neighbours: root of ridge": np.sqrt(predicted),
        }
        return _by_mention(likeness, mentioned != ABSENT)

    def _coverage(self) -> Features:
        """How much of a known tag the text holds, word by word."""
        doc, tag, _, mentioned = self.proposals
        tags, known, is_mentioned = self._examples.tags, where(tag != NEW), mentioned != ABSENT
        words = tags.words[tag.take(known)]
        place = known.take(rows_of(words))
        row = self._word_rows(doc.take(place), tags.vocabulary.take(words.indices))
        size = np.bincount(place, minlength=len(doc)).clip(1)
        share = np.bincount(place, row != ABSENT, len(doc)) / size * ~is_mentioned
        prominence = np.sqrt(np.bincount(place, picked(self._profiles.words.prominence, row), len(doc)) / size)
        return {
            "text: share of its words": share,
            "text: all its words": share == 1,
            "text: weight of its words": prominence,
            "text: weight of its words if mentioned": prominence * is_mentioned,
        }

    def _habits(self) -> Features:
        (_, _, listed, mentioned), shortlist = self.proposals, self._profiles.shortlist
        columns: Features = {}
        for occasions in occasions_in(self._profiles, self._examples.tags, self._given):
            chosen, expected = self._examples.habits.elsewhere(occasions, self._own is not None)
            lift, name = np.log((chosen + 1) / (expected + 1)), occasions.name
            if name == WORD:
                first, last = (picked(lift, self._word_rows(shortlist.doc, word)) for word in shortlist.outer_words.T)
                of_words = {"first": first, "last": last, "weaker": np.minimum(first, last)}
                columns |= {f"+habit: {which} word in tags": picked(lift, listed) for which, lift in of_words.items()}
            else:
                row = mentioned if name == MENTION else listed
                columns[f"+habit: {name}"] = picked(lift, row)
                columns[f"habit: {name}, occasions"] = picked(np.log1p(expected), row)
            if name == MENTION:  # one mention says less of a tag that many texts hold
                commonness, mentions = np.log1p(np.log1p(expected)), columns_of(self._profiles.mentions.features)
                columns |= {
                    f"{feature} if common": picked(column * commonness, row) for feature, column in mentions.items()
                }
        return columns
