"""Documents' tokens as keywords take them."""

from pipeline.analysis.analyser import analyser_for
from pipeline.options import Analysis


def grouped(lang, docs):
    """For each document, its tokens' text, key and role."""
    analyser = analyser_for(lang, Analysis(lang))
    tokens = analyser.regroup(analyser.tokenize(docs))
    rows = [[] for _ in docs]
    columns = (tokens.text.slices(tokens.start, tokens.end), tokens.lexicon.key[tokens.word], tokens.role.tolist())
    for doc, *token in zip(tokens.doc, *columns, strict=True):
        rows[doc].append(token)
    return rows
