import pickle

import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import MIXED, TEXTS
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from pipeline.sklearn import TextVectorizer


def test_transformer_equals_tfidf_vectorizer_under_its_scheme():
    train, test = ["cat cat dog", "dog fox", "fox elk cat", "ant"], ["cat gnu dog dog", ""]
    for options in ({}, {"min_df": 2}, {"max_df": 0.3}, {"max_features": 1}):
        ours, peer = TextVectorizer("en", scheme="sklearn", **options).fit(train), TfidfVectorizer(**options).fit(train)
        assert list(ours.get_feature_names_out()) == list(peer.get_feature_names_out())
        assert abs(ours.transform(test) - peer.transform(test)).max() < 1e-12


def test_transformer_pickles_inside_a_pipeline():
    model = make_pipeline(clone(TextVectorizer()), LogisticRegression()).fit(pandas.Series(TEXTS["zh"]), list("abcd"))
    assert list(pickle.loads(pickle.dumps(model)).predict(["锂电池回收", "大熊猫"])) == ["b", "d"]


def test_transformer_passes_the_estimator_checks():
    with pytest.warns(estimator_checks.SkipTestWarning):  # most checks need numeric input
        estimator_checks.check_estimator(TextVectorizer())
    for name in (
        "no_attributes_set_in_init",
        "parameters_default_constructible",
        "get_params_invariance",
        "set_params",
        "estimator_repr",
    ):
        getattr(estimator_checks, f"check_{name}")("TextVectorizer", TextVectorizer())


def features(text, lang, **options):
    vectorizer = TextVectorizer(lang, **options)
    matrix = vectorizer.fit_transform([text])
    return set(vectorizer.inverse_transform(matrix)[0])


@pytest.mark.parametrize(
    ("lang", "good", "bad"),
    [
        ("ja", "使いやすい", "使いにくい"),
        ("zh", "好吃", "不好吃"),
        ("ru", "вкусно", "не вкусно"),
        ("en", "good", "not good"),
    ],
)
def test_opposites_have_different_rows(lang, good, bad):
    assert features(bad, lang) - features(good, lang)


def test_default_features_and_their_weights():
    vectorizer = TextVectorizer("en")
    [row] = vectorizer.fit_transform(["The cat, cat"]).toarray()
    twice = 1 + np.log(2)
    wanted = {"the": 1, ",": 1, "cat": twice, "letters= cat": 0.4 * twice, "letters=cat ": 0.4 * twice}
    wanted |= {f"letters={piece}": 0.4 for piece in (" the", "the ", "he c", "e ca", "at c", "t ca")}
    length = np.linalg.norm(list(wanted.values()))
    assert dict(zip(vectorizer.get_feature_names_out(), row * length, strict=True)) == pytest.approx(wanted)


def test_only_a_long_text_has_an_opening():
    assert {"lead=owl", "early=owl"} <= features("owl " + "ant " * 100, "en")
    assert not {"lead=owl", "early=owl"} & (features("owl ant", "en") | features("ant " * 100 + "owl", "en"))


def test_word_lists_may_be_arrays_and_a_stop_word_leaves_no_trace():
    lists = {"stopwords": np.array(["熊猫", "老虎"]), "synonyms": pandas.Series(["竹子,毛竹", "台风,飓风"])}
    found = features("熊猫吃毛竹", "zh", **lists)
    assert "竹子" in found and not any("猫" in name for name in found)


@pytest.mark.parametrize("limit", [{"max_features": -1}, {"max_features": 0}, {"max_features": 0.5}, {"min_df": -1}])
def test_a_wrong_limit_is_refused(limit):
    with pytest.raises(ValueError, match=f"{next(iter(limit))} must be"):
        TextVectorizer(**limit).fit(["ant bee"])


def test_batches_change_nothing(tiny_batches):
    texts = [*MIXED.values(), "", None]
    whole = TextVectorizer().fit_transform(texts)
    tiny_batches()
    assert abs(TextVectorizer(jobs=1).fit_transform(texts) - whole).max() < 1e-12


@given(st.lists(st.text("aİ 好不\n!ｶﾞ", max_size=8), min_size=1, max_size=5), st.sampled_from(["zh", "ja", "en"]))
def test_a_row_depends_only_on_its_text(texts, lang):
    vectorizer = TextVectorizer(lang)
    rows = vectorizer.fit_transform([*texts, "ant"])
    for number, text in enumerate(texts):
        assert abs(vectorizer.transform([text]) - rows[number]).max() < 1e-12
