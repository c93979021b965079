"""CSV files, workbooks and JSON Lines, and their id, title and date columns."""

import json
from datetime import UTC, date, datetime
from functools import partial

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import run
from files import delimited, read, saved, workbook
from hypothesis import given
from hypothesis import strategies as st

from pipeline import Corpus, PipelineError, PipelineWarning
from pipeline.options import ReadOptions
from pipeline.reading.formats import read_file
from pipeline.reading.wordfiles import lines_in, word_entries


@given(st.lists(st.text('ab ,;"\t\n|я的', min_size=1), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_survive_a_csv(tmp_path_factory, texts, delimiter):
    path = saved(
        tmp_path_factory.mktemp("csv") / "a.csv", delimited([["id", "text"], *enumerate(texts)], delimiter=delimiter)
    )
    assert [text.strip() for text in read(path).values()] == [text.strip() for text in texts]


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        ("text\nOne, two, three\nFour, five, six\n", {"a.csv:2": "One, two, three", "a.csv:3": "Four, five, six"}),
        (
            "The first row is a document too\nAnd so is the second one\n",
            {"a.csv:1": "The first row is a document too", "a.csv:2": "And so is the second one"},
        ),
        ('id,text\n1,"Great" phone, overall\n2,"a, b"\n', {"1": '"Great" phone, overall', "2": "a, b"}),
        ("sep=;\nid;text\n1;a,b\n", {"1": "a,b"}),
        ("id,stars,remark\n1,5,It works very well for me\n", {"1": "It works very well for me"}),
        ("id,text\n7,a\n7,b\n,c\n", {"7": "a", "7:3": "b", "a.csv:4": "c"}),
        ('id\ttext\n1\t"Quoted" at first\n', {"1": '"Quoted" at first'}),
        ("id,text\n1," + "x" * 200_000, {"1": "x" * 200_000}),
    ],
    ids=range(8),
)
def test_csv_shapes(content, wanted, tmp_path):
    assert read(saved(tmp_path / "a.csv", content)) == wanted


def test_ambiguous_columns_are_listed_and_can_be_joined(tmp_path):
    path = saved(
        tmp_path / "a.csv", "key,Question,Answer\nk,Why is the sky so blue,Because the air scatters blue light\n"
    )
    done = run(path)
    assert done.returncode == 1 and "'key', 'Question', 'Answer'; choose with --text-column" in done.stderr
    assert read(path, text_column=["question", "ANSWER"], id_column="Key") == {
        "k": "Why is the sky so blue\nBecause the air scatters blue light"
    }


def test_a_cover_sheet_and_a_footer_are_left_out_with_a_warning(tmp_path):
    path = saved(tmp_path / "a.xlsx", workbook(cover=[["Exported from the shop today"]], data=[["text"], ["x"]]))
    with pytest.warns(PipelineWarning, match="left out the sheets with no text column: 'cover'"):
        assert read(path) == {"a.xlsx:2": "x"}
    with pytest.warns(PipelineWarning, match="left out row 4"):
        assert read(saved(tmp_path / "a.csv", "id,text\n1,x\n2,\nTotal: 2\n")) == {"1": "x", "2": ""}


def test_totals_units_and_a_legend_are_no_documents(tmp_path):
    table = [["编号", "金额", "评价内容"], ["", "元", ""], [1, 20, "很好"], [2, 30, ""], ["合计", 50, ""]]
    legend = [["Exported today"], ["The last column is what the customer wrote"]]
    with pytest.warns(PipelineWarning) as caught:
        assert read(saved(tmp_path / "a.xlsx", workbook(about=legend, data=table))) == {"1": "很好", "2": ""}
    assert [str(warning.message).split("left out ")[1][:5] for warning in caught] == ["the s", "row 2", "row 5"]


def test_a_question_that_few_have_answered_is_still_the_text(tmp_path):
    table = [["id", "shop", "Anything else?"], *([n, "North", ""] for n in range(600)), [600, "North", "More milk"]]
    assert set(read(saved(tmp_path / "a.csv", delimited(table))).values()) == {"", "More milk"}


def test_word_lists_and_queries_as_spreadsheets_save_them(tmp_path):
    path = saved(tmp_path / "a.csv", 'Visual Studio;;\r\n"Smith, Inc";;\r\n нейронная сеть \r\n  \r\n'.encode("cp1251"))
    assert word_entries(path) == ("Smith, Inc", "Visual Studio", "нейронная сеть")
    assert lines_in(saved(path, "cat \n\ndog\n  \n".encode("utf-16"))) == ["cat", "", "dog"]
    with pytest.raises(PipelineError, match="save it as UTF-8 text"):
        word_entries(saved(path, workbook(one=[["cat"]])))


def test_a_workbook_shows_padded_ids_and_merged_labels(tmp_path):
    book = openpyxl.Workbook()
    for row, cells in enumerate([["id", "shop", "text"], [7, "North", "a"], [1000001, None, "b"], ["008", "", "c"]], 3):
        for column, cell in enumerate(cells, 2):
            book.active.cell(row, column, cell)
    book.active["B4"].number_format, book.active["B5"].number_format = "00000", '"A"000\\-0000'
    book.active.merge_cells("C4:C5")
    book.save(tmp_path / "a.xlsx")
    assert [(document.id, document.columns.get("shop")) for document in documents_in(tmp_path / "a.xlsx")] == [
        ("00007", "North"),
        ("A100-0001", "North"),
        ("008", None),
    ]


def test_an_array_saved_as_json_lines(tmp_path):
    assert read(saved(tmp_path / "a.jsonl", '[{"id": 1, "text": "x"}, {"id": 2, "text": "y"}]')) == {"1": "x", "2": "y"}


def test_each_sheet_is_a_table(tmp_path):
    path = saved(tmp_path / "a.xlsx", workbook(one=[["text"], ["x"]], two=[[], ["text"], ["y"]]))
    assert read(path) == {"a.xlsx/one:2": "x", "a.xlsx/two:3": "y"}


@pytest.mark.parametrize("split", [False, True])
def test_a_bad_json_line_is_named_and_the_rest_are_read(split, tmp_path, tiny_batches):
    if split:
        tiny_batches(20)
    lines = ['{"text": "a", "meta": {"n": NaN}}', "{broken", '{"Text": "\\ud83d b"}', "[" * 100_000, '{"text": null}']
    with pytest.warns(PipelineWarning) as caught:
        assert read(saved(tmp_path / "a.jsonl", "\n".join(lines)), jobs=1) == {
            "a.jsonl:1": "a",
            "a.jsonl:3": "? b",
            "a.jsonl:5": "",
        }
    assert "line 2 is not JSON" in str(caught[0].message) and "line 4: it nests JSON deeper" in str(caught[1].message)


def test_a_stray_far_cell_does_not_exhaust_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "text", "cat", "stray"
    book.save(tmp_path / "a.xlsx")
    saved(tmp_path / "b.txt", "dog")
    done = run(tmp_path)
    assert "b.txt" in done.stdout.decode() and "a.xlsx: " in done.stderr and "limit of 100,000,000 cells" in done.stderr


def documents_in(path, **options):
    return list(read_file(partial(open, path, "rb"), path.name, path.suffix[1:], ReadOptions(**options)))


@pytest.mark.parametrize(
    "header", ["Headline,Published At,Body", "标题,发布时间,正文", "件名,投稿日,本文", "Заголовок,Дата,Текст"]
)
def test_titles_and_dates_are_found_by_their_usual_names(header, tmp_path):
    names = header.split(",")
    rows = [["Rates", "5.3.2026", "Banks lend less"], ["Rain", "", "Rain fell"], ["Good", "x", "Goodbye"]]
    for name, content in {
        "a.csv": delimited([names, *rows]),
        "a.xlsx": workbook(one=[names, *rows]),
        "a.jsonl": "\n".join(json.dumps(dict(zip(names, row, strict=True))) for row in rows),
    }.items():
        documents = documents_in(saved(tmp_path / name, content))
        assert [(document.title, document.date, document.text) for document in documents] == [
            ("Rates", "5.3.2026", "Rates\nBanks lend less"),
            ("Rain", "", "Rain fell"),
            ("Good", "x", "Good\nGoodbye"),
        ]
        assert documents[0].columns == {names[0]: "Rates", names[1]: "5.3.2026"}


def test_named_title_and_date_columns(tmp_path):
    path = saved(tmp_path / "a.xlsx", workbook(one=[["what", "when", "text"], ["Rates", datetime(2026, 3, 5), "Up"]]))
    (document,) = documents_in(path, title_column="What", date_column="when", text_columns=("text",))
    assert (document.title, document.date, document.text) == ("Rates", "2026-03-05", "Up")
    assert "no column matches --date-column 'day'" in documents_in(path, date_column="day")[0].reason


def test_a_parquet_time_keeps_its_calendar_day(tmp_path):
    times = pa.array([datetime(2026, 3, 4, 16, tzinfo=UTC)], pa.timestamp("us", "+09:00"))
    pq.write_table(pa.table({"text": ["x"], "date": times}), tmp_path / "a.parquet")
    assert documents_in(tmp_path / "a.parquet")[0].date == "2026-03-05 01:00:00+09:00"


def test_looser_names_count_where_the_cells_bear_them_out(tmp_path):
    header = ["Название", "Дата рождения", "Дата заказа", "Отзыв"]
    for second, title in (("Лампа", "Чайник"), ("Чайник", "")):
        table = [header, ["Чайник", "01.02.1990", "05.03.2026", "Течёт"], [second, "02.02.1980", "06.03.2026", "Да"]]
        document = documents_in(saved(tmp_path / "a.csv", delimited(table)))[0]
        assert (document.title, document.date) == (title, "05.03.2026")


@pytest.mark.parametrize("day", [date(2026, 3, 5), datetime(2026, 3, 5), datetime(2026, 3, 5, 23, 30, 1, 500), 46086])
def test_the_dates_of_workbooks_and_parquet_files_are_read_as_days(day, tmp_path):
    saved(tmp_path / "a.xlsx", workbook(one=[["date", "text"], [day, "cat"]]))
    pq.write_table(pa.table({"date": [day], "text": ["dog"]}), tmp_path / "b.parquet")
    assert [row["id"] for row in Corpus(tmp_path).keywords(by="day")] == ["2026-03-05"]
