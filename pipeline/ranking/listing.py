"""Documents' tokens as rows, for people to check what is counted."""

from collections import defaultdict
from collections.abc import Iterator

from pipeline.analysis.languages import shares
from pipeline.analysis.tokens import Tokens
from pipeline.options import Analysis
from pipeline.reading.documents import Batch
from pipeline.rows import Token, TokensRow


def _listed(tokens: Tokens, texts: list[str]) -> Iterator[tuple[int, Token]]:
    assert tokens.spans is not None
    keys, parts = tokens.lexicon.keys, defaultdict(list)
    for token, word in zip(tokens.part_token.tolist(), tokens.part_word.tolist(), strict=True):
        parts[token].append(keys[word])
    folded = tokens.folded.slices(tokens.start, tokens.end)
    columns = (tokens.doc, *tokens.spans, tokens.word, tokens.is_word)
    for token, (doc, start, end, word, is_word) in enumerate(
        zip(*(c.tolist() for c in columns), strict=True)
    ):
        text, after = texts[doc], -1
        for key in parts.get(token, ()):
            cut = folded[token].lower()
            if (after := cut.find(key, after + 1)) < 0:
                after = cut.find(key)
            is_placed = after >= 0 and len(cut) == end - start
            low, high = (start + after, start + after + len(key)) if is_placed else (start, end)
            yield doc, {"text": text[low:high], "term": key, "start": low, "end": high}
        if is_word or not folded[token].isspace():
            yield (
                doc,
                {
                    "text": text[start:end],
                    "term": keys[word] if is_word else None,
                    "start": start,
                    "end": end,
                },
            )


def token_rows(batch: Batch, analysis: Analysis, names: list[str]) -> list[TokensRow]:
    """Sub-words come before their word, as in jieba's `cut_for_search`."""
    texts = batch.texts
    rows: list[TokensRow] = [
        {"id": name, "lang": lang, "tokens": []} for name, lang in zip(names, batch.langs, strict=True)
    ]
    for share in shares(texts, batch.langs, analysis, spans=True):
        docs = share.docs.tolist()
        for doc, token in _listed(share.tokens, [texts[doc] for doc in docs]):
            rows[docs[doc]]["tokens"].append(token)
    return rows
