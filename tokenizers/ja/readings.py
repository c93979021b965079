"""The readings that follow a name in brackets, as in 山口 重勝(やまぐち しげかつ). They are no keywords."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units
from pipeline.arrays import strings

_READING = re.compile(r"\([ぁ-ん][ぁ-んー ・/]{1,60}(?=[),、。;:\d-])")
_SPACED_NAME = re.compile(r"(?<![一-鿿々])([一-鿿々]{1,4}) ([一-鿿々]{1,4}) ?$")
_LONGEST_NAME = 11


def readings(tokens: Tokens) -> list[Units]:
    """The readings, and the people whom they give away: a name and its reading both have a space."""
    text = tokens.folded.string
    found = [(reading.span(), "@", Role.MARK) for reading in _READING.finditer(text)]
    for (start, end), _, _ in found.copy():
        if " " in text[start:end] and (name := _SPACED_NAME.search(text, max(start - _LONGEST_NAME, 0), start)):
            found.append(((name.start(), name.end(2)), name[1] + name[2], Role.PERSON))
    if not found:
        return []
    spans, keys, roles = zip(*found, strict=True)
    (first, after), role = tokens.start.searchsorted(np.array(spans)).T, np.array(roles)
    return [Units(first, after - first, strings(keys), role, keeps_words=role == Role.PERSON)]
