"""Placing a segmenter's tokens in the text, and mending the foreign words that it shreds."""

import numpy as np

from pipeline.analysis.contract import Cut
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Ints, where
from pipeline.text.chars import HAN, SPACE, Text

from .spaced import word_mask


def placed(text: Text, lexicon: Lexicon, start: Ints, form: Ints) -> Cut:
    """The segmenter's tokens without spaces, and with each word of a spaced script in one piece.

    A dictionary word that mixes scripts, such as T恤, stays as it was cut.
    """
    in_word, classes = word_mask(text), text.classes
    is_cut = np.zeros(len(in_word) + 1, bool)
    is_cut[start] = True
    foreign = where(in_word)
    for edge, outside in ((foreign, foreign - 1), (foreign + 1, foreign + 1)):
        is_cut[edge[classes.take(outside, mode="clip") < HAN]] = True
    is_cut[foreign[in_word.take(foreign - 1)]] = False
    spaces = where(classes == SPACE)
    is_cut[spaces] = is_cut[spaces + 1] = is_cut[-1] = True

    cuts = where(is_cut)
    kept = where(classes.take(cuts[:-1]) != SPACE)
    new_start, new_end = cuts.take(kept), cuts.take(kept + 1)
    form_at = np.full(len(in_word), -1, np.int32)
    form_at[start] = form
    new_form = form_at.take(new_start)
    is_foreign = in_word.take(new_start) & in_word.take(new_end - 1)
    redo = where((new_form < 0) | is_foreign | (lexicon.width[new_form] != new_end - new_start))
    new_form[redo] = lexicon.form_ids([text.slices(new_start[redo], new_end[redo])])
    return Cut(new_start, new_end, new_form)
