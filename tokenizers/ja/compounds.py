"""Compounds and dates that keywords must see whole, though they were cut apart."""

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, joined_keys
from pipeline.arrays import Ints, locate, where

from ..letters import in_document, is_any


def optional_dots(tokens: Tokens, letters: Ints) -> Units:
    """The first word of リスク・マネジメント with its dot, if its document also has リスクマネジメント."""
    first = where(tokens.first_char == ord("・")) - 1
    first = first[(letters.take(first) == ord("K")) & (letters.take(first + 2) == ord("K"))]
    if len(first):
        common = where(letters == ord("K"))
        undotted = common[letters.take(common + 1) == ord("K")]
        dotted_pairs, undotted_pairs = (
            in_document(tokens, left, tokens.word.take(left), tokens.word.take(left + step))
            for left, step in ((first, 2), (undotted, 1))
        )
        first = first[locate(np.sort(undotted_pairs), dotted_pairs)[1]]
    key = tokens.lexicon.key[tokens.word.take(first)]
    return Units(first, np.full(len(first), 2), key, tokens.role.take(first), keeps_words=False)


def places(tokens: Tokens, letters: Ints) -> Units:
    """研究所 and 会議所, whose 所 is otherwise a stop word."""
    last = where(tokens.first_char == ord("所"))
    first = last[(tokens.role.take(last) == Role.STOP) & (tokens.start.take(last) == tokens.end.take(last - 1))] - 1
    first = first[is_any(letters.take(first), "nO")]
    size = np.full(len(first), 2)
    return Units(first, size, joined_keys(tokens, first, size, ""), Role.NOUN)


def dates(tokens: Tokens) -> Units:
    """天正10年 and 6世紀, which are numbers. Otherwise every history would be about its eras."""
    year = where((tokens.last_char == ord("年")) & (tokens.role <= Role.NUMBER))
    era = year[tokens.end.take(year - 1) == tokens.start.take(year)] - 1
    era = era[(tokens.role.take(era) == Role.NAME) & (tokens.end.take(era) - tokens.start.take(era) == 2)]
    century = where((tokens.first_char == ord("世")) & (tokens.last_char == ord("紀")))
    first = np.concatenate((era, century[tokens.role.take(century - 1) == Role.NUMBER] - 1))
    size = np.full(len(first), 2)
    return Units(first, size, joined_keys(tokens, first, size, ""), Role.NUMBER)
