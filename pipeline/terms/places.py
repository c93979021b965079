"""Where terms stand in documents' original text. An occurrence is what keywords count, and nothing else."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pipeline.analysis.batches import tokenize_batch
from pipeline.analysis.listing import sub_word_spans
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints, spread, where
from pipeline.keywords.candidates import Candidates, candidates_of, keyword_tokens
from pipeline.keywords.meanings import Meaning, occurring, pairs_of, run_starts, tiers_of_each
from pipeline.keywords.score import KeywordOptions
from pipeline.rows import Span
from pipeline.storage import StoredDocument


class Section(NamedTuple):
    """Some documents of one language, or a part of a long one, with the original spans of their tokens."""

    candidates: Candidates
    tokens: Tokens
    spans: Ints

    def spans_of(self, first: Ints, size: Ints | int) -> Ints:
        """Three rows: each run's document, start and end."""
        doc = self.candidates.docs.take(self.tokens.doc.take(first))
        return np.stack((doc, self.spans[0].take(first), self.spans[1].take(first + size - 1)))

    def occurrences(self, meaning: Meaning) -> Ints:
        """In three rows, like `spans_of`."""
        candidates, tokens = self.candidates, self.tokens
        if meaning.run:
            return self.spans_of(run_starts(candidates, meaning), len(meaning.run))
        pairs = pairs_of(candidates, meaning)
        if len(pairs) and pairs[0] >= candidates.word_pairs:
            first = candidates.occurrences.take(spread(candidates.occurrence_bounds[pairs], candidates.count[pairs]))
            return self.spans_of(first, int(candidates.features.size[pairs[0]]))
        term = np.uint64(meaning.term)
        inside = tokens.with_parts(tokens.lexicon.hash[tokens.part_word] == term)
        parts = self.spans_of(inside.part_token, 1)
        parts[1:] = sub_word_spans(inside, self.spans)
        return np.concatenate((self.spans_of(where((tokens.hashes == term) & tokens.is_word), 1), parts), axis=1)


def sections_of(documents: Sequence[StoredDocument], options: KeywordOptions) -> Iterator[Section]:
    texts, langs = [document.text for document in documents], [document.lang for document in documents]
    for batch in tokenize_batch(texts, langs, options.analysis, spans=True):
        tokens = keyword_tokens(batch, options.plain)
        assert tokens.spans is not None
        yield Section(candidates_of(batch, tokens, options.plain), tokens, tokens.spans)


def spans_by_document(
    docs: Sequence[int], documents: Sequence[StoredDocument], options: KeywordOptions, meanings: Sequence[Meaning]
) -> dict[tuple[int, Meaning], list[Span]]:
    found: dict[tuple[int, Meaning], list[Span]] = {}
    for section in sections_of(documents, options):
        for meaning in meanings:
            for place, start, end in sorted(section.occurrences(meaning).T.tolist()):
                found.setdefault((docs[place], meaning), []).append((start, end))
    return found


def spans_in(document: StoredDocument, terms: Sequence[str], options: KeywordOptions) -> list[list[Span]]:
    """Each typed term's occurrences in one document."""
    tiers = tiers_of_each(terms, document.lang, options)
    found = spans_by_document(
        [0], [document], options, list({m for of_term in tiers for tier in of_term for m in tier})
    )
    meanings = (occurring(of_term, lambda meaning: (0, meaning) in found) for of_term in tiers)
    return [found[0, of_term[0]] if of_term else [] for of_term in meanings]
