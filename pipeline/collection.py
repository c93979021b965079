"""Documents that were read into batches, and the counting passes over them, each made once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from pipeline.analysis.languages import Share, identify, load_adapters, shares
from pipeline.arrays import Hashes, bounds_of
from pipeline.counting.frequencies import Frequencies, joined_frequencies, merge_frequencies
from pipeline.counting.tally import Layer, Tally, merge_tallies, tally_of, tally_texts
from pipeline.errors import NothingToRead, UsageError
from pipeline.options import Analysis
from pipeline.reading.catalog import read_sources, size_of
from pipeline.reading.columns import matching
from pipeline.reading.documents import Batch, Listing, own_ids, printed_names, unknown_id
from pipeline.reading.sources import Source
from pipeline.reporting import Reporter
from pipeline.running.runner import Ref, Runner, kept_result
from pipeline.scoring.scores import Scoring
from pipeline.scoring.sheets import Sheet, frequencies_of, joined_sheets, sheet_of
from pipeline.shelf import Background, Shelf, Stored

_FOLDER_COLUMN = "folder"
_FEW_TERMS = 2000
_MOST_RANGES = 8


class Weighing(NamedTuple):
    """The arguments of the scoring pass."""

    sheets: list[Ref]
    frequencies: Ref
    scoring: Scoring


class _Counted(NamedTuple):
    sheets: list[Ref]
    frequencies: list[Ref]  # of consecutive ranges of terms
    words: int


def _identify(analysis: Analysis, batch: Batch, listing: Listing) -> None:
    found = identify(batch.blobs, analysis)
    batch.langs = listing.langs = found.of_doc
    listing.unsupported = found.unsupported


def _make_sheets(batch: Batch, analysis: Analysis, ranges: int, layers: Sequence[Layer]) -> Iterator[tuple[Any, int]]:
    """The sheets, the tally of any `layers`, and the document frequencies in ranges of terms."""
    sections: list[Sheet] = []

    def with_sheet(share: Share) -> Share:
        sections.append(sheet_of(share))
        return share

    tally = tally_of(map(with_sheet, shares(batch.texts, batch.langs, analysis)), batch.langs, layers)
    sheets = joined_sheets(sections)
    yield sheets, sum(sheet.words for sheet in sheets)
    yield tally, 0
    yield from ((own, 0) for own in frequencies_of(sheets).split(ranges))


def _make_tally(batch: Batch, analysis: Analysis, layers: Sequence[Layer]) -> Iterator[tuple[Tally, None]]:
    yield tally_texts(batch.texts, batch.langs, analysis, layers), None


def _stored(batch: Batch, docs: list[int]) -> list[Stored]:
    return [Stored(batch.blobs[doc].decode(), batch.langs[doc], batch.columns[doc]) for doc in docs]


def _column(batch: Batch, name: str) -> tuple[list[str], list[str | None]]:
    names = list(dict.fromkeys(own for columns in batch.columns for own in columns))
    wanted = matching(name, names)
    return names, [next((columns[own].strip() for own in wanted if own in columns), None) for columns in batch.columns]


class Collection:
    def __init__(self, sources: Sequence[Source], analysis: Analysis, runner: Runner, reporter: Reporter) -> None:
        self.analysis, self.runner, self._reporter = analysis, runner, reporter
        runner.expect(size_of(sources))
        runner.warm_up(load_adapters, [analysis.lang], analysis)
        self._shelves = read_sources(sources, runner, reporter, partial(_identify, analysis))
        batches = [batch for shelf in self._shelves for batch in shelf.batches]
        self.batches: list[Ref] = [ref for ref, _ in batches]
        self._bounds = bounds_of([len(listing.files) for _, listing in batches])
        self.spans: list[tuple[int, int]] = list(pairwise(self._bounds.tolist()))
        self._files: list[str] = [file for _, listing in batches for file in listing.files]
        self._labels = [shelf.source.label for shelf in self._shelves for _ in shelf.column("files")]
        self.names = printed_names(
            self._labels,
            self._files,
            [own for s in self._shelves for own in own_ids(*map(s.column, ("files", "rows", "ids")))],
        )
        self.langs: list[str] = [lang for _, listing in batches for lang in listing.langs]
        self.languages = sorted(set(self.langs))
        self._tallies: dict[frozenset[Layer], list[Ref]] = {}
        reporter.unsupported(
            {
                self.names[start + doc]: language
                for (start, _), (_, listing) in zip(self.spans, batches, strict=True)
                for doc, language in listing.unsupported.items()
            }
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

    def documents(self, docs: Sequence[int]) -> list[Stored]:
        found: dict[int, Stored] = {}
        for number, group in groupby(sorted(docs), lambda doc: int(self._bounds.searchsorted(doc, "right")) - 1):
            own, start = list(group), self.spans[number][0]
            found.update(
                zip(own, _stored(self.runner.fetch(self.batches[number]), [doc - start for doc in own]), strict=True)
            )
        return [found[doc] for doc in docs]

    def column(self, name: str) -> list[str]:
        """Each document's value in a table column, or its folder."""
        found = list(self.runner.map(_column, ((ref, name) for ref in self.batches)))
        values = [value for _, own in found for value in own]
        if any(value is not None for value in values):
            return [value or "" for value in values]
        if name.casefold() == _FOLDER_COLUMN:
            is_one = len(set(self._labels)) == 1
            folders = (file.rpartition("/")[0] for file in self._files)
            return [
                (f if is_one and f else f"{label}/{f}".rstrip("/"))
                for label, f in zip(self._labels, folders, strict=True)
            ]
        names = dict.fromkeys([*(own for names, _ in found for own in names), _FOLDER_COLUMN])
        raise UsageError(f"no column matches --by '{name}'; choose from {', '.join(map(repr, names))}")

    def _count(self, function: Callable[..., Any], *shared: Any) -> Iterable[list[tuple[Ref, Any]]]:
        kept = self.runner.keep(function, ((ref, *shared) for ref in self.batches))
        return self._reporter.track(kept, len(self.batches), "counting")

    @cached_property
    def _counted(self) -> _Counted:
        return self._count_for_keywords(())

    def count_together(self, layers: Sequence[Layer]) -> None:
        """Cut the text once for a job that will need both keywords and the tally of these layers."""
        if "_counted" not in vars(self) and not self._tallies:
            self._counted = self._count_for_keywords(layers)

    def _count_for_keywords(self, layers: Sequence[Layer]) -> _Counted:
        # Each range of terms is merged apart, so that no worker has to hold them all.
        ranges = min(self.runner.workers, _MOST_RANGES) if len(self.batches) > _MOST_RANGES else 1
        kept = list(self._count(_make_sheets, self.analysis, ranges, layers))
        sheets, tallies, *columns = map(list, zip(*([ref for ref, _ in own] for own in kept), strict=True))
        if layers:
            self._tallies[frozenset(layers)] = tallies
        return _Counted(sheets, self.runner.reduce(merge_frequencies, columns), sum(own[0][1] for own in kept))

    @cached_property
    def _repeated(self) -> Ref:
        jobs = ((Frequencies.without_singles, ref) for ref in self._counted.frequencies)
        ranges = [kept[0][0] for kept in self.runner.keep(kept_result, jobs)]
        [[(ref, _)]] = self.runner.keep(kept_result, [(joined_frequencies, *ranges)])
        return self.runner.share(ref)

    def weighing(self, scheme: str | None, plain: bool, against: Shelf | None = None) -> Weighing:
        if against is None:
            frequencies, documents, mean = self._repeated, len(self), self._counted.words / len(self)
        else:
            own = joined_frequencies(*map(self.runner.fetch, self._counted.frequencies))
            found, documents, mean = against.background(own.terms)
            frequencies = self.runner.share(found)
        scoring = Scoring(self.analysis, scheme, plain or self.analysis.raw, documents, mean)
        return Weighing(self._counted.sheets, frequencies, scoring)

    def background(self, terms: Hashes | None) -> Background:
        return Background(self.runner.fetch(self._repeated), len(self), self._counted.words / len(self))

    def tally(self, layers: Sequence[Layer], terms: Hashes | None) -> Tally:
        made = next((own for own in self._tallies if own >= set(layers)), None)
        if made is None:
            made = frozenset(layers)
            self._tallies[made] = [kept[0][0] for kept in self._count(_make_tally, self.analysis, layers)]
        refs = self._tallies[made]
        if terms is not None and len(terms) < _FEW_TERMS:
            return merge_tallies(list(self.runner.map(Tally.only, ((ref, layers, terms) for ref in refs))))
        return merge_tallies([self.runner.fetch(ref).only(layers, None) for ref in refs])
