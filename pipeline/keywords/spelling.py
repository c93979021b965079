"""A term's key is for counting; this gives the spelling that people see."""

from itertools import pairwise

import numpy as np

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.chars import Text
from pipeline.arrays import Ints, bounds_of, spread, where
from pipeline.keywords.candidates import Candidates
from pipeline.options import Analysis


def as_written(candidates: Candidates, token: Ints, size: Ints) -> list[str]:
    start = candidates.start.take(token)
    chars = candidates.end.take(token + size - 1) - start
    bounds = bounds_of(chars)
    return Text.from_codes(candidates.codes.take(spread(start, chars))).slices(bounds[:-1], bounds[1:])


def spell(candidates: Candidates, pairs: Ints, analysis: Analysis) -> list[str]:
    token, size = candidates.features.shown.take(pairs), np.maximum(candidates.features.size.take(pairs), 1)
    first_word = candidates.word.take(token)
    if analysis.raw:
        return list(candidates.keys.take(first_word))
    analyser = analyser_for(candidates.lang, analysis)
    adapter = analyser.adapter
    written = [text if text.isalnum() else adapter.as_keyword(text) for text in as_written(candidates, token, size)]
    if adapter.respell:
        every_key = tuple(candidates.keys.take(candidates.word.take(spread(token, size))).tolist())
        keys = [every_key[low:high] for low, high in pairwise(bounds_of(size).tolist())]
        written = adapter.respell(list(zip(written, keys, candidates.opens_sentence.take(token).tolist(), strict=True)))
    if analyser.shown:
        for number in where(size == 1).tolist():
            written[number] = analyser.shown.get(candidates.keys[first_word[number]], written[number])
    return written
