"""Compounds that keywords must see whole, though they were cut apart."""

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, joined_keys
from pipeline.arrays import Ints, where
from pipeline.hashes import chain, hash_numbers

from ..letters import is_any


def optional_dots(tokens: Tokens, letters: Ints) -> Units:
    """The first word of リスク・マネジメント with its dot, if its document also has リスクマネジメント."""
    first = where(tokens.first_char == ord("・")) - 1
    first = first[(letters.take(first) == ord("K")) & (letters.take(first + 2) == ord("K"))]
    if len(first):
        common = where(letters == ord("K"))
        undotted = common[letters.take(common + 1) == ord("K")]
        dotted_pairs, undotted_pairs = (
            chain(
                hash_numbers(tokens.doc.take(left).astype(np.int64) << 32 | tokens.word.take(left)),
                hash_numbers(tokens.word.take(left + step)),
            )
            for left, step in ((first, 2), (undotted, 1))
        )
        first = first[np.isin(dotted_pairs.view(np.int64), undotted_pairs.view(np.int64))]
    key = tokens.lexicon.key[tokens.word.take(first)]
    return Units(first, np.full(len(first), 2), key, tokens.role.take(first), keeps_words=False)


def places(tokens: Tokens, letters: Ints) -> Units:
    """研究所 and 会議所, whose 所 is otherwise a stop word."""
    last = where(tokens.first_char == ord("所"))
    first = last[(tokens.role.take(last) == Role.STOP) & (tokens.start.take(last) == tokens.end.take(last - 1))] - 1
    first = first[is_any(letters.take(first), "nO")]
    size = np.full(len(first), 2)
    return Units(first, size, joined_keys(tokens, first, size, ""), Role.NOUN)
