"""Tagging new documents with what was learned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Floats, Ints, locate, look_up, strings, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates, frequencies_of
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.keywords.spelling import spell
from pipeline.learning.evidence import Evidence
from pipeline.learning.examples import Examples
from pipeline.learning.pieces import identities_of, pieces_in
from pipeline.learning.profiles import profiles_of
from pipeline.learning.quality import Choice
from pipeline.learning.ranker import Ranker
from pipeline.learning.tags import NEW
from pipeline.nearest import Matches
from pipeline.options import Analysis


class Tagger(NamedTuple):
    analysis: Analysis
    examples: Examples
    frequencies: Frequencies  # of all the examples' terms
    ranker: Ranker
    names: list[str]  # of the examples, and so are the titles
    titles: list[str]


class Tagged(NamedTuple):
    """Tags and keywords of the documents that share some candidates, by document and then by rank."""

    doc: Ints
    tag: Ints  # or NEW
    term: list[str]
    probability: Floats
    features: Floats


class Tagging:
    """The proposals for the documents of some candidates, scored."""

    def __init__(self, candidates: Candidates, corpus: Frequencies, tagger: Tagger) -> None:
        self._candidates, self._tags, self._analysis = candidates, tagger.examples.tags, tagger.analysis
        known, terms = tagger.frequencies, frequencies_of([candidates]).terms
        # Keywords are scored against the examples and the corpus together, since either may be small.
        df = look_up(known.terms, known.df, terms)
        both = Frequencies(terms, df + corpus.of(terms), known.documents + corpus.documents, known.words + corpus.words)
        scores = Scores(candidates, both, KeywordOptions(tagger.analysis, top=1))
        profiles = profiles_of(scores, look_up(terms, df, candidates.terms) + 1, known.documents, self._tags)
        evidence = Evidence(profiles, len(candidates.docs), tagger.examples)
        self.neighbours: Matches = evidence.neighbours
        self._proposals, self._shortlist = evidence.proposals, profiles.shortlist
        self._fragments, self._features = evidence.fragments, evidence.features()
        self._probability = tagger.ranker.probabilities(self._features)

    def _spelled(self, places: Ints) -> Tagged:
        doc, tag, listed, _ = (column.take(places) for column in self._proposals)
        is_new, term = tag == NEW, np.empty(len(places), object)
        term[is_new] = strings(spell(self._candidates, self._shortlist.pair.take(listed[is_new]), self._analysis))
        term[~is_new] = strings(map(self._tags.spellings.__getitem__, tag[~is_new].tolist()))
        return Tagged(doc, tag, term.tolist(), self._probability.take(places), self._features.take(places))

    def best(self, choice: Choice) -> Tagged:
        return self._spelled(choice.best(self._proposals, self._fragments, self._probability))

    def named(self, terms: Sequence[str]) -> Tagged:
        """Of the proposals, those for the given terms in any inflection."""
        entries = analyser_for(self._candidates.lang, self._analysis).entries(terms)
        identities = identities_of([pieces_in(keys) for entry in entries for keys in entry.sequences()])
        proposals = self._proposals
        is_new, is_named = proposals.tag == NEW, np.isin(proposals.tag, self._tags.with_identities(identities))
        is_named |= np.isin(proposals.tag, list(map(self._tags.spelled, terms)))
        is_named[is_new] = locate(np.sort(identities), self._shortlist.cues["keyword"].take(proposals.listed[is_new]))[
            1
        ]
        return self._spelled(where(is_named))
