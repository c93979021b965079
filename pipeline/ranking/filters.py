"""Quoted phrases and exclusions. The counts narrow the documents down, and their text decides."""

from collections.abc import Sequence

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.languages import shares
from pipeline.arrays import Flags, Hashes, Ints, distinct, where
from pipeline.counting.counts import Counts
from pipeline.counting.grams import bigrams_of, grams_of
from pipeline.counting.tally import Layer
from pipeline.ranking.marking import phrase_spans
from pipeline.ranking.nearest import Matches
from pipeline.ranking.queries import Query, lone_characters, query_terms
from pipeline.ranking.search import Searcher
from pipeline.shelf import Shelf


def _holders(finder: Searcher, phrase: str) -> tuple[Flags, Flags]:
    """The documents that may hold a phrase, and those of them that surely do."""
    documents = len(finder.shelf)
    may, sure = np.zeros((2, documents), bool)
    for lang in finder.shelf.languages:
        tokens = analyser_for(lang, finder.shelf.analysis).tokenize([phrase])
        token, word = tokens.possible_words(where(tokens.is_word))
        words, grams = tokens.lexicon.hash[word], grams_of(tokens)
        bigrams, inside = distinct(bigrams_of(tokens).hash), query_terms(tokens, Layer.GRAMS, True).hash
        weights = finder.weights(np.concatenate((words, inside)))
        by_word, by_gram, is_in = weights.layers[0], weights.layers[-1], weights.langs == lang.encode()

        def held(layer: Counts, terms: Hashes) -> Ints:
            return np.bincount(layer.only(distinct(terms)).doc, minlength=documents)

        has_words = is_in.copy()
        for each in distinct(token):
            # Its prefixes stand for its other readings, and for its being part of a hyphenated word.
            own_grams = inside if len(lone_characters(tokens)) else grams.hash[grams.start == tokens.start[each]]
            has_words &= held(by_word, words[token == each]) + held(by_gram, own_grams) > 0
        may |= has_words
        if len(token) and len(tokens.doc) <= 2:  # one word and the closing line break
            sure |= is_in & (held(by_word, words) > 0)
        if len(bigrams):
            may |= is_in & ((held(by_gram, bigrams) == len(bigrams)) | finder.shelf.analysis.raw)
    return may, sure


def _holds(shelf: Shelf, docs: Sequence[int], phrases: Sequence[str]) -> Flags:
    """By phrase and document."""
    stored = shelf.documents(docs)
    holds = np.zeros((len(phrases), len(docs)), bool)
    for share in shares([own.text for own in stored], [own.lang for own in stored], shelf.analysis):
        for number, phrase in enumerate(phrases):
            holds[number, share.docs[phrase_spans(share, phrase).doc]] = True
    return holds


def filtered_top(searcher: Searcher, finder: Searcher, query: Query, top: int) -> Matches:
    """`finder` is the shelf's default searcher, which has the grams."""
    phrases = [*query.required, *query.excluded]
    wanted = (np.arange(len(phrases)) < len(query.required))[:, None]
    may, sure = map(np.stack, zip(*(_holders(finder, phrase) for phrase in phrases), strict=True))
    score, matched = searcher.scores(query.text)
    docs = where((matched | bool(query.required)) & np.where(wanted, may, ~sure).all(axis=0))
    docs = docs[np.argsort(-score[docs], kind="stable")]
    kept: list[int] = []
    step = 2 * top
    while len(docs) and len(kept) < top:
        head, docs, step = docs[:step], docs[step:], min(2 * step, 2000)
        holds, unsure = sure[:, head], (may[:, head] & ~sure[:, head]).any(axis=0)
        holds[:, unsure] |= _holds(searcher.shelf, head[unsure].tolist(), phrases)
        kept += head[(holds == wanted).all(axis=0)].tolist()
    best = np.array(kept[:top], np.int64)
    return Matches(np.zeros(len(best), np.int64), best, score[best])
