"""Dates as people save them. A time belongs to the calendar day that it is written with."""

import calendar
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day, month, year", "month, day, year", "year, month, day")
_YEARS = range(1000, 3000)  # outside these, 0001-01-01 and 9999-12-31 stand for no date
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_YEAR_BEFORE_ERA = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民国": 1911, "民國": 1911}
_YEAR_BEFORE_ERA |= {"R": 2018, "H": 1988, "S": 1925}
_PLAIN_SPELLING = str.maketrans("〇○零一二三四五六七八九‐–—−년월일", "000123456789----年月日")

_ERA = re.compile(rf"(?<![A-Za-z])({'|'.join(_YEAR_BEFORE_ERA)}) ?(\d\d?|1\d\d|元)(?= ?[年./-])")
# Two digits are a Western year cut short, and three a year of Taiwan's era.
_SHORT_YEAR = re.compile(r"(?<!\d)\d\d(?= ?年 ?\d\d? ?月)|^1\d\d(?= ?[年/.-] ?\d\d? ?[月/.-])")
_NUMBERED_MONTH = re.compile(r"(\d\d?)[- ](\d\d?) ?月 ?[- ](\d{4}|\d\d)\b")  # as databases write it: 05-3月-26
_HAN_TENS = re.compile(r"(\d?)十(\d?)")
_TIME = re.compile(
    r"(?:^|T|,? (?:в |at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.?[Mm]\.?)?(?: ?(?:Z|[A-Z]{3,4}))?"
)
_OFFSET = re.compile(r"(?<=\0) ?[-+]\d\d(?::?\d\d)?(?: \(.*\))?")
_ISO_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?=[T ]|$)")
_LABELLED = re.compile(
    r"\D+?(\d{4}[-/.年]\d\d?[-/.月]\d.*|\d\d?[-/.]\d\d?[-/.]\d{4}|\b[A-Z][a-z]+\.? \d\d?, \d{4}"
    r"|\d\d? [^\W\d]{3,}\.? \d{4}\D*)"
)
_YEAR_LEADS = re.compile(
    r"(\d{4}) ?(?:[-/._年] ?(?:(\d\d?) ?(?:[-/._月] ?(?:(\d\d?)(?!\d|[-/_]\w+$).*)?)?)?|г\.?|года?)?"
)
_THREE_NUMBERS = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d/-]).*")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_COMPACT = re.compile(r"((?:1[89]|20)\d\d)(\d\d)(?:(\d\d)(?:\d{4}|\d{6}|[T _]\d.*)?)?(?:\.0)?")
_SERIAL = re.compile(r"(\d+)(?:[.,]\d+)?")
_WEEK = re.compile(r"(\d{4})-?[Ww](\d\d?)")
_WITH_MONTH_NAME = re.compile(r"(?=.*[^\W\d_]{3})(?:.*(?<!\d)\d{4}(?!\d).*|\d\d?[-. ]\w+[-. ]+\d\d|\w+ \d\d?, \d\d)")
_LONGEST_DATE = 80
_FIRST_OF_LAST_CENTURY = 69  # as POSIX reads a year of two digits
_MOST_EXTRA_YEARS = 10


class Span(NamedTuple):
    """The days that a date stands for: one, or a whole week, month or year."""

    first: date
    last: date


def _span(year: str | int, month: str | int | None = None, day: str | int | None = None) -> Span:
    year, last_month = int(year), int(month or 12)
    last = date(year, last_month, int(day or calendar.monthrange(year, last_month)[1]))
    return Span(date(year, int(month or 1), int(day or 1)), last)


def _full_year(digits: str) -> int:
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) < _FIRST_OF_LAST_CENTURY else 1900)
    return int(digits) + (_YEAR_BEFORE_ERA["民國"] if len(digits) == 3 else 0)


def without_time(cell: str) -> str:
    """A cell in Western digits and years, without its time of day. Far fewer of these are distinct."""
    if day := _ISO_DAY.match(cell):
        return day[0]
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_PLAIN_SPELLING)
        cell = _HAN_TENS.sub(lambda tens: (tens[1] or "1") + (tens[2] or "0"), cell)
        if found := _NUMBERED_MONTH.match(cell):
            return f"{_full_year(found[3])}-{found[2]}-{found[1]}"
    cell = _ERA.sub(lambda era: str(_YEAR_BEFORE_ERA[era[1]] + int(era[2].replace("元", "1"))), cell)
    cell = _SHORT_YEAR.sub(lambda year: str(_full_year(year[0])), cell)
    if ":" in cell:
        cell = _OFFSET.sub("", _TIME.sub("\0", cell)).replace("\0", "").strip(" ,")
    return cell


def without_label(text: str) -> str:
    """A whole date may follow a label or a weekday, as in 发布于 2026-03-05 and чт, 05.03.2026."""
    return found[1] if len(text) <= _LONGEST_DATE and (found := _LABELLED.fullmatch(text)) else text


def _from_three_numbers(numbers: re.Match[str], order: str) -> Span:
    parts = dict(zip(order.split(", "), numbers.group(1, 3, 4), strict=True))
    if len(parts["year"]) == 1:
        raise ValueError("a year has two digits or four")
    return _span(_full_year(parts["year"]), parts["month"], parts["day"])


def _from_serial(digits: str) -> Span | None:
    """Excel's count of days, or a Unix time in seconds, or in thousandths or less of one."""
    if len(digits) == 5:
        day = _EXCEL_EPOCH + timedelta(int(digits))
    elif len(digits) in (9, 10, 12, 13, 15, 16, 18, 19):
        day = _UNIX_EPOCH + timedelta(seconds=int(digits) // 1000 ** (len(digits) // 3 - 3))
    else:
        return None
    return Span(day, day)


@lru_cache(1 << 16)
def _from_words(text: str) -> Span | None:
    from dateparser.date import DateDataParser  # slow to import, and to call

    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"]}
    found = DateDataParser(["en", "ru"], settings=settings).get_date_data(text)
    if not (day := found.date_obj):
        return None
    return _span(day.year, day.month, day.day if found.period == "day" else None)


def _parsed(text: str, order: str) -> Span | None:
    if found := _YEAR_LEADS.fullmatch(text.removesuffix(".0")):
        return _span(*found.groups())
    if found := _THREE_NUMBERS.fullmatch(text):
        return _from_three_numbers(found, order)
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return _span(found[2], found[1])
    if found := _COMPACT.fullmatch(text):
        return _span(*found.groups())
    if found := _SERIAL.fullmatch(text):
        return _from_serial(found[1])
    if found := _WEEK.fullmatch(text):
        return Span(*(date.fromisocalendar(int(found[1]), int(found[2]), weekday) for weekday in (1, 7)))
    return _from_words(text) if _WITH_MONTH_NAME.fullmatch(text) else None


def span_of(text: str, order: str = DAY_FIRST) -> Span | None:
    """The date in a text that has been through `without_time`. `order` is for three bare numbers."""
    with suppress(ValueError, OverflowError):
        if len(text) <= _LONGEST_DATE and (span := _parsed(text, order)) and span.first.year in _YEARS:
            return span
    return None


class Order(NamedTuple):
    """How a column's dates such as 05/03/2026 are read."""

    best: str
    doubtful: str = ""  # a date that another order, which fits the column too, would read otherwise


def _likely_orders(read: dict[str, dict[str, Span]]) -> list[str]:
    """25/03/26 has its year at either end. Where days are taken for years, a column scatters over decades."""
    most_read = max(map(len, read.values()))
    years = {order: len({span.first.year for span in spans.values()}) for order, spans in read.items()}
    fewest = min(years[order] for order in ORDERS if len(read[order]) >= 0.9 * most_read)
    return [order for order in ORDERS if years[order] <= 2 * fewest + _MOST_EXTRA_YEARS]


def order_of(texts: Collection[str]) -> Order:
    bare = sorted(text for text in texts if _THREE_NUMBERS.fullmatch(text))
    read = {order: {text: span for text in bare if (span := span_of(text, order))} for order in ORDERS}
    best, *others = sorted(_likely_orders(read), key=lambda order: -len(read[order]))
    for other in others:
        # A few slips of the pen do not outweigh a column, but a column that mixes two orders cannot be read.
        if 10 * len(read[other].keys() - read[best].keys()) >= len(read[best].keys() - read[other].keys()):
            for text, span in read[best].items():
                if read[other].get(text, span) != span:
                    return Order(best, text)
    return Order(best)
