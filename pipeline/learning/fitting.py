"""From examples to a tagger, step by step."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_intdigest

from pipeline.arrays import Flags, Floats, Ints, numbered, where
from pipeline.counting.passes import CountingPasses
from pipeline.errors import UsageError
from pipeline.keywords.passes import all_terms, count_candidates
from pipeline.keywords.score import KeywordOptions
from pipeline.learning.cells import tags_of
from pipeline.learning.evidence import Evidence
from pipeline.learning.examples import ExampleProfiles, Examples, study
from pipeline.learning.matrices import ABSENT, cells, picked
from pipeline.learning.quality import Choice, HeldOut, Trials
from pipeline.learning.ranker import Ranker, fit_ranker
from pipeline.learning.shortlist import UNRANKED
from pipeline.learning.tagger import Tagger
from pipeline.learning.tags import KnownTags
from pipeline.reading.documents import Batch
from pipeline.rows import Quality
from pipeline.storage import DocumentStore

# Every example lends its tags and habits, but the ridge and the ranker are fitted on a sample, to keep the time linear.
_MOST_DRAWN = 2000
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


def _digests(batch: Batch) -> list[int]:
    return [xxh3_64_intdigest(b" ".join(blob.split())) for blob in batch.blobs]


def _tags_of_examples(documents: DocumentStore, column: str | None) -> list[list[str]]:
    """Copies of a text give their tags to the first, or each would be tested on what the other taught."""
    tags_of_doc = tags_of(documents, column)
    if untagged := tags_of_doc.count([]):
        rows = "1 example has no tags and is" if untagged == 1 else f"{untagged:,} examples have no tags and are"
        documents.reporter.warn(f"{rows} left out")
    first_with_digest: dict[int, int] = {}
    digests = (digest for part in documents.runner.map(_digests, zip(documents.batches)) for digest in part)
    for doc, digest in enumerate(digests):
        if tags_of_doc[doc] and (first := first_with_digest.setdefault(digest, doc)) != doc:
            tags_of_doc[first] += tags_of_doc[doc]
            tags_of_doc[doc] = []
    return tags_of_doc


def _drawn(is_tagged: Flags) -> Flags:
    tagged, is_drawn = where(is_tagged), np.zeros(len(is_tagged), bool)
    is_drawn[np.random.default_rng(0).permutation(tagged)[:_MOST_DRAWN]] = True
    return is_drawn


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
    # Nearly all proposals are wrong, and a sample of those is enough.
    share = min(1, _MOST_WRONG / max(len(example), 1))
    order = example.argsort(kind="stable")  # which does not depend on the batches
    sample = order.compress(is_chosen.take(order) | (np.random.default_rng(0).random(len(order)) < share))

    def fitted(rows: Ints, start: Ranker | None = None) -> Ranker:
        return fit_ranker(features[rows], is_chosen[rows], np.where(is_chosen[rows], 1, 1 / share), start)

    ranker, probability = fitted(sample), np.zeros(len(example))
    for number in range(_FOLDS):
        blind, held_out = fitted(sample[fold[sample] != number], ranker), fold == number
        probability[held_out] = blind.probabilities(features[held_out])
    return ranker, np.split(probability, np.cumsum([len(part.example) for part in trials[:-1]], dtype=int))


def fit(passes: CountingPasses, tag_column: str | None) -> Fit:
    if passes.analysis.raw:
        raise UsageError("--raw does not go with --learn")
    documents, runner, options = passes.documents, passes.runner, KeywordOptions(passes.analysis, top=1)
    tags_of_doc = _tags_of_examples(documents, tag_column)
    counted = count_candidates(passes)
    [tags] = runner.map(KnownTags, [(tags_of_doc, documents.langs, passes.analysis)])
    frequencies, is_drawn = all_terms(counted, runner), _drawn(np.array(list(map(bool, tags_of_doc))))

    shared = (runner.share(frequencies), options, runner.share(tags), is_drawn)
    jobs = ((batch, span.start, *shared) for batch, span in zip(counted.candidates, documents.spans, strict=True))
    studied = [
        found for [found] in documents.reporter.track(runner.keep(study, jobs), len(documents.spans), "learning")
    ]
    examples = Examples(tags, [lesson for _, lessons in studied for lesson in lessons], is_drawn)

    shared_examples = runner.share(examples)
    parts = runner.map(trials_of, ((profiles, shared_examples) for profiles, _ in studied))
    trials, features = zip(*(found for part in parts for found in part), strict=True)
    ranker, probabilities = _cross_validated(trials, np.concatenate(features))
    tagger = Tagger(
        passes.analysis, examples, frequencies, ranker, documents.names, documents.titles_of(range(len(documents)))
    )
    return Fit(tagger, HeldOut(trials, probabilities, tags.given[where(is_drawn)].nnz))
