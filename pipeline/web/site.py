"""What the pages and the JSON API show."""

import dataclasses
from collections.abc import Mapping

from typing_extensions import TypedDict

from pipeline.jobs import finding, keywords
from pipeline.options import DEFAULT_THRESHOLD, Intake
from pipeline.ranking.marking import marks_in, merged_spans
from pipeline.reading.sources import text_source
from pipeline.reporting import Reporter
from pipeline.results import Results
from pipeline.rows import ExplainRow, GroupRow, KeywordsRow, Neighbour, SearchRow, Span
from pipeline.session import Session
from pipeline.shelf import Stored
from pipeline.text.chars import encodable

LONGEST_TEXT = 200_000  # characters that a page shows and analyses
# Grouping compares every pair, so the overview takes only this much of a large corpus.
_OVERVIEW_DOCUMENTS, _OVERVIEW_CHARS = 5000, 5_000_000


class Overview(TypedDict):
    documents: int
    covered: int
    terms: list[KeywordsRow]  # by language
    groups: list[GroupRow]
    last: list[KeywordsRow]


class DocumentView(TypedDict):
    id: str
    lang: str
    text: str
    is_cut: bool
    columns: Mapping[str, str]
    highlights: list[Span]
    keywords: list[ExplainRow]
    similar: list[Neighbour]


class _Silent(Reporter):
    """Reading the corpus has already reported all there is to say of its documents."""

    def warn(self, message: str) -> None:
        pass


class Site:
    """Everything slow happens when it is made, so that requests only read."""

    def __init__(self, session: Session) -> None:
        self._session, self._shelf = session, session.shelf
        self._shelf.background(None)
        finding.searcher(session, None).load()
        finding.vectors(session)
        self.overview = self._overview()
        self.document(self.overview["last"][0]["id"])  # loads the dictionaries

    def _overview(self) -> Overview:
        texts: dict[str, str] = {}
        docs, size = range(len(self._shelf))[::-1][:_OVERVIEW_DOCUMENTS], 0
        for start in range(0, len(docs), 100):
            own = docs[start : start + 100]
            for name, stored in zip(self._shelf.names_of(own), self._shelf.documents(own), strict=True):
                if size < _OVERVIEW_CHARS:
                    texts[name] = stored.text[:LONGEST_TEXT]
                    size += len(texts[name])
        sample = Session(
            dataclasses.asdict(self._session.analysis), Intake(), self._session.local.workers, None, _Silent()
        )
        sample.inputs.append(text_source(dict(reversed(texts.items())), None))
        try:
            rows: Results[KeywordsRow] = Results("keywords", keywords.keywords(sample, keywords.Asked(5)))
            return {
                "documents": len(self._shelf),
                "covered": len(texts),
                "terms": keywords.by_group(
                    sample, keywords.Asked(60 // len(sample.collection.languages)), sample.collection.langs
                ),
                "groups": finding.groups(sample, DEFAULT_THRESHOLD, 5, None)[:20],
                "last": rows[::-1][:12],
            }
        finally:
            sample.close()

    def search(self, query: str, top: int) -> SearchRow:
        return finding.search_one(self._session, query, top, None)

    def term(self, term: str, top: int) -> SearchRow:
        """The documents that hold a term, each with the term in context."""
        return self.search('"{}"'.format(term.replace('"', " ")), top)

    def document(self, name: str) -> DocumentView:
        doc = self._shelf.find(name)
        return self._view(name, self._shelf.documents([doc])[0], doc)

    def text(self, text: str) -> DocumentView:
        text = encodable(text)
        return self._view(keywords.NEW_TEXT_ID, Stored(text, self._session.language_of(text), {}), -1)

    def _view(self, name: str, whole: Stored, doc: int) -> DocumentView:
        shown = whole._replace(text=whole.text[:LONGEST_TEXT])
        rows: Results[ExplainRow] = Results(
            "explain", keywords.explain(self._session, keywords.Asked(10, text=shown.text), [])
        )
        [marks] = marks_in([shown], self._session.analysis, phrases=[row["term"] for row in rows])
        return {
            "id": name,
            "lang": shown.lang,
            "text": shown.text,
            "is_cut": len(whole.text) > LONGEST_TEXT,
            "columns": shown.columns,
            "highlights": merged_spans(marks),
            "keywords": [row | {"id": name} for row in rows],
            "similar": finding.neighbours(self._session, finding.Nearness(6), shown, doc),
        }
