"""The tokens of some documents in one language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.analysis.contract import Role
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, Hashes, Ints, bounds_of, owners, spread
from pipeline.text.chars import Text


@dataclass
class Tokens:
    """Arrays with one element per token, apart from those named `part_`, which list sub-words."""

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
    part_token: Ints
    part_word: Ints
    spans: Ints | None = None  # start and end in the original document, as two rows, if asked for

    @classmethod
    def of_readings(
        cls, lexicon: Lexicon, texts: tuple[Text, Text], cut: Sequence[Ints], doc: Ints, reading: Ints
    ) -> "Tokens":
        counts = lexicon.part_count[reading]
        has_parts = counts.nonzero()[0]
        counts = counts.take(has_parts)
        parts = lexicon.part_word[spread(lexicon.first_part[reading.take(has_parts)], counts)]
        start, end, form = (column.astype(np.int32, copy=False) for column in cut)
        word, role = lexicon.word[reading], lexicon.role[reading]
        return cls(
            lexicon, *texts, start, end, doc, form, reading, word, role, has_parts.repeat(counts), parts
        )

    @classmethod
    def joined(cls, pieces: Sequence["Tokens"]) -> "Tokens":
        if len(pieces) == 1:
            return pieces[0]
        chars = bounds_of([len(piece.text.string) for piece in pieces]).tolist()
        tokens = bounds_of([len(piece.doc) for piece in pieces]).tolist()

        def column(name: str, shifts: Sequence[int] = (0,) * len(pieces)) -> Ints:
            return np.concatenate(
                [getattr(p, name) + by for p, by in zip(pieces, shifts, strict=False)], axis=-1
            )

        text = Text("".join(piece.text.string for piece in pieces))
        is_folded = any(piece.folded is not piece.text for piece in pieces)
        return cls(
            pieces[0].lexicon,
            text,
            Text("".join(piece.folded.string for piece in pieces)) if is_folded else text,
            column("start", chars),
            column("end", chars),
            column("doc"),
            column("form"),
            column("reading"),
            column("word"),
            column("role"),
            column("part_token", tokens),
            column("part_word"),
            None if pieces[0].spans is None else column("spans"),
        )

    @cached_property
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
