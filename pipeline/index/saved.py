"""A saved index. It reads only the terms and documents that are asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby

from pipeline.analysis.chars import encodable
from pipeline.arrays import Hashes, where
from pipeline.counting.counts import NO_COUNTS
from pipeline.counting.frequencies import Frequencies, repeated_terms
from pipeline.counting.layers import Layer, TermCounts, languages_in
from pipeline.index.blocks import buckets_of, unpack_columns, unpack_text
from pipeline.index.database import Database
from pipeline.index.segments import SegmentReader, segments_in
from pipeline.reading.documents import Document, unknown_id
from pipeline.reading.sources import Source
from pipeline.reading.titles import opening_words
from pipeline.storage import StoredDocument, cells_named, folders_of, is_folder

_ROWS_AT_ONCE = 500


class SavedDocuments:
    def __init__(self, database: Database) -> None:
        self._database, self._slots = database, database.order

    def __len__(self) -> int:
        return len(self._slots)

    @cached_property
    def segments(self) -> SegmentReader:
        return SegmentReader(self._database, segments_in(self._database), self._slots)

    @cached_property
    def languages(self) -> list[str]:
        return languages_in(self.segments.profiles)

    @cached_property
    def names(self) -> list[str]:
        return [name for (name,) in self._database.by_slot("documents", "name", self._slots.tolist())]

    def names_of(self, docs: Sequence[int]) -> list[str]:
        if "names" in vars(self) or len(docs) > len(self) // 10:
            return list(map(self.names.__getitem__, docs))
        return [name for (name,) in self._database.by_slot("documents", "name", self._slots[list(docs)].tolist())]

    def find(self, name: str) -> int:
        for (slot,) in self._database.rows("SELECT slot FROM documents WHERE name = ?", encodable(name)):
            return int(where(self._slots == slot)[0])
        raise unknown_id(name, self.names)

    def _contents(self, slots: list[int]) -> list[tuple[str, dict[str, str]]]:
        rows = self._database.by_slot("texts", "text, columns", slots)
        with self._database.plain_errors():
            return [(unpack_text(text).decode(), unpack_columns(columns)) for text, columns in rows]

    def fetch(self, docs: Sequence[int]) -> list[StoredDocument]:
        contents, langs = self._contents(self._slots[list(docs)].tolist()), self.segments.profiles["lang"][list(docs)]
        return [StoredDocument(text, lang.decode(), cells) for (text, cells), lang in zip(contents, langs, strict=True)]

    @cached_property
    def langs(self) -> list[str]:
        return list(map(bytes.decode, self.segments.profiles["lang"].tolist()))

    @cached_property
    def _columns(self) -> list[dict[str, str]]:
        rows = self._database.by_slot("texts", "columns", self._slots.tolist())
        with self._database.plain_errors():
            return [unpack_columns(columns) for (columns,) in rows]

    @cached_property
    def column_names(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self._columns)))

    def column(self, name: str) -> list[str]:
        if is_folder(name, self.column_names):
            labels = dict(self._database.rows("SELECT id, label FROM sources"))
            rows = self._database.by_slot("documents", "source, file", self._slots.tolist())
            return folders_of([labels[source] for source, _ in rows], [file for _, file in rows])
        return cells_named(name, self.column_names, lambda name: [cells.get(name, "") for cells in self._columns])

    @cached_property
    def dates(self) -> list[str]:
        return [cells.get("date", "").strip() for cells in self._columns]

    def titles_of(self, docs: Sequence[int]) -> list[str]:
        contents = self._contents(self._slots[list(docs)].tolist())
        return [cells.get("title") or opening_words(text[:600].encode()) for text, cells in contents]

    def sources(self) -> list[Source]:
        """The stored documents, as the sources that they came from."""
        known = {n: (label, key) for n, label, key in self._database.rows("SELECT id, label, key FROM sources")}
        rows = self._database.by_slot("documents", "source, slot, file, own_id", self._slots.tolist())
        return [Source(*known[n], documents=self._replay(list(run))) for n, run in groupby(rows, lambda row: row[0])]

    def _replay(self, rows: list[tuple[int, int, str, str]]) -> Iterator[Document]:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            run = rows[start : start + _ROWS_AT_ONCE]
            for (_, _, file, own_id), (text, columns) in zip(run, self._contents([row[1] for row in run]), strict=True):
                yield Document(file, text, 0, own_id, columns)


class SavedIndex:
    def __init__(self, path: str) -> None:
        self.database = Database(path)
        self.analysis, self.documents = self.database.analysis, SavedDocuments(self.database)

    def is_outdated(self) -> bool:
        """Whether the file has been updated or replaced since it was opened. Cheap enough to ask on each request."""
        return self.database.is_outdated()

    def counts(self, layers: tuple[Layer, ...], terms: Hashes | None) -> TermCounts:
        segments = self.documents.segments
        return TermCounts({layer: segments.counts(layer, terms) for layer in layers}, segments.profiles)

    def frequencies(self, terms: Hashes | None, plain: bool) -> Frequencies:
        """Those of these keyword terms, or plain words, which are in order. None stands for all."""
        segments = self.documents.segments
        ranges = [
            Frequencies(NO_COUNTS.terms, NO_COUNTS.doc, len(self.documents), int(segments.profiles["words"].sum()))
        ]
        for bucket, wanted in buckets_of(terms):
            counts = segments.bucket(Layer.WORDS if plain else Layer.KEYWORDS, bucket, wanted)
            ranges.append(Frequencies(counts.terms, counts.df))
        return repeated_terms(*ranges)
