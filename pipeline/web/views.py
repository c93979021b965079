"""What the pages and the JSON API show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from pipeline.output.charts.captions import PERIOD_NAMES, period_of
from pipeline.output.pages import by_group, load_templates, terms_picture, timeline_picture
from pipeline.output.results import Results
from pipeline.rows import GroupRow, ListedDocument, Summary, TermRow
from pipeline.web.address import Address
from pipeline.web.documents import DocumentView, document_view, text_view
from pipeline.web.site import Snapshot, kept

Conditions = tuple[str, ...]
_WIDE, _NARROW = 11.0, 4.2  # a picture's width in inches
_STRAY_SHARE = 0.01  # of the documents; a rarer language gets no list of its own
_REHEARSED_DOCUMENTS = 5  # an index reads all of its counts only once it is asked repeatedly
_GROUPED_UNASKED = 30_000  # documents; grouping compares every pair
_GROUPS_COMPARED, _TERMS_COMPARED, _LAST_DOCUMENTS = 12, 15, 10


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
        periods = dict.fromkeys([self._period_to_compare(), *PERIOD_NAMES] if has_dates else [])
        return [*sorted(columns, key=lambda name: name == "lang"), *periods]

    def _period_to_compare(self) -> str:
        """A timeline wants many periods, and a comparison a few large ones."""
        dates = self.summary(())["dates"]
        is_too_fine = len(dates["documents"]) > _GROUPS_COMPARED
        return PERIOD_NAMES[max(PERIOD_NAMES.index(dates["period"]) - is_too_fine, 0)]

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
            common = [lang for lang in languages if summary["languages"][lang] >= _STRAY_SHARE * summary["documents"]]
            apart = {lang: self.terms((*where, f"lang={lang}")) for lang in common}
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
        return document_view(self.corpus, name, where, term, query)

    def text(self, text: str, where: Conditions = ()) -> DocumentView:
        return text_view(self.corpus, text, where)

    def rehearsals(self) -> Iterator[object]:
        yield self.summary(())
        yield load_templates()
        for document in self.corpus.documents(_REHEARSED_DOCUMENTS):
            words = document["title"] or document["id"]
            yield self.corpus.search(words, estimate=True)
            for keyword in self.corpus.explain(text=words, top=1):
                yield self.corpus.terms(term=keyword["term"])
            yield self.text(words)
