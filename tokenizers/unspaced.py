"""Mending the foreign words that a Chinese or Japanese segmenter shreds."""

import numpy as np

from pipeline.analysis.chars import HAN, SPACE, Text
from pipeline.arrays import Ints, where

from .spaced import word_mask


def mended(text: Text, start: Ints) -> tuple[Ints, Ints]:
    """The spans of the tokens that start at these offsets, less spaces, with each foreign word in one piece.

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
    return cuts.take(kept), cuts.take(kept + 1)
