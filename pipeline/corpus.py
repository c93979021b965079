"""The public class. Each command is a method that names its steps."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from pipeline.analysis.chars import encodable
from pipeline.arguments import NEW_TEXT_ID, Path, Texts, at_least_one, keyword_options, listed
from pipeline.errors import UsageError, require
from pipeline.keywords.passes import count_candidates
from pipeline.keywords.ranking import keyword_rows
from pipeline.options import DEFAULT_THRESHOLD
from pipeline.output.results import Results
from pipeline.reading.formats import kind_of
from pipeline.reading.sources import Source
from pipeline.rows import (
    ContextRow,
    DocumentRow,
    ExplainRow,
    GroupRow,
    IndexSummary,
    KeywordsRow,
    ListedDocument,
    SearchRow,
    SimilarRow,
    Summary,
    TermRow,
    TokensRow,
)
from pipeline.steps import Steps, described
from pipeline.weighting import chosen_scheme, scheme_named

# The features that need SciPy or SQLite are imported where they are used, since that takes a while.
if TYPE_CHECKING:
    from pipeline.export.matrix import Matrix


class Corpus(Steps):
    """Documents from folders, files or saved indexes. They are read and counted when first needed, and once.

    >>> Corpus("docs/", lang="zh").keywords(top=5)
    """

    def document(self, id: str) -> DocumentRow:
        documents = self._index().documents
        [(text, lang, columns)] = documents.fetch(docs := [documents.find(id)])
        return {"id": id, "lang": lang, "title": documents.titles_of(docs)[0], "text": text, "columns": dict(columns)}

    def documents(self, top: int = 100, *, skip: int = 0, where: Texts = ()) -> Results[ListedDocument]:
        """The documents' ids, titles, languages and dates, in input order."""
        from pipeline.summary import listed_documents

        rows, total = listed_documents(self._index().documents, self._selected(where), slice(skip, skip + top))
        return self._results("documents", rows, total=total)

    def summary(self, *, where: Texts = ()) -> Summary:
        """How many documents there are: in all, and by language, period and the values of each short column."""
        from pipeline.summary import summary_of

        return summary_of(self._index().documents, self._selected(where), self.reporter)

    def indexed(self) -> Self:
        """The same documents in an index, a temporary one if need be, which answers many small questions fastest."""
        given = self._inputs.given
        if len(given) == 1 and not isinstance(given[0], Source) and not given[0].database.is_stale:
            return self
        self.index(path := os.path.join(self._local.folder, f"{os.urandom(6).hex()}.idx"))
        corpus = self.open(path, reporter=self.reporter, jobs=self._options.get("jobs"))
        corpus.source_names = self.source_names
        return corpus

    @described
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
        learn: "Path | Corpus | None" = None,
        tag_column: str | None = None,
        known_tags: bool = False,
        min_score: float | None = None,
        stream: bool = False,
    ) -> Results[KeywordsRow]:
        """Each document's keywords.

        `by` is one or more columns, or a label for each document, and gives each group's keywords instead.
        `background` is an index whose document frequencies to use. `text` scores one new text against
        this corpus. `learn` is a source or corpus of tagged examples, and gives tags like theirs instead.
        With `stream`, rows are made as they are iterated or saved.
        """
        if learn is not None or tag_column or known_tags:
            from pipeline.learning.questions import tag_question

            question = tag_question(
                top, known_tags, min_score, scheme=scheme, plain=plain, kind=kind, by=by, background=background
            )
            return self._tags(question, learn, tag_column, text, where, stream)
        if by is not None and min_score is not None:
            raise UsageError("--min-score does not go with --by")
        if sum(option is not None for option in (by, background, text)) > 1:
            raise UsageError("give only one of --by, --background and a text")
        against = self._background(background) if background else None
        options = keyword_options(against.analysis if against else self.analysis, top, scheme, plain, kind, min_score)
        if text is not None:
            return self._results("keywords", keyword_rows(*self._new_text(text, options.plain), options))
        if by is not None:
            from pipeline.terms.questions import keyword_rows_by

            if scheme:
                self.reporter.warn("--by ranks terms by keyness, so --scheme has no effect")
            return self._results("keywords", keyword_rows_by(self._term_source(options), self._groups(by, where)))
        return self._results("keywords", self._keyword_rows(options, where, against), stream)

    def explain(
        self,
        terms: str | Iterable[str] = (),
        *,
        top: int = 10,
        scheme: str | None = None,
        plain: bool = False,
        text: str | None = None,
        id: str | None = None,
        where: Texts = (),
        learn: "Path | Corpus | None" = None,
        tag_column: str | None = None,
        known_tags: bool = False,
        min_score: float | None = None,
        stream: bool = False,
    ) -> Results[ExplainRow]:
        """The figures behind the given terms in every document, or else behind the `top` keywords or tags.

        With a new `text`, or one document's `id`, only its keywords are explained.
        """
        from pipeline.keywords.explain import keyword_explanations, meaning_frequencies, term_rows

        if learn is not None or tag_column or known_tags:
            from pipeline.learning.questions import tag_question

            question = tag_question(top, known_tags, min_score, listed(terms), scheme=scheme, plain=plain)
            return self._tags(question, learn, tag_column, text, where, stream)
        options = keyword_options(self.analysis, top, scheme, plain, min_score=min_score)
        terms = listed(terms)
        if text is not None or id is not None:
            if terms:
                raise UsageError("one text's keywords are explained without terms")
            one = self._new_text(text, options.plain) if text is not None else self._stored_text(str(id), options.plain)
            return self._results("explain", keyword_explanations(*one, options))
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

    @described
    def terms(
        self,
        top: int | None = None,
        *,
        term: Texts = (),
        by: str | Iterable[object] = (),
        with_: str | None = None,
        kind: Texts = (),
        where: Texts = (),
        chart: str | None = None,
    ) -> Results[TermRow]:
        """The corpus's top terms, or only each `term` given. `top` is 100, or as many as suit the `chart`.

        `by` compares groups or periods, and `with_` compares the documents that match a query with the rest.
        With `chart`, the results can be saved as a .png or .svg picture.
        """
        from pipeline.terms.questions import TermQuestion, term_rows

        question, by = TermQuestion(listed(term), with_, chart), by if isinstance(by, str) else list(by)
        options = keyword_options(self.analysis, question.default_top(bool(by)) if top is None else top, kind=kind)
        source, matching = self._term_source(options), None
        groups = self._groups(by or (["month"] if chart == "trend" else []), where)
        if with_ is not None:
            from pipeline.search.hits import matching_documents

            source.count_with((searcher := self._searcher(None)).layers)
            if not (matching := matching_documents(searcher, with_)).any():
                self.reporter.warn(f"no documents match '{with_}'")
        return self._results("terms", term_rows(source, question, groups, matching))

    @described
    def contexts(self, term: str, top: int = 100, *, skip: int = 0, where: Texts = ()) -> Results[ContextRow]:
        """Each occurrence of a term, in any inflection, with the text on its left and right."""
        from pipeline.terms.typed import contexts_of

        source = self._term_source(keyword_options(self.analysis, top))
        rows, total = contexts_of(source, encodable(term), self._selected(where), max(skip, 0))
        return self._results("contexts", rows, total=total)

    @described
    def search(
        self,
        query: Texts,
        top: int = 10,
        *,
        skip: int = 0,
        where: Texts = (),
        scheme: str | None = None,
        estimate: bool = False,
    ) -> Results[SearchRow]:
        """One query, with "phrases", -exclusions and snippets; or many, as plain text. `skip` turns the page.

        Counting a phrase's matches takes reading them. With `estimate`, only a sample is read beyond the page.
        """
        from pipeline.search.hits import Page, search_many, search_one

        at_least_one(top=top)
        if skip < 0:
            raise UsageError(f"--skip must be at least 0, not {skip}")
        searcher, page = self._searcher(scheme), Page(top, int(skip), self._selected(where), estimate)
        if isinstance(query, str):
            return self._results("search", [search_one(searcher, self._searcher(None), str(query), page)])
        return self._results("search", search_many(searcher, listed(query), page))

    @described
    def similar(
        self,
        to: Texts | None = None,
        top: int = 10,
        *,
        text: str | None = None,
        min_score: float | None = None,
        where: Texts = (),
        scheme: str | None = None,
        max_terms: int | None = None,
        measure: str = "cosine",
        stream: bool = False,
    ) -> Results[SimilarRow]:
        """The nearest documents: to each one with an id in `to`, to a new `text`, or else to every one."""
        from pipeline.similarity.neighbours import NeighbourOptions, Neighbours

        at_least_one(top=top, max_terms=max_terms)
        if to is not None and text is not None:
            raise UsageError("give --to or --text, not both")
        options = NeighbourOptions(top, measure, min_score or 0)
        neighbours = Neighbours(self._vectors(scheme, max_terms), options, self._selected(where))
        if text is not None:
            return self._results("similar", [neighbours.of_text(NEW_TEXT_ID, text, self._language_of(text))])
        if to is not None:
            return self._results("similar", list(map(neighbours.of_document, listed(to))))
        return self._results("similar", neighbours.of_all(self._local.workers, self.reporter), stream)

    @described
    def groups(
        self, threshold: float = DEFAULT_THRESHOLD, top: int = 5, *, where: Texts = (), scheme: str | None = None
    ) -> Results[GroupRow]:
        """Near-duplicates and same-story groups, whose mean cosine is at least `threshold`, with `top` keywords."""
        from pipeline.similarity.stories import story_rows
        from pipeline.similarity.vectors import layers_for

        options = keyword_options(self.analysis, top)
        if not 0 < threshold <= 1:
            raise UsageError(f"--threshold must be above 0 and at most 1, not {threshold}")
        terms = self._term_source(options)
        terms.count_with(layers_for(terms.index, chosen_scheme(scheme, "sublinear")))
        vectors = self._vectors(scheme, None)
        return self._results(
            "groups", story_rows(vectors, terms, threshold, self._selected(where), self._local.workers)
        )

    def index(self, output: Path, *, remove: Texts = (), remove_source: Path | Iterable[Path] = ()) -> IndexSummary:
        """Create the index `output` from this corpus, or bring it up to date, and remove the given ids and sources."""
        from pipeline.index.updating import update_index

        ids = [remove] if isinstance(remove, str) else list(remove)
        paths = [remove_source] if isinstance(remove_source, str | os.PathLike) else remove_source
        self.check_output(output)
        if kind_of(name := os.fspath(output)) or name == "-":
            raise UsageError(f"{name} would not be taken for an index; end the name with .idx")
        sources = self._inputs.sources(self.reporter)
        doomed = [os.fspath(path) for path in paths]
        return update_index(name, sources, ids, self._inputs.settled, self._runner(), self.reporter, doomed)

    def matrix(self, scheme: str = "sklearn", *, max_terms: int | None = None) -> "Matrix":
        """The words' weights and counts as SciPy matrices, with the ids and the vocabulary."""
        from pipeline.export.matrix import term_matrix

        at_least_one(max_terms=max_terms)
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
