"""A term's key is for counting; this gives the spelling that people see."""

import re
from itertools import pairwise

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Ints, bounds_of, spread, where
from pipeline.options import Analysis
from pipeline.scoring.sheets import Sheet
from pipeline.text.chars import Text

_ends_in_initials = re.compile(r"(?<![^ ])[A-Za-z](?:\.[A-Za-z])+$").search


def _tidied(written: str) -> str:
    """The last dot of U.S. may end a sentence too, so it is no part of the token."""
    written = " ".join(written.split()).removesuffix("'s").removesuffix("’s")
    return f"{written}." if _ends_in_initials(written) else written


def _as_written(sheet: Sheet, token: Ints, size: Ints) -> list[str]:
    start = sheet.start.take(token)
    chars = sheet.end.take(token + size - 1) - start
    bounds = bounds_of(chars)
    written = Text.from_codes(sheet.codes.take(spread(start, chars))).slices(bounds[:-1], bounds[1:])
    return [own if own.isalnum() else _tidied(own) for own in written]


def spell(sheet: Sheet, pairs: Ints, analysis: Analysis) -> list[str]:
    token, size = sheet.sightings.shown.take(pairs), sheet.sightings.size.take(pairs).clip(1)
    if analysis.raw:
        return list(sheet.keys.take(sheet.word.take(token)))
    analyser, written = analyser_for(sheet.lang, analysis), _as_written(sheet, token, size)
    if respell := analyser.adapter.respell:
        hashes = tuple(sheet.hashes.take(sheet.word.take(spread(token, size))).tolist())
        words = [hashes[low:high] for low, high in pairwise(bounds_of(size).tolist())]
        written = respell(list(zip(written, words, sheet.opens_sentence.take(token).tolist(), strict=True)))
    if analyser.shown:
        for at in where(size == 1).tolist():
            written[at] = analyser.shown.get(int(sheet.hashes[sheet.word[token[at]]]), written[at])
    return written
