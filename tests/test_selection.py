"""--where, --by, dates and titles, against examples and plain models."""

import operator
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from pipeline.errors import UsageError
from pipeline.execution.local import LocalRunner
from pipeline.options import Analysis
from pipeline.reading.documents import Document
from pipeline.reading.sources import Source
from pipeline.reading.titles import titles_of
from pipeline.reporting import Reporter
from pipeline.selection.conditions import select
from pipeline.selection.grouping import group_by
from pipeline.storage import DocumentStore

OPERATORS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
OPERATORS[">="] = operator.ge


class Listener(Reporter):
    def __init__(self):
        super().__init__()
        self.warnings = []

    def warn(self, message):
        self.warnings.append(message)


def table(**columns):
    """The column `posted` is the date column."""
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    documents = [Document("t", "text", n, None, row, date=row.get("posted", "")) for n, row in enumerate(rows, 1)]
    return DocumentStore([Source("t", None, documents=documents)], Analysis("en"), LocalRunner(1), Listener())


def chosen(documents, *where):
    return select(documents, where, Listener()).nonzero()[0].tolist()


def labels(documents, *by):
    groups = group_by(documents, by, Listener())
    return [groups.labels[group] if group >= 0 else None for group in groups.group_of_doc]


DAYS = st.dates(date(2025, 12, 20), date(2026, 2, 10))
ROWS = st.lists(st.tuples(st.integers(-4, 24), st.sampled_from(["tea", "кофе", "茶"]), DAYS), min_size=1, max_size=12)
CONDITIONS = st.one_of(
    st.tuples(st.just(name), st.sampled_from(list(OPERATORS)), values)
    for name, values in {
        "price": st.integers(-4, 24).map(lambda halves: halves / 2),
        "drink": st.sampled_from(["tea", "кофе", "milk"]),
        "day": DAYS.map(str),
        "month": st.sampled_from(["2025-12", "2026-01"]),
        "year": st.sampled_from(["2025", "2026"]),
    }.items()
)


@given(ROWS, st.lists(CONDITIONS, max_size=4), st.sampled_from(["%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT23:59:00-08:00"]))
def test_select_agrees_with_a_plain_model(rows, conditions, date_format):
    documents = table(
        price=[str(halves / 2).replace(".", ",") for halves, _, _ in rows],
        drink=[drink for _, drink, _ in rows],
        posted=[day.strftime(date_format) for _, _, day in rows],
    )

    def holds(halves, drink, day):
        cells = {"price": halves / 2, "drink": drink, "day": str(day), "month": str(day)[:7], "year": str(day)[:4]}
        return all(
            (name, "=", cells[name]) in conditions if sign == "=" else OPERATORS[sign](cells[name], value)
            for name, sign, value in conditions
        )

    typed = [f"{name} {sign} {value}" for name, sign, value in conditions]
    assert chosen(documents, *typed) == [doc for doc, row in enumerate(rows) if holds(*row)]


@given(ROWS, st.sampled_from([("week", "%G-W%V", 7), ("day", "%Y-%m-%d", 1)]), st.booleans())
def test_groups_agree_with_a_plain_model(rows, period, is_period_first):
    (name, label, step), turn = period, -1 if is_period_first else 1
    documents = table(drink=[drink for _, drink, _ in rows], posted=[str(day) for _, _, day in rows])
    groups = group_by(documents, ["drink", name][::turn], Listener())
    first, last = min(day for *_, day in rows), max(day for *_, day in rows)
    grid = [(drink, first + timedelta(n)) for _, drink, _ in rows for n in range((last - first).days + 1)]

    def label_of(drink, day):
        return " / ".join([drink, day.strftime(label)][::turn])

    assert groups.labels == sorted({label_of(*cell) for cell in grid})
    assert [groups.labels[group] for group in groups.group_of_doc] == [label_of(*row[1:]) for row in rows]
    for drink, day in grid:
        before = label_of(drink, day - timedelta(step))
        expected = groups.labels.index(before) if before in groups.labels else -1
        assert groups.previous[groups.labels.index(label_of(drink, day))] == expected


@pytest.mark.parametrize(
    "cell",
    """2026/3/5|05.03.2026|5.3.2026 г.|2026年3月5日|2026年03月05日 星期四 14:30|2026年3月5日(木)14時|令和8年3月5日
|R8.3.5|令和八年三月五日|二〇二六年三月五日|民國115年3月5日|２０２６／３／５|5 марта 2026
|5 марта 2026 г., 14:30|5 мар. 2026 года в 9:05
|20260305|20260305143000|20260305.0|46086|46086.99|2026-03-05 00:00:00|2026-03-05T23:59:59.5-08:00|2026-03-05T00:10:00Z
|1772712000|1772712000000|1772712000.5|March 5, 2026|March 5th, 2026 at 11:30 PM|5-Mar-26
|2026_03_05|14:30 05.03.2026|чт, 05.03.2026|发布于 2026-03-05 14:30|投稿日：2026年3月5日|Reviewed on March 5, 2026
|Thu, 05 Mar 2026 23:30:00 -0800|Thu Mar 05 23:30:00 +0000 2026|2026. 3. 5.|05.03.2026 23:15
|26年3月5日|26年03月05日 14:30|115/03/05|115年3月5日|2026년 3월 5일|2026–03–05|05-3月-26|05.мар.26|March 5, 26
|Thu Mar 05 2026 23:00:00 GMT+0800 (中国标准时间)|Опубликовано 5 марта 2026
|投稿日：令和8年3月5日""".replace("\n", "").split("|"),
)
def test_dates_as_people_save_them(cell):
    assert labels(table(posted=[cell]), "day") == ["2026-03-05"]


def test_the_column_settles_day_against_month():
    assert labels(table(posted=["05/03/2026", "25/03/2026"]), "month") == ["2026-03"] * 2
    assert labels(table(posted=["05/03/2026 1:05 PM", "05/25/2026"]), "month") == ["2026-05"] * 2
    assert chosen(table(posted=["05/03/2026", "05/25/2026"]), "date>05/04/2026") == [1]
    for cells in (["05/03/2026", "06/03/2026"], ["05/03/2026", "25/03/2026", "03/25/2026"], ["26/03/05"]):
        with pytest.raises(UsageError, match="which is the day and which the month"):
            labels(table(posted=cells), "month")


@pytest.mark.parametrize("spelling", ["%y/%m/%d", "%y.%m.%d", "%d/%m/%y", "%d.%m.%y", "%m/%d/%y"])
def test_the_column_settles_where_a_short_year_stands(spelling):
    days = [date(2025, 12, 1) + timedelta(2 * n) for n in range(30)]
    assert labels(table(posted=[day.strftime(spelling) for day in days]), "day") == list(map(str, days))


def test_a_document_with_no_date_is_not_in_another_month():
    assert chosen(table(posted=["2026-03-05", "2026-04-05", "soon"]), "month!=2026-03") == [1]


@pytest.mark.parametrize("cell", ["2026-03-05-00{}", "INV{}A 2026-03-05", "2026-03-05 0{}:00"])
def test_a_value_that_is_more_than_a_date_equals_only_itself(cell):
    assert chosen(table(code=[cell.format(1), cell.format(2)]), f"code={cell.format(2)}") == [1]


def test_a_time_of_day_is_not_silently_dropped_from_a_condition():
    with pytest.raises(UsageError, match="compares whole days"):
        chosen(table(posted=["2026-03-05 09:00"]), "date>=2026-03-05 14:00")


def test_documents_with_no_date_are_counted():
    documents, listener = table(posted=["2026-01-31", "", "soon", "2026-02-30", "2026", "март 2026"]), Listener()
    groups = group_by(documents, ["month"], listener)
    assert (groups.group_of_doc.tolist(), groups.previous.tolist()) == ([0, -1, -1, -1, -1, 2], [-1, 0, 1])
    assert listener.warnings == ["4 documents are left out, with no month in the column 'posted' (it holds 'soon')"]


@pytest.mark.parametrize(
    ("typed", "docs"),
    [
        ("评分＞＝４，５", [1, 2]),
        ("评分 ≠ 4.50", [0, 2]),
        ("'评分≤4'", [0]),
        ("price>1,000", [1, 2]),
        ("order=1234567890123456789", [1]),
        ("Brand = «acme»", [0]),
        ("brand=", [2]),
        ("brand=a>b", [1]),
        ("date>=2026-07", [1, 2]),
        ("posted<=2026年7月", [0, 1]),
        ("posted>2025", [0, 1, 2]),
        ("week=2026-W28", [1]),
        ("shipped<1 July 2026", [0]),
        ("lang=en", [0, 1, 2]),
        ("folder!=t", []),
    ],
)
def test_conditions_as_people_type_them(typed, docs):
    documents = table(
        评分=["4", "4,5", "10"],
        price=["¥999", "1,200", "12,000.50"],
        order=["1234567890123456788", "1234567890123456789", ""],
        brand=["Acme", "a>b", " "],
        posted=["20260630", "20260709", "20260801"],
        shipped=["30.06.2026", "10.07.2026", "02.08.2026"],
    )
    assert chosen(documents, typed) == docs


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("stars=1", "choose from 'rating', 'brand', 'folder', 'lang'$"),
        ("rating", "needs a column"),
        ("rating>good", "with a number"),
        ("brand>3", "holds no numbers"),
        ("month=2026-01", "no dates; name their column with --date-column: 'rating', 'brand'"),
    ],
)
def test_a_wrong_condition_says_why(typed, message):
    with pytest.raises(UsageError, match=message):
        chosen(table(rating=["1"], brand=["x"]), typed)


def test_a_real_column_wins_and_values_are_in_natural_order():
    documents = table(month=["m10", "", "M2", "10", "9,5"], posted=["2026-01-01"] * 5)
    groups = group_by(documents, ["month"], Listener())
    assert (groups.labels, groups.previous) == (["9,5", "10", "M2", "m10", ""], None)


def test_only_chosen_documents_are_grouped():
    documents = table(posted=["2020-01-01", "2026-01-01", "2026-02-01"])
    for where, expected in (("year=2026", ["2026-01", "2026-02"]), ("year=1999", [])):
        assert group_by(documents, ["month"], Listener(), select(documents, [where], Listener())).labels == expected


@given(st.lists(st.sampled_from(["word ", "слово ", "\n", "中文，", "日本語の", "x" * 70]), max_size=30).map("".join))
def test_opening_words_fit_one_line(text):
    title = titles_of(["", "", ""], [b"before", text.encode(), b"after"])[1]
    assert wcswidth(title) <= 60
    assert " ".join(text.split()).startswith(title.removesuffix("…"))
    assert title.endswith("…") == (wcswidth(" ".join(text.split())) > 60)


def test_a_title_is_the_given_one_or_ends_with_a_whole_word():
    assert titles_of([" Two\nlines ", "<br>"], [b"text", b"<b>bold</b>"]) == ["Two lines", "bold"]
    assert titles_of([""], [b"seventeen " * 9]) == ["seventeen " * 5 + "seventeen…"]


def test_codes_and_versions_equal_only_their_own_spelling():
    documents = table(sku=["007", "7", "8"], version=["1.1", "1.10", "1.2.3"], rating=["4", "4.0", "5"])
    wanted = {"sku=007": [0], "sku!=7": [0, 2], "sku=08": [2], "version=1.10": [1], "rating=4": [0, 1]}
    assert {typed: chosen(documents, typed) for typed in wanted} == wanted
