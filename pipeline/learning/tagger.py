"""Tagging new documents with what was learned."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Floats, Hashes, Ints, locate, look_up, mapped, strings, where
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords.candidates import Candidates, frequencies_of
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.keywords.spelling import spell
from pipeline.learning.evidence import Evidence
from pipeline.learning.examples import Examples
from pipeline.learning.matrices import ABSENT, picked
from pipeline.learning.pieces import identities_of, pieces_in
from pipeline.learning.profiles import Profiles, profiles_of
from pipeline.learning.quality import Choice
from pipeline.learning.ranker import Ranker
from pipeline.learning.tags import NEW
from pipeline.options import Analysis

_DOCUMENTS_AT_ONCE = 1000  # each has over a hundred proposals, however short it is


class Tagger(NamedTuple):
    analysis: Analysis
    examples: Examples
    frequencies: Frequencies  # of all the examples' terms
    ranker: Ranker
    names: list[str]  # of the examples, and so are the titles
    titles: list[str]


class Tagged(NamedTuple):
    """Tags and keywords, by document and then by rank."""

    doc: Ints  # among the tagging's `docs`
    tag: Ints  # or NEW
    term: list[str]
    probability: Floats
    features: Floats


class Tagging:
    """The proposals for some of the candidates' documents, scored. `docs` are their places in the batch."""

    def __init__(self, candidates: Candidates, docs: Ints, profiles: Profiles, tagger: Tagger) -> None:
        self._candidates, self._tags, self._analysis = candidates, tagger.examples.tags, tagger.analysis
        self.docs, self.lang, self._shortlist = docs, candidates.lang, profiles.shortlist
        evidence = Evidence(profiles, len(docs), tagger.examples)
        self.neighbours, self._proposals, self._fragments = evidence.neighbours, evidence.proposals, evidence.fragments
        self._features = evidence.features()
        self._probability = tagger.ranker.probabilities(self._features)

    def _spelled(self, places: Ints) -> Tagged:
        doc, tag, listed, _ = (column.take(places) for column in self._proposals)
        is_new, term = tag == NEW, np.empty(len(places), object)
        term[is_new] = strings(spell(self._candidates, self._shortlist.pair.take(listed[is_new]), self._analysis))
        # A name that the text has only inflected may prove to be a known tag once it is spelled.
        tag[is_new] = mapped(self._tags.spelled, tag.dtype, term[is_new])
        term[tag != NEW] = strings(map(self._tags.spellings.__getitem__, tag[tag != NEW].tolist()))
        first_with = {row: number for number, row in reversed(list(enumerate(zip(doc.tolist(), term, strict=True))))}
        kept = np.array(sorted(first_with.values()), int)
        return Tagged(
            doc[kept], tag[kept], term[kept].tolist(), self._probability[places[kept]], self._features[places[kept]]
        )

    def best(self, choice: Choice) -> Tagged:
        return self._spelled(choice.best(self._proposals, self._fragments, self._probability))

    def _identities(self, term: str) -> Hashes:
        [entry] = analyser_for(self.lang, self._analysis).entries([term])
        return identities_of(list(map(pieces_in, entry.sequences())))

    def tag_named(self, term: str) -> int:
        """The known tag that a term is, in any inflection, or NEW."""
        return self._tags.typed(term, self._identities(term), self.lang)

    def named(self, term: str) -> Tagged:
        """The proposals for a term."""
        _, tag, listed, _ = self._proposals
        if (its_tag := self.tag_named(term)) != NEW:
            return self._spelled(where(tag == its_tag))
        is_named = locate(np.sort(self._identities(term)), picked(self._shortlist.cues["keyword"], listed))[1]
        return self._spelled(where(is_named & (listed != ABSENT)))


def _profiles(candidates: Candidates, corpus: Frequencies, tagger: Tagger) -> Profiles:
    known, terms = tagger.frequencies, frequencies_of([candidates]).terms
    # Keywords are scored against the examples and the corpus together, since either may be small.
    df = look_up(known.terms, known.df, terms)
    both = Frequencies(terms, df + corpus.of(terms), known.documents + corpus.documents, known.words + corpus.words)
    scores = Scores(candidates, both, KeywordOptions(tagger.analysis, top=1))
    return profiles_of(scores, look_up(terms, df, candidates.terms) + 1, known.documents, tagger.examples.tags)


def taggings(batch: list[Candidates], corpus: Frequencies, tagger: Tagger) -> Iterator[Tagging]:
    for candidates in batch:
        profiles, part = _profiles(candidates, corpus, tagger), np.arange(len(candidates.docs)) // _DOCUMENTS_AT_ONCE
        for number in range(part[-1] + 1):
            yield Tagging(candidates, candidates.docs[part == number], profiles.only(part == number), tagger)
