"""A term's key is for counting; this gives the spelling that people see."""

from pipeline.analysis.analyser import analyser_for
from pipeline.arrays import Ints
from pipeline.options import Analysis
from pipeline.ranking.sheets import Sheet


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
    respell, spelled = analyser.adapter.respell, []
    for term, first, words, opens in zip(
        written, token.tolist(), size.tolist(), sheet.opens_sentence.take(token).tolist(), strict=True
    ):
        keys = [sheet.keys[word] for word in sheet.word[first : first + words].tolist()]
        listed = analyser.shown.get(keys[0]) if words == 1 else None
        spelled.append(listed or (respell(term, keys, opens) if respell else term))
    return spelled
