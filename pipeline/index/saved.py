"""A saved index. It reads only the terms and documents that are asked for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby

from pipeline.analysis.chars import encodable
from pipeline.arrays import Hashes, where
from pipeline.counting.counts import NO_COUNTS
from pipeline.counting.frequencies import Frequencies, repeated_terms
from pipeline.counting.layers import Layer, TermCounts, languages_in
from pipeline.index.blocks import buckets_of, unpack
from pipeline.index.database import Database
from pipeline.index.details import DATE, TITLE, DetailReader, Details
from pipeline.index.migration import format_1_details
from pipeline.index.segments import SegmentReader, segments_in
from pipeline.index.sources import stored_sources
from pipeline.options import ReadOptions
from pipeline.reading.columns import matching
from pipeline.reading.documents import Document, unknown_id
from pipeline.reading.sources import Source
from pipeline.reading.titles import titles_of
from pipeline.storage import StoredDocument, cells_named, folders_of, is_folder

_ROWS_AT_ONCE = 500


def _blobs(database: Database, slots: Sequence[int]) -> list[bytes]:
    with database.decoding():
        return [unpack(text) for (text,) in database.by_slot("texts", "text", slots)]


def _cell(columns: Mapping[str, str], name: str) -> str:
    return next((columns[found].strip() for found in matching(name, list(columns))), "")


def _as_named(details: Details, options: ReadOptions) -> Details:
    """With the title and date from the columns that the user now names, if any."""
    columns, title, date = details
    if options.title_column and columns:
        title = _cell(columns, options.title_column)
    return columns, title, _cell(columns, options.date_column) if options.date_column else date


@dataclass(frozen=True)
class _Replay:
    """One source's stored documents, as they were read."""

    database: Database
    rows: list[tuple[int, int, str, str]]  # source, slot, file and own id
    options: ReadOptions

    def __iter__(self) -> Iterator[Document]:
        database = self.database
        details_of = DetailReader(database).of if database.format > 1 else partial(format_1_details, database)
        for start in range(0, len(self.rows), _ROWS_AT_ONCE):
            _, slots, files, own_ids = zip(*self.rows[start : start + _ROWS_AT_ONCE], strict=True)
            contents = zip(files, _blobs(database, slots), own_ids, details_of(slots), strict=True)
            for file, blob, own_id, details in contents:
                yield Document(file, blob.decode(), 0, own_id, *_as_named(details, self.options))


class SavedDocuments:
    """Of a stale index, only `sources` may be used."""

    def __init__(self, database: Database, options: ReadOptions) -> None:
        self._options = options
        self._database, self._slots, self._details = database, database.order, DetailReader(database)
        self._titles: dict[int, str] = {}  # by slot

    def __len__(self) -> int:
        return len(self._slots)

    def _slots_of(self, docs: Sequence[int]) -> list[int]:
        slots: list[int] = self._slots[list(docs)].tolist()
        return slots

    @cached_property
    def segments(self) -> SegmentReader:
        return SegmentReader(self._database, segments_in(self._database), self._slots)

    @cached_property
    def languages(self) -> list[str]:
        return languages_in(self.segments.profiles)

    @cached_property
    def langs(self) -> list[str]:
        return list(map(bytes.decode, self.segments.profiles["lang"].tolist()))

    def _names(self, slots: list[int]) -> list[str]:
        return [name for (name,) in self._database.by_slot("documents", "name", slots)]

    @cached_property
    def names(self) -> list[str]:
        return self._names(self._slots.tolist())

    def names_of(self, docs: Sequence[int]) -> list[str]:
        if "names" in vars(self) or len(docs) > len(self) // 10:
            return list(map(self.names.__getitem__, docs))
        return self._names(self._slots_of(docs))

    def find(self, name: str) -> int:
        for (slot,) in self._database.rows("SELECT slot FROM documents WHERE name = ?", encodable(name)):
            with self._database.decoding():
                return int(where(self._slots == slot)[0])
        raise unknown_id(name, self.names)

    def fetch(self, docs: Sequence[int]) -> list[StoredDocument]:
        slots, langs = self._slots_of(docs), self.segments.profiles["lang"][list(docs)].tolist()
        texts = map(bytes.decode, _blobs(self._database, slots))
        return list(map(StoredDocument, texts, map(bytes.decode, langs), self._details.columns_of(slots)))

    @cached_property
    def column_names(self) -> list[str]:
        return self._details.column_names(self._slots.tolist())

    def column(self, name: str) -> list[str]:
        if is_folder(name, self.column_names):
            rows, known = self._origins(), stored_sources(self._database)
            return folders_of([known[row[0]].label for row in rows], [row[2] for row in rows])
        return cells_named(name, self.column_names, partial(self._details.column, slots=self._slots.tolist()))

    @cached_property
    def dates(self) -> list[str]:
        if self._options.date_column:
            return self.column(self._options.date_column)
        return list(map(str.strip, self._details.field(DATE, self._slots.tolist())))

    def _given_titles(self, slots: list[int]) -> list[str]:
        if self._options.title_column:
            return [_as_named(details, self._options)[1] for details in self._details.of(slots)]
        return self._details.field(TITLE, slots)

    def titles_of(self, docs: Sequence[int]) -> list[str]:
        slots = self._slots_of(docs)
        unknown = [slot for slot in slots if slot not in self._titles]
        for start in range(0, len(unknown), _ROWS_AT_ONCE):
            run = unknown[start : start + _ROWS_AT_ONCE]
            given = dict(zip(run, self._given_titles(run), strict=True))
            # Opening words are not stored, as they would add a third to the room that short documents take.
            untitled = [slot for slot, title in given.items() if not title.strip()]
            blobs = dict(zip(untitled, _blobs(self._database, untitled), strict=True))
            titles = titles_of(list(given.values()), [blobs.get(slot, b"") for slot in given])
            self._titles.update(zip(given, titles, strict=True))
        return list(map(self._titles.__getitem__, slots))

    def _origins(self, docs: Sequence[int] | None = None) -> list[tuple[int, int, str, str]]:
        slots = self._slots.tolist() if docs is None else self._slots_of(docs)
        return self._database.by_slot("documents", "source, slot, file, own_id", slots)

    def sources(self, docs: Sequence[int] | None = None) -> list[Source]:
        """The stored documents, or only some, as the sources that they came from."""
        known, runs = stored_sources(self._database), groupby(self._origins(docs), lambda row: row[0])
        with self._database.decoding():
            return [
                replace(known[number], documents=_Replay(self._database, list(run), self._options))
                for number, run in runs
            ]


class SavedIndex:
    def __init__(self, path: str, options: ReadOptions | None = None) -> None:
        """Of the `options`, the title and date columns apply."""
        self.database = Database(path)
        self.analysis, self.documents = self.database.analysis, SavedDocuments(self.database, options or ReadOptions())
        self._asked: set[Layer] = set()
        self._frequencies: dict[Layer, Frequencies] = {}

    def is_outdated(self) -> bool:
        """Whether the file has been updated or replaced since it was opened. Cheap enough to ask on each request."""
        return self.database.is_outdated()

    def counts(self, layers: tuple[Layer, ...], terms: Hashes | None) -> TermCounts:
        segments = self.documents.segments
        return TermCounts({layer: segments.counts(layer, terms) for layer in layers}, segments.profiles)

    def frequencies(self, terms: Hashes | None, plain: bool) -> Frequencies:
        """Those of at least these keyword terms, or plain words, which are in order. None stands for all.

        A command asks once, and gets just its terms. A program that asks again gets them all, kept from then on.
        """
        layer = Layer.WORDS if plain else Layer.KEYWORDS
        if layer not in self._asked:
            self._asked.add(layer)
            return self._read_frequencies(layer, terms)
        if layer not in self._frequencies:
            self._frequencies[layer] = self._read_frequencies(layer, None)
        return self._frequencies[layer]

    def _read_frequencies(self, layer: Layer, terms: Hashes | None) -> Frequencies:
        segments = self.documents.segments
        totals = Frequencies(NO_COUNTS.terms, NO_COUNTS.doc, len(self.documents), int(segments.profiles["words"].sum()))
        ranges = (repeated_terms(segments.frequencies(layer, *bucket)) for bucket in buckets_of(terms))
        return repeated_terms(totals, *ranges)
