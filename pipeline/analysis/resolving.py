"""Choosing among a form's readings by its neighbours and by the other forms in its document."""

import numpy as np

from pipeline.analysis.contract import Adapter
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Floats, Ints, bounds_of, changes, distinct, numbered, owners, where

# One sure sighting of a lemma in another form multiplies its odds by about this much.
_EVIDENCE_WEIGHT = 12.0


def resolve(adapter: Adapter, lexicon: Lexicon, form: Ints, doc: Ints) -> Ints:
    """The reading of each token."""
    reading = lexicon.first_reading[form]
    if not lexicon.has_ambiguous_forms or not len(open_token := where(lexicon.reading_count[form] > 1)):
        return reading
    option, counts = lexicon.readings_of(form.take(open_token))
    token = open_token.repeat(counts)
    prior = lexicon.prior[option]
    elsewhere = _evidence(lexicon, form, doc, doc.take(token), lexicon.word[option])
    # The token's own form is part of the evidence, with every reading that has this word.
    token_word = owners(counts).astype(np.int64) << 32 | lexicon.word[option]
    place = numbered(token_word)[1]
    elsewhere -= np.bincount(place, prior).take(place)
    # A text ends in a line break, so the token "before" the first is that mark.
    before, after = (lexicon.traits(reading.take(token + step, mode="wrap")) for step in (-1, 1))
    odds = np.sqrt(prior) * (1 + _EVIDENCE_WEIGHT * elsewhere) * adapter.fit(before, lexicon.traits(option), after)
    best = where(odds == np.maximum.reduceat(odds, bounds_of(counts)[:-1]).repeat(counts))
    reading[open_token] = option.take(best.compress(changes(token.take(best))))
    return reading


def _evidence(lexicon: Lexicon, form: Ints, doc: Ints, asked_doc: Ints, asked_word: Ints) -> Floats:
    """For each asked pair, the summed priors of that word over the document's distinct forms."""
    doc_form = distinct(doc.astype(np.int64) << 32 | form)
    reading, counts = lexicon.readings_of(doc_form & 0xFFFFFFFF)
    word = lexicon.word[reading]
    is_asked = np.zeros(lexicon.key.size, bool)
    is_asked[asked_word] = True
    kept = where(is_asked.take(word))
    pairs, place = numbered((doc_form >> 32 << 32).repeat(counts).take(kept) | word.take(kept))
    # Float32 priors add up exactly in float64, so the order of the form ids cannot matter.
    total = np.bincount(place, lexicon.prior[reading.take(kept)])
    evidence: Floats = total.take(pairs.searchsorted(asked_doc.astype(np.int64) << 32 | asked_word))
    return evidence
