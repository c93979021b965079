"""Finding the examples' tags, splitting them, and telling which spellings are one tag."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.learning.cells import split_cells
from pipeline.learning.tags import KnownTags
from pipeline.options import Analysis


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["a, b", "c", "", "nan"], [["a", "b"], ["c"], [], []]),
        (["Smith, John; law", "tax;law;", "Doe, Jane"], [["Smith, John", "law"], ["tax", "law"], ["Doe, Jane"]]),
        (["a, b", "c, d", "e, f", "R&D; old, g"], [["a", "b"], ["c", "d"], ["e", "f"], ["R&D; old", "g"]]),
        (["Smith, John\nlaw", "a;b\nc"], [["Smith, John", "law"], ["a;b", "c"]]),
        (["统计，R语言、模型", "回归,统计"], [["统计", "R语言", "模型"], ["回归", "统计"]]),
        (["统计；模型"] * 5 + ["统计，回归"] * 5, [["统计", "模型"]] * 5 + [["统计", "回归"]] * 5),
        (["统计 模型", "回归"], [["统计", "模型"], ["回归"]]),
        (["機械学習　Deep Learning", "統計　回帰"], [["機械学習", "Deep Learning"], ["統計", "回帰"]]),
        (["再生医療 / 幹細胞", "PAD2/炎症"], [["再生医療", "幹細胞"], ["PAD2", "炎症"]]),
        (["machine learning", "TCP/IP", "C#"], [["machine learning"], ["TCP/IP"], ["C#"]]),
        (["#кино #новый год", "#C#"], [["кино", "новый год"], ["C#"]]),
        (["a|b|a"], [["a", "b"]]),
        (["['a, b', \"it's\"]", "[]", "['a' 'b'\n 'c']"], [["a, b", "it's"], [], ["a", "b", "c"]]),
        (["[a, b]", '{a,"b c"}', "('a',)"], [["a", "b"], ["a", "b c"], ["a"]]),
        (["[draft], [old]"], [["[draft]", "[old]"]]),
    ],
)
def test_cells_are_split_by_the_columns_separator(cells, expected):
    assert split_cells(cells) == expected


@given(st.lists(st.lists(st.text("aя猫,;'\"\\]", max_size=3).map("{}ё".format), unique=True), min_size=1))
def test_a_printed_list_gives_its_items(lists):
    for printed in (str, json.dumps, lambda tags: str(np.array(tags))):
        assert split_cells(list(map(printed, lists))) == lists


@given(st.lists(st.text()))
def test_any_cell_can_be_split(cells):
    assert all(tag == tag.strip() != "" for tags in split_cells(cells) for tag in tags)


def spellings(lang, tags, **lists):
    return KnownTags([[tag] for tag in tags], [lang] * len(tags), Analysis(**lists)).spellings


@pytest.mark.parametrize(
    ("lang", "usual", "others"),
    [
        ("en", "Neural Networks", ["neural network", "neural-networks", "ＮＥＵＲＡＬ networks"]),
        ("en", "policies", ["policy"]),
        ("ru", "русский язык", ["Русского языка"]),
        ("ru", "ёлки", ["елка"]),
        ("ja", "サーバー", ["ｻｰﾊﾞｰ", "サーバ"]),
        ("zh", "R语言", ["r语言", "Ｒ 语言"]),
    ],
)
def test_spellings_of_one_tag_are_shown_as_the_most_used(lang, usual, others):
    assert spellings(lang, [*others, usual, usual]) == [usual]


def test_different_tags_stay_apart():
    tags = ["animals", "animation", "markets", "marketing", "C", "C++", "C#"]
    assert spellings("en", tags) == tags


def test_synonyms_are_one_tag():
    assert spellings("en", ["cars", "cars", "automobile"], synonyms=(("car", "automobile"),)) == ["cars"]
