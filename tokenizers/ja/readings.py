"""The readings that follow a name in brackets, as in 山口 重勝(やまぐち しげかつ). They are no keywords."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, joined_keys
from pipeline.arrays import Ints, strings

_READING = re.compile(r"\([ぁ-ん][ぁ-んー ・/]{1,60}(?=[),、。;:\d-])")
_SPACED_NAME = re.compile(r"(?<![一-鿿々])[一-鿿々]{1,4} [一-鿿々]{1,4} ?$")
_LONGEST_NAME = 11


def _runs(tokens: Tokens, spans: list[tuple[int, int]]) -> tuple[Ints, Ints]:
    first, after = tokens.start.searchsorted(np.array(spans).reshape(-1, 2)).T
    return first[first < after], (after - first)[first < after]


def readings(tokens: Tokens) -> list[Units]:
    """The readings, and the people whom they give away: a name and its reading both have a space."""
    text = tokens.folded.string
    spans = [reading.span() for reading in _READING.finditer(text)]
    if not spans:
        return []
    before = (
        _SPACED_NAME.search(text, max(start - _LONGEST_NAME, 0), start)
        for start, end in spans
        if " " in text[start:end]
    )
    first, size = _runs(tokens, spans)
    name_first, name_size = _runs(tokens, [name.span() for name in before if name])
    return [
        Units(first, size, strings("@" * len(first)), Role.MARK, keeps_words=False),
        Units(name_first, name_size, joined_keys(tokens, name_first, name_size, ""), Role.PERSON),
    ]
