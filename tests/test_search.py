import pytest
from conftest import terms
from samples import MIXED, many

from pipeline import Corpus, UsageError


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
        ('"经网络识"', ["zh0"]),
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
        ("锂电池很贵。", "锂"),
        ("интернет-магазины растут", "магазин"),
        ("новые марки стали", "сталь"),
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
        ("我喜歡大熊貓。", "熊猫", ["熊貓"]),
        ("我喜歡大熊貓。", "猫", ["貓"]),
        ("ﬁne\r\nПо доро\u0301гам ездят. До\u00adрога длинная.", "дорога", ["доро\u0301гам", "До\u00adрога"]),
        ("Filler words. " * 50 + "Batteries are heavy. " + "Filler words. " * 50, "battery", ["Batteries"]),
    ],
)
def test_snippet_marks_the_original_text(text, query, marked):
    [hit] = Corpus.from_texts([text]).search(query)[0]["hits"]
    assert [hit["snippet"][start:end] for start, end in hit["highlights"]] == marked
    assert hit["snippet"] in text and len(hit["snippet"]) < 200


def test_similar_names_the_shared_terms(corpus):
    best = corpus.similar(text="Банк снизил ключевую ставку.")[0]["similar"][0]
    assert (best["id"], sorted(best["shared"])) == ("ru3", ["банк", "ключевая ставка"])
    with pytest.raises(UsageError, match="no document has the id 'nobody'"):
        corpus.similar("nobody")


def test_one_documents_neighbours_are_its_row_of_all():
    corpus = Corpus.from_texts(many(300))
    row, own = corpus.similar()[7]["similar"], corpus.similar("7")[0]["similar"]
    assert [item["score"] for item in own] == pytest.approx([item["score"] for item in row], abs=1e-6)


def test_max_terms_keeps_the_heaviest():
    corpus = Corpus.from_texts(["ant ant ant bee", "ant ant ant cat", "bee bee cat dog"], lang="en")
    assert corpus.similar("0", scheme="sklearn", max_terms=1)[0]["similar"] == [
        {"id": "1", "title": "ant ant ant cat", "score": 1.0, "shared": ["ant"]}
    ]


def test_a_digest_of_two_stories_does_not_chain_them():
    bank, panels = MIXED["en1"], MIXED["en0"]
    texts = {
        "a1": bank,
        "b1": panels,
        "both": f"{bank} {panels}",
        "a2": f"{bank} Markets fell.",
        "b2": f"{panels} Readers approve.",
    }
    groups = Corpus.from_texts(texts | {"other": MIXED["en3"]}).groups(0.45)
    assert sorted([own for own in row["ids"] if own != "both"] for row in groups) == [["a1", "a2"], ["b1", "b2"]]
    assert sorted(" ".join(terms(row)[0].lower().split()[-2:]) for row in groups) == ["interest rates", "solar panels"]


def test_many_copies_and_near_copies_are_one_group():
    corpus = Corpus.from_texts([MIXED["zh0"]] * 40 + [MIXED["zh0"] + "记者摄。"] * 40 + [MIXED["zh1"]])
    assert [len(row["ids"]) for row in corpus.groups(0.7)] == [80]
    assert [len(row["ids"]) for row in corpus.groups(1)] == [40, 40]
