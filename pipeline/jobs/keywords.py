"""The keywords, explain and tokens commands."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pipeline.arrays import distinct
from pipeline.errors import UsageError
from pipeline.ranking.keywords import keyword_rows
from pipeline.results import Finish
from pipeline.rows import KeywordsRow
from pipeline.running.runner import Ref
from pipeline.scoring.schemes import scheme_named
from pipeline.scoring.scores import Scoring
from pipeline.scoring.sheets import frequencies_of, sheets_of
from pipeline.session import Session
from pipeline.text.chars import encodable

NEW_TEXT_ID = "text"
Rows = list[Any] | Callable[[Finish], Iterator[Any]]


@dataclass(frozen=True)
class Asked:
    top: int
    scheme: str | None = None
    plain: bool = False
    background: str | None = None
    text: str | None = None

    def __post_init__(self) -> None:
        if self.scheme:
            scheme_named(self.scheme)


def _finished(finish: Finish, number: int, make_rows: Callable[..., Iterable[Any]], *arguments: Any) -> Any:
    return finish(make_rows(*arguments), number)


def _per_batch(
    session: Session,
    make_rows: Callable[..., Iterable[Any]],
    refs: Sequence[Ref],
    before: Sequence[Any],
    after: Sequence[Any],
) -> Rows:
    """Rows that are made, and formatted, by the workers: `make_rows(ref, *before, names, *after)`."""
    collection = session.collection

    def chunks(finish: Finish) -> Iterator[Any]:
        jobs = (
            (finish, number, make_rows, ref, *before, collection.names[start:end], *after)
            for number, (ref, (start, end)) in enumerate(zip(refs, collection.spans, strict=True))
        )
        return iter(session.reporter.track(collection.runner.map(_finished, jobs), len(refs), "scoring"))

    return chunks


def _scored(session: Session, asked: Asked, make_rows: Callable[..., list[Any]], *after: Any) -> Rows:
    if asked.text is not None:
        sheets = sheets_of([asked.text], [session.language_of(asked.text)], session.analysis)
        frequencies, documents, mean = session.shelf.background(distinct(frequencies_of(sheets).terms))
        scoring = Scoring(session.analysis, asked.scheme, asked.plain or session.analysis.raw, documents, mean)
        return make_rows(sheets, frequencies, scoring, [NEW_TEXT_ID], *after)
    against = session.background(asked.background) if asked.background else None
    weighing = session.collection.weighing(asked.scheme, asked.plain, against)
    return _per_batch(session, make_rows, weighing.sheets, (weighing.frequencies, weighing.scoring), after)


def keywords(session: Session, asked: Asked) -> Rows:
    return _scored(session, asked, keyword_rows, asked.top)


def by_group(session: Session, asked: Asked, by: str | Iterable[object]) -> list[KeywordsRow]:
    from pipeline.ranking.contrast import group_keywords

    collection = session.collection
    labels = collection.column(by) if isinstance(by, str) else list(map(str, by))
    if len(labels) != len(collection):
        raise UsageError(f"there are {len(labels)} labels for {len(collection)} documents")
    sizes = Counter(labels)
    number_of = {label: number for number, label in enumerate(sizes)}
    group_of_doc = np.array([number_of[label] for label in labels])
    found = group_keywords(collection, collection.weighing(asked.scheme, asked.plain), group_of_doc, asked.top)
    return [
        {"id": label, "lang": lang, "keywords": best, "documents": size}
        for (label, size), (lang, best) in zip(sizes.items(), found, strict=True)
    ]


def explain(session: Session, asked: Asked, terms: list[str]) -> Rows:
    from pipeline.ranking import explaining

    if not terms:
        return _scored(session, asked, explaining.keyword_explanations, asked.top)
    terms = [encodable(str(term)) for term in terms]  # rows must not hold a subclass, such as NumPy's
    collection, df = session.collection, Counter[explaining.Meaning]()
    jobs = ((ref, terms, session.analysis) for ref in collection.weighing(asked.scheme, asked.plain).sheets)
    for own in collection.runner.map(explaining.meaning_frequencies, jobs):
        df.update(own)
    return _scored(session, asked, explaining.term_rows, terms, df)


def tokens(session: Session) -> Rows:
    from pipeline.ranking.listing import token_rows

    return _per_batch(session, token_rows, session.collection.batches, (session.analysis,), ())
