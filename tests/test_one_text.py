"""The one-line calls, and data frames."""

from concurrent.futures import ThreadPoolExecutor

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import MIXED, TEXTS

from pipeline import Corpus, UsageError, extract_keywords, tokenize


@pytest.mark.parametrize("options", [{}, {"scheme": "bm25"}, {"plain": True}, {"kind": "name"}], ids=str)
def test_keywords_are_those_of_a_corpus_of_one(options):
    for text in (*MIXED.values(), "", "。\n\ud800"):
        assert extract_keywords(text, 5, **options) == Corpus.from_texts([text]).keywords(5, **options)[0]["keywords"]


def test_threads_get_the_same_answers():
    texts = [f"{text} code{n}" for n in range(10) for text in MIXED.values()]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: (extract_keywords(text), tokenize(text)), texts))
    assert found == [(extract_keywords(text), tokenize(text)) for text in texts]


def test_words_as_written():
    assert tokenize("Мы читали статьи, и всё.") == ["Мы", "читали", "статьи", "и", "всё"]
    assert tokenize("弁護士が話す。") == ["弁護士", "が", "話す"]
    assert tokenize("中华人民共和国的臺灣大學", terms=["臺灣大學"]) == ["中华人民共和国", "的", "臺灣大學"]
    with pytest.raises(UsageError, match="one string"):
        tokenize(["a", "b"])


@pytest.mark.parametrize("lang", TEXTS)
@given(data=st.data())
def test_words_are_in_order_and_apart(lang, data):
    text, done = data.draw(st.text("".join(TEXTS[lang]) + "㍿½ﬁ", max_size=40)), 0
    for word in tokenize(text, lang=lang):
        done = text.index(word, done) + len(word)


@pytest.mark.parametrize("index", [[30, 10], ["b", "a"], pandas.to_datetime(["2026-03-05", "2026-03-06"])], ids=str)
def test_results_can_be_assigned_back_to_their_frame(index):
    frame = pandas.DataFrame({"text": TEXTS["ru"][:2]}, index)
    keywords = Corpus.from_texts(frame["text"]).keywords(2)
    frame["by_id"] = keywords.to_pandas().groupby("id")["term"].agg(list)
    frame["keywords"] = keywords.keyword_lists()
    assert frame["by_id"].tolist() == frame["keywords"].tolist() and "нейронная сеть" in frame["keywords"].iloc[0]
