"""The three articles' numbers, through the real command line."""

import math

import pytest
from conftest import rows
from pytest import approx


def explained(lang, scheme, *terms):
    asked = [part for term in terms for part in ("--term", term)]
    found = rows("explain", f"corpora/{lang}", "--lang", lang, "--raw", "--scheme", scheme, *asked)
    return {(row["id"].removesuffix(".txt"), row["term"]): row for row in found}


def test_russian_article():
    row = explained("ru", "classic", "и", "кот", "нейрон")
    assert [f"{row['1', term]['idf']:.3f}" for term in ("и", "кот", "нейрон")] == ["0.000", "0.405", "1.099"]
    assert [round(row[key]["tfidf"], 3) for key in (("2", "кот"), ("2", "и"), ("3", "нейрон"))] == [0.27, 0.0, 0.366]
    assert len(row) == 9 and row["3", "кот"]["count"] == 0


def test_chinese_article():
    found = list(explained("zh", "ratio", "谷歌").values())
    assert [row["length"] for row in found] == [65, 103, 112]
    assert [row["tf"] for row in found] == [0.015384615384615385, 0.0, 0.0]
    assert [row["idf"] for row in found] == [3, 3, 3]
    assert [row["tfidf"] for row in found] == approx([3 / 65, 0, 0], abs=1e-15)
    # The article prints 0.045: it rounds tf before it multiplies.
    assert round(found[0]["tf"], 3) * found[0]["idf"] == approx(0.045)
    assert round(found[0]["tfidf"], 5) == 0.04615


def test_chinese_articles_prose_copy_lacks_a_space():
    with open("corpora/zh/1.txt", encoding="utf-8") as file:
        prose = file.read().replace("通过Chrome 100", "通过Chrome100")
    assert rows("explain", "-", "--raw", "--term", "谷歌", stdin=prose.encode())[0]["length"] == 63


def test_chinese_articles_formula_differs_from_its_code():
    assert explained("zh", "plus-one", "谷歌")["1", "谷歌"]["idf"] == approx(math.log(3 / 2))


def test_chinese_articles_search():
    [row] = rows("search", "--raw", "--scheme", "ratio", "--query", "谷歌", "corpora/zh")
    assert [(hit["id"], hit["score"]) for hit in row["hits"]] == [("1.txt", approx(3 / 65, abs=1e-15))]


def test_japanese_articles_weights():
    row = explained("ja", "harman", "格差", "社員")
    assert row["economy-5", "格差"]["tfidf"] == approx(0.4993992734, abs=1e-10)
    assert row["economy-5", "社員"]["tfidf"] == approx(0.7915291212, abs=1e-10)
    [headline] = (row for row in rows("tokens", "corpora/ja", "--raw") if row["id"] == "economy-5.txt")
    assert len({token["term"] for token in headline["tokens"]} - {None}) == 13


@pytest.mark.parametrize(("measure", "five_to_two"), [("cosine", 0.8552198655), ("overlap", 1.0)])
def test_japanese_articles_similarities(measure, five_to_two):
    found = rows("similar", "corpora/ja", "--raw", "--scheme", "harman", "--max-terms", 100, "--measure", measure)
    score = {(row["id"][:-4], own["id"][:-4]): own["score"] for row in found for own in row["similar"]}
    assert [score["economy-5", other] for other in ("economy-4", "economy-3")] == approx([1, 1], abs=1e-10)
    assert score["economy-5", "economy-2"] == approx(five_to_two, abs=1e-10)
    assert score["economy-2", "economy-5"] == approx(0.8552198655, abs=1e-10)
    assert all(other.startswith("economy") for own, other in score if own == "economy-5")
