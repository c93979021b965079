"""Cleaning: markup goes, characters get one spelling, OCR's spaces close up and wrapped lines are rejoined.

The spelling is NFKC less its harmful parts (`Java™` must not become `JavaTM`), plus what it misses.
`unicodedata.normalize` on whole texts would cost as much as segmenting them, so a table does
the one-to-one changes and only the rare others go through Python.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pipeline.analysis.chars import CYRILLIC, CharTable, Text, class_of, codes_of
from pipeline.analysis.edits import Edit, Edits
from pipeline.analysis.markup import markup_edits
from pipeline.analysis.spacing import spacing_edits
from pipeline.analysis.unwrapping import IsHyphenated, unwrapping_edits
from pipeline.arrays import Ints, bounds_of, changes, run_bounds, where

# Radicals that PDFs put in place of the characters they look like, and that NFKC leaves alone.
_RADICALS = (
    "⺁厂⺇几⺊卜⺎兀⺐尢⺒巳⺓幺⺛旡⺜日⺝月⺞歹⺠民⺩王⺫目⺬示⺯糸⺶羊⺺肀⺼月⺽臼⻁虎⻂衤⻃覀⻄西⻅见⻆角⻈讠"
    "⻉贝⻊足⻋车⻐钅⻑長⻒镸⻓长⻔门⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻡首⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉"
    "⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀⻳龟"
)
_FIXED = {
    **dict(zip(_RADICALS[::2], _RADICALS[1::2], strict=True)),
    **dict.fromkeys("\n\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    "\t": "\t",
    "゛": "\u3099",
    "゜": "\u309a",
    "ѐ": "е",
    "ѝ": "и",
}
_STRESS_MARKS = dict.fromkeys((0x300, 0x301))
_LONGEST_CLUSTER = 32
_IN_CONTEXT = 0xFFFFFFFF


def _normal(char: str) -> str:
    if char in _FIXED:
        return _FIXED[char]
    category = unicodedata.category(char)
    if category in ("Cc", "Cs", "Zs"):
        return " "
    if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(char, ""):
        return ""
    is_east_asian = "\u2e80" <= char <= "\u33ff" or "\uff00" <= char <= "\uffef"
    folded = unicodedata.normalize("NFKC", char)
    if category[0] in "LM" or category in ("Nd", "Nl") or (is_east_asian and category != "No"):
        return folded
    return folded if len(folded) == 1 and category[0] == "P" else char


def _normal_code(char: str) -> int:
    normal = _normal(char)
    is_simple = len(normal) == 1 and not unicodedata.combining(normal) and char != "\r"
    return ord(normal) if is_simple else _IN_CONTEXT


_normal_codes = CharTable(_normal_code, "uint32")


@lru_cache(4096)
def _normal_cluster(cluster: str) -> str:
    """A base character with the marks, invisible characters or ligatures that follow it."""
    normal = "".join(map(_normal, cluster))
    if normal and class_of(normal[0]) == CYRILLIC:
        normal = normal.translate(_STRESS_MARKS)
    return unicodedata.normalize("NFC", normal)


def _cluster_edits(original: str, in_context: Ints) -> list[Edit]:
    bounds = run_bounds(changes(in_context - range(len(in_context))))
    edits = []
    for first, last in zip(in_context[bounds[:-1]].tolist(), in_context[bounds[1:] - 1].tolist(), strict=True):
        mark = _normal(original[first])
        takes_base = first > 0 and original[first - 1] != "\n" and (not mark or unicodedata.combining(mark[0]))
        is_crlf = original[last : last + 2] == "\r\n"
        # The cap keeps canonical reordering, which is quadratic, away from piles of marks.
        for start in range(first - bool(takes_base), last + 1, _LONGEST_CLUSTER):
            end = min(start + _LONGEST_CLUSTER, last + 1)
            edits.append(Edit(start, end, _normal_cluster(original[start : end - (is_crlf and end > last)])))
    return edits


@dataclass(frozen=True)
class Cleaned:
    """Several texts as one, each followed by a line break."""

    text: Text
    bounds: Ints
    _original_bounds: Ints
    _steps: tuple[Edits, ...]

    def original_spans(self, starts: Ints, ends: Ints, owner: Ints) -> tuple[Ints, Ints]:
        """Spans of the clean text as spans of the texts that own them."""
        for step in reversed(self._steps):
            starts, ends = step.back(starts, ends)
        origin = self._original_bounds[owner]
        return starts - origin, ends - origin


def clean(texts: Sequence[str], is_hyphenated: IsHyphenated) -> Cleaned:
    original_bounds = bounds_of([len(text) + 1 for text in texts])
    bounds, steps = original_bounds.copy(), list[Edits]()

    def edited(text: Text, edits: list[Edit]) -> Text:
        if not edits:
            return text
        steps.append(step := Edits(edits))
        # The line break that ends a text is never edited, so it carries the bound along.
        bounds[1:] = step.forward(bounds[1:] - 1) + 1
        return step.apply(text)

    joined = "\n".join([*texts, ""])
    plain = edited(Text(joined), markup_edits(texts, joined, bounds)).string
    codes = _normal_codes(codes_of(plain))
    in_context = where(codes == _IN_CONTEXT)
    codes[in_context] = ord(" ")
    text = edited(Text.from_codes(codes), _cluster_edits(plain, in_context) if len(in_context) else [])
    text = edited(text, spacing_edits(text, bounds))
    text = edited(text, unwrapping_edits(text, bounds, is_hyphenated))
    return Cleaned(text, bounds, original_bounds, tuple(steps))
