"""Every scheme against its formula in plain Python, and against the peers."""

import math
from collections import Counter

import bm25s
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from samples import TEXTS
from sklearn.feature_extraction.text import TfidfVectorizer

from pipeline import Corpus

WORDS = ["ant", "bee", "cat", "dog", "elk", "fox", "gnu"]
documents = st.lists(st.lists(st.sampled_from(WORDS), max_size=8), min_size=1, max_size=9)
SCHEMES = ["classic", "ratio", "plus-one", "harman", "sklearn", "bm25"]


def model(docs, scheme):
    n, mean, df = (len(docs), sum(map(len, docs)) / len(docs), Counter(word for doc in docs for word in set(doc)))

    def weight(c, doc, d):
        return {
            "classic": lambda: c / len(doc) * math.log(n / d),
            "ratio": lambda: c / len(doc) * n / d,
            "plus-one": lambda: c / len(doc) * math.log(n / (d + 1)),
            "harman": lambda: math.log2(c + 1) / (math.log2(len(set(doc))) or 1) * (math.log2(n / d) + 1),
            "sklearn": lambda: c * (math.log((1 + n) / (1 + d)) + 1),
            "bm25": lambda: c / (c + 1.2 * (0.25 + 0.75 * len(doc) / mean)) * math.log(1 + (n - d + 0.5) / (d + 0.5)),
        }[scheme]()

    vectors = [{word: weight(c, doc, df[word]) for word, c in Counter(doc).items()} for doc in docs]
    if scheme == "sklearn":
        return [{word: w / math.hypot(*vector.values()) for word, w in vector.items()} for vector in vectors]
    return vectors


def corpus_of(docs):
    return Corpus.from_texts([" ".join(doc) for doc in docs], lang="en")


def assert_top(found, wanted, top):
    """`found` must be the best `top` of `wanted`, with its scores."""
    assert [own["score"] for own in found] == approx(sorted(wanted.values(), reverse=True)[:top], abs=1e-9)
    assert [own["score"] for own in found] == approx([wanted[own["id"]] for own in found], abs=1e-9)
    assert len({own["id"] for own in found}) == len(found)


@given(documents, st.sampled_from(SCHEMES))
def test_plain_keywords_explain_and_matrix_follow_the_formula(docs, scheme):
    corpus, wanted = corpus_of(docs), model(docs, scheme)
    for row, vector in zip(corpus.keywords(99, scheme=scheme, plain=True), wanted, strict=True):
        assert {own["term"]: own["score"] for own in row["keywords"]} == approx(vector)
    assert [row["tfidf"] for row in corpus.explain(WORDS, scheme=scheme)] == approx(
        [v.get(w, 0) for v in wanted for w in WORDS]
    )
    matrix = corpus.matrix(scheme)
    assert matrix.weights.toarray().ravel() == approx(
        [vector.get(word, 0) for vector in wanted for word in matrix.vocabulary]
    )


@given(
    documents, st.sampled_from(SCHEMES), st.lists(st.sampled_from(WORDS), max_size=4), st.integers(1, 4), st.booleans()
)
def test_search_equals_brute_force(docs, scheme, query, top, dense):
    vectors = model(docs, scheme)
    wanted = {str(n): sum(v.get(word, 0) for word in query) for n, v in enumerate(vectors) if v.keys() & set(query)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.nearest._CELLS_PER_PAIR", 10**9 if dense else 0)
        assert_top(corpus_of(docs).search([" ".join(query)], top, scheme=scheme)[0]["hits"], wanted, top)


@given(
    documents,
    st.sampled_from(["ratio", "harman", "sklearn"]),
    st.sampled_from(["cosine", "overlap"]),
    st.integers(1, 4),
    st.booleans(),
)
def test_similar_equals_brute_force(docs, scheme, measure, top, dense):
    vectors, corpus = model(docs, scheme), corpus_of(docs)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.nearest._CELLS_PER_PAIR", 10**9 if dense else 0)
        for n, row in enumerate(corpus.similar(top=top, scheme=scheme, measure=measure)):
            own, wanted = vectors[n], {}
            for m, other in enumerate(vectors):
                if m != n and (shared := own.keys() & other.keys()):
                    length = math.hypot(*(other[word] for word in (other if measure == "cosine" else shared)))
                    wanted[str(m)] = (
                        sum(own[word] * other[word] for word in shared) / math.hypot(*own.values()) / length
                    )
            assert_top(row["similar"], wanted, top)
            assert_top(corpus.similar(str(n), top, scheme=scheme, measure=measure)[0]["similar"], wanted, top)


def test_ties_go_to_the_earlier_document():
    corpus = Corpus.from_texts(["red fox"] * 300, lang="en")
    assert [hit["id"] for hit in corpus.search("fox", 3)[0]["hits"]] == ["0", "1", "2"]
    assert [own["id"] for own in corpus.similar(top=3)[1]["similar"]] == ["0", "2", "3"]


def token_lists(corpus):
    return [[token["term"] for token in row["tokens"] if token["term"] is not None] for row in corpus.tokens()]


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("lang", TEXTS)
def test_sklearn_scheme_matches_scikit_learn(lang, raw):
    corpus = Corpus.from_texts(TEXTS[lang], lang=lang, raw=raw)
    peer = TfidfVectorizer(analyzer=list)
    wanted = peer.fit_transform(token_lists(corpus)).toarray()
    matrix = corpus.matrix("sklearn")
    assert matrix.vocabulary == list(peer.get_feature_names_out())
    assert np.abs(matrix.weights.toarray() - wanted).max() < 1e-12
    for row, vector in zip(corpus.keywords(scheme="sklearn", plain=True), wanted, strict=True):
        assert row["keywords"] and all(np.abs(vector - own["score"]).min() < 1e-12 for own in row["keywords"])


@pytest.mark.parametrize("lang", TEXTS)
def test_bm25_scheme_matches_bm25s(lang):
    corpus = Corpus.from_texts(TEXTS[lang], lang=lang)
    tokens, peer = token_lists(corpus), bm25s.BM25(k1=1.2, b=0.75, method="lucene", dtype="float64")
    peer.index(tokens, show_progress=False)
    for query, row in zip(tokens, corpus.search(TEXTS[lang], scheme="bm25"), strict=True):
        wanted = {str(n): score for n, score in enumerate(peer.get_scores(query)) if score}
        assert {hit["id"]: hit["score"] for hit in row["hits"]} == approx(wanted, rel=1e-6)


def test_each_default_scheme_can_be_named_in_its_own_commands():
    corpus = Corpus("corpora")
    assert corpus.keywords(scheme="salience") == corpus.keywords()
    assert corpus.search("経済", scheme="blended") == corpus.search("経済")
    assert (corpus.similar(scheme="sublinear"), corpus.groups(scheme="sublinear")) == (
        corpus.similar(),
        corpus.groups(),
    )
    with pytest.raises(ValueError, match="choose from salience, classic"):
        corpus.keywords(scheme="blended")
