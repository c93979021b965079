"""Other ways to write the numbers and compounds in a query: RTX 4090 and RTX4090, 第9条 and 第九条."""

import re
from collections.abc import Iterator

_LETTER = "[A-Za-zА-яЁё]"
_START, _END = "(?<![A-Za-zА-яЁё0-9])", "(?![A-Za-zА-яЁё0-9])"
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_MODEL = re.compile(f"{_START}({_LETTER}+)[ -]?({_NUMBER}[A-Za-z]?){_END}")
_LONG_MODEL = re.compile(f"{_START}({_LETTER}+)[ -]?({_NUMBER})[ -]?([A-Za-z]{{2,5}}){_END}")
_QUANTITY = re.compile(f"{_START}({_NUMBER})[ -]?({_LETTER}{{1,3}}){_END}")
_HYPHENATED = re.compile(f"{_START}({_LETTER}{{3,}})-({_LETTER}{{3,}}){_END}")

_DIGITS = "〇一二三四五六七八九"
_VALUE_OF_DIGIT = {digit: value for value, digit in enumerate(_DIGITS)} | {"零": 0, "两": 2, "兩": 2}
_VALUE_OF_PLACE = {"千": 1000, "百": 100, "十": 10}
_NUMERAL = "[〇零一二两兩三四五六七八九十百千]"
# Han numerals also spell ordinary words, such as 九州 and 十分, so a number needs 第 or one of these.
_UNIT = (
    "世[纪紀]|周年|小[时時]|時間|分[钟鐘間]|公[里斤]|丁目|年[级級]|[个個ヶか]月|"
    "[年月日号號条條章节節款项項届屆回次期代级級岁歲歳人名个個件位天周週万萬亿億元円倍层層階楼樓巻卷版本台度时時点點大]"
)
_COUNTED = re.compile(
    f"(第)?(?:(?<![0-9.,])([0-9]{{1,4}})(?![0-9])|(?<!{_NUMERAL})({_NUMERAL}{{1,7}})(?!{_NUMERAL}))"
    f"(?(1)((?:{_UNIT})?)|({_UNIT}))"
)


def _value_of(numeral: str) -> int:
    """二十五 counts by places, and 二〇二六 digit by digit."""
    total = pending = 0
    for char in numeral:
        if char in _VALUE_OF_PLACE:
            total, pending = total + (pending or 1) * _VALUE_OF_PLACE[char], 0
        else:
            pending = 10 * pending + _VALUE_OF_DIGIT[char]
    return total + pending


def _numerals_of(value: int, unit: str) -> Iterator[str]:
    digits = [_DIGITS[int(digit)] for digit in str(value)]
    if not value or (len(digits) == 4 and unit == "年"):
        yield from ("".join(digits), "".join(digits).replace("〇", "零"))
        return
    places = list(zip(digits, ["千", "百", "十", ""][-len(digits) :], strict=True))
    # Japanese writes 105 as 百五, and Chinese as 一百零五.
    yield "".join((digit if digit != "一" or not place else "") + place for digit, place in places if digit != "〇")
    if value >= 100:
        yield re.sub("零+", "零", "".join("零" if digit == "〇" else digit + place for digit, place in places)).rstrip(
            "零"
        )
    if value == 2:
        yield "两"


def _spellings(typed: str) -> Iterator[tuple[str, list[str]]]:
    for found in _COUNTED.finditer(typed):
        prefix, arabic, numeral, *units = found.groups("")
        unit = "".join(units)
        numbers = _numerals_of(int(arabic), unit) if arabic else [str(_value_of(numeral))]
        yield found[0], [prefix + number + unit for number in numbers]
    for found in (*_MODEL.finditer(typed), *_QUANTITY.finditer(typed)):
        # Apart, a single letter would be taken for a word: A4 is not in "a 4 star hotel".
        gaps = ("", "-", " ") if len(found[1]) > 1 else ("", "-")
        yield found[0], [gap.join(found.groups()) for gap in gaps]
    for found in _LONG_MODEL.finditer(typed):
        name, number, suffix = found.groups()
        yield found[0], [name + first + number + second + suffix for first in ("", " ") for second in ("", " ")]
    for found in _HYPHENATED.finditer(typed):
        yield found[0], [" ".join(found.groups())]


def variants_of(typed: str) -> dict[str, list[str]]:
    return {piece: [other for other in dict.fromkeys(others) if other != piece] for piece, others in _spellings(typed)}
