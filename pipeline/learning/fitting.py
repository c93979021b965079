"""From examples to a tagger, step by step."""

from collections.abc import Sequence

import numpy as np

from pipeline.arrays import Floats, Ints, numbered
from pipeline.counting.passes import CountingPasses
from pipeline.errors import UsageError
from pipeline.keywords.passes import all_terms, count_candidates
from pipeline.keywords.score import KeywordOptions
from pipeline.learning.evidence import Evidence
from pipeline.learning.examples import ExampleProfiles, Examples, study
from pipeline.learning.matrices import ABSENT, cells, picked
from pipeline.learning.quality import Choice, HeldOut, Trials
from pipeline.learning.ranker import Ranker, fit_ranker, prior_ranker
from pipeline.learning.sampling import Sample, example_tags
from pipeline.learning.shortlist import UNRANKED
from pipeline.learning.tagger import Tagger
from pipeline.learning.tags import KnownTags
from pipeline.rows import Quality

_MOST_WRONG = 50_000
_FOLDS = 5


class Fit:
    def __init__(self, tagger: Tagger, held_out: HeldOut) -> None:
        self.tagger, self._held_out = tagger, held_out
        self._quality: dict[Choice, Quality] = {}

    def quality(self, choice: Choice) -> Quality:
        if choice not in self._quality:
            learned, plain = self._held_out.learned(choice), self._held_out.plain(choice.top)
            self._quality[choice] = {
                "examples": self.tagger.examples.count,
                "tags": len(self.tagger.examples.tags),
                "precision": learned[0],
                "recall": learned[1],
                "plain_precision": plain[0],
                "plain_recall": plain[1],
            }
        return self._quality[choice].copy()


def trials_of(parts: list[ExampleProfiles], examples: Examples) -> list[tuple[Trials, Floats]]:
    """With the proposals' features."""
    trials = []
    for own, profiles in parts:
        evidence, shortlist = Evidence(profiles, len(own), examples, own), profiles.shortlist
        doc, tag, listed, _ = proposals = evidence.proposals
        # A new keyword is right if it is a tag that only this example has.
        is_listed = listed != ABSENT
        is_chosen = cells(examples.tags.given[own], doc, np.where(is_listed, picked(shortlist.tag, listed), tag)) > 0
        plain_rank = np.where(is_listed, picked(shortlist.plain_rank, listed), UNRANKED)
        found = Trials(proposals, evidence.fragments, own.take(doc), is_chosen, plain_rank)
        trials.append((found, evidence.features()))
    return trials


def _cross_validated(trials: Sequence[Trials], features: Floats) -> tuple[Ranker, list[Floats]]:
    """The ranker, and each proposal's probability from a ranker that was fitted without its example."""
    example = np.concatenate([part.example for part in trials])
    is_chosen, fold = np.concatenate([part.is_chosen for part in trials]), numbered(example)[1] % _FOLDS
    # Nearly all proposals are wrong, and a sample of those is enough if it favours the plausible ones.
    order = example.argsort(kind="stable")  # which does not depend on the batches
    plausibility = np.sqrt(prior_ranker(features).probabilities(features))
    chance = np.where(is_chosen, 1, np.minimum(1, _MOST_WRONG * plausibility / plausibility.take(order).sum()))
    sample = order.compress(np.random.default_rng(0).random(len(order)) < chance.take(order))

    def fitted(rows: Ints, start: Ranker | None = None) -> Ranker:
        return fit_ranker(features[rows], is_chosen[rows], 1 / chance[rows], start)

    ranker, probability = fitted(sample), np.zeros(len(example))
    for number in range(_FOLDS):
        blind, held_out = fitted(sample[fold[sample] != number], ranker), fold == number
        probability[held_out] = blind.probabilities(features[held_out])
    return ranker, np.split(probability, np.cumsum([len(part.example) for part in trials[:-1]], dtype=int))


def fit(passes: CountingPasses, tag_column: str | None) -> Fit:
    if passes.analysis.raw:
        raise UsageError("--raw does not go with --learn")
    documents, runner, options = passes.documents, passes.runner, KeywordOptions(passes.analysis, top=1)
    tags_of_doc = example_tags(documents, tag_column)
    counted = count_candidates(passes)
    [tags] = runner.map(KnownTags, [(tags_of_doc, documents.langs, passes.analysis)])
    frequencies, sample = all_terms(counted, runner), Sample.of(tags_of_doc)

    shared = (runner.share(frequencies), options, runner.share(tags), sample)
    jobs = ((batch, span.start, *shared) for batch, span in zip(counted.candidates, documents.spans, strict=True))
    studied = [
        found for [found] in documents.reporter.track(runner.keep(study, jobs), len(documents.spans), "learning")
    ]
    examples = Examples(tags, [lesson for _, lessons in studied for lesson in lessons], sample.is_drawn)

    shared_examples = runner.share(examples)
    parts = runner.map(trials_of, ((profiles, shared_examples) for profiles, _ in studied))
    trials, features = zip(*(found for part in parts for found in part), strict=True)
    ranker, probabilities = _cross_validated(trials, np.concatenate(features))
    tagger = Tagger(
        passes.analysis, examples, frequencies, ranker, documents.names, documents.titles_of(range(len(documents)))
    )
    return Fit(tagger, HeldOut(trials, probabilities, tags.given[sample.is_drawn].nnz))
