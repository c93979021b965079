"""The tokens of some documents in one language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Adapter
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Hashes, Ints, owners, spread, where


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
        has_parts = where(counts > 0)
        counts = counts.take(has_parts)
        parts = lexicon.part_word[spread(lexicon.first_part[reading.take(has_parts)], counts)]
        start, end, form = cut
        edges = (texts[1].codes.take(start), texts[1].codes.take(end - 1))
        start, end = start.astype(np.int32), end.astype(np.int32)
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

    def merged(self, first: Ints, size: Ints, inside: Ints) -> tuple["Tokens", Ints]:
        """Each run as one token, with the tokens `inside` the runs as sub-words. Also gives the new tokens' places."""
        stays, last = np.ones(len(self.doc), bool), first + size - 1
        stays[spread(first + 1, size - 1)] = False
        kept, place = where(stays), stays.cumsum(dtype=np.int32) - 1
        names = ("start", "end", "doc", "form", "reading", "word", "role", "first_char", "last_char")
        tokens = replace(
            self,
            **{name: getattr(self, name).take(kept) for name in names},
            part_token=place.take(np.concatenate((self.part_token, inside))),
            part_word=np.concatenate((self.part_word, self.word.take(inside))),
        )
        run = place.take(first)
        tokens.end[run], tokens.last_char[run] = self.end.take(last), self.last_char.take(last)
        if self.spans is not None:
            tokens.spans = self.spans.take(kept, axis=1)
            tokens.spans[1, run] = self.spans[1].take(last)
        return tokens, run

    def with_parts(self, kept: Flags) -> "Tokens":
        """Only these sub-words, and none that repeats its own token."""
        kept = kept & (self.part_word != self.word.take(self.part_token))
        return replace(self, part_token=self.part_token[kept], part_word=self.part_word[kept])

    def possible_words(self, token: Ints) -> tuple[Ints, Ints]:
        """Tokens, repeated, with each word that they can be: the chosen one and their other readings."""
        if not (lexicon := self.lexicon).has_ambiguous_forms:
            return token, self.word.take(token)
        # A token that the user's lists rewrote has only the word that they gave it.
        is_open = lexicon.reading_count[self.form.take(token)] > 1
        is_open &= lexicon.word[self.reading.take(token)] == self.word.take(token)
        open_token = token.compress(is_open)
        option, counts = lexicon.readings_of(self.form.take(open_token))
        owner, word = open_token.take(owners(counts)), lexicon.word[option]
        other = (word != self.word.take(owner)) & (lexicon.role[option] >= Role.NUMBER)
        return np.concatenate((token, owner[other])), np.concatenate((self.word.take(token), word[other]))
