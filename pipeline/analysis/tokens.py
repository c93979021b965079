"""The tokens of some documents in one language."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Adapter, Role
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, Hashes, Ints, owners, spread


@dataclass
class Tokens:
    """Arrays with one element per token, apart from those named `part_`, which list sub-words."""

    adapter: Adapter
    lexicon: Lexicon
    text: Text  # cleaned, as keywords are shown
    folded: Text  # the same length, as it was cut
    start: Ints
    end: Ints
    doc: Ints
    form: Ints
    reading: Ints
    word: Ints
    role: Ints
    first_char: Ints
    last_char: Ints
    part_token: Ints
    part_word: Ints
    spans: Ints | None = None  # start and end in the original document, as two rows, if asked for

    @classmethod
    def of_readings(
        cls, adapter: Adapter, lexicon: Lexicon, texts: tuple[Text, Text], cut: Sequence[Ints], doc: Ints, reading: Ints
    ) -> "Tokens":
        counts = lexicon.part_count[reading]
        has_parts = counts.nonzero()[0]
        counts = counts.take(has_parts)
        parts = lexicon.part_word[spread(lexicon.first_part[reading.take(has_parts)], counts)]
        start, end, form = (column.astype(np.int32, copy=False) for column in cut)
        edges = (texts[1].codes.take(start), texts[1].codes.take(end - 1))
        word, role = lexicon.word[reading], lexicon.role[reading]
        columns = (start, end, doc, form, reading, word, role, *edges, has_parts.repeat(counts), parts)
        return cls(adapter, lexicon, *texts, *columns)

    @property
    def is_word(self) -> Flags:
        flags: Flags = self.role >= Role.NUMBER
        return flags

    @property
    def hashes(self) -> Hashes:
        return self.lexicon.hash[self.word]

    def doc_bounds(self, documents: int) -> Ints:
        return self.doc.searchsorted(np.arange(documents + 1, dtype=np.int32))

    def possible_words(self, token: Ints) -> tuple[Ints, Ints]:
        """Tokens, repeated, with each word that they can be: the chosen one and their other readings."""
        lexicon = self.lexicon
        # A token that the user's lists rewrote has only the word that they gave it.
        is_open = lexicon.reading_count[self.form.take(token)] > 1
        is_open &= lexicon.word[self.reading.take(token)] == self.word.take(token)
        open_token = token.compress(is_open)
        option, counts = lexicon.readings_of(self.form.take(open_token))
        owner, word = open_token.take(owners(counts)), lexicon.word[option]
        other = (word != self.word.take(owner)) & (lexicon.role[option] >= Role.NUMBER)
        return np.concatenate((token, owner[other])), np.concatenate((self.word.take(token), word[other]))
