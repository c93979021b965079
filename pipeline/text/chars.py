"""Text as arrays of code points and of character classes."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import regex

from pipeline.arrays import Ints, distinct

# In this order, so that "a digit or letter of a spaced script" and the like are range tests.
SPACE, MARK, JOINER, DIGIT, LATIN, CYRILLIC, LETTER, HAN, KANA = range(1, 10)

_CLASSES = regex.compile(
    r"( )|([-.,'’_&])|(\p{Nd})|([\p{Latin}&&\p{L}])|([\p{Cyrillic}&&\p{L}])"
    r"|([[\p{Han}〆]&&[\p{L}〇]])|([[\p{Hiragana}\p{Katakana}ー]&&\p{L}])|([\p{L}\p{M}])",
    regex.VERSION1,
)
_CLASS_OF_GROUP = (MARK, SPACE, JOINER, DIGIT, LATIN, CYRILLIC, HAN, KANA, LETTER)


def encodable(string: str) -> str:
    """With `?` for each lone surrogate, which JSON and Python allow and no library takes."""
    return string if string.isascii() else string.encode(errors="replace").decode()


def codes_of(string: str) -> Ints:
    return np.frombuffer(string.encode("utf-32-le", "surrogatepass"), np.uint32)


def string_of(codes: Ints) -> str:
    return str(codes.astype(np.uint32, copy=False).data, "utf-32-le", "surrogatepass")


class CharTable:
    """A function of one character, applied to arrays. It runs once per distinct character.

    The function must not return 0, which marks the characters not yet seen.
    """

    def __init__(self, function: Callable[[str], int], dtype: Any) -> None:
        self._function = function
        self._table = np.zeros(0x110000, dtype)

    def __call__(self, codes: Ints) -> Ints:
        values: Ints = self._table.take(codes)
        if len(values) and not values.min():
            unseen = distinct(codes[values == 0])
            self._table[unseen] = [self._function(chr(code)) for code in unseen.tolist()]
            values = self._table.take(codes)
        return values


@lru_cache(20_000)
def class_of(char: str) -> int:
    found = _CLASSES.match(char)
    return _CLASS_OF_GROUP[found.lastindex or 0 if found else 0]


def has_unspaced(string: str) -> bool:
    """Whether it has a Chinese or Japanese character."""
    return not string.isascii() and any(char >= "\u3005" and class_of(char) >= HAN for char in string)


classes_of = CharTable(class_of, np.uint8)


class Text:
    """A string with its array views, each made when first used."""

    def __init__(self, string: str) -> None:
        self.string = string

    @classmethod
    def from_codes(cls, codes: Ints) -> "Text":
        text = cls(string_of(codes))
        text.codes = codes
        return text

    @cached_property
    def codes(self) -> Ints:
        return codes_of(self.string)

    @cached_property
    def classes(self) -> Ints:
        return classes_of(self.codes)

    def slices(self, starts: Ints, ends: Ints) -> list[str]:
        string = self.string
        return [string[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def sections(string: str, limit: int) -> Iterator[tuple[int, str]]:
    """Split into pieces of at most `limit` characters, at the safest places. Yields offsets too."""
    start = 0
    while len(string) - start > limit:
        breaks = (string.rfind(mark, start + limit // 4, start + limit) + 1 for mark in "\n。 、,，")
        end = next(filter(None, breaks), start + limit)
        yield start, string[start:end]
        start = end
    yield start, string[start:]
