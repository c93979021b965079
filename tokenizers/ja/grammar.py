"""What a reading's `grammar` holds: flags, a letter for the patterns of names, one for opinions, and a context id."""

import numpy as np

from pipeline.arrays import Ints

STEM, PREFIX, SUFFIX, NUMERAL, COUNTER, ADJECTIVAL = (1 << bit for bit in range(6))
DENIED = 1 << 6  # by its prefix: 不親切
ATTRIBUTIVE = 1 << 7  # an opinion that describes the noun after it
NAME_LETTER, OPINION_LETTER, CONTEXT_ID = 8, 16, 24  # the bit at which each starts


def packed(flags: Ints | int, name_letter: Ints, opinion_letter: Ints, context_id: Ints | int = 0) -> Ints:
    grammar: Ints = flags | name_letter << NAME_LETTER | opinion_letter << OPINION_LETTER
    grammar |= np.asarray(context_id, np.int64) << CONTEXT_ID
    return grammar
