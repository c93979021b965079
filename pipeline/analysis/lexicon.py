"""The distinct forms that a process has met, each analysed once and kept as array columns."""

from collections.abc import Callable, Sequence

import numpy as np

from pipeline.analysis.chars import Forms, Text
from pipeline.analysis.contract import Analyse, Readings, Traits
from pipeline.analysis.tables import Column, Numbering
from pipeline.arrays import Hashes, Ints, Strings, bounds_of, changes, run_bounds, sizes_of, spread
from pipeline.hashes import chain, hash_keys, hash_numbers, hash_spans

# An adapter's analysis of distinct runs, given their forms one run after another, and their sizes.
AnalyseRuns = Callable[["Lexicon", Ints, Ints], Sequence[Readings]]


class Lexicon:
    """Forms have readings, and a reading has a word: the id of its key."""

    def __init__(self) -> None:
        self._forms, self._words = Numbering(), Numbering()
        # By form.
        self.form_hash = self._forms.hashes
        self.first_reading, self.reading_count = Column(np.int64), Column(np.int32)
        # By reading.
        self.word, self.first_part, self.part_count = Column(np.int64), Column(np.int32), Column(np.int32)
        self.role, self.oddness = Column(np.uint8), Column(np.uint8)
        self.rarity, self.prior = Column(np.float32), Column(np.float32)
        self.grammar = Column(np.int64)
        # By part, and by word.
        self.part_word = Column(np.int64)
        self.hash, self.key = self._words.hashes, Column(object)

    def form_ids(self, hashes: Hashes, analyse_at: Callable[[Ints], Sequence[Readings]]) -> Ints:
        """The ids of forms that are given as hashes. `analyse_at` is told a place of each new one."""
        ids, new = self._forms.numbers(hashes)
        if len(new):
            self._learn(analyse_at(new), len(new))
        return ids

    def span_ids(self, text: Text, start: Ints, end: Ints, analyse: Analyse, tag: Ints | None = None) -> Ints:
        """The ids of the forms that are these spans of a text. Equal spans with different tags are different forms."""
        hashes = hash_spans(text.codes, start, end)
        return self.form_ids(
            hashes if tag is None else chain(hashes, hash_numbers(tag)),
            lambda new: analyse(
                Forms.of_spans(text, start.take(new), end.take(new), None if tag is None else tag[new])
            ),
        )

    def run_ids(self, form: Ints, first: Ints, size: Ints, analyse: AnalyseRuns) -> Ints:
        """The ids of the forms that these runs of forms make together."""
        # Mixed, since a polynomial of polynomials would not tell ab+cd from ac+bd.
        members, ends = hash_numbers(self.form_hash[form.take(spread(first, size))]), size.cumsum()
        return self.form_ids(
            hash_spans(members, ends - size, ends),
            lambda new: analyse(self, form.take(spread(first[new], size[new])), size[new]),
        )

    def word_ids(self, keys: Strings) -> Ints:
        ids, new = self._words.numbers(hash_keys(keys.tolist()))
        self.key.extend(keys.take(new), len(new))
        return ids

    @property
    def has_ambiguous_forms(self) -> bool:
        return self.word.size > self.first_reading.size

    def traits(self, readings: Ints) -> Traits:
        return Traits(self.role[readings], self.grammar[readings])

    def readings_of(self, forms: Ints) -> tuple[Ints, Ints]:
        """All readings of the forms, one form after another, and how many each has."""
        counts = self.reading_count[forms]
        return spread(self.first_reading[forms], counts), counts

    def _learn(self, pieces: Sequence[Readings], forms: int) -> None:
        first_reading, reading_count = np.zeros((2, forms), np.int32)
        for readings in pieces:
            if size := len(readings.form):
                bounds = run_bounds(changes(readings.form))
                form = readings.form.take(bounds[:-1])
                first_reading[form], reading_count[form] = bounds[:-1] + self.word.size, sizes_of(bounds)
                self._add(readings, size)
        self.first_reading.extend(first_reading, forms)
        self.reading_count.extend(reading_count, forms)

    def _add(self, readings: Readings, size: int) -> None:
        parts, first_part = len(readings.parts), self.part_word.size
        words = self.word_ids(np.concatenate((readings.key, readings.parts)) if parts else readings.key)
        self.word.extend(words[:size], size)
        for name in ("role", "grammar", "rarity", "prior", "oddness", "part_count"):
            getattr(self, name).extend(getattr(readings, name), size)
        self.first_part.extend(first_part + bounds_of(np.asarray(readings.part_count))[:-1] if parts else 0, size)
        self.part_word.extend(words[size:], parts)
