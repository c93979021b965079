"""A term's key is for counting; this gives the spelling that people see."""

from itertools import pairwise

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Ints, bounds_of, spread
from pipeline.options import Analysis
from pipeline.scoring.sheets import Sheet


def spell(sheet: Sheet, pairs: Ints, analysis: Analysis) -> list[str]:
    token, size = sheet.sightings.shown.take(pairs), sheet.sightings.size.take(pairs).clip(1)
    if analysis.raw:
        return [sheet.keys[word] for word in sheet.word.take(token).tolist()]
    text = sheet.text
    spans = zip(sheet.start.take(token).tolist(), sheet.end.take(token + size - 1).tolist(), strict=True)
    written = [text[start:end] for start, end in spans]
    for at, term in enumerate(written):
        if not term.isalnum():
            written[at] = " ".join(term.split()).removesuffix("'s").removesuffix("’s")
    if not sheet.keys:
        return written
    analyser = analyser_for(sheet.lang, analysis)
    keys, respell = (
        list(map(sheet.keys.__getitem__, sheet.word.take(spread(token, size)).tolist())),
        analyser.adapter.respell,
    )
    runs = pairwise(bounds_of(size).tolist())
    for at, ((low, high), opens) in enumerate(zip(runs, sheet.opens_sentence.take(token).tolist(), strict=True)):
        if high - low == 1 and keys[low] in analyser.shown:
            written[at] = analyser.shown[keys[low]]
        elif respell:
            written[at] = respell(written[at], tuple(keys[low:high]), opens)
    return written
