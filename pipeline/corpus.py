"""The public class. Its methods have the commands' names."""

import codecs
import os
from collections.abc import Iterable, Mapping, Sequence
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from pipeline.errors import UsageError, require
from pipeline.jobs import keywords as keyword_jobs
from pipeline.options import DEFAULT_THRESHOLD, Intake
from pipeline.reading.formats import READERS, kind_of
from pipeline.reading.sources import text_source
from pipeline.reading.wordfiles import SynonymList, WordList, synonym_sets, word_entries
from pipeline.reporting import Reporter
from pipeline.results import Results, Row
from pipeline.rows import DocumentRow, ExplainRow, GroupRow, IndexSummary, KeywordsRow, SearchRow, SimilarRow, TokensRow
from pipeline.session import Session

if TYPE_CHECKING:
    from pipeline.ranking.matrix import Matrix

Path = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The command line's common options; docs/commands.md describes them. A list may be a file's path."""

    lang: str | None
    raw: bool
    stopwords: WordList | None
    terms: WordList | None
    synonyms: SynonymList | None
    text_column: str | Sequence[str] | None
    id_column: str | None
    encoding: str | None
    input_format: str | None
    jobs: int | None
    cluster: Any  # a Dask client, or a scheduler's address
    reporter: Reporter


def _at_least_one(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < 1:
            raise UsageError(f"--{name.replace('_', '-')} must be at least 1, not {number}")


def _intake(options: Options) -> Intake:
    if encoding := options.get("encoding"):
        try:
            "".encode(encoding := codecs.lookup(encoding).name)
        except LookupError:
            raise UsageError(f"unknown encoding '{options['encoding']}'") from None
    if (kind := options.get("input_format")) and kind not in READERS:
        raise UsageError(f"unknown input format '{kind}': choose from {', '.join(READERS)}")
    columns = options.get("text_column") or ()
    return Intake((columns,) if isinstance(columns, str) else tuple(columns), options.get("id_column"), encoding, kind)


def _session(options: Options) -> Session:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option '{min(unknown)}': choose from {', '.join(Options.__annotations__)}")
    _at_least_one(jobs=options.get("jobs"))
    lists = (options.get("stopwords"), options.get("terms"), options.get("synonyms"))
    given = {
        "lang": (options.get("lang") or "").lower(),
        "raw": options.get("raw"),
        "stopwords": word_entries(lists[0] or ()),
        "terms": word_entries(lists[1] or ()),
        "synonyms": synonym_sets(lists[2] or ()),
    }
    given = {name: value for name, value in given.items() if value}
    session = Session(
        given, _intake(options), options.get("jobs"), options.get("cluster"), options.get("reporter") or Reporter()
    )
    session.read_files += [os.fspath(own) for own in lists if isinstance(own, str | os.PathLike)]
    return session


class Corpus:
    """Documents from folders, files or saved indexes. They are read and counted when first needed, and once.

    >>> Corpus("docs/", lang="zh").keywords(top=5)
    """

    def __init__(self, *sources: Path | Iterable[Path], **options: Unpack[Options]) -> None:
        self._session = _session(options)
        groups = ([source] if isinstance(source, str | os.PathLike) else source for source in sources)
        self._session.add_paths([os.fspath(path) for group in groups for path in group])

    @classmethod
    def from_texts(
        cls, texts: Iterable[str | None] | Mapping[Any, str], name: str | None = None, **options: Unpack[Options]
    ) -> Self:
        """From strings, a mapping of id to text, or a pandas or Polars column.

        With a `name`, indexing texts of that name again updates them, as for a folder.
        """
        corpus = cls(**options)
        corpus._session.inputs.append(text_source(texts, name))
        return corpus

    @classmethod
    def open(cls, index: Path, **options: Unpack[Options]) -> Self:
        """From a saved index, as it is now: later updates are not seen."""
        corpus = cls(**options)
        corpus._session.inputs.append(corpus._session.open_index(os.fspath(index)))
        return corpus

    def __len__(self) -> int:
        return len(self._session.shelf)

    @property
    def ids(self) -> list[str]:
        return list(self._session.shelf.names)

    @property
    def problems(self) -> list[str]:
        """A message for each input that could not be read so far."""
        return self._session.reporter.problems

    def document(self, id: str) -> DocumentRow:
        shelf = self._session.shelf
        [(text, lang, columns)] = shelf.documents([shelf.find(id)])
        return {"id": id, "lang": lang, "text": text, "columns": dict(columns)}

    def check_output(self, path: Path) -> None:
        """Refuse a path that would overwrite one of the inputs."""
        self._session.check_output(os.fspath(path))

    def _results(self, command: str, rows: Any, stream: bool = False) -> Results[Row]:
        results: Results[Row] = Results(command, rows, self._session.check_output)
        if not stream:
            results.to_list()
        return results

    def keywords(
        self,
        top: int = 10,
        *,
        scheme: str | None = None,
        plain: bool = False,
        by: str | Iterable[object] | None = None,
        background: Path | None = None,
        text: str | None = None,
        stream: bool = False,
    ) -> Results[KeywordsRow]:
        """Each document's keywords.

        `by` is a column, "folder", or a label for each document, and gives each group's keywords instead.
        `background` is an index whose document frequencies to use. `text` scores one new text against
        this corpus. With `stream`, rows are made as they are iterated or saved.
        """
        _at_least_one(top=top)
        if sum(option is not None for option in (by, background, text)) > 1:
            raise UsageError("give only one of --by, --background and a text")
        asked = keyword_jobs.Asked(top, scheme, plain, os.fspath(background) if background else None, text)
        rows = (
            keyword_jobs.keywords(self._session, asked)
            if by is None
            else keyword_jobs.by_group(self._session, asked, by)
        )
        return self._results("keywords", rows, stream)

    def explain(
        self,
        terms: str | Iterable[str] = (),
        *,
        top: int = 10,
        scheme: str | None = None,
        plain: bool = False,
        text: str | None = None,
        stream: bool = False,
    ) -> Results[ExplainRow]:
        """The figures behind the given terms in every document, or else behind the `top` keywords."""
        _at_least_one(top=top)
        terms = [terms] if isinstance(terms, str) else list(terms)
        if terms and text is not None:
            raise UsageError("a text's keywords are explained without terms")
        rows = keyword_jobs.explain(self._session, keyword_jobs.Asked(top, scheme, plain, None, text), terms)
        return self._results("explain", rows, stream)

    def tokens(self, *, stream: bool = False) -> Results[TokensRow]:
        """Each document's tokens, with the terms that they count as."""
        return self._results("tokens", keyword_jobs.tokens(self._session), stream)

    def search(self, query: str | Iterable[str], top: int = 10, *, scheme: str | None = None) -> Results[SearchRow]:
        """One query, with "phrases", -exclusions and snippets; or many, as plain text."""
        from pipeline.jobs import finding

        _at_least_one(top=top)
        if isinstance(query, str):
            return self._results("search", [finding.search_one(self._session, query, top, scheme)])
        return self._results("search", finding.search_many(self._session, list(query), top, scheme))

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
        from pipeline.jobs import finding

        _at_least_one(top=top, max_terms=max_terms)
        if to is not None and text is not None:
            raise UsageError("give --to or --text, not both")
        asked = finding.Nearness(top, scheme, max_terms, measure)
        if to is None and text is None:
            return self._results("similar", finding.similar_to_each(self._session, asked), stream)
        return self._results("similar", [finding.similar_to_one(self._session, asked, to, text or "")])

    def groups(
        self, threshold: float = DEFAULT_THRESHOLD, top: int = 5, *, scheme: str | None = None
    ) -> Results[GroupRow]:
        """Near-duplicates and same-story groups, whose mean cosine is at least `threshold`, with `top` keywords."""
        from pipeline.jobs import finding

        _at_least_one(top=top)
        if not 0 < threshold <= 1:
            raise UsageError(f"--threshold must be above 0 and at most 1, not {threshold}")
        return self._results("groups", finding.groups(self._session, threshold, top, scheme))

    def index(self, output: Path, *, remove: str | Iterable[str] = ()) -> IndexSummary:
        """Create the index `output` from this corpus, or bring it up to date, and remove the given ids."""
        from pipeline.store.updating import update_index

        session, ids = self._session, [remove] if isinstance(remove, str) else list(remove)
        self.check_output(output)
        if kind_of(name := os.fspath(output)) or name == "-":
            raise UsageError(f"{name} would not be taken for an index; end the name with .idx")
        return update_index(
            os.fspath(output), session.sources(), ids, session.settled, session.runner, session.reporter
        )

    def matrix(self, scheme: str = "sklearn", *, max_terms: int | None = None) -> "Matrix":
        """The words' weights and counts as SciPy matrices, with the ids and the vocabulary."""
        from pipeline.ranking.matrix import term_matrix

        _at_least_one(max_terms=max_terms)
        return term_matrix(self._session.collection, scheme, max_terms)

    def export(
        self, output: Path, *, scheme: str | None = None, max_terms: int | None = None, replace: bool = False
    ) -> None:
        """Write the matrix to a database URL, or to a .sqlite, .npz or .parquet file. The default scheme is harman."""
        from pipeline.jobs.exporting import export

        self.check_output(output)
        export(lambda: self.matrix(scheme or "harman", max_terms=max_terms), os.fspath(output), replace)

    def serve(self, host: str = "127.0.0.1", port: int = 8000) -> None:
        """Run the local site until interrupted."""
        for module in ("fastapi", "uvicorn"):
            require(module, "web")
        from pipeline.web.server import serve

        serve(self._session, host, port)

    def close(self) -> None:
        """Stop the workers and remove the temporary files now, and not when the corpus is collected."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
