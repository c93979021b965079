"""What a typed term can mean. `explain`, `terms` and `contexts` all ask here, so they count the same occurrences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.entries import Entry
from pipeline.analysis.units import OPINION_END
from pipeline.arrays import Ints, where
from pipeline.hashes import Patterns, hash_keys, hash_runs
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.score import KeywordOptions


class Meaning(NamedTuple):
    term: int
    run: tuple[int, ...] = ()  # the hashes of its words, if it is a mere run of them and no counted phrase

    @classmethod
    def of_keys(cls, keys: tuple[str, ...], is_run: bool = False) -> "Meaning":
        words = hash_keys(keys)
        return cls(int(hash_runs(words, np.array([0]), np.array([len(words)]))[0]), tuple(words.tolist()) * is_run)


def meaning_tiers(typed: str, lang: str, options: KeywordOptions) -> list[list[Meaning]]:
    """The likeliest first. A later tier counts only if no document has an earlier one."""
    return tiers_of_each([typed], lang, options)[0]


def tiers_of_each(typed_terms: Sequence[str], lang: str, options: KeywordOptions) -> list[list[list[Meaning]]]:
    """Many terms are analysed in about the time of one."""
    analyser = analyser_for(lang, options.analysis)
    readings = [analyser.entries(typed_terms, regrouped) for regrouped in dict.fromkeys((not options.plain, False))]
    return [_tiers(typed, entries, options) for typed, *entries in zip(typed_terms, *readings, strict=True)]


def _tiers(typed: str, entries: list[Entry], options: KeywordOptions) -> list[list[Meaning]]:
    sequences = list(dict.fromkeys(keys for entry in entries for keys in entry.sequences() if keys))
    sequences.sort(key=lambda keys: keys != (typed,))
    runs = [keys for keys in sequences if len(keys) > 1]
    # Out of its sentence, a name may not be known for one.
    names = [] if options.plain else [(separator.join(keys),) for keys in runs for separator in ("", " ")]
    # Nor an opinion.
    opinions = [(keys[0] + OPINION_END,) for keys in [(typed,), *sequences, *names] if len(keys) == 1]
    counted = list(map(Meaning.of_keys, dict.fromkeys(sequences + names + opinions)))
    # The literal key lets a term be copied from `tokens`, even if it is a stem.
    literal = [Meaning.of_keys((typed,))]
    mere_runs = [Meaning.of_keys(keys, is_run=True) for keys in runs]
    return [literal, counted, mere_runs] if options.analysis.raw else [counted, literal, mere_runs]


def occurring(tiers: list[list[Meaning]], occurs: Callable[[Meaning], object]) -> list[Meaning]:
    """Those of the first tier that has any in the corpus. Each document then counts the first of them that it has."""
    return next(filter(None, (list(filter(occurs, tier)) for tier in tiers)), [])


def pairs_of(candidates: Candidates, meaning: Meaning) -> Ints:
    """A mere run has none."""
    return where((candidates.terms == np.uint64(meaning.term)).repeat(candidates.df) & (not meaning.run))


def run_starts(candidates: Candidates, meaning: Meaning) -> Ints:
    first = Patterns([np.array(meaning.run, np.uint64)]).find_apart(candidates.hashes.take(candidates.word))[0]
    doc_end = candidates.doc_bounds.take(candidates.doc_bounds.searchsorted(first, "right"))
    return first.compress(first + len(meaning.run) <= doc_end)  # under --raw no line break parts the documents


def count_by_document(candidates: Candidates, meaning: Meaning) -> Ints:
    if meaning.run:
        return np.diff(run_starts(candidates, meaning).searchsorted(candidates.doc_bounds))
    pairs = pairs_of(candidates, meaning)
    return np.bincount(candidates.doc.take(pairs), candidates.count.take(pairs), len(candidates.docs)).astype(np.int64)
