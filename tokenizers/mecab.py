"""MeCab with unidic-lite, through its text output, which is much faster than its node objects."""

import os
import shlex
from collections.abc import Iterator
from functools import cache

import fugashi
import unidic_lite

from pipeline.text.chars import sections

# MeCab is quadratic in a run of one character class, and crashes on long input.
_CALL_CHARS = 1024
UNKNOWN = "?"


def _tagger(*options: str) -> fugashi.GenericTagger:
    # Naming the dictionary keeps an installed `unidic` package from replacing it.
    paths = ["-r", os.path.join(unidic_lite.DICDIR, "mecabrc"), "-d", unidic_lite.DICDIR]
    return fugashi.GenericTagger(shlex.join([*paths, "-O", "", "-E", "", *options]))


@cache
def _cutter() -> fugashi.GenericTagger:
    return _tagger("-F", r"%m\t%phl\n", "-U", rf"%m\t%phl{UNKNOWN}\n")


@cache
def _lemmatiser() -> fugashi.GenericTagger:
    return _tagger("--partial", "-F", "%f[7]", "-U", r"\s")


@cache
def _context_ids() -> dict[str, str]:
    with open(os.path.join(unidic_lite.DICDIR, "left-id.def"), encoding="utf-8") as file:
        return dict(line.split(" ", 1) for line in file)


@cache
def part_of_speech(context_id: str) -> str:
    """Four levels of part of speech, then the conjugation type and form, separated by commas."""
    return ",".join(_context_ids()[context_id.rstrip(UNKNOWN)].split(",")[:6])


def nodes(text: str) -> Iterator[list[str]]:
    """Tokens as `surface<TAB>context id`. Spaces, tabs and line breaks are passed over."""
    parse = _cutter().parse
    for _, piece in sections(text, _CALL_CHARS):
        yield output.split("\n") if (output := parse(piece)) else []


def lemma(surface: str, context_id: str) -> str:
    """The lemma without its gloss: サーバ gives サーバー, not サーバー-server."""
    found: str = _lemmatiser().parse(f"{surface}\t{part_of_speech(context_id)}\nEOS\n")
    return found.partition("-")[0] or surface
