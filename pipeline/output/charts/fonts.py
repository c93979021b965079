"""Finding system fonts that have a chart's characters."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from matplotlib import font_manager

_BASE = "DejaVu Sans"  # comes with Matplotlib, and has Latin and Cyrillic
# A Han character is drawn differently in each country, so each language's own fonts come first.
_PREFERRED = {
    "zh": ("Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei", "SimHei"),
    "ja": ("Noto Sans CJK JP", "Noto Sans JP", "Source Han Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo"),
}
ADVICE = (
    "install Noto Sans CJK (apt install fonts-noto-cjk, dnf install google-noto-sans-cjk-fonts, "
    "or brew install font-noto-sans-cjk), or another font that has them"
)


class Fonts(NamedTuple):
    families: list[str]
    missing: set[str]  # the characters that no installed font has


@cache
def _characters(family: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError, ValueError):  # a font that is damaged, gone or made of bitmaps
        path = font_manager.findfont(font_manager.FontProperties(family=[family]), fallback_to_default=False)
        return frozenset(font_manager.get_font(path).get_charmap())
    return frozenset()


@cache
def _add_new_fonts() -> None:
    """Matplotlib lists the fonts once, and never notices one that was installed on our advice."""
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(path)


def _families(langs: Iterable[str]) -> Iterator[str]:
    preferred = [family for lang in (*langs, *_PREFERRED) for family in _PREFERRED.get(lang, ())]
    yield _BASE
    yield from (family for family in preferred if family in font_manager.get_font_names())
    _add_new_fonts()
    installed = {family for family in font_manager.get_font_names() if "Last" not in family}  # Last Resort has boxes
    yield from filter(installed.__contains__, preferred)
    yield from sorted(installed)


def fonts_for(text: str, langs: Iterable[str]) -> Fonts:
    families, missing = list[str](), {ord(char) for char in text + "0" if not char.isspace()}
    for family in _families(langs):
        if missing & _characters(family):
            families.append(family)
            if not (missing := missing - _characters(family)):
                break
    return Fonts(families, set(map(chr, missing)))
