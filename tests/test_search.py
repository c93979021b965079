import json

import numpy as np
import pytest
from conftest import run
from hypothesis import given
from hypothesis import strategies as st
from samples import MIXED

from pipeline import Corpus
from pipeline.search.marking import query_spans
from pipeline.search.ranking import ranked
from pipeline.search.scoring import Scores
from pipeline.storage import StoredDocument


@pytest.fixture(scope="module")
def corpus():
    return Corpus.from_texts(MIXED)


def found(corpus, query, **options):
    return [hit["id"] for hit in corpus.search(query, **options)[0]["hits"]]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("нейронными сетями", ["ru0"]),
        ("鋰電池", ["zh1"]),
        ("熊猫", ["zh3"]),
        ("猫", ["zh3"]),
        ("ｴﾈﾙｷﾞｰ", ["ja2"]),
        ("MANUSCRIPTS", ["en3"]),
        ("台風", ["ja3", "zh2"]),
        ("квазар", []),
        ("", []),
        ("，", []),
        ("-банк", []),
        ('"ключевая ставка"', ["ru3"]),
        ('"ставка ключевая"', []),
        ('"interest rate" museum', ["en1"]),
        ('"rate interest"', []),
        ('"网络识别"', ["zh0"]),
        ('"经网络识"', []),
        ('"半導体の生産"', ["ja0"]),
        ('"生産の半導体"', []),
        ("банк завод -стали", ["ru3"]),
        ('bank library -"solar panel"', ["en1"]),
        ("竹子 台风 -熊猫", ["zh2"]),
        ('museum "', ["en3"]),
        ("museum-library", ["en0", "en3"]),
        ('"of the new"', ["en0"]),
    ],
)
def test_query(corpus, query, wanted):
    assert sorted(found(corpus, query)) == wanted


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("锂电池很贵。", "电池"),
        ("интернет магазины растут", "интернет-магазин"),
        ("Сталь и сплавы стали", "сталью"),
        ("a machine-learning model", "machine learning"),
        ("GPUs in a café", "GPU in a cafe"),
    ],
)
def test_operators_match_what_a_plain_search_matches(text, phrase):
    corpus = Corpus.from_texts([f"{text} 42"])
    assert (found(corpus, phrase), found(corpus, f'"{phrase}"'), found(corpus, f'42 -"{phrase}"')) == (["0"], ["0"], [])


def test_operators_work_under_a_named_scheme_and_not_in_a_list(corpus):
    assert found(corpus, '"interest rate" museum -library', scheme="bm25") == ["en1"]
    assert found(corpus, ["-museum"]) == ["en3"]


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("ﾊﾞｯﾃﾘｰが切れた。", "バッテリー", ["ﾊﾞｯﾃﾘｰ"]),
        ("Интернет-магазины стали", "магазин сталь", ["Интернет-магазины", "стали"]),
        ("我喜歡大熊貓。", "熊猫", ["熊貓"]),
        ("我喜歡大熊貓。", "猫", ["大熊貓"]),
        ("ﬁne\r\nПо доро\u0301гам ездят. До\u00adрога длинная.", "дорога", ["доро\u0301гам", "До\u00adрога"]),
        ("Filler words. " * 50 + "Batteries are heavy. " + "Filler words. " * 50, "battery", ["Batteries"]),
    ],
)
def test_snippet_marks_the_original_text(text, query, marked):
    [hit] = Corpus.from_texts([text]).search(query)[0]["hits"]
    assert marks(hit) == marked
    assert hit["snippet"] in text and len(hit["snippet"]) < 200


def marks(hit):
    return [hit["snippet"][start:end] for start, end in hit["highlights"]]


def test_only_counted_words_are_marked():
    text = "クラシックを聴きながらシックな服を選ぶ。"
    corpus = Corpus.from_texts([text, "クラシックが好きだ。"], lang="ja")
    real, loose = corpus.search("シック")[0]["hits"]
    assert (real["highlights"], loose["highlights"]) == ([(11, 14)], [])
    assert query_spans(StoredDocument(text, "ja", {}), corpus.analysis, "シック 「服を選んだ」 -クラシック") == [
        (11, 14)
    ]
    assert query_spans(StoredDocument(text, "ja", {}), corpus.analysis, "「服を選ぶ」") == [(15, 19)]


@pytest.mark.parametrize(
    ("lang", "filler", "word"),
    [
        ("ja", "クラシックコンサートのパンフレットと", "切符"),
        ("zh", "中华人民共和国和", "熊猫"),
        ("ru", "достопримечательности ", "кот "),
    ],
)
def test_a_snippet_starts_and_ends_between_words(lang, filler, word):
    text = filler * 20 + word + filler * 20
    corpus = Corpus.from_texts([text], lang=lang)
    [hit], tokens = corpus.search(word)[0]["hits"], corpus.tokens()[0]["tokens"]
    start = text.index(word) - hit["highlights"][0][0]
    assert marks(hit) == [word.strip()]
    for edge in (start, start + len(hit["snippet"])):
        assert not any(token["start"] < edge < token["end"] for token in tokens)


def test_loose_matches_come_last_and_are_counted_apart():
    texts = ["Электронная электростанция.", "Электричка " + "шла мимо полей и лесов, " * 30, "Дождь."]
    corpus = Corpus.from_texts(texts)
    for query in ("электрички", ["электрички"]):
        [row] = corpus.search(query)
        assert (row["total"], row["loose"]) == (1, 1)
        assert [(hit["id"], hit["loose"]) for hit in row["hits"]] == [("1", False), ("0", True)]
        assert row["hits"][0]["score"] > row["hits"][1]["score"] > 0


def test_a_negated_word_is_found():
    [row] = Corpus.from_texts(["这家的菜不好吃。", "送餐很快。"]).search("好吃")
    assert (row["total"], marks(row["hits"][0])) == (1, ["好吃"])


@pytest.mark.parametrize(
    ("query", "reason"),
    [("и в", "only stop words"), ("of the", "only stop words"), ("-банк", "only excludes"), ("?!", "no words")],
)
def test_a_query_without_words_says_why(query, reason):
    done = run("search", "corpora/ru", f"--query={query}")
    assert reason in done.stderr and reason in json.loads(done.stdout)["note"]


def test_where_narrows_the_hits_and_leaves_their_scores(tmp_path):
    (table := tmp_path / "reviews.csv").write_text("id,title,stars,text\na,Late,1,ant bee\nb,Fine,5,ant\nc,Bad,2,owl\n")
    corpus = Corpus(table, lang="en")
    for query in ("ant", ["ant"]):
        [row] = corpus.search(query, where="stars<3")
        assert (row["total"], row["hits"]) == (1, corpus.search(query, skip=1)[0]["hits"])
        assert row["hits"][0]["title"] == "Late"


def test_an_estimate_changes_only_the_total():
    corpus = Corpus.from_texts([("ant bee " if n % 7 < 3 else "bee ant ") + "owl " * (n % 50) for n in range(700)])
    for query, total in (('"ant bee"', 300), ('owl -"ant bee"', 392)):
        [exact], [quick] = (corpus.search(query, skip=20, estimate=estimate) for estimate in (False, True))
        assert (exact["total"], exact["hits"]) == (total, quick["hits"])
        assert quick["estimated"] and quick["total"] == pytest.approx(total, rel=0.2)


def test_results_are_the_same_while_an_index_loads_in_the_background(tmp_path):
    Corpus.from_texts(MIXED).index(tmp_path / "docs.idx")
    with Corpus.open(tmp_path / "docs.idx") as corpus:
        first, *later = (corpus.search("банк 台風", estimate=True) for _ in range(12))
    assert first[0]["total"] and later == [first] * 11


WORDS = st.sampled_from(["ant", "bee", "cat", "electron", "electric"])
PHRASES = st.lists(st.lists(WORDS, min_size=1, max_size=2).map(" ".join), max_size=1)


@given(st.lists(st.lists(WORDS, max_size=5).map(" ".join), min_size=1, max_size=9), WORDS, PHRASES, PHRASES)
def test_pages_list_what_a_plain_model_finds(texts, word, required, excluded):
    query = " ".join([word, *(f'"{phrase}"' for phrase in required), *(f'-"{phrase}"' for phrase in excluded)])
    passing = {
        str(doc): text
        for doc, text in enumerate(texts)
        if all(phrase in text for phrase in required) and not any(phrase in text for phrase in excluded)
    }
    real = {doc for doc, text in passing.items() if required or word in text}
    loose = {doc for doc, text in passing.items() if word[:5] in text} - real
    corpus = Corpus.from_texts(texts, lang="en")
    pages = [corpus.search(query, 3, skip=skip)[0] for skip in (0, 3, 6)]
    hits = [hit for page in pages for hit in page["hits"]]
    assert {(page["total"], page["loose"]) for page in pages} == {(len(real), len(loose))}
    assert hits == sorted(hits, key=lambda hit: (-hit["score"], hit["id"]))
    assert [hit["loose"] for hit in hits] == [False] * len(real) + [True] * len(loose)
    assert {hit["id"] for hit in hits[: len(real)]} == real and {hit["id"] for hit in hits} == real | loose


@given(st.integers(1, 3000), st.integers(1, 600), st.integers(0, 99))
def test_ranking_is_a_stable_sort(documents, count, seed):
    chance = np.random.default_rng(seed)
    score = chance.integers(0, 40, documents).astype(np.float32)
    is_real = (score > 0) & (chance.random(documents) < chance.choice([0.01, 0.9, 1]))
    wanted = sorted(np.flatnonzero(score), key=lambda doc: (not is_real[doc], -score[doc]))[:count]
    assert ranked(Scores(score, is_real, score > 0), count)[0].tolist() == wanted
