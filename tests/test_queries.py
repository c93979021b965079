"""Queries as people type them. The texts are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipeline.tokenizers.variants import variants_of

from pipeline import Corpus
from pipeline.search.operators import parse_query


@pytest.mark.parametrize(
    ("typed", "plain", "required", "excluded"),
    [
        ("«Белый дом» ответ", "ответ", ["Белый дом"], []),
        ("„Белый дом“, “Кремль”", ",", ["Белый дом", "Кремль"], []),
        ("「東京 大学」－『京都』", "", ["東京 大学"], ["京都"]),
        ("《三体》作者", "作者", ["三体"], []),
        ("乌克兰-“俄罗斯”", "乌克兰", [], ["俄罗斯"]),
        ("乌克兰，－俄罗斯、－美国", "乌克兰， 、", [], ["俄罗斯", "美国"]),
        ("映画\u3000ータイ\u3000−中国。", "映画", [], ["タイ", "中国"]),
        ("サーバー「障害」", "サーバー", ["障害"], []),
        ("Польша –Россия,-Литва;", "Польша  , ;", [], ["Россия", "Литва"]),
        ("'solar panel' -1,000 -C++", "", ["solar panel"], ["1,000", "C++"]),
        ("it's the farmers' e-mail - again", "it's the farmers' e-mail - again", [], []),
        ('Москва — «столица -"', 'Москва — «столица -"', [], []),
    ],
)
def test_operators(typed, plain, required, excluded):
    assert parse_query(typed) == (plain, tuple(required), tuple(excluded))


@pytest.mark.parametrize(
    ("lang", "text", "other", "query"),
    [
        ("zh", "这块RTX4090很贵。", "这块RTX 3060很贵。", "RTX 4090"),
        ("zh", "这块RTX 4090很贵。", "RTX 3060卖4090元。", "ＲＴＸ４０９０"),
        ("en", "The RTX4090Ti is dear.", "The RTX 3060 is dear.", "rtx 4090 ti"),
        ("en", "GPT-4 wrote it.", "GPT-3 wrote it.", "GPT4"),
        ("en", "It has 128 GB.", "It has 64 GB.", "128GB"),
        ("ru", "Взлетел Су-35.", "Взлетел Су-27.", "Су 35"),
        ("ja", "iPhone15を買った。", "iPhone 14を買った。", "iPhone 15"),
        ("ja", "憲法第九条を読む。", "憲法第10条を読む。", "第9条"),
        ("ja", "第25回の大会だ。", "第二十六回の大会だ。", "第二十五回"),
        ("zh", "根据第九条处理。", "根据第10条处理。", "第9条"),
        ("zh", "根据第105条处理。", "第3条罚款105元。", "第一百零五条"),
        ("zh", "二〇二六年开工。", "2025年开工。", "2026年"),
        ("zh", "二十世纪的文学。", "19世纪的文学。", "20世纪"),
    ],
)
def test_a_number_is_found_in_another_spelling(lang, text, other, query):
    corpus = Corpus.from_texts([other, text], lang=lang)
    for asked in (query, [query]):
        best = corpus.search(asked)[0]["hits"][0]
        assert (best["id"], best["loose"]) == ("1", False)
    [hit] = corpus.search(f'"{query}"')[0]["hits"]
    assert hit["id"] == "1" and hit["highlights"]
    assert [hit["id"] for hit in corpus.search(f'{text} {other} -"{query}"')[0]["hits"]] == ["0"]


@pytest.mark.parametrize("word", ["九州", "一般", "十分", "千葉", "3.5倍"])
def test_numerals_in_ordinary_words_stay(word):
    assert not variants_of(word)


@given(st.integers(0, 9999))
def test_numerals_read_back(number):
    [numerals] = variants_of(f"第{number}条").values()
    assert [variants_of(numeral)[numeral] for numeral in numerals] == [[f"第{number}条"]] * len(numerals)


@pytest.mark.parametrize(
    ("lang", "longer", "exact", "word"),
    [
        ("ja", "映画のタイトルだ。", "映画をタイで撮る。", "タイ"),
        ("ja", "映画はクラシックな作りだ。", "映画はシックな作りだ。", "シックな"),
        ("zh", "映画大学生活动。", "映画大学生活很好。", "大学生活"),
        ("ru", "映画 электронная почта", "映画 ждали электрички", "электричка"),
    ],
)
def test_operators_take_whole_words(lang, longer, exact, word):
    corpus = Corpus.from_texts([longer, exact], lang=lang)
    found = [[hit["id"] for hit in corpus.search(query)[0]["hits"]] for query in (f"映画 -{word}", f"「{word}」")]
    assert found == [["0"], ["1"]]


@given(
    st.lists(st.sampled_from([*'"«»「」-－, \n1九条aя的\ud800ﬁ', "RTX", "банк", "电池"])).map("".join), st.booleans()
)
def test_any_query_gives_marks_inside_its_snippets(query, raw):
    corpus = Corpus.from_texts(["RTX 1 电池的第九条", "банк 1 я", "a ﬁne RTX1", "電池の一条です", ""], raw=raw)
    [row] = corpus.search(query)
    assert len(row["hits"]) == row["total"] + row["loose"]
    assert all(0 <= start < end <= len(hit["snippet"]) for hit in row["hits"] for start, end in hit["highlights"])
