"""Headers, text columns and quotes, judged by what the whole column holds."""

import warnings

import pytest
from files import delimited, read, saved
from hypothesis import given
from hypothesis import strategies as st
from samples import MIXED

from pipeline import PipelineError, PipelineWarning

LONG = ["The bank raised its rates", "Solar panels cut the bills", "Fresh bread needs good flour"]
A, B, C = LONG


def texts(folder, content, name="a.csv", **options):
    with warnings.catch_warnings(action="error"):
        return list(read(saved(folder / name, content), **options).values())


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (f"id,type,description\n1,news,{A}\n2,article,{B}\n3,blog,{C}", LONG),
        (f"news,{A}\narticle,{B}\nblog,{C}", LONG),
        (f"1,article,{A}\n2,news,{B}\n3,blog,{C}", LONG),
        (f"Тип;Что написали\nЖалоба;{A}\nОтзыв;{B}\nВопрос;{C}", LONG),
        (
            "1,质量很好\n0,物流太慢了包装也破了\n1,客服态度很好下次再来",
            ["质量很好", "物流太慢了包装也破了", "客服态度很好下次再来"],
        ),
        (f"Great\t5\n{A}\t1\n{B}\t2", ["Great", A, B]),
        (f"pos,Great\nneg,{A}\npos,{B}", ["Great", A, B]),
        (f"A-1,Good content\nA-2,{A}\nA-3,{B}", ["Good content", A, B]),
        (f"id,What did you think of the course?\n1,{A}\n2,{B}", [A, B]),
        (f"タイムスタンプ,ご意見やご感想をお聞かせください\n2026/03/05 10:00:00,{A}\n2026/03/06 9:00:00,{B}", [A, B]),
        (f"Respondent,Tell us what you would change\nR-1,{A}\nR-2,{B}", [A, B]),
        (f"Source,Shop\nExported,2026-03-05\n\nid,stars,remark\n1,5,{A}\n2,4,{B}", [A, B]),
        (f"product,2025,2026,text\nkettle,1,2,{A}", [A]),
        (f",0\n0,{A}\n1,{B}", [A, B]),
        (f",sentence\n0,{A}\n1,{B}", [A, B]),
        (f'"stars","text"\n"1",5,"{A}"\n"2",4,"{B}"\n"3",4,"{C}"', LONG),
    ],
    ids=range(16),
)
def test_the_header_is_the_row_that_is_unlike_its_columns(content, wanted, tmp_path):
    assert texts(tmp_path, content) == wanted


def test_a_doubtful_first_row_is_named_and_can_be_settled(tmp_path):
    with pytest.warns(PipelineWarning, match="took row 1 .'Great'. for a document"):
        assert list(read(saved(tmp_path / "a.csv", f"Great\n{A}\n{B}")).values()) == ["Great", A, B]
    with pytest.warns(PipelineWarning, match="left out what is above the header in row 2"):
        assert list(read(saved(tmp_path / "a.csv", f"{A}\ncomment\n{B}")).values()) == [B]
    assert texts(tmp_path, f"{A}\ncomment\n{B}", text_column="1") == [A, "comment", B]
    content = f"Anna,Great\nBoris,{A}\nChen,{B}"
    with pytest.warns(PipelineWarning, match="took row 1 .* for the header"):
        assert list(read(saved(tmp_path / "a.csv", content)).values()) == [A, B]
    assert texts(tmp_path, content, text_column="2") == ["Great", A, B]
    assert texts(tmp_path, content, text_column="great") == [A, B]
    assert texts(tmp_path, f"1,{A}\n2,{B}", text_column="2") == [A, B]


@given(
    st.lists(st.sampled_from([*MIXED.values(), "Great", "article", "Отзыв", "很好", "text"]), max_size=6), st.booleans()
)
def test_no_numbered_row_is_lost_or_gained(tmp_path_factory, cells, has_header):
    cells = [*cells, A]
    table = [["Respondent", "Why did you choose this shop?"]] * has_header + list(enumerate(cells, 101))
    assert texts(tmp_path_factory.mktemp("csv"), delimited(table)) == cells


@pytest.mark.parametrize(
    "content",
    [
        f"id,abstract,comment\n1,{A} {B},12 pages\n2,{B} {C},",
        f"id,comments,review\n1,12,{A} {B}\n2,7,{B} {C}",
        f"id,comment,story\n1,12,{A} {B}\n2,7,{B} {C}",
        f"id,content,about\n1,{A} {B},{C * 20}\n2,{B} {C},{A * 20}",
        f"id,body,comment\n1,{A} {B},ok\n2,{B} {C},ok",
        f"id,product,description\n1,A red steel kettle with a lid,{A} {B}\n2,Lamp,{B} {C}",
    ],
    ids=range(6),
)
def test_the_text_column_is_chosen_by_name_and_content(content, tmp_path):
    assert texts(tmp_path, content) == [f"{A} {B}", f"{B} {C}"]


def test_a_usual_name_does_not_beat_a_column_that_says_far_more(tmp_path):
    with pytest.warns(PipelineWarning), pytest.raises(PipelineError, match="choose with --text-column"):
        read(saved(tmp_path / "a.csv", f"id,notes,comment\n1,{A} {B},checked\n2,{C},"))


@pytest.mark.parametrize(
    "lines",
    [
        ["The room was small, but the staff were kind", "Breakfast was cold", "Nice view, good bed, bad shower"],
        ["The room was small, but clean", "The breakfast was cold, and late"],
        ["送餐很快而且味道不错,下次再来", "太慢了,菜都凉了,差评", "一般,分量少,价格贵,不推荐"],
        ["Номер был очень маленький; но чистый", "Завтрак холодный, кофе горький"],
    ],
    ids=range(4),
)
@pytest.mark.parametrize("header", [[], ["Feedback"], ["评价内容"]], ids=len)
def test_the_commas_of_one_column_are_punctuation(lines, header, tmp_path):
    assert list(read(saved(tmp_path / "a.csv", "\n".join(header + lines))).values()) == lines


@pytest.mark.parametrize(("delimiter", "is_text_first"), [(",", False), (";", False), ("\t", False), ("\t", True)])
@given(st.lists(st.sampled_from([A, B, '"Great value', 'It is 15"', '"Good" at first', 'a 15" lamp']), min_size=1))
def test_stray_quotes_swallow_no_row(tmp_path_factory, delimiter, is_text_first, cells):
    rows = [("id", "text"), *((str(n), cell) for n, cell in enumerate(cells))]
    content = "\n".join(delimiter.join(row[::-1] if is_text_first else row) for row in rows)
    assert texts(tmp_path_factory.mktemp("csv"), content) == cells


@pytest.mark.parametrize(
    "table",
    [
        [["text", "stars"], ["It cost 1,000\nand it broke", 1], [A, 5]],
        [["stars", "text"], [1, "Bought in\n2020, and it broke"], [5, A]],
        [["stars", "text"], [5, "1,质量好\n2,物流快\n3,服务好"], [5, A]],
        [["stars", "text"], [5, "优点\n1,质量好\n2,物流快"], [1, "太慢了,差评"]],
    ],
    ids=range(4),
)
def test_a_cells_own_lines_are_not_taken_for_rows(table, tmp_path):
    assert texts(tmp_path, delimited(table)) == [row[table[0].index("text")] for row in table[1:]]


def test_many_even_lines_between_quotes_are_rows_even_without_numbers(tmp_path):
    cells = ['"Great value', *[A] * 30, 'It is 15"']
    lines = [f"{'ab'[n % 2] * (n + 1)},{cell}" for n, cell in enumerate(cells)]
    assert texts(tmp_path, "\n".join(["user,text", *lines])) == cells


def test_a_stray_quote_leaves_quoted_cells_whole(tmp_path):
    content = 'id,text\n1,"open\n2,b\n3,"two, or\nthree, lines"\n4,"say \\"no\\", twice"'
    assert texts(tmp_path, content) == ['"open', "b", "two, or\nthree, lines", 'say "no", twice']
