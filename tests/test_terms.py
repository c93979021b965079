"""`terms` and `contexts`, held to a plain model and to SciPy."""

import csv
import math

import pytest
from conftest import ROOT, rows, run
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from samples import MIXED, many
from scipy.stats import chi2_contingency

from pipeline import Corpus, PipelineWarning, UsageError

NEWS, REVIEWS = ROOT / "docs/samples/news.csv", ROOT / "docs/samples/reviews.csv"
FORMS = {
    "мост": ["мост", "моста", "мостами"],
    "река": ["река", "реку"],
    "завод": ["завод", "заводе"],
    "поезд": ["поезд"],
}
sentences = st.lists(st.sampled_from([(word, form) for word, forms in FORMS.items() for form in forms]), max_size=5)
documents = st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 3), sentences), min_size=1, max_size=12)


def text_of(words):
    return "".join(f"{form}, " for _, form in words) + "да."


def table_of(path, docs):
    with open(path, "w", encoding="utf-8", newline="") as file:
        lines = ((f"d{n}", shop, stars, text_of(words)) for n, (shop, stars, words) in enumerate(docs))
        csv.writer(file).writerows([("id", "shop", "stars", "text"), *lines])
    return path


def g_squared(holders, size, other_holders, other_size):
    table = [[holders, size - holders], [other_holders, other_size - other_holders]]
    if not 0 < holders + other_holders < size + other_size:
        return 0
    value = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    return math.copysign(value, holders / size - other_holders / other_size)


@pytest.mark.filterwarnings("ignore::pipeline.PipelineWarning")
@given(docs=documents, most_stars=st.integers(1, 3))
def test_figures_match_a_plain_model(tmp_path_factory, docs, most_stars):
    corpus = Corpus(table_of(tmp_path_factory.mktemp("terms") / "a.csv", docs), lang="ru")
    kept = [(shop, [word for word, _ in words]) for shop, stars, words in docs if stars <= most_stars]
    found = corpus.terms(term=list(FORMS), by="shop", where=f"stars<={most_stars}")
    assert [(row["group"], row["term"]) for row in found] == [(s, t) for s in sorted(dict(kept)) for t in FORMS]
    for row in found:
        inside, outside = ([w.count(row["term"]) for s, w in kept if (s == row["group"]) == side] for side in (1, 0))
        holders = sum(map(bool, inside))
        assert (row["count"], row["documents"], row["group_size"]) == (sum(inside), holders, len(inside))
        assert row["share"] == approx(holders / len(inside))
        expected = g_squared(holders, len(inside), sum(map(bool, outside)), len(outside)) if outside else None
        assert row["keyness"] == approx(expected, abs=1e-9)
    by_key = {(row["group"], row["term"]): row for row in found}
    for row in corpus.terms(by="shop", where=f"stars<={most_stars}"):
        same = by_key[row["group"], row["term"]]
        assert [row[name] for name in ("count", "documents", "keyness")] == [
            same[name] for name in ("count", "documents", "keyness")
        ]


@given(docs=documents, skip=st.integers(0, 6), top=st.integers(1, 6))
def test_contexts_are_the_occurrences_in_order(docs, skip, top):
    texts = [text_of(words) for _, _, words in docs]
    expected = [(str(n), form) for n, (_, _, words) in enumerate(docs) for word, form in words if word == "мост"]
    found = Corpus.from_texts(texts, lang="ru").contexts("мосту", top, skip=skip)
    assert [(row["id"], row["match"]) for row in found] == expected[skip : skip + top] and found.total == len(expected)
    for row in found:
        text = texts[int(row["id"])]
        assert text[: row["start"]].endswith(row["left"]) and text[row["end"] :].startswith(row["right"])
        assert text[row["start"] : row["end"]] == row["match"]


@pytest.mark.parametrize("source", [NEWS, REVIEWS, "mixed"], ids=["news", "reviews", "mixed"])
def test_a_count_is_the_same_in_terms_explain_and_contexts_and_in_an_index(source, tmp_path):
    corpus = Corpus.from_texts(MIXED) if source == "mixed" else Corpus(source)
    corpus.index(tmp_path / "a.idx")
    saved = Corpus.open(tmp_path / "a.idx")
    assert saved.terms() == corpus.terms()
    for row in corpus.terms(30):
        contexts = corpus.contexts(row["term"], 1000)
        assert row["count"] == len(contexts) == sum(line["count"] for line in corpus.explain(row["term"])), row
        assert saved.contexts(row["term"], 1000) == contexts


def test_a_period_is_compared_with_the_one_before():
    found = Corpus(NEWS).terms(term="снегопад", by="month")
    assert [(row["group"], row["documents"], row["other_share"]) for row in found] == [
        ("2026-01", 2, None),
        ("2026-02", 1, 0.5),
        ("2026-03", 0, 0.25),
    ]
    assert found[2]["keyness"] == approx(g_squared(0, 4, 1, 4))


def test_what_goes_with_a_query_is_not_the_query():
    found = [row["term"] for row in Corpus(NEWS).terms(with_="паводок")]
    assert {"спасатель", "спасатели"} & set(found[:3]) and "паводок" not in found
    with pytest.warns(PipelineWarning, match="no documents match"):
        assert Corpus(NEWS).terms(with_="жираф") == []


def test_a_term_inside_another_word_is_no_occurrence():
    corpus = Corpus.from_texts(["クラシックを聴く。タイトルは長い。", "シックな服をタイで買う。"], lang="ja")
    assert [[row["id"] for row in corpus.contexts(term)] for term in ("シック", "タイ")] == [["1"], ["1"]]


def test_a_raw_phrase_does_not_run_from_one_document_into_the_next():
    corpus = Corpus.from_texts(["сеть кот", "собака спит", "кот собака"], lang="ru", raw=True)
    assert [row["count"] for row in corpus.explain("кот собака")] == [0, 0, 1]
    corpus = Corpus.from_texts(["собака и кот", "собака или кот"], lang="ru", raw=True)
    assert corpus.search('"кот собака"')[0]["total"] == 0


def test_a_footer_is_not_among_the_top_terms():
    texts = [f"{text}\nSubscribe to our newsletter" for text in many(30, "en", sentences=1)]
    assert not [row for row in Corpus.from_texts(texts).terms() if "newsletter" in row["term"]]


def test_results_do_not_depend_on_batches(tiny_batches):
    texts, labels = many(60, "ja"), list("abc") * 20
    whole = Corpus.from_texts(texts).terms(by=labels)
    tiny_batches(2000)
    with Corpus.from_texts(texts, jobs=2) as corpus:
        assert corpus.terms(by=labels) == whole


def test_by_repeats_and_wrong_calls_are_named():
    groups = {row["group"] for row in rows("terms", REVIEWS, "--by", "product", "--by", "rating", "--term", "电池")}
    assert "耳机 / 1" in groups and len(groups) == 8
    assert "--chart needs an --output" in run("terms", REVIEWS, "--chart", "cloud").stderr
    with pytest.raises(UsageError, match="no dates"):
        Corpus(REVIEWS).terms(by="month")


def test_an_opinion_is_spelled_as_usual_and_found_again():
    texts = ["这个真是不错。", "东西不错。", "不错，我很满意。", "不错，还会再来。", "我觉得不错。", "不错！"]
    corpus = Corpus.from_texts(texts, lang="zh")
    [listed] = [row for row in corpus.terms() if row["term"].endswith("不错") and row["documents"] > 2]
    assert listed["term"] == "不错" and listed["count"] == len(corpus.contexts("不错"))


def test_a_spelling_with_two_meanings_is_counted_as_when_typed():
    texts = ["Было очень вкусно!", "Нам подали вкусный суп.", "Вкусно, нам понравилось.", "Понравился зал, вкусно."]
    corpus = Corpus.from_texts(texts, lang="ru")
    listed = corpus.terms()
    typed = corpus.terms(term=[row["term"] for row in listed])
    assert [(row["count"], row["kind"]) for row in listed] == [(row["count"], row["kind"]) for row in typed]
    assert len([row for row in listed if row["term"] in ("вкусно", "вкусный")]) == 1


def test_rows_quote_different_passages_and_one_document_is_no_finding():
    texts = ["The kettle, the lid and the cable.", "The kettle broke.", "The lid broke.", "The cable broke."] * 3
    texts += ["The zebra broke.", *["A quiet garden."] * 10]
    found = [row for row in Corpus.from_texts(texts).terms(by=["a"] * 13 + ["b"] * 10) if row["group"] == "a"]
    quotes = {row["term"]: row["example"] for row in found}
    assert len({quotes[term] for term in ("kettle", "lid", "cable")}) == 3 and "zebra" not in quotes


def test_a_quote_does_not_end_at_an_abbreviation():
    text = "Было шумно. Сюда я больше не пойду, т. к. ресторан закрыт. Жаль."
    [row] = Corpus.from_texts([text], lang="ru").terms(term="ресторан")
    assert row["example"] == "Сюда я больше не пойду, т. к. ресторан закрыт."
