"""What is learned, and that its reported quality and its scores can be believed."""

import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_matrix
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression

from pipeline import Corpus
from pipeline.learning import fitting, ranker, ridge
from pipeline.learning.matrices import records
from pipeline.learning.vectors import Terms

WORDS = [a + b + c + "on" for a in "bdfgkmptvz" for b in "aiou" for c in "bdgkmpv"]
TOPICS = ["sport", "health", "travel", "music", "weather"]


def stories(count, seed):
    """Each has a topic that it never names, which is its tag four times in five, and a subject that it repeats."""
    draw, rows = random.Random(seed), []
    for _ in range(count):
        topic, subject = draw.randrange(len(TOPICS)), draw.choice(WORDS[200:])
        words = [*draw.sample(WORDS[topic * 12 : topic * 12 + 12], 4), *draw.sample(WORDS[60:200], 6), subject, subject]
        draw.shuffle(words)
        tags = [TOPICS[topic]] * (draw.random() < 0.8) + [subject] * (draw.random() < 0.5)
        rows.append({"text": " and the ".join(words), "tags": tags or ["other"]})
    return rows


def saved(rows, path):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


@pytest.fixture
def corpus(tmp_path):
    def of(rows, **options):
        return Corpus(saved(rows, tmp_path / f"{len(list(tmp_path.iterdir()))}.jsonl"), lang="en", **options)

    return of


def judged(results, rows):
    pairs = zip(results, rows, strict=True)
    return [(tag["score"], tag["term"] in row["tags"]) for result, row in pairs for tag in result["keywords"]]


def test_scores_and_reported_quality_hold_on_unseen_documents(corpus):
    examples, unseen = corpus(stories(400, 1)), stories(400, 2)
    results = corpus(unseen).keywords(2, learn=examples)
    scored = judged(results, unseen)
    assert 0.4 < np.mean([right for score, right in scored if 0.4 <= score <= 0.6]) < 0.6
    assert 0.7 < np.mean([right for score, right in scored if score > 0.7]) < 0.9
    assert results.quality["precision"] == pytest.approx(np.mean([right for _, right in scored]), abs=0.05)
    assert results.quality["precision"] > 0.55 > 0.3 > results.quality["plain_precision"]


def test_twenty_examples_are_no_worse_than_none(corpus):
    unseen = stories(200, 2)
    documents = corpus(unseen)
    learned, plain = documents.keywords(3, learn=corpus(stories(20, 1))), documents.keywords(3)
    assert sum(right for _, right in judged(learned, unseen)) > sum(right for _, right in judged(plain, unseen))


@pytest.mark.parametrize("copies", [1, 2])
def test_tags_that_nothing_predicts_get_no_credit(corpus, copies):
    rows = [{**row, "tags": [f"label{number // 2}"]} for number, row in enumerate(stories(200, 1))]
    examples = corpus(rows * copies)
    quality = examples.keywords(1, learn=examples, text="any").quality
    assert quality["examples"] == 200
    assert quality["recall"] < 0.03  # chance is 0.01, and a leak would give 1


def test_an_examples_own_tags_change_none_of_the_evidence_that_it_is_tested_on(corpus, monkeypatch):
    def evidence_for_first(rows):
        found, cross_validated = [], fitting._cross_validated

        def spy(trials, features):
            found.append(features[np.concatenate([part.example for part in trials]) == 0])
            return cross_validated(trials, features)

        with monkeypatch.context() as patch:
            patch.setattr(fitting, "_cross_validated", spy)
            (examples := corpus(rows)).keywords(learn=examples, text="any")
        return np.array(sorted(found[0].tolist()))

    first, *others = stories(60, 1)
    first["text"] += " and the zebra"
    one = evidence_for_first([{**first, "tags": ["sport", "music", "zebra"]}, *others])
    other = evidence_for_first([{**first, "tags": ["health", "seen nowhere"]}, *others])
    assert len(one) > 10
    np.testing.assert_allclose(one, other, atol=1e-6)


def test_a_sample_of_many_examples_is_enough(corpus, monkeypatch):
    monkeypatch.setattr("pipeline.learning.sampling._MOST_DRAWN", 50)
    monkeypatch.setattr("pipeline.learning.sampling._MOST_OBSERVED", 100)
    monkeypatch.setattr("pipeline.learning.fitting._MOST_WRONG", 500)
    unseen = stories(100, 2)
    results = corpus(unseen).keywords(1, learn=corpus(stories(200, 1)))
    assert results.quality["examples"] == 200
    assert np.mean([right for _, right in judged(results, unseen)]) > 0.65


def test_results_do_not_depend_on_jobs_or_batches(corpus, tmp_path, tiny_batches, monkeypatch):
    examples = saved(stories(60, 1), tmp_path / "examples.jsonl")

    def tagged(jobs):
        results = corpus(stories(30, 2), jobs=jobs).keywords(learn=examples)
        return [row["keywords"] for row in results], results.quality

    whole = tagged(1)
    tiny_batches(1500)
    monkeypatch.setattr("pipeline.learning.tagger._DOCUMENTS_AT_ONCE", 4)
    assert tagged(2) == whole


@given(st.integers(0, 1000))
def test_the_ridge_equals_a_regression_fitted_without_the_example(seed):
    draw = np.random.default_rng(seed)
    vectors, tags = draw.random((8, 5)).astype(np.float32), (draw.random((8, 3)) < 0.4).astype(np.float32)
    terms = Terms(np.arange(8).repeat(5), np.tile(np.arange(5, dtype=np.uint64), 8), vectors.ravel())
    expected = KernelRidge(alpha=ridge._PENALTY).fit(vectors[:7], tags[:7]).predict(vectors[7:])
    left_out = ridge.Ridge(terms, np.arange(8), csr_matrix(tags)).predict_left_out(np.array([7]))
    others = ridge.Ridge(Terms(*(column[:35] for column in terms)), np.arange(7), csr_matrix(tags))
    new = others.predict(Terms(np.zeros(5, int), terms.term[35:], terms.weight[35:]), 1)
    for found in (left_out, new):
        np.testing.assert_allclose(found.toarray(), expected * (expected > ridge._FAINTEST), atol=1e-4)


def test_the_ranker_is_a_logistic_regression():
    draw = np.random.default_rng(0)
    matrix, counts_as = draw.normal(size=(500, 2)), draw.integers(1, 4, 500).astype(float)
    is_chosen = matrix @ [1, -2] + draw.logistic(size=500) > 0
    found = ranker.fit_ranker(records({"text: a": matrix[:, 0], "text: b": matrix[:, 1]}), is_chosen, counts_as)
    peer = LogisticRegression(C=1 / ranker._PENALTY, fit_intercept=False).fit(matrix, is_chosen, counts_as)
    np.testing.assert_allclose(found.weights, peer.coef_[0], atol=0.01)
