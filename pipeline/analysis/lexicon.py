"""The distinct forms that a process has met, each analysed once and kept as array columns."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count, islice
from typing import Any

import numpy as np

from pipeline.analysis.contract import ReadingFields, Traits
from pipeline.arrays import Hashes, Ints, bounds_of, examples_of, spread, where
from pipeline.hashes import hash_keys, hash_spans, slots_of
from pipeline.text.chars import Text

_RECENT_BITS = 19
_FORMS_AT_ONCE = 1000  # their readings stay in the processor's cache until they become columns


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

    def __init__(self, analyse: Callable[[str], Sequence[ReadingFields]]) -> None:
        self._analyse = analyse
        self._forms, self._keys = Numbering(), Numbering()
        self.forms, self.keys = self._forms.strings, self._keys.strings
        self._recent_hash, self._recent_form = (
            np.zeros(1 << _RECENT_BITS, np.uint64),
            np.zeros(1 << _RECENT_BITS, np.int32),
        )
        # By form.
        self.first_reading, self.reading_count = Column(np.int32), Column(np.int32)
        # By reading.
        self.word, self.first_part, self.part_count = (Column(np.int32) for _ in range(3))
        self.role, self.oddness = Column(np.uint8), Column(np.uint8)
        self.rarity, self.prior = Column(np.float32), Column(np.float32)
        self.grammar = Column(np.int64)
        # By part, and by word.
        self.part_word = Column(np.int32)
        self.hash = Column(np.uint64)

    def form_ids(self, forms: Sequence[str]) -> Ints:
        ids = self._forms.ids(forms)
        new = self._forms.take_new()
        for start in range(0, len(new), _FORMS_AT_ONCE):
            self._learn(new[start : start + _FORMS_AT_ONCE])
        return ids

    def hashed_form_ids(self, hashes: Hashes, forms_at: Callable[[Ints], list[str]]) -> Ints:
        """The ids of forms that are given as hashes, which is several times faster than as strings.

        Each slot of a table remembers the last hash that fell into it. `forms_at` spells out the rest.
        """
        slot = slots_of(hashes, _RECENT_BITS)
        ids = self._recent_form.take(slot)
        missed = where(self._recent_hash.take(slot) != hashes)
        if len(missed):
            example, kind = examples_of(hashes.take(missed))
            example = missed.take(example)
            found = self.form_ids(forms_at(example))
            ids[missed] = found.take(kind)
            self._recent_hash[slot.take(example)] = hashes.take(example)
            # Of several hashes with one slot, the id must be that of the hash that stayed.
            stayed = self._recent_hash.take(slot.take(example)) == hashes.take(example)
            self._recent_form[slot.take(example[stayed])] = found[stayed]
        return ids

    def span_ids(self, text: Text, start: Ints, end: Ints) -> Ints:
        """The ids of the forms that are these spans of a text."""
        return self.hashed_form_ids(hash_spans(text.codes, start, end), lambda at: text.slices(start[at], end[at]))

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
        self.first_reading.extend(bounds_of(counts)[:-1] + self.word.size)
        self.reading_count.extend(counts)
        keys, roles, rarities, parts, grammars, priors, oddnesses = zip(*chain.from_iterable(readings), strict=True)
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
