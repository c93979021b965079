"""MeCab with unidic-lite, through its text output, which is much faster than its node objects."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import TypeVar

import fugashi
import numpy as np
import unidic_lite

from pipeline.analysis.chars import DIGIT, CharTable, Forms, Text, classes_of, sections
from pipeline.arrays import Flags, Ints, Strings, bounds_of, mapped, where

T = TypeVar("T")

# MeCab is quadratic in a run of one character class, and crashes on long input.
_CALL_CHARS = 1024
# MeCab stops at a NUL, and takes Ð for white space, so `cut` replaces those two.
_PASSED_OVER = 255
_widths = CharTable(lambda char: _PASSED_OVER if char in " \t\n\v\0" else len(char.encode()), np.uint8)


def _tagger(*options: str) -> fugashi.GenericTagger:
    # Naming the dictionary keeps an installed `unidic` package from replacing it.
    paths = ["-r", os.path.join(unidic_lite.DICDIR, "mecabrc"), "-d", unidic_lite.DICDIR]
    return fugashi.GenericTagger(shlex.join([*paths, "-O", "", "-E", "", *options]))


@cache
def _cutter() -> fugashi.GenericTagger:
    """Prints each token's size in bytes and its context id. A minus precedes the id of an unknown word."""
    return _tagger("-F", "%pl,%phl,", "-U", "%pl,-%phl,")


def _numbers(output: str) -> Ints:
    return np.fromstring(output, np.int32, sep=",")


@cache
def _dictionary() -> fugashi.GenericTagger:
    """Prints the lemma and the dictionary form of a word whose part of speech is given."""
    return _tagger("--partial", "-F", "%f[7],%f[10]", "-U", ",")


@cache
def _context_ids() -> list[str]:
    with open(os.path.join(unidic_lite.DICDIR, "left-id.def"), encoding="utf-8") as file:
        return [line.partition(" ")[2] for line in file]


@cache
def part_of_speech(context_id: int) -> str:
    """Four levels of part of speech, then the conjugation type and form, separated by commas."""
    return ",".join(_context_ids()[abs(context_id)].split(",")[:6])


def by_part_of_speech(table: dict[str, T]) -> Callable[[str], T]:
    """Gives the value of the first key that a part of speech starts with. The last key must be empty."""
    starts = re.compile("|".join(map(re.escape, table)))
    return lambda pos: table[next(starts.finditer(pos))[0]]


def _parsed(line: str) -> str:
    parse: Callable[[str], str] = _cutter().parse
    return (
        parse(line) if len(line) <= _CALL_CHARS else "".join(parse(piece) for _, piece in sections(line, _CALL_CHARS))
    )


def cut(text: Text) -> tuple[Ints, Ints, Ints]:
    """Each token's start, end and context id, which is negative for a word that the dictionary lacks.

    Lines are cut one by one, so no token depends on another document. White space is in no token.
    """
    lines = text.string.replace("\0", " ").replace("Ð", "È").split("\n")
    # A tenth of web text is repeated lines. In the text's own order, a document's words stay in the processor's cache.
    outputs = {line: _parsed(line) for line in dict.fromkeys(lines)}
    size, context_id = _numbers("".join(map(outputs.__getitem__, lines))).reshape(-1, 2).T
    # Sizes are in UTF-8 bytes.
    widths = _widths(text.codes)
    visible = where(widths != _PASSED_OVER)
    char_of_byte, bounds = visible.astype(np.int32).repeat(widths.take(visible)), bounds_of(size)
    start, end = char_of_byte.take(bounds[:-1]), char_of_byte.take(bounds[1:] - 1) + 1
    # The dictionary gives an unknown symbol a noun's context id, though its features say symbol.
    # Such a run may start with 々, so both of its ends are looked at.
    noun, symbol = _unknown_symbol_ids()
    suspect = where(context_id == noun)
    first, last = (classes_of(text.codes.take(edge)) for edge in (start.take(suspect), end.take(suspect) - 1))
    context_id[suspect[np.minimum(first, last) < DIGIT]] = symbol
    return start, end, context_id


@cache
def _unknown_symbol_ids() -> tuple[int, int]:
    """The context id that an unknown symbol gets, and the one that it should get."""
    right = next(number for number, features in enumerate(_context_ids()) if features.startswith("記号,一般"))
    return int(_numbers(_cutter().parse("-"))[1]), -right


def _entry(surface: str, context_id: int) -> list[str]:
    found: str = _dictionary().parse(f"{surface}\t{part_of_speech(context_id)}\nEOS\n")
    return found.split(",")


def _lemma(surface: str, context_id: int) -> str:
    return (_entry(surface, context_id)[0].partition("-")[0] or surface).lower()


def dictionary_form(surface: str, context_id: int) -> str:
    """Unlike the lemma, it keeps the word's spelling: うるさかっ gives うるさい, not 煩い."""
    return _entry(surface, context_id)[-1] or surface


def _words(phrase: str) -> Iterator[tuple[str, int]]:
    """The words of a few characters without spaces, with their context ids."""
    numbers, rest = map(int, _cutter().parse(phrase).split(",")[:-1]), phrase.encode()
    for size, context_id in zip(numbers, numbers, strict=True):
        yield rest[:size].decode(), context_id
        rest = rest[size:]


def is_loanwords(katakana: str) -> bool:
    """Whether the dictionary has all of it, as nouns of three characters or more."""
    return all(
        len(word) >= 3 and context_id > 0 and part_of_speech(context_id).startswith(("名詞", "形状詞"))
        for word, context_id in _words(katakana)
    )


@lru_cache(50_000)
def before_particle(phrase: str) -> str:
    """What precedes the first が, は, も or を that is a word: ごはん in ごはんもおいしい. Empty if there is none."""
    before = ""
    for word, _ in _words(phrase.replace(" ", "_")):
        if before and word in ("が", "は", "も", "を"):
            return phrase[: len(before)]
        before += word
    return ""


def lemmas(forms: Forms, context_id: Ints) -> Strings:
    """The lemmas without their glosses: サーバ gives サーバー, not サーバー-server."""
    # Looking one up is slow, and a Sino-Japanese word in kanji is its own lemma.
    asked = where(~_is_sino_japanese().take(context_id) | forms.have(lambda codes: codes < ord("一")))
    found = forms.string.copy()
    found[asked] = mapped(_lemma, object, found[asked], context_id[asked])
    return found


@cache
def _is_sino_japanese() -> Flags:
    return np.array([features.endswith("漢\n") for features in _context_ids()])
