import pytest
from conftest import rows, terms, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from samples import MIXED, many

from pipeline import Corpus, UsageError


@pytest.fixture(scope="module")
def corpus():
    return Corpus.from_texts(MIXED)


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


def test_the_central_member_is_kept():
    texts = {
        "left": "ant bee cat dog elk",
        "middle": "bee cat dog elk fox",
        "right": "cat dog elk fox gnu",
        "no": "owl",
    }
    [group] = Corpus.from_texts(texts, lang="en").groups(0.3)
    assert (group["keep"], group["titles"]) == ("middle", list(texts.values())[:3])


def test_of_two_the_fuller_is_kept_and_of_copies_the_first():
    corpus = Corpus.from_texts(["ant bee cat", "ant bee cat dog", "owl pig", "owl pig", "", ""], lang="en")
    assert [(row["ids"], row["keep"]) for row in corpus.groups()] == [(["0", "1"], "1"), (["2", "3"], "2")]


def test_where_chooses_rows_neighbours_and_members(tmp_path):
    table = tmp_path / "reviews.csv"
    table.write_text("id,shop,text\na,x,ant bee\nb,y,ant bee\nc,x,ant bee cat\nd,y,owl\n")
    corpus = Corpus(table, lang="en")
    chosen = corpus.similar(where="shop=x")
    assert [(row["id"], [other["id"] for other in row["similar"]]) for row in chosen] == [("a", ["c"]), ("c", ["a"])]
    assert chosen[0]["similar"][0] in corpus.similar()[0]["similar"]
    assert [other["id"] for other in corpus.similar("b", where="shop=x")[0]["similar"]] == ["a", "c"]
    assert [row["ids"] for row in corpus.groups(where="shop=x")] == [["a", "c"]]
    with pytest.warns(match="no documents pass"):
        assert corpus.groups(where="shop=z") == corpus.similar(where="shop=z") == []


def test_several_documents_and_a_least_score(tmp_path):
    docs = write_jsonl(tmp_path / "docs.jsonl", ["ant bee", "ant bee", "ant cat", "owl"])
    found = rows("similar", docs, "--to", "d2", "--to", "d0", "--min-score", "1")
    assert [(row["title"], [other["id"] for other in row["similar"]]) for row in found] == [
        ("ant cat", []),
        ("ant bee", ["d1"]),
    ]
    with pytest.raises(UsageError, match="--min-score must be from 0 to 1"):
        Corpus(docs).similar(min_score=80)


@given(st.lists(st.sets(st.sampled_from(["ant", "bee", "cat"])), min_size=1, max_size=14), st.integers(1, 3))
def test_copies_have_the_neighbours_that_they_have_one_by_one(word_sets, top):
    corpus = Corpus.from_texts([" ".join(sorted(words)) for words in word_sets], lang="en")
    for row in corpus.similar(top=top, scheme="sklearn"):
        alone = corpus.similar(row["id"], len(word_sets), scheme="sklearn")[0]["similar"]
        scores = [other["score"] for other in row["similar"]]
        assert scores == pytest.approx([other["score"] for other in alone[:top]])
        assert scores == pytest.approx([{n["id"]: n["score"] for n in alone}[n["id"]] for n in row["similar"]])
