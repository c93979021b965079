"""The distinct forms that a process has met, each analysed once and kept as array columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, islice
from typing import Any

import numpy as np

from pipeline.analysis.contract import Reading, Traits
from pipeline.arrays import Ints, bounds_of, spread
from pipeline.hashes import hash_keys


class Column:
    """An array that grows at its end. Rows past the last one added are unset."""

    def __init__(self, dtype: Any) -> None:
        self.values = np.empty(256, dtype)
        self.size = 0

    def extend(self, values: Any) -> None:
        end = self.size + len(values)
        if end > len(self.values):
            self.values = np.resize(self.values, 2 * end)
        self.values[self.size : end] = values
        self.size = end

    def __getitem__(self, rows: Ints) -> Ints:
        return self.values.take(rows)


class Numbering:
    """Strings numbered in order of arrival."""

    def __init__(self) -> None:
        self.strings: list[str] = []
        self._ids: defaultdict[str, int] = defaultdict(count().__next__)

    def ids(self, strings: Sequence[str]) -> Ints:
        return np.fromiter(map(self._ids.__getitem__, strings), np.int32, len(strings))

    def take_new(self) -> list[str]:
        """The strings that arrived since the last call."""
        new = list(islice(reversed(self._ids), len(self._ids) - len(self.strings)))[::-1]
        self.strings += new
        return new


class Lexicon:
    """Forms have readings, and a reading has a word: the id of its key."""

    def __init__(self, analyse: Callable[[str], Sequence[Reading]], width: Callable[[str], int]) -> None:
        self._analyse, self._width = analyse, width
        self._forms, self._keys = Numbering(), Numbering()
        self.forms, self.keys = self._forms.strings, self._keys.strings
        # By form.
        self.width, self.first_reading, self.reading_count = (Column(np.int32) for _ in range(3))
        # By reading.
        self.word, self.first_part, self.part_count = (Column(np.int32) for _ in range(3))
        self.role, self.oddness = Column(np.uint8), Column(np.uint8)
        self.rarity, self.prior = Column(np.float32), Column(np.float32)
        self.grammar = Column(np.int64)
        # By part, and by word.
        self.part_word = Column(np.int32)
        self.hash = Column(np.uint64)

    def form_ids(self, pieces: Iterable[Sequence[str]]) -> Ints:
        """The ids of forms that come in pieces; short lists of strings stay in the processor's cache."""
        ids = np.concatenate([np.zeros(0, np.int32), *map(self._forms.ids, pieces)])
        if new := self._forms.take_new():
            self._learn(new)
        return ids

    def word_ids(self, keys: Sequence[str]) -> Ints:
        ids = self._keys.ids(keys)
        self.hash.extend(hash_keys(self._keys.take_new()))
        return ids

    def traits(self, readings: Ints) -> Traits:
        return Traits(self.role[readings], self.grammar[readings])

    def readings_of(self, forms: Ints) -> tuple[Ints, Ints]:
        """All readings of the forms, one form after another, and how many each has."""
        counts = self.reading_count[forms]
        return spread(self.first_reading[forms], counts), counts

    def _learn(self, forms: list[str]) -> None:
        readings = list(map(self._analyse, forms))
        counts = list(map(len, readings))
        self.width.extend(list(map(self._width, forms)))
        self.first_reading.extend(bounds_of(counts)[:-1] + self.word.size)
        self.reading_count.extend(counts)
        keys, roles, rarities, parts, grammars, priors, oddnesses = zip(
            *chain.from_iterable(readings), strict=True
        )
        self.word.extend(self.word_ids(keys))
        self.role.extend(np.frombuffer(bytes(roles), np.uint8))
        self.rarity.extend(rarities)
        self.grammar.extend(grammars)
        self.prior.extend(priors)
        self.oddness.extend(oddnesses)
        counts = list(map(len, parts))
        self.first_part.extend(bounds_of(counts)[:-1] + self.part_word.size)
        self.part_count.extend(counts)
        self.part_word.extend(self.word_ids(list(chain.from_iterable(parts))))
