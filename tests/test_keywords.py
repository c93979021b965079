import math
import tomllib
from pathlib import Path

import pytest
from conftest import terms
from pytest import approx
from samples import MIXED, TEXTS

from pipeline import Corpus, PipelineWarning, UsageError

FILES = sorted(Path(__file__).with_name("cases").glob("*.toml"))
CASES = {name: case for file in FILES for name, case in tomllib.loads(file.read_text("utf-8")).items()}


@pytest.mark.parametrize("name", CASES)
def test_hard_case(name, tmp_path):
    """Of the first document: `count` has terms' counts, `show` exact keywords, `within` pieces of keywords, `hide`
    non-keywords, `first` the best keyword, and `query` ranks it first. No document's keywords hold those `unread`."""
    case, lists = CASES[name], {}
    for option in {"terms", "stopwords", "synonyms"} & case.keys():
        lists[option] = tmp_path / option
        lists[option].write_bytes(case[option].encode())
    corpus = Corpus.from_texts(case["docs"], lang=case["lang"], **lists)
    assert {term: corpus.explain(term)[0]["count"] for term in case.get("count", {})} == case.get("count", {})
    shown = terms(corpus.keywords()[0])
    assert set(case.get("show", ())) <= set(shown), shown
    assert not {term.casefold() for term in shown} & {term.casefold() for term in case.get("hide", ())}
    assert all(any(piece in term for term in shown) for piece in case.get("within", ())), shown
    assert "first" not in case or shown[0] == case["first"], shown
    everything = "|".join(term for row in corpus.keywords() for term in terms(row)).casefold()
    assert not [piece for piece in case.get("unread", ()) if piece.casefold() in everything], everything
    if "query" in case:
        best, *others = corpus.search(case["query"])[0]["hits"]
        assert best["id"] == "0" and all(hit["score"] < best["score"] for hit in others)


@pytest.mark.parametrize(
    ("lang", "best"), [("zh", "医学影像"), ("ja", "半導体"), ("ru", "нейронная сеть"), ("en", "solar panels")]
)
def test_one_document_is_enough(lang, best):
    [row] = Corpus.from_texts(TEXTS[lang][:1]).keywords()
    assert best in terms(row)[:2] and row["lang"] == lang
    assert all(keyword["score"] > 0 for keyword in row["keywords"])


@pytest.mark.parametrize("scheme", [None, "harman", "sklearn"])
def test_explain_multiplies_out_to_the_score(scheme):
    corpus = Corpus.from_texts(MIXED)
    keywords = [(row["id"], own) for row in corpus.keywords(scheme=scheme) for own in row["keywords"]]
    for (name, keyword), row in zip(keywords, corpus.explain(scheme=scheme), strict=True):
        assert (row["id"], row["term"], row["score"]) == (name, keyword["term"], keyword["score"])
        assert row["score"] == approx(row["tfidf"] * math.prod(row["factors"].values()))
        assert scheme == "sklearn" or row["tfidf"] == approx(row["tf"] * row["idf"])
    for row in corpus.explain(top=1, scheme=scheme):
        assert row in (everywhere := corpus.explain(row["term"], scheme=scheme))
        assert {(own["tf"], own["tfidf"]) for own in everywhere if not own["count"]} == {(0, 0)}


def test_a_shorter_list_is_the_start_of_a_longer_one():
    corpus = Corpus.from_texts(MIXED)
    assert [terms(row) for row in corpus.keywords(2)] == [terms(row)[:2] for row in corpus.keywords(50)]


def test_pieces_of_a_phrase_are_not_listed_beside_it():
    shown = terms(Corpus.from_texts(["卷积神经网络很强大。我们训练卷积神经网络。"]).keywords()[0])
    assert shown[0] == "卷积神经网络" and not {"卷积", "神经网络", "神经", "网络"} & set(shown)


def test_a_word_is_not_listed_beside_a_name_that_holds_it():
    shown = terms(Corpus.from_texts(["景宁畲族自治县成立四十年。景宁的茶叶很有名，景宁还办了茶叶节。"]).keywords()[0])
    assert len([term for term in shown if "景宁" in term]) == 1, shown


@pytest.mark.parametrize("mark", ["«", "— ", "("])
def test_a_mark_that_opens_a_document_does_not_make_its_first_word_a_name(mark):
    text = f"{mark}Неприкрытое вмешательство осудили все."
    assert [terms(row) for row in Corpus.from_texts([text, text], lang="ru").keywords(1)] == [
        ["неприкрытое вмешательство"]
    ] * 2


def test_empty_documents_get_empty_lists():
    assert [terms(row) for row in Corpus.from_texts(["", None, " \n", "。。"]).keywords()] == [[]] * 4


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("東京都知事選挙", "ja"),
        ("経済財政諮問会議", "ja"),
        ("日本銀行金融政策決定会合", "ja"),
        ("新幹線開業", "ja"),
        ("首相辞任表明", "ja"),
        ("中华人民共和国", "zh"),
        ("颱風過後鐵路恢復營運", "zh"),
        ("臺灣大學", "zh"),
        ("我在东京看了《千と千寻》这部电影，觉得非常好看。", "zh"),
        ("Kubernetesで動かす", "ja"),
        ("Компания Apple выпустила iPhone", "ru"),
        ("The word 茶 means tea in both languages.", "en"),
    ],
)
def test_language_of_short_text(text, lang):
    assert Corpus.from_texts([text]).keywords()[0]["lang"] == lang


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("오늘 서울의 날씨는 맑습니다.", "Korean"),
        ("Київ є столицею України і найбільшим її містом.", "Ukrainian"),
        ("Le chat est dans la maison et les enfants sont au jardin.", "French"),
        ("مرحبا بكم في المدينة", "Arabic"),
    ],
)
def test_unsupported_language_is_named(text, name):
    with pytest.warns(PipelineWarning, match=f"odd: {name}"):
        Corpus.from_texts({"odd": text, "fine": TEXTS["en"][0]}).keywords()


def test_by_column_gives_what_sets_groups_apart(tmp_path):
    lines = ["Topic,text", *(f"pets,The report says that the kitten ate {n} fish" for n in range(4))]
    (tmp_path / "t.csv").write_text(
        "\n".join([*lines, *(f"cars,The report says that the engine burnt {n} tyres" for n in range(3))])
    )
    corpus = Corpus(tmp_path / "t.csv")
    pets, cars = corpus.keywords(2, by="topic")
    assert (pets["id"], pets["documents"], cars["id"], cars["documents"]) == ("pets", 4, "cars", 3)
    assert "kitten" in terms(pets)[0] and "engine" in terms(cars)[0] and "report" not in terms(pets) + terms(cars)
    with pytest.raises(UsageError, match="choose from 'Topic', 'folder'"):
        corpus.keywords(by="author")


def test_by_folder():
    assert [(row["id"], row["lang"], row["documents"]) for row in Corpus("corpora").keywords(by="folder")] == [
        ("ja", "ja", 9),
        ("ru", "ru", 3),
        ("zh", "zh", 3),
    ]
