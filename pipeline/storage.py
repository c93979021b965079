"""Documents that were read and wait in batches, with their ids, languages and columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Protocol

from pipeline.analysis.batches import identify
from pipeline.arrays import bounds_of
from pipeline.errors import NothingToRead, UsageError
from pipeline.execution.runner import Ref, RowJobs, Runner
from pipeline.options import Analysis
from pipeline.reading.catalog import read_sources
from pipeline.reading.columns import matching
from pipeline.reading.documents import Batch, Listing, own_ids, printed_names, unknown_id
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter

_FOLDER_COLUMN = "folder"


class StoredDocument(NamedTuple):
    text: str
    lang: str
    columns: Mapping[str, str]


class Documents(Protocol):
    """Documents, numbered from 0 in input order: those of a saved index, or a `DocumentStore`."""

    def __len__(self) -> int: ...

    @property
    def names(self) -> list[str]: ...

    @property
    def languages(self) -> list[str]: ...

    def names_of(self, docs: Sequence[int]) -> list[str]: ...

    def find(self, name: str) -> int: ...

    def fetch(self, docs: Sequence[int]) -> list[StoredDocument]: ...


def _identify(analysis: Analysis, batch: Batch, listing: Listing) -> None:
    found = identify(batch.blobs, analysis)
    batch.langs = listing.langs = found.of_doc
    listing.unsupported = found.unsupported


def _column(batch: Batch, name: str) -> tuple[list[str], list[str | None]]:
    names = list(dict.fromkeys(key for columns in batch.columns for key in columns))
    wanted = matching(name, names)
    return names, [next((columns[key].strip() for key in wanted if key in columns), None) for columns in batch.columns]


class DocumentStore:
    def __init__(self, sources: Sequence[Source], analysis: Analysis, runner: Runner, reporter: Reporter) -> None:
        """Reads the sources, and finds each document's language."""
        self.runner, self.reporter = runner, reporter
        read = read_sources(sources, runner, reporter, partial(_identify, analysis))
        listings = [listing for source in read for _, listing in source.batches]
        self.batches: list[Ref] = [ref for source in read for ref, _ in source.batches]
        self.bounds = bounds_of([len(listing.files) for listing in listings])
        self.spans = [slice(*span) for span in pairwise(self.bounds.tolist())]
        self._files = [file for listing in listings for file in listing.files]
        self._labels = [entry.source.label for entry in read for _ in entry.column("files")]
        ids = [name for source in read for name in own_ids(*map(source.column, ("files", "rows", "ids")))]
        self.names = printed_names(self._labels, self._files, ids)
        self.langs = [lang for listing in listings for lang in listing.langs]
        self.languages = sorted(set(self.langs))
        found = zip(self.spans, listings, strict=True)
        reporter.unsupported(
            {self.names[s.start + doc]: name for s, of in found for doc, name in of.unsupported.items()}
        )
        if not self.names:
            raise NothingToRead(reporter.problems)

    def __len__(self) -> int:
        return len(self.names)

    def names_of(self, docs: Sequence[int]) -> list[str]:
        return list(map(self.names.__getitem__, docs))

    @cached_property
    def _doc_of_name(self) -> dict[str, int]:
        return {name: doc for doc, name in enumerate(self.names)}

    def find(self, name: str) -> int:
        if name not in self._doc_of_name:
            raise unknown_id(name, self.names)
        return self._doc_of_name[name]

    def fetch(self, docs: Sequence[int]) -> list[StoredDocument]:
        found = {}
        for number, wanted in groupby(sorted(docs), lambda doc: int(self.bounds.searchsorted(doc, "right")) - 1):
            batch: Batch = self.runner.fetch(self.batches[number])
            for doc in wanted:
                place = doc - self.spans[number].start
                found[doc] = StoredDocument(batch.blobs[place].decode(), batch.langs[place], batch.columns[place])
        return [found[doc] for doc in docs]

    def column(self, name: str) -> list[str]:
        """Each document's value in a table column, or its folder."""
        found = list(self.runner.map(_column, ((ref, name) for ref in self.batches)))
        values = [value for _, of_batch in found for value in of_batch]
        if any(value is not None for value in values):
            return [value or "" for value in values]
        if name.casefold() == _FOLDER_COLUMN:
            is_one = len(set(self._labels)) == 1
            folders = (file.rpartition("/")[0] for file in self._files)
            return [
                (f if is_one and f else f"{label}/{f}".rstrip("/"))
                for label, f in zip(self._labels, folders, strict=True)
            ]
        names = dict.fromkeys([*(key for names, _ in found for key in names), _FOLDER_COLUMN])
        raise UsageError(f"no column matches --by '{name}'; choose from {', '.join(map(repr, names))}")

    def rows(self, make_rows: Callable[..., Iterable[Any]], per_batch: Sequence[Ref], *shared: Any) -> RowJobs:
        """The rows of `make_rows(a batch's value, its ids, *shared)`, batch after batch."""
        jobs = [(value, self.names[span], *shared) for value, span in zip(per_batch, self.spans, strict=True)]
        return RowJobs(self.runner, make_rows, jobs, self.reporter, "scoring")
