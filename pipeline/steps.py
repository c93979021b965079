"""The base of `Corpus`: opening and closing, and the steps that commands share and need not repeat."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from pipeline.analysis.chars import encodable
from pipeline.arguments import NEW_TEXT_ID, Path, Texts, at_least_one, language_of, listed
from pipeline.arrays import Flags, Hashes
from pipeline.counting.frequencies import Frequencies
from pipeline.counting.passes import CountingPasses
from pipeline.errors import NothingToRead, UsageError
from pipeline.execution.local import LocalRunner
from pipeline.execution.runner import Ref, RowJobs, Runner
from pipeline.inputs import Inputs, Options
from pipeline.keywords.candidates import CandidateCounter, Candidates, terms_and_lines
from pipeline.keywords.passes import all_terms, corpus_frequencies, count_candidates
from pipeline.keywords.ranking import keyword_rows
from pipeline.keywords.score import KeywordOptions
from pipeline.options import Analysis
from pipeline.output.question import Question
from pipeline.output.results import Results
from pipeline.reading.sources import Source, text_source
from pipeline.reporting import Reporter
from pipeline.rows import KeywordsRow
from pipeline.selection.rows import chosen_rows
from pipeline.storage import Documents, DocumentStore
from pipeline.weighting import chosen_scheme

# The features that need SciPy or SQLite are imported where they are used, since that takes a while.
if TYPE_CHECKING:
    from pipeline.index.saved import SavedIndex
    from pipeline.learning.fitting import Fit
    from pipeline.learning.questions import TagQuestion
    from pipeline.search.scoring import Searcher
    from pipeline.selection.grouping import Groups
    from pipeline.similarity.vectors import Vectors
    from pipeline.terms.source import TermSource

T = TypeVar("T")
S = TypeVar("S", bound="Steps")
P = ParamSpec("P")
# A text as a batch of its own, with the frequencies of its terms in the corpus.
OneText = tuple[list[Candidates], list[str], Frequencies]


def described(command: Callable[Concatenate[S, P], Results[T]]) -> Callable[Concatenate[S, P], Results[T]]:
    """Lets a command's results know what was asked, for their report or picture."""

    @wraps(command)
    def run(corpus: S, /, *arguments: P.args, **named: P.kwargs) -> Results[T]:
        results = command(corpus, *arguments, **named)
        results.question = Question(corpus.source_names, corpus._options, command, arguments, named)
        return results

    return run


class Steps:
    def __init__(self, *sources: Path | Iterable[Path], **options: Unpack[Options]) -> None:
        at_least_one(jobs=options.get("jobs"))
        self._options, self._inputs, self._local = options, Inputs(options), LocalRunner(options.get("jobs"))
        self._cluster, self.reporter = options.get("cluster"), options.get("reporter") or Reporter()
        self._caller_index: Any = None  # of a pandas column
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
        corpus._caller_index = getattr(texts, "index", None) if hasattr(texts, "iloc") else None
        return corpus

    @classmethod
    def open(cls, index: Path, **options: Unpack[Options]) -> Self:
        """From a saved index, as it is now: later updates are not seen."""
        corpus = cls(**options)
        corpus._inputs.add_index(os.fspath(index))
        return corpus

    def latest(self) -> Self:
        """This corpus, or a new one if an index of its has been updated since it was opened."""
        given = self._inputs.given
        if all(isinstance(source, Source) or not source.is_outdated() for source in given):
            return self
        corpus = type(self)(**self._options)
        for source in given:
            if isinstance(source, Source):
                corpus._inputs.given.append(source)
            else:
                corpus._inputs.add_index(source.database.path)
        return corpus

    def check_output(self, path: Path) -> None:
        """Refuse a path that would overwrite one of the inputs."""
        self._inputs.check_output(os.fspath(path))

    def __len__(self) -> int:
        return len(self._index().documents)

    @property
    def ids(self) -> list[str]:
        return list(self._index().documents.names)

    @property
    def problems(self) -> list[str]:
        """A message for each input that could not be read so far."""
        return self.reporter.problems

    @property
    def analysis(self) -> Analysis:
        """How the corpus turns text into terms: its language option and word lists."""
        return self._inputs.analysis

    @cached_property
    def source_names(self) -> list[str]:
        """Without their folders, since they are shown in pages that are sent to others."""
        paths = (given.label if isinstance(given, Source) else given.database.path for given in self._inputs.given)
        return [encodable(os.path.basename(os.path.abspath(path))) for path in paths]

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

    def _read_some(self, index: "SavedIndex", docs: list[int]) -> CountingPasses:
        """Not kept, since a program may try many choices."""
        documents = DocumentStore(index.documents.sources(docs), self.analysis, self._runner(), self.reporter)
        documents.identify_as(index.documents, docs)
        return CountingPasses(documents, self.analysis)

    def _index(self) -> "SavedIndex | CountingPasses":
        """A lone index answers from its stored counts; anything else is counted now."""
        given = self._inputs.given
        if len(given) != 1 or isinstance(saved := given[0], Source):
            return self._read()
        return self._once(
            "index", lambda: self._read() if self._inputs.splits(saved) else self._up_to_date(saved, self._read)
        )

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

    def _keyword_rows(
        self, options: KeywordOptions, where: Texts, background: "SavedIndex | CountingPasses | None"
    ) -> RowJobs | list[KeywordsRow]:
        """The main job: read, tokenize and count, gather document frequencies, then weigh and rank."""
        index = self._index() if (where := listed(where)) and not background else None
        # An index has the document frequencies, so only the chosen documents need be cut.
        if index and not isinstance(index, CountingPasses) and (chosen := self._selected(where)) is not None:
            if not chosen.any():
                return []
            passes, background, where = self._read_some(index, chosen.nonzero()[0].tolist()), index, []
        else:
            passes = self._read(options.analysis)
        counted = count_candidates(passes, options.plain)
        if background:
            terms = all_terms(counted, passes.runner).terms
            frequencies = passes.runner.share(self._frequencies_in(background, terms, options.plain))
        else:
            frequencies = self._frequencies(passes, options.plain)
        return self._chosen_rows(passes.documents, where, keyword_rows, counted.candidates, frequencies, options)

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

    def _language_of(self, text: str) -> str:
        """A short text may be misjudged, so the corpus's only language wins."""
        lang, known = language_of(text, self.analysis, self.reporter), self._index().documents.languages
        return known[0] if len(known) == 1 and len(text) < 100 else lang

    def _one_text(self, name: str, text: str, lang: str, plain: bool) -> OneText:
        batch = CandidateCounter(plain).of_texts([text], [lang], self.analysis)
        return batch, [name], self._frequencies_in(self._index(), terms_and_lines(batch), plain)

    def _new_text(self, text: str, plain: bool) -> OneText:
        return self._one_text(NEW_TEXT_ID, text, self._language_of(text), plain)

    def _stored_text(self, name: str, plain: bool) -> OneText:
        documents = self._index().documents
        [(text, lang, _)] = documents.fetch([documents.find(name)])
        return self._one_text(name, text, lang, plain)

    def _fit(self, learn: "Path | Steps", tag_column: str | None) -> "Fit":
        """A corpus of examples keeps its own fit, so that it can serve many others."""
        from pipeline.learning.fitting import fit

        analysis = self.analysis
        if isinstance(learn, Steps):
            self._inputs.protect(learn._inputs)
            return learn._once(("fit", analysis, tag_column), lambda: fit(learn._read(analysis), tag_column))

        def read_and_fit() -> "Fit":
            sources = self._inputs.examples(os.fspath(learn), lambda: self._local.folder, self.reporter)
            documents = DocumentStore(sources, analysis, self._runner(), self.reporter)
            return fit(CountingPasses(documents, analysis), tag_column)

        return self._once(("fit", os.fspath(learn), tag_column), read_and_fit)

    def _tags(
        self,
        question: "TagQuestion",
        learn: "Path | Steps | None",
        tag_column: str | None,
        text: str | None,
        where: Texts,
        stream: bool,
    ) -> Results[Any]:
        if learn is None:
            raise UsageError("--tag-column and --known-tags go with --learn, which names the tagged examples")
        fit = self._fit(learn, tag_column)
        if text is not None:
            results = self._results(question.layout, question.rows(*self._new_text(text, False), fit.tagger))
        else:
            passes = self._read()
            scoring = count_candidates(passes).candidates, self._frequencies(passes, False)
            tagger = self._once(("shared", fit), lambda: passes.runner.share(fit.tagger))
            rows = self._chosen_rows(passes.documents, where, question.rows, *scoring, tagger)
            results = self._results(question.layout, rows, stream)
        results.quality = fit.quality(question.choice)
        return results

    def _selected(self, where: Texts, documents: "Documents | None" = None) -> Flags | None:
        """The documents that --where chooses; None stands for all."""
        if not (conditions := listed(where)):
            return None
        from pipeline.selection.conditions import select

        if not (chosen := select(documents or self._index().documents, conditions, self.reporter)).any():
            self.reporter.warn(f"no documents pass the test {' and '.join(conditions)}")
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

    def _results(
        self, command: str, rows: list[Any] | RowJobs, stream: bool = False, total: int | None = None
    ) -> Results[Any]:
        results: Results[Any] = Results(command, rows, self._inputs.check_output)
        results.total = total
        if self._caller_index is not None and len(ids := self._index().documents.names) == len(self._caller_index):
            results.caller_index = ids, self._caller_index
        if not stream:
            results.to_list()
        return results
