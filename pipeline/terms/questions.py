"""What `terms` and `keywords --by` do with their options."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.arrays import Flags
from pipeline.errors import UsageError
from pipeline.keywords.meanings import meaning_tiers
from pipeline.options import CHARTS
from pipeline.rows import KeywordsRow, TermRow
from pipeline.selection.grouping import Groups
from pipeline.terms.groupings import grouping_of
from pipeline.terms.source import TermSource
from pipeline.terms.table import best_term_rows, group_keywords, typed_term_rows

_TOP = 100
_TOP_IN_CHART = {"bars": 20, "cloud": 100, "network": 50, "trend": 6}


@dataclass(frozen=True)
class TermQuestion:
    typed: Sequence[str] = ()
    query: str | None = None
    chart: str | None = None

    def __post_init__(self) -> None:
        if self.chart not in (None, *CHARTS):
            raise UsageError(f"unknown chart '{self.chart}': choose from {', '.join(CHARTS)}")
        if not all(map(str.strip, (*self.typed, "-" if self.query is None else self.query))):
            raise UsageError("--term and --with need some text")

    def default_top(self, is_grouped: bool) -> int:
        if self.chart is None:
            return _TOP
        return _TOP_IN_CHART[self.chart] // (2 if is_grouped and self.chart != "trend" else 1)


def _terms_of_query(source: TermSource, query: str) -> set[int]:
    """They go with the query trivially."""
    pieces, languages = {query, *query.split()}, source.index.documents.languages
    tiers = (meaning_tiers(piece.strip('"«»“”「」'), lang, source.options) for piece in pieces for lang in languages)
    return {meaning.term for of_piece in tiers for tier in of_piece for meaning in tier}


def term_rows(source: TermSource, question: TermQuestion, groups: Groups, matching: Flags | None) -> list[TermRow]:
    grouping, typed, query = grouping_of(groups, matching), question.typed, question.query
    labels = [" / ".join(filter(None, (query, label))) for label in groups.labels]
    is_whole = labels == [""] and groups.previous is None
    but = _terms_of_query(source, query) if query else set()
    if question.chart == "trend":
        if groups.previous is None:
            raise UsageError("a trend needs --by year, month, week or day")
        if not typed:  # the top terms of all the periods together
            whole = replace(grouping, group_of_doc=grouping.group_of_doc.clip(max=0), previous=None, groups=1)
            typed = [row["term"] for row in best_term_rows(source, whole, None, but)]
    if typed:
        rows = typed_term_rows(source, grouping, None if is_whole else labels, typed)
    else:
        rows = best_term_rows(source, grouping, None if is_whole else labels, but)
    if question.chart == "network":
        from pipeline.terms.network import add_links

        for group, label in enumerate(labels):
            of_group = [row for row in rows if row.get("group", "") == label]
            add_links(source, of_group, grouping.group_of_doc == group, are_typed=bool(typed))
    return rows


def keyword_rows_by(source: TermSource, groups: Groups) -> list[KeywordsRow]:
    """Periods come in time order, and other groups in input order, as documents do."""
    grouping = grouping_of(groups)
    found = zip(groups.labels, group_keywords(source, grouping), grouping.sizes.tolist(), strict=True)
    rows: list[KeywordsRow] = [
        {"id": label, "lang": lang, "keywords": best, "documents": size} for label, (lang, best), size in found
    ]
    if groups.previous is not None:
        return rows
    return [rows[group] for group in dict.fromkeys(groups.group_of_doc.tolist()) if group >= 0]
