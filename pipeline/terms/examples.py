"""A term's spelling and a passage that shows it, from a document that holds it. Postings keep neither."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.arrays import Hashes, bounds_of, locate, where
from pipeline.counting.frequencies import Frequencies
from pipeline.hashes import chain, hash_numbers
from pipeline.keywords.score import KeywordOptions, Scores
from pipeline.keywords.spelling import spell
from pipeline.storage import StoredDocument
from pipeline.terms.passages import passage
from pipeline.terms.places import sections_of
from pipeline.terms.source import TermSource

_NEAR = 3  # tokens


class Example(NamedTuple):
    spelling: str
    lang: str
    keys: tuple[str, ...]  # of its words
    passage: str
    is_judged: bool  # whether it is an opinion, or one follows it closely
    text_length: int


def _keys(doc: Iterable[int], term: Iterable[int]) -> Hashes:
    return chain(hash_numbers(np.fromiter(doc, np.int64)), np.fromiter(term, np.uint64))


def _read_examples(
    docs: Sequence[int],
    documents: Sequence[StoredDocument],
    options: KeywordOptions,
    wanted: Hashes,
    frequencies: Frequencies,
) -> dict[tuple[int, int], Example]:
    examples = {}
    for section in sections_of(documents, options):
        candidates = section.candidates
        scores, doc = Scores(candidates, frequencies, options), np.take(docs, candidates.docs).take(candidates.doc)
        term = candidates.terms.take(scores.term)
        pairs = where(locate(wanted, chain(hash_numbers(doc), term))[1] & (candidates.features.size > 0))
        pairs = pairs[scores.times_factors(np.ones(len(pairs)), pairs) > 0]  # not furniture, nor a chance run of words
        shown, size = candidates.features.shown.take(pairs), candidates.features.size.take(pairs)
        opinions_before = bounds_of(np.isin(section.tokens.role, (Role.OPINION, Role.PREDICATE)))
        is_judged = opinions_before.take(shown + size + _NEAR, mode="clip") > opinions_before.take(shown)
        columns = (term.take(pairs), shown, shown + size, is_judged, *section.spans_of(shown, size))
        for spelling, (key, first, last, judged, place, start, end) in zip(
            spell(candidates, pairs, options.analysis), zip(*(c.tolist() for c in columns), strict=True), strict=True
        ):
            keys, text = tuple(candidates.keys.take(candidates.word[first:last]).tolist()), documents[place].text
            examples[docs[place], key] = Example(
                spelling, candidates.lang, keys, passage(text, start, end), judged, len(text)
            )
    return examples


def examples_of(
    source: TermSource, wanted: Iterable[tuple[int, int]], frequencies: Frequencies
) -> Mapping[tuple[int, int], Example]:
    """By document and term. There is none where the term is no keyword of that document."""
    if not (pairs := sorted(set(wanted))):
        return {}
    docs, terms = zip(*pairs, strict=True)
    found = source.reread(_read_examples, sorted(set(docs)), np.sort(_keys(docs, terms)), frequencies)
    return {key: example for part in found for key, example in part.items()}
