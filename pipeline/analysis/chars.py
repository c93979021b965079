"""Text as arrays of code points and of character classes."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import regex

from pipeline.arrays import Flags, Ints, Strings, bounds_of, distinct, spread, strings

T = TypeVar("T")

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
        if np.count_nonzero(values) < values.size:
            is_unseen = values == 0
            unseen = distinct(missed := codes[is_unseen])
            self._table[unseen] = [self._function(chr(code)) for code in unseen.tolist()]
            values[is_unseen] = self._table.take(missed)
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


class Forms(NamedTuple):
    """Some distinct spans of a text, none of them empty, with what can be said of them all at once."""

    number: Ints
    string: Strings
    text: Text
    start: Ints
    end: Ints
    tag: Ints  # what the segmenter said of each, if anything

    @classmethod
    def of_spans(cls, text: Text, start: Ints, end: Ints, tag: Ints | None = None) -> "Forms":
        number = np.arange(len(start))
        return cls(number, strings(text.slices(start, end)), text, start, end, 0 * number if tag is None else tag)

    def only(self, kept: Ints) -> "Forms":
        return Forms(self.number[kept], self.string[kept], self.text, self.start[kept], self.end[kept], self.tag[kept])

    def split(self, flags: Flags, if_set: Callable[["Forms"], T], if_not: Callable[["Forms"], T]) -> list[T]:
        """Handle the flagged forms one way and the rest another, where there are any."""
        if 0 < (flagged := np.count_nonzero(flags)) < len(flags):
            return [if_set(self.only(flags)), if_not(self.only(~flags))]
        return [(if_set if flagged else if_not)(self)] if len(flags) else []

    @property
    def size(self) -> Ints:
        sizes: Ints = self.end - self.start
        return sizes

    @property
    def first(self) -> Ints:
        return self.text.codes.take(self.start)

    @property
    def last(self) -> Ints:
        return self.text.codes.take(self.end - 1)

    def have(self, test: Callable[[Ints], Flags]) -> Flags:
        """Whether any of each one's code points passes a test."""
        passes = test(self.text.codes.take(spread(self.start, self.size)))
        return np.logical_or.reduceat(passes, bounds_of(self.size)[:-1])

    def have_unspaced(self) -> Flags:
        return self.have(lambda codes: classes_of(codes) >= HAN)


def one_of(chars: Iterable[str]) -> Callable[[Ints], Flags]:
    """A test of code points."""
    codes = codes_of("".join(chars))
    table = np.zeros(int(codes.max()) + 2, bool)
    table[codes] = True
    return partial(table.take, mode="clip")


def sections(string: str, limit: int) -> Iterator[tuple[int, str]]:
    """Split into pieces of at most `limit` characters, at the safest places. Yields offsets too."""
    start = 0
    while len(string) - start > limit:
        breaks = (string.rfind(mark, start + limit // 4, start + limit) + 1 for mark in "\n。 、,，")
        end = next(filter(None, breaks), start + limit)
        yield start, string[start:end]
        start = end
    yield start, string[start:]
