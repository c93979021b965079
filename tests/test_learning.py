"""--learn as its user meets it."""

import csv
import json
import math
import shutil
from functools import partial

import pandas
import pytest
from conftest import ROOT, rows, run, terms
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline import Corpus, PipelineWarning, UsageError
from pipeline.learning import fitting

TAGGED, UNTAGGED = ROOT / "docs/samples/tagged.csv", ROOT / "docs/samples/untagged.csv"
STRIKE = "Bus drivers will strike over pay and commuters should take the train."


@pytest.fixture(scope="module")
def new():
    return Corpus(UNTAGGED)


def examples_in(folder, pairs):
    path = folder / "examples.jsonl"
    path.write_text("".join(json.dumps({"text": text, "tags": tags}) + "\n" for text, tags in pairs), "utf-8")
    return path


def test_the_command_gives_tags_that_the_text_lacks_and_says_how_good_they_are():
    done = run(UNTAGGED, "--learn", TAGGED)
    strike, flu = map(json.loads, done.stdout.splitlines())
    assert (set(terms(strike)[:2]), set(terms(flu)[:2])) == ({"transport", "strikes"}, {"health", "flu"})
    assert strike["title"].startswith("Bus drivers")
    [line] = done.stderr.splitlines()
    assert "from 30 examples; cross-validated precision 0." in line and "without learning" in line


def test_each_result_says_whether_it_is_known(new):
    known = {tag for cell in pandas.read_csv(TAGGED).tags for tag in cell.split("; ")}
    [mixed, _] = new.keywords(30, learn=TAGGED)
    assert {tag["known"] for tag in mixed["keywords"]} == {True, False}
    assert all(tag["known"] == (tag["term"] in known) for tag in mixed["keywords"])
    only_known = new.keywords(30, learn=TAGGED, known_tags=True)[0]["keywords"]
    assert only_known == [tag for tag in mixed["keywords"] if tag["known"]]


def test_min_score_trades_recall_for_precision(new):
    every, sure = new.keywords(learn=TAGGED), new.keywords(learn=TAGGED, min_score=0.5)
    assert sure[1]["keywords"] == [tag for tag in every[1]["keywords"] if tag["score"] >= 0.5] != []
    assert sure.quality["precision"] > every.quality["precision"] and sure.quality["recall"] < every.quality["recall"]


def test_min_score_without_learning(new):
    every = new.keywords()[0]["keywords"]
    least = every[1]["score"]
    assert new.keywords(min_score=least)[0]["keywords"] == [found for found in every if found["score"] >= least]


@pytest.mark.parametrize(
    ("subjects", "others", "text", "tag"),
    [
        (["球队赢得比赛", "球员在比赛中进球", "球队更换教练"], ["银行下调利率", "股票上涨"], "教练表扬球员", "体育"),
        (
            ["選手が試合に勝った", "監督が選手を褒めた", "試合は延期"],
            ["銀行の金利", "株価が上昇"],
            "監督と試合",
            "スポーツ",
        ),
        (
            ["Команда выиграла матч", "Тренер ушёл из команды", "Матч отменён"],
            ["Банк снизил ставку"],
            "Тренеры команд",
            "спорт",
        ),
    ],
)
def test_each_language(tmp_path, subjects, others, text, tag):
    examples = examples_in(tmp_path, [(own, [tag]) for own in subjects] + [(own, ["x"]) for own in others])
    assert terms(Corpus(examples).keywords(text=text, learn=examples, known_tags=True)[0])[0] == tag


def test_a_word_is_not_taken_for_a_tag_that_shares_its_stem(tmp_path):
    examples = examples_in(
        tmp_path, [(f"The animals of the {place}.", ["animals"]) for place in ("zoo", "farm", "sea")]
    )
    [row] = Corpus(examples).keywords(text="Animation is an art.", learn=examples)
    assert ("animation", False) in [(tag["term"].lower(), tag["known"]) for tag in row["keywords"]]


def test_a_keyword_that_is_only_a_piece_of_a_better_one_is_left_out(new):
    [row] = new.keywords(100, text="The solar panel. A solar panel. Our solar panel.", learn=TAGGED)
    assert "solar panel" in terms(row) and not {"solar", "panel"} & set(terms(row)[terms(row).index("solar panel") :])


@pytest.mark.parametrize("ending", ["jsonl", "json", "parquet", "csv", "xlsx", "idx"])
def test_lists_of_tags_survive_every_source(tmp_path, new, ending):
    frame, path = pandas.read_csv(TAGGED), tmp_path / f"examples.{ending}"
    frame["Ключевые слова"] = frame.pop("tags").str.replace("transport", "roads, rail").str.split("; ")
    frame.to_json(tmp_path / "examples.jsonl", orient="records", lines=True)
    if ending == "idx":
        Corpus(tmp_path / "examples.jsonl").index(path)
    elif ending == "json":
        frame.to_json(path, orient="records")
    elif ending != "jsonl":
        getattr(frame, "to_excel" if ending == "xlsx" else f"to_{ending}")(path, index=False)
    results = new.keywords(learn=path)
    assert "roads, rail" in terms(results[0])
    assert results == new.keywords(learn=tmp_path / "examples.jsonl")


def test_folders_can_be_the_tags(tmp_path, new):
    for number, row in pandas.read_csv(TAGGED).iterrows():
        (folder := tmp_path / row.tags.partition(";")[0]).mkdir(exist_ok=True)
        (folder / f"{number}.txt").write_text(row.text)
    assert [terms(row) for row in new.keywords(1, learn=tmp_path, tag_column="folder")] == [["transport"], ["health"]]


def test_one_table_can_hold_the_examples_and_the_rows_to_tag(tmp_path):
    (table := tmp_path / "all.csv").write_text(f"{TAGGED.read_text()}a,{STRIKE},\n")
    with pytest.warns(PipelineWarning, match="1 example is left out, with no tags"):
        [row] = Corpus(table).keywords(2, learn=table, where="tags=")
    assert (row["id"], set(terms(row))) == ("a", {"transport", "strikes"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learn": ROOT / "docs/samples/reviews.csv"}, "no tags; .*'product', 'rating'.*--tag-column"),
        ({"learn": TAGGED, "tag_column": "topic"}, "no column .* 'topic'; .*'tags'"),
        ({"known_tags": True}, "go with --learn"),
        ({"learn": TAGGED, "plain": True}, "--plain does not go with --learn"),
        ({"learn": TAGGED, "min_score": 50}, "from 0 to 1"),
    ],
)
def test_mistakes_are_named(new, options, message):
    with pytest.raises(UsageError, match=message):
        new.keywords(**options)


def test_the_examples_are_never_overwritten(tmp_path):
    examples = shutil.copy(TAGGED, tmp_path / "tagged.csv")
    assert "is one of the inputs" in run(UNTAGGED, "--learn", examples, "--output", examples).stderr
    assert examples.read_bytes() == TAGGED.read_bytes()


def test_every_format_says_which_tags_are_known(tmp_path, new):
    results = new.keywords(learn=TAGGED)
    expected = ["yes" if tag["known"] else "no" for row in results for tag in row["keywords"]]
    for ending, read in (
        ("csv", pandas.read_csv),
        ("xlsx", partial(pandas.read_excel, engine="calamine")),
        ("parquet", pandas.read_parquet),
    ):
        results.save(tmp_path / f"tags.{ending}")
        assert list(read(tmp_path / f"tags.{ending}").known) == expected
    results.save(tmp_path / "tags.html")
    assert (tmp_path / "tags.html").read_text("utf-8").count('class="new"') == expected.count("no")


def test_the_factors_multiply_to_the_odds_and_the_likest_examples_are_named(new):
    explained = new.explain(learn=TAGGED)
    assert [row["score"] for row in explained] == [
        t["score"] for row in new.keywords(learn=TAGGED) for t in row["keywords"]
    ]
    for row in explained:
        assert math.prod(row["factors"].values()) == pytest.approx(row["score"] / (1 - row["score"]), rel=1e-4)
    tags_of = {row["id"]: row["tags"] for row in csv.DictReader(TAGGED.read_text().splitlines())}
    assert all(match["has_tag"] == (explained[0]["term"] in tags_of[match["id"]]) for match in explained[0]["examples"])
    assert any(match["has_tag"] for match in explained[0]["examples"])


def test_any_term_can_be_explained():
    strike, zebra, *_ = rows("explain", UNTAGGED, "--learn", TAGGED, "--term", "Strike", "--term", "zebra")
    assert (strike["term"], strike["known"]) == ("strikes", True) and strike["score"] > 0.2
    assert (zebra["term"], zebra["known"], zebra["score"], zebra["factors"]) == ("zebra", False, 0, {})


def test_the_fit_is_kept_between_calls(monkeypatch):
    fits, fit = [], fitting.fit
    monkeypatch.setattr(fitting, "fit", lambda *arguments: fits.append(1) or fit(*arguments))
    examples = Corpus(TAGGED)
    for _ in range(2):
        assert "transport" in terms(examples.keywords(2, text=STRIKE, learn=examples)[0])
        assert "transport" in terms(Corpus.from_texts([STRIKE]).keywords(2, learn=examples)[0])
    assert len(fits) == 1


TEXTS = st.sampled_from(["", "…", "the", "cats and dogs", "dog", "猫和狗", "кошки и собаки", "猫が好き", "12 34"])
TAGS = st.lists(st.sampled_from(["cat", "Dogs", "the", "猫", "кошка", "1", "C++", "\u0301a"]), max_size=3)


@pytest.mark.filterwarnings("ignore::pipeline.errors.PipelineWarning")
@settings(max_examples=15)
@given(st.lists(st.tuples(TEXTS, TAGS), max_size=4), TEXTS.filter(bool), TAGS.filter(bool), st.lists(TEXTS, min_size=1))
def test_any_examples_give_distinct_tags_with_probabilities(tmp_path_factory, pairs, text, tags, texts):
    examples = examples_in(tmp_path_factory.mktemp("any"), [(text, tags), *pairs])
    for row in Corpus.from_texts(texts, text_column="text").keywords(learn=examples):
        assert len(set(terms(row))) == len(terms(row))
        assert all(0 < tag["score"] < 1 for tag in row["keywords"])
