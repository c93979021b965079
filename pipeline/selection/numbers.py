"""Numbers as people write them: 4.5, 4,5, 1,200, 1 200,50, ¥30 and 15%."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

_DECORATION = re.compile(r"[$€£¥₽%]|(?:元|円|руб\.?)$|(?<=\d)[ '’](?=\d{3}(?!\d))")
_WITH_POINT = re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?")
_WITH_COMMA = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?(?:[eE][-+]?\d{1,3})?")


def _bare(text: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", text).replace("−", "-")).strip()


def has_decimal_commas(cells: Iterable[str]) -> bool:
    """Whether more cells can be read only with a decimal comma than only with a decimal point."""
    marked = (_bare(cell) for cell in cells if not cell.isdigit())
    return sum(bool(_WITH_COMMA.fullmatch(cell)) - bool(_WITH_POINT.fullmatch(cell)) for cell in marked) > 0


def number_in(text: str, decimal_comma: bool) -> Decimal | None:
    """`decimal_comma` decides only what can be read both ways, such as 1,200. Decimals keep long ids apart."""
    bare = _bare(text)
    with_point = _WITH_POINT.fullmatch(bare)
    if (decimal_comma or not with_point) and _WITH_COMMA.fullmatch(bare):
        return Decimal(bare.replace(".", "").replace(",", "."))
    return Decimal(bare.replace(",", "")) if with_point else None
