"""What the pages and the JSON API show."""

import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING

from typing_extensions import TypedDict

from pipeline.analysis.chars import encodable
from pipeline.reporting import Reporter
from pipeline.rows import ExplainRow, GroupRow, KeywordsRow, Neighbour, SearchRow, SimilarRow, Span
from pipeline.search.marking import marks_in, merged_spans
from pipeline.storage import StoredDocument

if TYPE_CHECKING:
    from pipeline.corpus import Corpus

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

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus, self.overview = corpus, _overview(corpus)
        self.document(self.overview["last"][0]["id"])  # loads the dictionaries and the counts

    def search(self, query: str, top: int) -> SearchRow:
        return self._corpus.search(query, top)[0]

    def term(self, term: str, top: int) -> SearchRow:
        """The documents that hold a term, each with the term in context."""
        return self.search('"{}"'.format(term.replace('"', " ")), top)

    def document(self, name: str) -> DocumentView:
        document = self._corpus.document(name)
        return self._view(document["text"], document["columns"], self._corpus.similar(name, 6)[0])

    def text(self, text: str) -> DocumentView:
        return self._view(text := encodable(text), {}, self._corpus.similar(text=text, top=6)[0])

    def _view(self, text: str, columns: Mapping[str, str], similar: SimilarRow) -> DocumentView:
        shown = StoredDocument(text[:LONGEST_TEXT], similar["lang"], columns)
        rows = self._corpus.explain(text=shown.text)
        [marks] = marks_in([shown], self._corpus.analysis, phrases=[row["term"] for row in rows])
        return {
            "id": similar["id"],
            "lang": shown.lang,
            "text": shown.text,
            "is_cut": len(text) > LONGEST_TEXT,
            "columns": columns,
            "highlights": merged_spans(marks),
            "keywords": [row | {"id": similar["id"]} for row in rows],
            "similar": similar["similar"],
        }


def _overview(corpus: "Corpus") -> Overview:
    texts, size = dict[str, str](), 0
    for name in corpus.ids[::-1][:_OVERVIEW_DOCUMENTS]:
        if size < _OVERVIEW_CHARS:
            texts[name] = corpus.document(name)["text"][:LONGEST_TEXT]
            size += len(texts[name])
    with corpus.from_texts(
        dict(reversed(texts.items())), reporter=_Silent(), **dataclasses.asdict(corpus.analysis)
    ) as sample:
        rows = sample.keywords(5)
        langs = [row["lang"] for row in rows]
        terms, groups = list(sample.keywords(60 // len(set(langs)), by=langs)), sample.groups()[:20]
    return {"documents": len(corpus), "covered": len(texts), "terms": terms, "groups": groups, "last": rows[::-1][:12]}
