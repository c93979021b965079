"""The two passes of keywords: count every batch's candidates, then score each against the whole corpus."""

from typing import NamedTuple

from pipeline.counting.frequencies import Frequencies, merge_frequencies, repeated_terms
from pipeline.counting.passes import CountingPasses
from pipeline.execution.runner import Ref, Runner
from pipeline.keywords.candidates import CandidateCounter, Candidates

_MOST_RANGES = 8


class Counted(NamedTuple):
    """What the first pass leaves with the runner."""

    candidates: list[Ref]  # by batch
    frequencies: list[list[Ref]]  # by range of terms, then by batch


def candidate_counter(passes: CountingPasses, plain: bool = False) -> CandidateCounter:
    # Each range of terms is merged apart, so that no worker has to hold them all.
    is_large = len(passes.documents.batches) > _MOST_RANGES
    return CandidateCounter(plain, ranges=min(passes.runner.workers, _MOST_RANGES) if is_large else 1)


def count_candidates(passes: CountingPasses, plain: bool = False) -> Counted:
    candidates, *frequencies = passes.count(candidate_counter(passes, plain))
    return Counted(candidates, frequencies)


def corpus_frequencies(counted: Counted, runner: Runner) -> Ref:
    """The document frequencies of all batches together, ready for every worker to read."""
    ranges = runner.keep_each(repeated_terms, zip(runner.reduce(merge_frequencies, counted.frequencies)))
    return runner.share(runner.keep_each(repeated_terms, [tuple(ranges)])[0])


def lone_frequencies(batch: list[Candidates]) -> Frequencies:
    """Those of a corpus of one document, in which no term repeats."""
    [only] = batch
    return Frequencies(only.terms[:0], only.df[:0], 1, only.length.item())


def all_terms(counted: Counted, runner: Runner) -> Frequencies:
    return merge_frequencies(*map(runner.fetch, runner.reduce(merge_frequencies, counted.frequencies)))
