"""Documents that were read and wait in batches, with their ids, languages and columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, groupby, pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from pipeline.analysis.batches import identify
from pipeline.analysis.languages import named, settled
from pipeline.arrays import bounds_of
from pipeline.errors import NothingToRead, UsageError
from pipeline.execution.runner import Ref, RowJobs, Runner
from pipeline.options import Analysis
from pipeline.reading.catalog import read_sources
from pipeline.reading.columns import folded, matching
from pipeline.reading.documents import Batch, Listing, own_ids, printed_names, unknown_id
from pipeline.reading.sources import Source
from pipeline.reading.titles import titles_of
from pipeline.reporting import Reporter

FOLDER = "folder"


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

    @property
    def langs(self) -> list[str]:
        """Each document's language. `languages` has the distinct ones."""

    @property
    def dates(self) -> list[str]:
        """Each document's date as it is written, or an empty string."""

    @property
    def column_names(self) -> list[str]: ...

    def column(self, name: str) -> list[str]:
        """Each document's value in a table column, or its folder."""

    def names_of(self, docs: Sequence[int]) -> list[str]: ...

    def titles_of(self, docs: Sequence[int]) -> list[str]:
        """Each one's own title, or else its opening words, on one line."""

    def find(self, name: str) -> int: ...

    def fetch(self, docs: Sequence[int]) -> list[StoredDocument]: ...


def _identify(analysis: Analysis, batch: Batch, listing: Listing) -> None:
    listing.languages = identify(batch.blobs, analysis)
    batch.langs = listing.languages.of_doc


def _with_langs(batch: Batch, langs: list[str]) -> Batch:
    return replace(batch, langs=langs)


def cells_named(name: str, names: Sequence[str], cells_of: Callable[[str], list[str]]) -> list[str]:
    """Each document's value in a column, which different files may spell differently."""
    if not (spellings := matching(name, names)):
        raise UsageError(f"no column matches '{name}'; choose from {', '.join(map(repr, [*names, FOLDER]))}")
    spellings += [other for other in names if other not in spellings and folded(other) == folded(name)]
    cells = cells_of(spellings[0])
    for spelling in spellings[1:]:
        others = cells_of(spelling)
        if not any(cell and other for cell, other in zip(cells, others, strict=True)):  # else a column of its own
            cells = [cell or other for cell, other in zip(cells, others, strict=True)]
    return list(map(str.strip, cells))


def is_folder(name: str, names: Sequence[str]) -> bool:
    return folded(name) == FOLDER and not matching(name, names)


def folders_of(labels: Sequence[str], files: Sequence[str]) -> list[str]:
    """Each document's folder, under its source's label where there are several sources."""
    is_one = len(set(labels)) == 1
    folders = (file.rpartition("/")[0] for file in files)
    return [f if is_one and f else f"{label}/{f}".rstrip("/") for label, f in zip(labels, folders, strict=True)]


def titles_in(batch: Batch) -> list[str]:
    return titles_of(batch.titles, batch.blobs)


def _dates_in(batch: Batch) -> list[str]:
    return list(map(str.strip, batch.dates))


def _column_names_in(batch: Batch) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(batch.columns)))


def _cells_in(batch: Batch, name: str) -> list[str]:
    return [columns.get(name, "") for columns in batch.columns]


class DocumentStore:
    def __init__(self, sources: Sequence[Source], analysis: Analysis, runner: Runner, reporter: Reporter) -> None:
        """Reads the sources, and finds each document's language."""
        self.runner, self.reporter = runner, reporter
        read = read_sources(sources, runner, reporter, partial(_identify, analysis))
        listings = [listing for source in read for _, listing in source.batches]
        self.batches: list[Ref] = [ref for source in read for ref, _ in source.batches]
        self.bounds = bounds_of([len(listing.files) for listing in listings])
        self.spans = [slice(*span) for span in pairwise(self.bounds.tolist())]
        self._files, self._labels, self.langs, ids = list[str](), list[str](), list[str](), list[str]()
        for entry in filter(lambda entry: entry.batches, read):
            self._files += (files := entry.column("files"))
            self._labels += [entry.source.label] * len(files)
            ids += own_ids(files, entry.column("rows"), entry.column("ids"))
            verdicts = np.concatenate([listing.languages.verdicts for _, listing in entry.batches])
            self.langs += named(settled(verdicts, files))
        if not ids:
            raise NothingToRead(reporter.problems)
        self.names, self.languages = printed_names(self._labels, self._files, ids), sorted(set(self.langs))
        found = list(zip(self.spans, (listing.languages for listing in listings), strict=True))
        reporter.unsupported(
            {self.names[s.start + doc]: name for s, of in found for doc, name in of.unsupported.items()}
        )
        self._correct_langs([lang for _, guessed in found for lang in guessed.of_doc])

    def _correct_langs(self, guessed: list[str]) -> None:
        """In the batches where the documents around one have overruled its own guess."""
        numbers = [number for number, span in enumerate(self.spans) if guessed[span] != self.langs[span]]
        jobs = [(self.batches[number], self.langs[self.spans[number]]) for number in numbers]
        for number, batch in zip(numbers, self.runner.keep_each(_with_langs, jobs), strict=True):
            self.batches[number] = batch

    def identify_as(self, whole: Documents, docs: Sequence[int]) -> None:
        """Take the ids and languages that these documents have in a larger corpus, where others bore on them."""
        guessed, self.langs = self.langs, list(map(whole.langs.__getitem__, docs))
        self.names, self.languages = whole.names_of(docs), sorted(set(self.langs))
        self._correct_langs(guessed)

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

    def _gathered(self, of_batch: Callable[..., list[str]], *shared: Any) -> list[str]:
        return list(chain.from_iterable(self.runner.map(of_batch, ((ref, *shared) for ref in self.batches))))

    @cached_property
    def _titles(self) -> list[str]:
        return self._gathered(titles_in)

    def titles_of(self, docs: Sequence[int]) -> list[str]:
        return list(map(self._titles.__getitem__, docs))

    @cached_property
    def dates(self) -> list[str]:
        return self._gathered(_dates_in)

    @cached_property
    def column_names(self) -> list[str]:
        return list(dict.fromkeys(self._gathered(_column_names_in)))

    def column(self, name: str) -> list[str]:
        if is_folder(name, self.column_names):
            return folders_of(self._labels, self._files)
        return cells_named(name, self.column_names, partial(self._gathered, _cells_in))

    def rows(self, make_rows: Callable[..., Iterable[Any]], per_batch: Sequence[Ref], *shared: Any) -> RowJobs:
        """The rows of `make_rows(a batch's value, its ids, *shared)`, batch after batch."""
        jobs = [(value, self.names[span], *shared) for value, span in zip(per_batch, self.spans, strict=True)]
        return RowJobs(self.runner, make_rows, jobs, self.reporter, "scoring")
