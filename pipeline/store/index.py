"""A saved index as a shelf: it reads only the terms and documents that are asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from pipeline.arrays import Hashes, where
from pipeline.counting.frequencies import Frequencies, merge_frequencies
from pipeline.counting.tally import Layer, Tally, languages_in
from pipeline.reading.documents import Document, unknown_id
from pipeline.reading.sources import Source
from pipeline.shelf import Background, Stored
from pipeline.store.blocks import buckets_of, unpack_columns, unpack_text
from pipeline.store.database import Database
from pipeline.store.segments import Reader, segments_in
from pipeline.text.chars import encodable

_ROWS_AT_ONCE = 500


class Index:
    def __init__(self, path: str) -> None:
        self.database = Database(path)
        self.analysis = self.database.analysis
        self._slots = self.database.order
        self._whole_background: Background | None = None

    def __len__(self) -> int:
        return len(self._slots)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.database, segments_in(self.database), self._slots)

    @cached_property
    def languages(self) -> list[str]:
        return languages_in(self._reader.profiles)

    @cached_property
    def names(self) -> list[str]:
        return [name for (name,) in self.database.by_slot("documents", "name", self._slots.tolist())]

    def names_of(self, docs: Sequence[int]) -> list[str]:
        if "names" in vars(self) or len(docs) > len(self) // 10:
            return list(map(self.names.__getitem__, docs))
        return [name for (name,) in self.database.by_slot("documents", "name", self._slots[list(docs)].tolist())]

    def find(self, name: str) -> int:
        for (slot,) in self.database.rows("SELECT slot FROM documents WHERE name = ?", encodable(name)):
            return int(where(self._slots == slot)[0])
        raise unknown_id(name, self.names)

    def _contents(self, slots: list[int]) -> list[tuple[str, dict[str, str]]]:
        rows = self.database.by_slot("texts", "text, columns", slots)
        with self.database.plain_errors():
            return [(unpack_text(text).decode(), unpack_columns(columns)) for text, columns in rows]

    def documents(self, docs: Sequence[int]) -> list[Stored]:
        contents, langs = (self._contents(self._slots[list(docs)].tolist()), self._reader.profiles["lang"][list(docs)])
        return [Stored(text, lang.decode(), columns) for (text, columns), lang in zip(contents, langs, strict=True)]

    def tally(self, layers: Sequence[Layer], terms: Hashes | None) -> Tally:
        return Tally({layer: self._reader.counts(layer, terms) for layer in layers}, self._reader.profiles)

    def background(self, terms: Hashes | None) -> Background:
        if self._whole_background:
            return self._whole_background
        parts = [Frequencies(np.zeros(0, np.uint64), np.zeros(0, np.int32))]
        for bucket, own in buckets_of(terms):
            layers = (self._reader.bucket(layer, bucket, own) for layer in (Layer.WORDS, Layer.PHRASES))
            parts.append(merge_frequencies(*(Frequencies(c.terms, c.df) for c in layers)).without_singles())
        found = Frequencies(np.concatenate([part.terms for part in parts]), np.concatenate([part.df for part in parts]))
        background = Background(found, len(self), float(self._reader.profiles["words"].mean()))
        if terms is None:
            self._whole_background = background
        return background

    def sources(self) -> list[Source]:
        """The stored documents, as the sources that they came from."""
        known = {
            number: (label, key) for number, label, key in self.database.rows("SELECT id, label, key FROM sources")
        }
        rows = self.database.by_slot("documents", "source, slot, file, own_id", self._slots.tolist())
        return [
            Source(*known[number], documents=self._replay(list(own)))
            for number, own in groupby(rows, lambda row: row[0])
        ]

    def _replay(self, rows: list[tuple[int, int, str, str]]) -> Iterator[Document]:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            own = rows[start : start + _ROWS_AT_ONCE]
            for (_, _, file, own_id), (text, columns) in zip(own, self._contents([row[1] for row in own]), strict=True):
                yield Document(file, text, 0, own_id, columns)
