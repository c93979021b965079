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
    is_spaced, is_space, inner = classes < HAN, classes == SPACE, is_cut[1:-1]
    inner |= (in_word[1:] & is_spaced[:-1]) | (in_word[:-1] & is_spaced[1:])
    inner &= ~(in_word[1:] & in_word[:-1])
    inner |= is_space[1:] | is_space[:-1]
    is_cut[0] = is_cut[-1] = True
    return where(is_cut[:-1] & ~is_space), where(is_cut[1:] & ~is_space) + 1
