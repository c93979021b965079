"""The public class. Each command is a method that names its steps."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

import numpy as np

from pipeline.analysis.batches import identify
from pipeline.analysis.chars import encodable
from pipeline.arrays import Flags, Hashes
from pipeline.counting.frequencies import Frequencies
from pipeline.counting.layers import LayerCounter
from pipeline.counting.passes import CountingPasses
from pipeline.errors import NothingToRead, UsageError, require
from pipeline.execution.local import LocalRunner
from pipeline.execution.runner import Ref, RowJobs, Runner
from pipeline.inputs import Inputs, Options
from pipeline.keywords.candidates import CandidateCounter, Candidates, frequencies_of
from pipeline.keywords.features import KIND_NAMES
from pipeline.keywords.passes import all_terms, corpus_frequencies, count_candidates
from pipeline.keywords.ranking import keyword_rows
from pipeline.keywords.score import KeywordOptions
from pipeline.options import DEFAULT_THRESHOLD, Analysis
from pipeline.output.results import Results
from pipeline.reading.formats import kind_of
from pipeline.reading.sources import Source, text_source
from pipeline.reporting import Reporter
from pipeline.rows import (
    ContextRow,
    DocumentRow,
    ExplainRow,
    GroupRow,
    IndexSummary,
    KeywordsRow,
    SearchRow,
    SimilarRow,
    TermRow,
    TokensRow,
)
from pipeline.selection.rows import chosen_rows
from pipeline.storage import Documents, DocumentStore, StoredDocument
from pipeline.weighting import chosen_scheme, scheme_named

# The features that need SciPy or SQLite are imported where they are used, since that takes a while.
if TYPE_CHECKING:
    from pipeline.export.matrix import Matrix
    from pipeline.index.saved import SavedIndex
    from pipeline.search.scoring import Searcher
    from pipeline.selection import Groups
    from pipeline.similarity.vectors import Vectors
    from pipeline.terms.source import TermSource

T = TypeVar("T")
Path = str | os.PathLike[str]
Texts = str | Iterable[str]  # one value of a repeatable option, or several
NEW_TEXT_ID = "text"
_DOCUMENTS_AT_ONCE = 5000


def _listed(given: Texts) -> list[str]:
    # Rows must not hold a subclass of str, such as NumPy's.
    return [encodable(str(text)) for text in ([given] if isinstance(given, str) else given)]


def _at_least_one(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise UsageError(f"--{name.replace('_', '-')} must be at least 1, not {number}")


class Corpus:
    """Documents from folders, files or saved indexes. They are read and counted when first needed, and once.

    >>> Corpus("docs/", lang="zh").keywords(top=5)
    """

    def __init__(self, *sources: Path | Iterable[Path], **options: Unpack[Options]) -> None:
        _at_least_one(jobs=options.get("jobs"))
        self._inputs, self._local = Inputs(options), LocalRunner(options.get("jobs"))
        self._cluster, self.reporter = options.get("cluster"), options.get("reporter") or Reporter()
        self._cache: dict[Any, Any] = {}
        self._making, self._is_closed = threading.RLock(), False
        groups = ([source] if isinstance(source, str | os.PathLike) else source for source in sources)
        self._inputs.add_paths((os.fspath(path) for group in groups for path in group), lambda: self._local.folder)

    @classmethod
    def from_texts(
        cls, texts: Iterable[str | None] | Mapping[Any, str], name: str | None = None, **options: Unpack[Options]
    ) -> Self:
        """From strings, a mapping of id to text, or a pandas or Polars column.

        With a `name`, indexing texts of that name again updates them, as for a folder.
        """
        corpus = cls(**options)
        corpus._inputs.given.append(text_source(texts, name))
        return corpus

    @classmethod
    def open(cls, index: Path, **options: Unpack[Options]) -> Self:
        """From a saved index, as it is now: later updates are not seen."""
        corpus = cls(**options)
        corpus._inputs.add_index(os.fspath(index))
        return corpus

    def __len__(self) -> int:
        return len(self._index().documents)

    @property
    def ids(self) -> list[str]:
        return list(self._index().documents.names)

    @property
    def problems(self) -> list[str]:
        """A message for each input that could not be read so far."""
        return self.reporter.problems

    def document(self, id: str) -> DocumentRow:
        documents = self._index().documents
        [(text, lang, columns)] = documents.fetch(docs := [documents.find(id)])
        return {"id": id, "lang": lang, "title": documents.titles_of(docs)[0], "text": text, "columns": dict(columns)}

    @property
    def analysis(self) -> Analysis:
        """How the corpus turns text into terms: its language option and word lists."""
        return self._inputs.analysis

    def check_output(self, path: Path) -> None:
        """Refuse a path that would overwrite one of the inputs."""
        self._inputs.check_output(os.fspath(path))

    def keywords(
        self,
        top: int = 10,
        *,
        scheme: str | None = None,
        plain: bool = False,
        kind: Texts = (),
        by: str | Iterable[object] | None = None,
        background: Path | None = None,
        text: str | None = None,
        where: Texts = (),
        stream: bool = False,
    ) -> Results[KeywordsRow]:
        """Each document's keywords.

        `by` is one or more columns, or a label for each document, and gives each group's keywords instead.
        `background` is an index whose document frequencies to use. `text` scores one new text against
        this corpus. With `stream`, rows are made as they are iterated or saved.
        """
        if sum(option is not None for option in (by, background, text)) > 1:
            raise UsageError("give only one of --by, --background and a text")
        against = self._background(background) if background else None
        options = self._keyword_options(top, scheme, plain, against.analysis if against else None, kind)
        if text is not None:
            return self._results("keywords", keyword_rows(*self._new_text(text, options.plain), options))
        if by is not None:
            from pipeline.terms.questions import keyword_rows_by

            if scheme:
                self.reporter.warn("--by ranks terms by keyness, so --scheme has no effect")
            return self._results("keywords", keyword_rows_by(self._term_source(options), self._groups(by, where)))
        passes = self._read(options.analysis)
        counted = count_candidates(passes, options.plain)
        if against:
            frequencies = passes.runner.share(
                self._frequencies_in(against, all_terms(counted, passes.runner).terms, options.plain)
            )
        else:
            frequencies = self._frequencies(passes, options.plain)
        ranked = self._chosen_rows(passes.documents, where, keyword_rows, counted.candidates, frequencies, options)
        return self._results("keywords", ranked, stream)

    def explain(
        self,
        terms: str | Iterable[str] = (),
        *,
        top: int = 10,
        scheme: str | None = None,
        plain: bool = False,
        text: str | None = None,
        where: Texts = (),
        stream: bool = False,
    ) -> Results[ExplainRow]:
        """The figures behind the given terms in every document, or else behind the `top` keywords."""
        from pipeline.keywords.explain import keyword_explanations, meaning_frequencies, term_rows

        options = self._keyword_options(top, scheme, plain)
        terms = _listed(terms)
        if text is not None:
            if terms:
                raise UsageError("a text's keywords are explained without terms")
            return self._results("explain", keyword_explanations(*self._new_text(text, options.plain), options))
        passes = self._read()
        scoring = (
            count_candidates(passes, options.plain).candidates,
            self._frequencies(passes, options.plain),
            options,
        )
        if not terms:
            return self._results(
                "explain", self._chosen_rows(passes.documents, where, keyword_explanations, *scoring), stream
            )
        jobs = ((batch, terms, options) for batch in scoring[0])
        df = sum(passes.runner.map(meaning_frequencies, jobs), Counter[Any]())
        return self._results(
            "explain", self._chosen_rows(passes.documents, where, term_rows, *scoring, terms, df), stream
        )

    def tokens(self, *, where: Texts = (), stream: bool = False) -> Results[TokensRow]:
        """Each document's tokens, with the terms that they count as."""
        from pipeline.analysis.listing import token_rows

        documents = self._read().documents
        return self._results(
            "tokens", self._chosen_rows(documents, where, token_rows, documents.batches, self.analysis), stream
        )

    def terms(
        self,
        top: int = 100,
        *,
        term: Texts = (),
        by: str | Iterable[object] = (),
        with_: str | None = None,
        kind: Texts = (),
        where: Texts = (),
        chart: str | None = None,
    ) -> Results[TermRow]:
        """The corpus's top terms, or only each `term` given.

        `by` compares groups or periods, and `with_` compares the documents that match a query with the rest.
        With `chart`, the results can be saved as a .png or .svg picture.
        """
        from pipeline.terms.questions import TermQuestion, term_rows

        question = TermQuestion(_listed(term), with_, chart)
        source, matching = self._term_source(self._keyword_options(top, None, False, kind=kind)), None
        groups = self._groups(
            (by if isinstance(by, str) else list(by)) or (["month"] if chart == "trend" else []), where
        )
        if with_ is not None:
            from pipeline.search.hits import matching_documents

            if not (matching := matching_documents(self._searcher(None), with_)).any():
                self.reporter.warn(f"no documents match '{with_}'")
        return self._results("terms", term_rows(source, question, groups, matching))

    def contexts(self, term: str, top: int = 100, *, skip: int = 0, where: Texts = ()) -> Results[ContextRow]:
        """Each occurrence of a term, in any inflection, with the text on its left and right."""
        from pipeline.terms.typed import contexts_of

        source = self._term_source(self._keyword_options(top, None, False))
        rows, total = contexts_of(source, encodable(term), self._selected(where), max(skip, 0))
        results = self._results("contexts", rows)
        results.total = total
        return results

    def search(self, query: str | Iterable[str], top: int = 10, *, scheme: str | None = None) -> Results[SearchRow]:
        """One query, with "phrases", -exclusions and snippets; or many, as plain text."""
        from pipeline.search.hits import search_many, search_one

        _at_least_one(top=top)
        if isinstance(query, str):
            return self._results("search", [search_one(self._searcher(scheme), self._searcher(None), query, top)])
        return self._results("search", search_many(self._searcher(scheme), list(query), top, self._local.workers))

    def similar(
        self,
        to: str | None = None,
        top: int = 10,
        *,
        text: str | None = None,
        scheme: str | None = None,
        max_terms: int | None = None,
        measure: str = "cosine",
        stream: bool = False,
    ) -> Results[SimilarRow]:
        """The nearest documents: to the one with the id `to`, to a new `text`, or else to each."""
        from pipeline.similarity.vectors import MEASURES

        _at_least_one(top=top, max_terms=max_terms)
        if to is not None and text is not None:
            raise UsageError("give --to or --text, not both")
        if measure not in MEASURES:
            raise UsageError(f"unknown measure '{measure}': choose from {', '.join(MEASURES)}")
        vectors, documents = self._vectors(scheme, max_terms), self._index().documents
        if to is None and text is None:
            runs = (slice(start, start + _DOCUMENTS_AT_ONCE) for start in range(0, len(documents), _DOCUMENTS_AT_ONCE))
            jobs = [(run, top, measure, self._local.workers) for run in runs]
            rows = RowJobs(LocalRunner(1), vectors.neighbour_rows, jobs, self.reporter, "comparing")
            return self._results("similar", rows, stream)
        doc = -1 if to is None else documents.find(to)
        document = documents.fetch([doc])[0] if text is None else StoredDocument(text, self._language_of(text), {})
        similar = vectors.neighbours(document, top, measure, but=doc)
        return self._results(
            "similar", [{"id": NEW_TEXT_ID if to is None else to, "lang": document.lang, "similar": similar}]
        )

    def groups(
        self, threshold: float = DEFAULT_THRESHOLD, top: int = 5, *, scheme: str | None = None
    ) -> Results[GroupRow]:
        """Near-duplicates and same-story groups, whose mean cosine is at least `threshold`, with `top` keywords."""
        from pipeline.similarity.groups import story_groups
        from pipeline.similarity.vectors import layers_for
        from pipeline.terms.figures import Grouping
        from pipeline.terms.source import postings_counter
        from pipeline.terms.table import group_keywords

        options = self._keyword_options(top, None, plain=False)
        if not 0 < threshold <= 1:
            raise UsageError(f"--threshold must be above 0 and at most 1, not {threshold}")
        if isinstance(index := self._index(), CountingPasses):  # one pass serves the groups and their labels
            index.count(LayerCounter(layers_for(index, chosen_scheme(scheme, "sublinear"))), postings_counter(index))
        found = story_groups(self._vectors(scheme, None).by_doc, threshold, self._local.workers)
        group_of_doc = np.full(len(index.documents), -1)
        for number, docs in enumerate(found):
            group_of_doc[docs] = number
        labels = group_keywords(self._term_source(options), Grouping.of(group_of_doc))
        rows = [
            {"group": number, "ids": index.documents.names_of(docs), "lang": lang, "keywords": keywords}
            for number, (docs, (lang, keywords)) in enumerate(zip(found, labels, strict=True), 1)
        ]
        return self._results("groups", rows)

    def index(self, output: Path, *, remove: str | Iterable[str] = ()) -> IndexSummary:
        """Create the index `output` from this corpus, or bring it up to date, and remove the given ids."""
        from pipeline.index.updating import update_index

        ids = [remove] if isinstance(remove, str) else list(remove)
        self.check_output(output)
        if kind_of(name := os.fspath(output)) or name == "-":
            raise UsageError(f"{name} would not be taken for an index; end the name with .idx")
        sources = self._inputs.sources(self.reporter)
        return update_index(name, sources, ids, self._inputs.settled, self._runner(), self.reporter)

    def matrix(self, scheme: str = "sklearn", *, max_terms: int | None = None) -> "Matrix":
        """The words' weights and counts as SciPy matrices, with the ids and the vocabulary."""
        from pipeline.export.matrix import term_matrix

        _at_least_one(max_terms=max_terms)
        return term_matrix(scheme_named(scheme), self._read(), max_terms)

    def export(
        self, output: Path, *, scheme: str | None = None, max_terms: int | None = None, replace: bool = False
    ) -> None:
        """Write the matrix to a database URL, or to a .sqlite, .npz or .parquet file. The default scheme is harman."""
        from pipeline.export.targets import export

        self.check_output(output)
        export(lambda: self.matrix(scheme or "harman", max_terms=max_terms), os.fspath(output), replace)

    def serve(self, host: str = "127.0.0.1", port: int = 8000) -> None:
        """Run the local site until interrupted."""
        for module in ("fastapi", "uvicorn"):
            require(module, "web")
        from pipeline.web.server import serve

        serve(self, host, port)

    def close(self) -> None:
        """Stop the workers and remove the temporary files now, and not when the corpus is collected."""
        self._is_closed = True
        if "cluster" in self._cache:
            self._cache["cluster"].close()
        self._cache.clear()
        self._inputs.close()
        self._local.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The steps that commands share. Each is done once.

    def _once(self, key: Any, make: Callable[[], T]) -> T:
        if key not in self._cache:
            with self._making:
                if self._is_closed:
                    raise UsageError("the corpus is closed")
                if key not in self._cache:
                    self._cache[key] = make()
        value: T = self._cache[key]
        return value

    def _runner(self) -> Runner:
        if self._cluster is None:
            return self._local
        from pipeline.execution.cluster import ClusterRunner

        return self._once("cluster", lambda: ClusterRunner(self._cluster))

    def _read(self, options: Analysis | None = None, index: "SavedIndex | None" = None) -> CountingPasses:
        """The corpus's documents, or those of an index, in batches that are ready to be counted."""

        def read() -> CountingPasses:
            sources = index.documents.sources() if index else self._inputs.sources(self.reporter)
            return CountingPasses(DocumentStore(sources, analysis, self._runner(), self.reporter), analysis)

        analysis = options or self.analysis
        return self._once(("read", index, analysis), read)

    def _index(self) -> "SavedIndex | CountingPasses":
        """A lone index answers from its stored counts; anything else is counted now."""
        given = self._inputs.given
        if len(given) != 1 or isinstance(saved := given[0], Source):
            return self._read()
        return self._once("index", lambda: self._up_to_date(saved, self._read))

    def _background(self, path: Path) -> "SavedIndex | CountingPasses":
        saved = self._once(("opened", os.fspath(path)), lambda: self._inputs.open_index(os.fspath(path)))
        analysis = self._inputs.settled(saved.database)
        return self._once(("background", saved), lambda: self._up_to_date(saved, lambda: self._read(analysis, saved)))

    def _up_to_date(self, saved: "SavedIndex", read: Callable[[], CountingPasses]) -> "SavedIndex | CountingPasses":
        path = saved.database.path
        if not len(saved.documents):
            raise NothingToRead([f"{path}: it holds no documents"])
        if not saved.database.is_stale:
            return saved
        self.reporter.warn(
            f"{path}: the analyser has changed, so its text is analysed again; `index --output {path}` saves that"
        )
        return read()

    def _frequencies(self, passes: CountingPasses, plain: bool) -> Ref:
        return self._once(
            ("frequencies", passes, plain), lambda: corpus_frequencies(count_candidates(passes, plain), passes.runner)
        )

    def _frequencies_in(self, index: "SavedIndex | CountingPasses", terms: Hashes, plain: bool) -> Frequencies:
        if not isinstance(index, CountingPasses):
            return index.frequencies(terms, plain)
        found: Frequencies = self._once(
            ("fetched", index, plain), lambda: index.runner.fetch(self._frequencies(index, plain))
        )
        return found

    def _keyword_options(
        self,
        top: int,
        scheme: str | None,
        plain: bool,
        analysis: Analysis | None = None,
        kind: Texts = (),
    ) -> KeywordOptions:
        _at_least_one(top=top)
        chosen_scheme(scheme, "salience")
        kinds = tuple(map(str.lower, _listed(kind)))
        if unknown := set(kinds) - set(KIND_NAMES):
            raise UsageError(f"unknown kind '{min(unknown)}': choose from name, noun, opinion")
        return KeywordOptions(analysis := analysis or self.analysis, top, scheme, plain or analysis.raw, kinds)

    def _language_of(self, text: str) -> str:
        """A short text may be misjudged, so the corpus's only language wins."""
        [lang], known = (
            identify([text.encode(errors="replace")], self.analysis).of_doc,
            self._index().documents.languages,
        )
        return known[0] if len(known) == 1 and len(text) < 100 else lang

    def _new_text(self, text: str, plain: bool) -> tuple[list[Candidates], list[str], Frequencies]:
        """A text as a batch of its own, with the frequencies of its terms in this corpus."""
        batch = CandidateCounter(plain).of_texts([text], [self._language_of(text)], self.analysis)
        return batch, [NEW_TEXT_ID], self._frequencies_in(self._index(), frequencies_of(batch).terms, plain)

    def _selected(self, where: Texts, documents: "Documents | None" = None) -> Flags | None:
        """The documents that --where chooses; None stands for all."""
        if not (conditions := _listed(where)):
            return None
        from pipeline.selection import select

        if not (chosen := select(documents or self._index().documents, conditions, self.reporter)).any():
            self.reporter.warn(f"no documents pass --where {' and '.join(conditions)}")
        return chosen

    def _chosen_rows(self, documents: DocumentStore, where: Texts, *rows: Any) -> RowJobs:
        return chosen_rows(documents.rows(*rows), documents, self._selected(where, documents))

    def _groups(self, by: str | Iterable[object], where: Texts) -> "Groups":
        from pipeline.terms.groupings import groups_named

        return groups_named(self._index().documents, by, self._selected(where), self.reporter)

    def _term_source(self, options: KeywordOptions) -> "TermSource":
        from pipeline.terms.source import TermSource

        # An index stores the terms of keywords, which are the plain words only under --raw.
        index = self._read() if options.plain and not self.analysis.raw else self._index()
        return TermSource(index, self._runner(), options)

    def _searcher(self, scheme: str | None) -> "Searcher":
        from pipeline.search.scoring import Searcher

        return self._once(
            ("searcher", chosen := chosen_scheme(scheme, "blended")), lambda: Searcher(self._index(), chosen)
        )

    def _vectors(self, scheme: str | None, max_terms: int | None) -> "Vectors":
        from pipeline.similarity.vectors import Vectors

        chosen = chosen_scheme(scheme, "sublinear")
        return self._once(("vectors", chosen, max_terms), lambda: Vectors(self._index(), chosen, max_terms))

    def _results(self, command: str, rows: list[Any] | RowJobs, stream: bool = False) -> Results[Any]:
        results: Results[Any] = Results(command, rows, self._inputs.check_output)
        if not stream:
            results.to_list()
        return results
