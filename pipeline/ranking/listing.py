"""Documents' tokens as rows, for people to check what is counted."""

from itertools import pairwise

import numpy as np

from pipeline.analysis.languages import shares
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import where
from pipeline.options import Analysis
from pipeline.reading.documents import Batch
from pipeline.rows import Token, TokensRow


def _sub_word(token: Token, cut: str, key: str, earlier: Token | None) -> Token:
    """A sub-word has its own place in its token where that can be found, else the whole token's."""
    after = earlier["start"] - token["start"] + 1 if earlier and earlier["term"] == key else 0
    at = cut.find(key, after) if len(cut) == len(token["text"]) else -1
    if at < 0:
        return token | {"term": key}
    start = token["start"] + at
    return {"text": token["text"][at : at + len(key)], "term": key, "start": start, "end": start + len(key)}


def _listed(tokens: Tokens, texts: list[str]) -> list[list[Token]]:
    """By document."""
    assert tokens.spans is not None
    kept = where(tokens.is_word | (tokens.first_char > ord(" ")) | (tokens.end - tokens.start > 1))  # not line breaks
    terms = tokens.lexicon.key[tokens.word.take(kept)]
    terms[~tokens.is_word.take(kept)] = None
    columns = (tokens.doc.take(kept), terms, *tokens.spans.take(kept, axis=1))
    rows: list[Token] = [
        {"text": texts[doc][start:end], "term": term, "start": start, "end": end}
        for doc, term, start, end in zip(*(column.tolist() for column in columns), strict=True)
    ]
    whole, parts, previous = kept.searchsorted(tokens.part_token), list[Token](), -1
    cuts = tokens.folded.slices(tokens.start[tokens.part_token], tokens.end[tokens.part_token])
    for at, cut, key in zip(whole.tolist(), cuts, tokens.lexicon.key[tokens.part_word].tolist(), strict=True):
        parts.append(_sub_word(rows[at], cut.lower(), key, parts[-1] if at == previous else None))
        previous = at
    token = np.concatenate((tokens.part_token, kept))
    order = token.argsort(kind="stable")
    rows = list(map((parts + rows).__getitem__, order.tolist()))
    return [
        rows[low:high] for low, high in pairwise(token.take(order).searchsorted(tokens.doc_bounds(len(texts))).tolist())
    ]


def token_rows(batch: Batch, analysis: Analysis, names: list[str]) -> list[TokensRow]:
    """Sub-words come before their word, as in jieba's `cut_for_search`."""
    texts = batch.texts
    rows: list[TokensRow] = [
        {"id": name, "lang": lang, "tokens": []} for name, lang in zip(names, batch.langs, strict=True)
    ]
    for share in shares(texts, batch.langs, analysis, spans=True):
        docs = share.docs.tolist()
        for doc, own in zip(docs, _listed(share.tokens, [texts[doc] for doc in docs]), strict=True):
            rows[doc]["tokens"] += own
    return rows
