"""Pictures of terms."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, needs, run
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.text import Text
from samples import MIXED

from pipeline import Corpus, PipelineError, UsageError
from pipeline.output.charts import fonts
from pipeline.output.charts.labels import place

NEWS = ROOT / "docs/samples/news.csv"


def texts_in(path):
    return ["".join(node.itertext()) for node in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("chart", ["bars", "cloud", "network", "trend"])
def test_a_chart_says_what_it_shows_and_is_the_same_on_every_run(chart, tmp_path):
    assert run("terms", NEWS, "--chart", chart, "-o", tmp_path / "a.svg", env={"PYTHONHASHSEED": "1"}).returncode == 0
    Corpus(NEWS).terms(chart=chart).save(tmp_path / "b.svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    texts = texts_in(tmp_path / "a.svg")
    assert {"паводок", "news.csv"} <= set(texts) and any(text.startswith(("Top terms", "Terms by")) for text in texts)
    assert chart in ("cloud", "network") or "Share of documents" in texts


@pytest.mark.parametrize(("chart", "by"), [("bars", "lang"), ("cloud", ()), ("cloud", "lang"), ("network", ())])
def test_no_label_covers_another(chart, by, tmp_path, monkeypatch):
    needs("A Chinese and Japanese font", not fonts.fonts_for("语の", ["zh"]).missing)
    boxes, save = [], Figure.savefig

    def measured(figure, *arguments, **options):
        save(figure, *arguments, **options)
        labels = [text for axes in figure.axes for text in (*axes.texts, *axes.get_yticklabels() * axes.axison)]
        boxes.extend(Text.get_window_extent(text).padded(-2) for text in (*labels, *figure.texts))

    monkeypatch.setattr(Figure, "savefig", measured)
    Corpus.from_texts(MIXED).terms(by=by, chart=chart).save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG") and len(boxes) > 30
    assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]


@given(st.lists(st.tuples(*[st.floats(5, 60)] * 2, *[st.floats(-100, 100)] * 2), min_size=1, max_size=12))
def test_placed_boxes_are_apart_and_inside(labels):
    boxes, wishes = np.hsplit(np.array(labels), 2)
    centres = place(boxes, wishes, half := np.array([300.0, 200.0]))
    assert (abs(centres) + boxes / 2 <= half).all()
    for a, b in combinations(range(len(boxes)), 2):
        assert (abs(centres[a] - centres[b]) >= (boxes[a] + boxes[b]) / 2 - 1e-9).any()


def test_markup_and_dollar_signs_stay_text(tmp_path):
    label = "</text><script>$x^$&"
    Corpus.from_texts(["solar panels", "wind farms"]).terms(by=[label, "b"]).save(tmp_path / "a.svg")
    assert f"{label} (1)" in texts_in(tmp_path / "a.svg")


def test_a_missing_font_is_named_and_no_boxes_are_drawn(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_families", lambda _: ["DejaVu Sans"])
    with pytest.raises(PipelineError, match="install Noto Sans CJK"):
        Corpus.from_texts(MIXED).terms().save(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_only_terms_are_drawn(tmp_path):
    with pytest.raises(UsageError, match="only the terms command"):
        Corpus(NEWS).keywords().save(tmp_path / "a.png")


def test_chosen_terms_get_a_panel_each_with_a_bar_for_each_group(tmp_path):
    Corpus(ROOT / "docs/samples/reviews.csv").terms(term=["电池", "盖子"], by="product").save(tmp_path / "a.svg")
    texts = texts_in(tmp_path / "a.svg")
    assert [texts.count(text) for text in ("电池", "盖子", "水壶 (7)", "耳机 (7)")] == [1, 1, 2, 2]
