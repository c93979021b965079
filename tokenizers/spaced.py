"""Words in scripts that put spaces between them, with product names and URLs kept whole."""

import re

import numpy as np

from pipeline.analysis.chars import CYRILLIC, DIGIT, JOINER, LATIN, LETTER, SPACE, Text
from pipeline.analysis.contract import Analyse, Cut
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, Ints, where

_URL_REST = r"[!#-&*+\--;=?-Z_a-z~А-яёЁ]{0,2000}[\w/=](?<=[\0-\u2fff])"
# Each starts with a literal, which `re` finds at memory speed.
_KEPT_WHOLE = [
    re.compile(pattern)
    for pattern in (
        r"\+\+(?<=[A-Za-z]\+\+)",
        r"#(?<=[CFJcf]#)(?<![A-Za-z].#)",
        r"\\(?:u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2})",  # an escape left in scraped text
        r"\.NET(?![A-Za-z])",
        r"@(?<=[A-Za-z0-9]@)[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,8}",
        rf"://(?<=[A-Za-z]://){_URL_REST}",
        rf":(?:(?<=http:)|(?<=https:))(?=[A-Za-z]){_URL_REST}",  # with its slashes stripped
        rf"www\.{_URL_REST}",
    )
]
ADDRESS = re.compile(r"://|@|\\|^www\.|^https?:", re.IGNORECASE)


def _joining(text: Text) -> Ints:
    """Offsets of the hyphens, dots and the like that stand inside a word."""
    codes, classes = text.codes, text.classes
    at = where(classes == JOINER)
    left, right = classes.take(at - 1), classes.take(at + 1, mode="clip")
    inside = (left >= DIGIT) & (left <= LETTER) & (right >= DIGIT) & (right <= LETTER)
    if not np.count_nonzero(inside):
        return at[:0]
    at, left, right = at[inside], left[inside], right[inside]
    char = codes[at]
    digits = (left == DIGIT) & (right == DIGIT)
    is_capital = [(side >= ord("A")) & (side <= ord("Z")) for side in (codes[at - 1], codes[at + 1])]
    # `Node.js` and `ASP.NET`, but not `end.Next` or `1.first`.
    dotted = digits | ((left == LATIN) & (right <= LATIN) & (is_capital[0] | ~is_capital[1]))
    ahead = [classes.take(at + step, mode="clip") == DIGIT for step in (2, 3, 4)]
    thousands = digits & ahead[0] & ahead[1] & ~ahead[2]
    joins = np.where(char == ord("."), dotted, np.where(char == ord(","), thousands, True))
    return at.compress(joins & ((char != ord("_")) | (left != CYRILLIC)))


def word_mask(text: Text) -> Flags:
    """Whether each character belongs to a word or number of a spaced script."""
    mask: Flags = (text.classes - np.uint8(DIGIT)) <= LETTER - DIGIT
    mask[_joining(text)] = True
    for pattern in _KEPT_WHOLE:
        for found in pattern.finditer(text.string):
            mask[found.start() : found.end()] = True
    return mask


def cut_at_spaces(text: Text, lexicon: Lexicon, analyse: Analyse) -> Cut:
    """Each word is a token, and so is each other character but a space."""
    in_word = word_mask(text)
    continues = np.zeros(len(in_word), bool)
    np.logical_and(in_word[1:], in_word[:-1], out=continues[1:])
    is_token = text.classes != SPACE
    start = where(is_token & ~continues)
    is_token[:-1] &= ~continues[1:]
    end = where(is_token) + 1
    return Cut(start, end, lexicon.span_ids(text, start, end, analyse))
