"""From examples to a tagger, step by step."""

from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from pipeline.arrays import Flags, Floats, Ints, concatenated, where
from pipeline.counting.passes import CountingPasses
from pipeline.errors import UsageError
from pipeline.keywords.passes import all_terms, count_candidates
from pipeline.keywords.score import KeywordOptions
from pipeline.learning.cells import tags_of
from pipeline.learning.examples import ExampleProfiles, Examples, study
from pipeline.learning.matrices import cells
from pipeline.learning.proposals import ABSENT, Evidence
from pipeline.learning.quality import Choice, HeldOut, quality_of
from pipeline.learning.ranker import Ranker, fit_ranker
from pipeline.learning.shortlist import UNRANKED
from pipeline.learning.tagger import Tagger
from pipeline.learning.tags import NEW, KnownTags
from pipeline.reading.documents import Batch
from pipeline.rows import Quality
from pipeline.storage import DocumentStore

# Every example lends its tags and habits, but the ranker's few weights need only so many. This keeps the time linear.
_MOST_DRAWN = 3000
_FOLDS = 5


class Trials(NamedTuple):
    """The proposals for some examples, and whether the user chose each."""

    example: Ints
    is_known: Flags
    is_chosen: Flags
    plain_rank: Ints
    features: Floats


class Fit:
    def __init__(self, tagger: Tagger, held_out: HeldOut, wanted: int) -> None:
        self.tagger, self._held_out, self._wanted = tagger, held_out, wanted
        self._quality: dict[Choice, Quality] = {}

    def quality(self, choice: Choice) -> Quality:
        if choice not in self._quality:
            examples = self.tagger.examples
            self._quality[choice] = quality_of(self._held_out, choice, self._wanted, examples.count, len(examples.tags))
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


def trials_of(parts: list[ExampleProfiles], examples: Examples) -> list[Trials]:
    trials = []
    for own, profiles in parts:
        doc, tag, listed, features = Evidence(profiles, len(own), examples, own).proposals()
        shortlist, is_listed = profiles.shortlist, listed != ABSENT
        # A keyword is right also if it is a tag that no other example has.
        answer, plain_rank = tag.copy(), np.full(len(doc), UNRANKED)
        answer[is_listed] = shortlist.tag.take(listed[is_listed])
        plain_rank[is_listed] = shortlist.plain_rank.take(listed[is_listed])
        is_chosen = cells(examples.tags.given[own], doc, answer) > 0
        trials.append(Trials(own.take(doc), tag != NEW, is_chosen, plain_rank, features))
    return trials


def _cross_validated(trials: Trials) -> tuple[Ranker, HeldOut]:
    counts_as = np.ones(len(trials.example))
    ranker = fit_ranker(trials.features, trials.is_chosen, counts_as)
    probability, fold = np.zeros(len(counts_as)), trials.example % _FOLDS
    for number in range(_FOLDS):
        others = fold != number
        blind = fit_ranker(trials.features[others], trials.is_chosen[others], counts_as[others], ranker)
        probability[~others] = blind.probabilities(trials.features[~others])
    return ranker, HeldOut(*trials[:-1], probability)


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
    examples = Examples(tags, [lesson for _, lessons in studied for lesson in lessons])

    shared_examples = runner.share(examples)
    parts = runner.map(trials_of, ((profiles, shared_examples) for profiles, _ in studied))
    ranker, held_out = _cross_validated(concatenated([trials for part in parts for trials in part]))
    tagger = Tagger(
        passes.analysis, examples, frequencies, ranker, documents.names, documents.titles_of(range(len(documents)))
    )
    return Fit(tagger, held_out, tags.given[where(is_drawn)].nnz)
