"""One text, stored or pasted, with its explained keywords and its neighbours."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from typing_extensions import TypedDict

from pipeline.analysis.chars import encodable
from pipeline.errors import UsageError
from pipeline.keywords.score import KeywordOptions
from pipeline.options import Analysis
from pipeline.rows import ExplainRow, Neighbour, SimilarRow, Span
from pipeline.storage import StoredDocument

if TYPE_CHECKING:
    from pipeline.corpus import Corpus

LONGEST_TEXT = 2_000_000  # characters that can be pasted
_LONGEST_SHOWN = 200_000
_NEIGHBOURS = 6


class DocumentView(TypedDict):
    id: str
    title: str
    lang: str
    text: str
    is_cut: bool
    columns: Mapping[str, str]
    highlights: list[Span]
    keywords: list[ExplainRow]
    similar: list[Neighbour]


def _highlights(shown: StoredDocument, analysis: Analysis, terms: Sequence[str], query: str) -> list[Span]:
    from pipeline.search.marking import merged_spans, query_spans
    from pipeline.terms.places import spans_in

    if query:
        return query_spans(shown, analysis, query)
    found = spans_in(shown, terms, KeywordOptions(analysis, len(terms), plain=analysis.raw))
    return merged_spans(sorted((*span, 0) for spans in found for span in spans))


def _view(
    whole: StoredDocument,
    analysis: Analysis,
    keywords: Sequence[ExplainRow],
    similar: SimilarRow,
    term: str = "",
    query: str = "",
) -> DocumentView:
    shown, terms = whole._replace(text=whole.text[:_LONGEST_SHOWN]), [row["term"] for row in keywords]
    return {
        "id": similar["id"],
        "title": similar["title"],
        "lang": shown.lang,
        "text": shown.text,
        "is_cut": len(whole.text) > _LONGEST_SHOWN,
        "columns": whole.columns,
        "highlights": _highlights(shown, analysis, [term] if term else terms, query),
        "keywords": list(keywords),
        "similar": similar["similar"],
    }


def document_view(
    corpus: "Corpus", name: str, where: Sequence[str] = (), term: str = "", query: str = ""
) -> DocumentView:
    """Its keywords are marked, or else the `term` or `query` by which it was found."""
    row, [similar] = corpus.document(name), corpus.similar(name, _NEIGHBOURS, where=where)
    document = StoredDocument(row["text"], row["lang"], row["columns"])
    return _view(document, corpus.analysis, corpus.explain(id=name), similar, term, query)


def text_view(corpus: "Corpus", text: str, where: Sequence[str] = ()) -> DocumentView:
    if len(text := encodable(text)) > LONGEST_TEXT:
        raise UsageError(
            f"the text has {len(text):,} characters, and the site takes {LONGEST_TEXT:,}; use the command line"
        )
    [similar] = corpus.similar(text=text, top=_NEIGHBOURS, where=where)
    return _view(StoredDocument(text, similar["lang"], {}), corpus.analysis, corpus.explain(text=text), similar)
