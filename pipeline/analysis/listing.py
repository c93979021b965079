"""Documents' tokens as rows, for people to check what is counted."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from pipeline.analysis.batches import tokenize_batch
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints, changes, mapped, ordered_by, strings, where
from pipeline.options import Analysis
from pipeline.rows import Token, TokensRow

if TYPE_CHECKING:
    from pipeline.reading.documents import Batch


def sub_word_spans(tokens: Tokens, spans: Ints) -> Ints:
    """A sub-word has its own place in its token where that can be found, else the whole token's."""
    token, keys = tokens.part_token, tokens.lexicon.key[tokens.part_word]
    start, end = spans.take(token, axis=1)
    cuts = strings(map(str.lower, tokens.folded.slices(tokens.start.take(token), tokens.end.take(token))))
    offset = mapped(str.find, np.int64, cuts, keys)
    for again in where(~changes(token) & ~changes(keys)).tolist():  # as in 哈哈哈
        offset[again] = cuts[again].find(keys[again], max(offset[again - 1], 0) + 1)
    is_found = (offset >= 0) & (mapped(len, np.int64, cuts) == end - start)
    return np.where(is_found, (start + offset, start + offset + mapped(len, np.int64, keys)), (start, end))


def _columns(tokens: Tokens, documents: int) -> list[list[Ints]]:
    """By document: its terms, their starts and their ends."""
    assert tokens.spans is not None
    kept = where(tokens.is_word | (tokens.first_char > ord(" ")) | (tokens.end - tokens.start > 1))  # not line breaks
    terms, parts = tokens.lexicon.key[tokens.word.take(kept)], tokens.lexicon.key[tokens.part_word]
    terms[~tokens.is_word.take(kept)] = None
    order, token = ordered_by(np.concatenate((tokens.part_token, kept)))
    spans = np.concatenate((sub_word_spans(tokens, tokens.spans), tokens.spans.take(kept, axis=1)), axis=1)
    columns = (np.concatenate((parts, terms)).take(order), *spans.take(order, axis=1))
    bounds = token.searchsorted(tokens.doc_bounds(documents)).tolist()
    return [[column[low:high] for column in columns] for low, high in pairwise(bounds)]


def token_rows(batch: "Batch", names: list[str], analysis: Analysis) -> Iterator[TokensRow]:
    """Sub-words come before their word, as in jieba's `cut_for_search`.

    A row is made only when asked for, so it is written while it is still in the processor's cache.
    """
    texts, sections = batch.texts, defaultdict(list)
    for part in tokenize_batch(texts, batch.langs, analysis, spans=True):
        for doc, columns in zip(part.docs.tolist(), _columns(part.tokens, len(part.docs)), strict=True):
            sections[doc].append(columns)
    for doc, text in enumerate(texts):
        tokens: list[Token] = [
            {"text": text[start:end], "term": term, "start": start, "end": end}
            for columns in sections[doc]
            for term, start, end in zip(*(column.tolist() for column in columns), strict=True)
        ]
        yield {"id": names[doc], "lang": batch.langs[doc], "tokens": tokens}
