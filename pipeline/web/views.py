"""What the pages and the JSON API show."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup
from typing_extensions import TypedDict

from pipeline.analysis.chars import encodable
from pipeline.errors import UsageError
from pipeline.keywords.score import KeywordOptions
from pipeline.output.charts.captions import PERIOD_NAMES, period_of
from pipeline.output.pages import by_group, terms_picture, timeline_picture
from pipeline.output.results import Results
from pipeline.rows import ExplainRow, GroupRow, ListedDocument, Neighbour, SimilarRow, Span, Summary, TermRow
from pipeline.storage import StoredDocument
from pipeline.web.address import Address
from pipeline.web.site import Snapshot, kept

Conditions = tuple[str, ...]
LONGEST_TEXT = 2_000_000  # characters that can be pasted
_WIDE, _NARROW = 11.0, 4.2  # a picture's width in inches
_LONGEST_SHOWN = 200_000
_GROUPED_UNASKED = 30_000  # documents; grouping compares every pair
_GROUPS_COMPARED, _TERMS_COMPARED, _NEIGHBOURS, _LAST_DOCUMENTS = 12, 15, 6, 10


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


class Choice(NamedTuple):
    column: str
    options: list[tuple[str, str]]  # each value's condition and label
    chosen: str


class FilterChoices(NamedTuple):
    columns: list[Choice]
    typed: list[str]  # the conditions that no menu shows
    has_dates: bool


class Comparison(NamedTuple):
    picture: Markup
    groups: list[tuple[list[TermRow], Conditions]]  # a page of them, each with the conditions that choose it
    total: int
    is_in_time: bool
    page_size: int = _GROUPS_COMPARED


def _equals(column: str, value: str) -> str:
    """The space keeps a value such as <18 out of the operator."""
    return f"{column}={value}" if value[:1].isalnum() else f"{column}= {value}"


class Views(Snapshot):
    @property
    def sources(self) -> Sequence[str]:
        return self.corpus.source_names

    @kept
    def summary(self, where: Conditions) -> Summary:
        return self.corpus.summary(where=where)

    def _categories(self) -> tuple[dict[str, dict[str, int]], bool]:
        """The whole corpus's columns with few values, and whether it has dates."""
        with self.corpus.reporter.collecting():  # the overview gives these warnings
            summary = self.summary(())
        languages = {"lang": summary["languages"]} if len(summary["languages"]) > 1 else {}
        return languages | summary["columns"], "dates" in summary

    def filter_choices(self, where: Conditions) -> FilterChoices:
        (columns, has_dates), choices = self._categories(), []
        for column, sizes in columns.items():
            options = {_equals(column, value): f"{value or '(none)'} ({size:,})" for value, size in sizes.items()}
            choices.append(Choice(column, list(options.items()), next(filter(options.__contains__, where), "")))
        shown = {choice.chosen for choice in choices}
        return FilterChoices(choices, [condition for condition in where if condition not in shown], has_dates)

    def group_choices(self) -> list[str]:
        columns, has_dates = self._categories()
        periods = sorted(PERIOD_NAMES, key=lambda name: name != self.period(())) if has_dates else []
        return [*sorted(columns, key=lambda name: name == "lang"), *periods]

    def period(self, where: Conditions) -> str | None:
        summary = self.summary(where)
        return summary["dates"]["period"] if "dates" in summary else None

    def last_documents(self, where: Conditions) -> list[ListedDocument]:
        skip = max(self.summary(where)["documents"] - _LAST_DOCUMENTS, 0)
        return self.corpus.documents(_LAST_DOCUMENTS, skip=skip, where=where)[::-1]

    @kept
    def terms(
        self,
        where: Conditions,
        top: int | None = None,
        term: str = "",
        by: tuple[str, ...] = (),
        query: str = "",
        kind: str = "",
        chart: str | None = None,
    ) -> Results[TermRow]:
        return self.corpus.terms(
            top, term=term or (), by=by, with_=query or None, kind=kind or (), where=where, chart=chart
        )

    def terms_by_language(self, where: Conditions) -> dict[str, Results[TermRow]]:
        """Apart, or the main language would crowd out the others."""
        summary = self.summary(where)
        if len(languages := list(summary["languages"])) > 1:
            apart = {lang: self.terms((*where, f"lang={lang}")) for lang in languages}
            if all(row["lang"] == lang for lang, rows in apart.items() for row in rows) and any(apart.values()):
                return apart  # unless the user's own column is called lang
        return {lang: self.terms(where) for lang in languages[:1]}

    @staticmethod
    def as_query(term: str) -> str:
        return '"{}"'.format(term.replace('"', " "))

    def picture(self, chart: str, rows: Results[TermRow], address: Address, width: float = _WIDE) -> Markup:
        width = _NARROW if address.narrow else width
        return terms_picture(chart, rows, rows.question, width, lambda row: address.to("/term", term=row["term"]))

    def timeline(self, address: Address) -> Markup:
        dates = self.summary(address.conditions)["dates"]
        return timeline_picture(dates["documents"], dates["period"], _NARROW if address.narrow else _WIDE)

    def comparison(self, by: Sequence[str], address: Address) -> Comparison:
        rows = self.terms(address.conditions, _TERMS_COMPARED, by=tuple(by), kind=address.kind)
        groups, is_in_time = by_group(rows), bool(period_of(rows.question))
        page = (groups[::-1] if is_in_time else groups)[address.skip : address.skip + _GROUPS_COMPARED]

        def conditions(row: TermRow) -> Conditions:
            values = row["group"].split(" / ") if len(by) > 1 else [row["group"]]
            return tuple(map(_equals, by, values)) if len(values) == len(by) else ()

        picture = terms_picture(
            "bars",
            [row for group in page for row in group[:8]],
            rows.question,
            _NARROW if address.narrow else _WIDE,
            address=lambda row: address.to("/term", conditions(row), term=row["term"]),
        )
        return Comparison(picture, [(group, conditions(group[0])) for group in page], len(groups), is_in_time)

    @kept
    def groups(self, where: Conditions) -> Results[GroupRow]:
        return self.corpus.groups(where=where)

    def groups_invitation(self, where: Conditions) -> str:
        is_slow = self.summary(where)["documents"] > _GROUPED_UNASKED
        return "Find the story groups, which may take minutes for so many documents" * is_slow

    def document(self, name: str, where: Conditions = (), term: str = "", query: str = "") -> DocumentView:
        """Its keywords are marked, or else the `term` or `query` by which it was found."""
        document, keywords = self.corpus.document(name), self.corpus.explain(id=name)
        [similar] = self.corpus.similar(name, _NEIGHBOURS, where=where)
        return self._view(document["text"], document["columns"], keywords, similar, term, query)

    def text(self, text: str, where: Conditions = ()) -> DocumentView:
        if len(text := encodable(text)) > LONGEST_TEXT:
            raise UsageError(
                f"the text has {len(text):,} characters, and the site takes {LONGEST_TEXT:,}; use the command line"
            )
        [similar] = self.corpus.similar(text=text, top=_NEIGHBOURS, where=where)
        return self._view(text, {}, self.corpus.explain(text=text), similar)

    def _view(
        self,
        text: str,
        columns: Mapping[str, str],
        keywords: Sequence[ExplainRow],
        similar: SimilarRow,
        term: str = "",
        query: str = "",
    ) -> DocumentView:
        from pipeline.search.marking import merged_spans, query_spans
        from pipeline.terms.places import spans_in

        shown, analysis = StoredDocument(text[:_LONGEST_SHOWN], similar["lang"], columns), self.corpus.analysis
        if query:
            highlights = query_spans(shown, analysis, query)
        else:
            terms = [term] if term else [row["term"] for row in keywords]
            found = spans_in(shown, terms, KeywordOptions(analysis, len(terms), plain=analysis.raw))
            highlights = merged_spans(sorted((*span, 0) for spans in found for span in spans))
        return {
            "id": similar["id"],
            "title": similar["title"],
            "lang": shown.lang,
            "text": shown.text,
            "is_cut": len(text) > _LONGEST_SHOWN,
            "columns": columns,
            "highlights": highlights,
            "keywords": list(keywords),
            "similar": similar["similar"],
        }
