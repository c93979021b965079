"""The rows of `terms`, and the keywords of groups."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import cast

import numpy as np

from pipeline.arrays import Flags, Ints, concatenated, locate, look_up, where
from pipeline.keywords.features import KIND_NAMES, NOUN
from pipeline.keywords.meanings import Meaning
from pipeline.keywords.score import KeywordOptions
from pipeline.rows import Keyword, TermRow
from pipeline.storage import StoredDocument
from pipeline.terms.figures import Figures, Grouping, best_lines, figures_of, is_listable, merit
from pipeline.terms.keyness import keyness, log_ratio
from pipeline.terms.passages import passage
from pipeline.terms.places import spans_by_document
from pipeline.terms.source import TermSource
from pipeline.terms.top import Ranking, top_terms
from pipeline.terms.typed import as_postings, holders_of
from pipeline.terms.wording import quotes


def _rows(
    figures: Figures, named: Sequence[tuple[str, str, str]], grouping: Grouping, labels: Sequence[str] | None
) -> list[TermRow]:
    """`named` has each line's spelling, language and passage."""
    size, other_size = grouping.sizes.take(figures.group), grouping.other_sizes.take(figures.group)
    table = (figures.documents, size, figures.other_documents, other_size)
    columns = {
        "term": [spelling for spelling, _, _ in named],
        "lang": [lang for _, lang, _ in named],
        "kind": np.take(KIND_NAMES, figures.kind).tolist(),
        "count": figures.times.tolist(),
        "documents": figures.documents.tolist(),
        "share": (figures.documents / np.maximum(size, 1)).tolist(),
        "score": figures.score.tolist(),
    }
    if labels is not None:
        is_compared = (size > 0) & (other_size > 0)
        columns |= {"group": [labels[group] for group in figures.group.tolist()], "group_size": size.tolist()}
        compared = {"keyness": keyness(*table), "log_ratio": log_ratio(*table)}
        for name, values in (compared | {"other_share": figures.other_documents / np.maximum(other_size, 1)}).items():
            columns[name] = [value if kept else None for value, kept in zip(values.tolist(), is_compared, strict=True)]
    columns["example"] = [text for _, _, text in named]
    return [cast(TermRow, dict(zip(columns, cells, strict=True))) for cells in zip(*columns.values(), strict=True)]


def _cells(number: Ints, group: Ints, grouping: Grouping) -> Ints:
    """One key for a typed term's number and a group."""
    return number.astype(np.int64) * grouping.groups + group


def _recounted(source: TermSource, ranking: Ranking, grouping: Grouping) -> tuple[Figures, Flags]:
    """Each line's figures as its spelling gives them when typed, and whether no earlier line counts the same.

    A spelling may also stand for a second counted term, as 残念 does for an opinion and for a noun.
    """
    figures, number_of = ranking.figures, {text: n for n, text in enumerate(dict.fromkeys(ranking.spellings))}
    holders = holders_of(source, list(number_of), mere_runs=False)
    typed = figures_of(as_postings(holders), grouping)
    numbers = np.array([number_of[text] for text in ranking.spellings])
    place, is_found = locate(_cells(typed.term, typed.group, grouping), _cells(numbers, figures.group, grouping))
    is_first, seen = np.ones(len(numbers), bool), set[tuple[int, int]]()
    for line, (term, group) in enumerate(zip(figures.term.tolist(), figures.group.tolist(), strict=True)):
        meant = {(group, meaning.term) for meaning in holders[numbers[line]].meanings}
        is_found[line] &= (group, term) in meant
        if is_found[line]:
            is_first[line] = seen.isdisjoint(meant)
            seen |= meant
    lines = np.where(is_found, len(numbers) + place, np.arange(len(numbers)))
    # A term's other meanings make it no worse a keyword.
    return concatenated([figures, typed]).only(lines)._replace(term=figures.term, weight=figures.weight), is_first


def best_term_rows(
    source: TermSource, grouping: Grouping, labels: Sequence[str] | None, but: Collection[int]
) -> list[TermRow]:
    if not (ranking := top_terms(source, grouping, but=but)).spellings:
        return []
    figures, is_first = _recounted(source, ranking, grouping)
    kept = where(is_first & is_listable(figures, grouping, source.options))
    lines = kept.take(best_lines(figures.only(kept), grouping, False, source.options.top))
    named: list[tuple[str, str, str]] = []
    for _, run in groupby(lines.tolist(), figures.group.__getitem__):
        of_group = list(run)
        for line, quote in zip(of_group, quotes([ranking.examples[line] for line in of_group]), strict=True):
            named.append((ranking.spellings[line], ranking.examples[line][0].lang, quote))
    return _rows(figures.only(lines), named, grouping, labels)


def _read_passages(
    docs: Sequence[int], documents: Sequence[StoredDocument], options: KeywordOptions, meanings: list[Meaning]
) -> dict[tuple[int, Meaning], str]:
    text_of = {doc: document.text for doc, document in zip(docs, documents, strict=True)}
    found = spans_by_document(docs, documents, options, meanings)
    return {(doc, meaning): passage(text_of[doc], *spans[0]) for (doc, meaning), spans in found.items()}


def typed_term_rows(
    source: TermSource, grouping: Grouping, labels: Sequence[str] | None, typed: Sequence[str]
) -> list[TermRow]:
    """A line for every group and term, zeros included."""
    holders, documents = holders_of(source, typed), source.index.documents
    found = figures_of(as_postings(holders), grouping)
    found = found._replace(examples=found.examples[:, 0])
    cell = _cells(found.term, found.group, grouping)
    group, term = np.divmod(np.arange(grouping.groups * len(typed)), len(typed))

    def column(values: Ints, of_group: Ints = group, default: int = 0) -> Ints:
        return look_up(cell, values, np.where(of_group < 0, -1, _cells(term, of_group, grouping)), default)

    figures = Figures(*map(column, found))._replace(term=term, group=group, examples=column(found.examples, default=-1))
    if grouping.previous is None:
        counted = np.array([np.count_nonzero(grouping.is_counted.take(of_term.doc)) for of_term in holders])
        others = counted.take(term) - figures.documents
    else:
        others = column(found.documents, grouping.previous.take(group))
    # A term has one kind and language, also where it is absent: those of its first example.
    first = found.only(np.lexsort((-found.examples, found.term)))
    kind, doc = np.full(len(typed), NOUN), np.zeros(len(typed), np.int64)
    kind[first.term], doc[first.term] = first.kind, first.examples
    langs = [document.lang for document in documents.fetch(doc.tolist())]

    def meaning_in(doc: int, number: int) -> Meaning:
        of_term = holders[number]
        return of_term.meanings[int(of_term.meaning[of_term.doc.searchsorted(doc)])]

    lines = list(zip(figures.examples.tolist(), term.tolist(), strict=True))
    wanted = {line: (line[0], meaning_in(*line)) for line in lines if line[0] >= 0}
    parts = source.reread(_read_passages, sorted({doc for doc, _ in wanted}), list({m for _, m in wanted.values()}))
    passages = {key: text for part in parts for key, text in part.items()}
    named = [(typed[line[1]], langs[line[1]], passages[wanted[line]] if line in wanted else "") for line in lines]
    return _rows(figures._replace(other_documents=others, kind=kind.take(term)), named, grouping, labels)


def group_keywords(source: TermSource, grouping: Grouping) -> list[tuple[str, list[Keyword]]]:
    """Each group's main language and keywords."""
    figures, spellings, _ = top_terms(source, grouping, as_keywords=True)
    keywords: list[list[Keyword]] = [[] for _ in range(grouping.groups)]
    for group, spelling, score in zip(
        figures.group.tolist(), spellings, merit(figures, grouping, True).tolist(), strict=True
    ):
        keywords[group].append({"term": spelling, "score": score})
    main_lang = dict.fromkeys(range(grouping.groups), source.index.documents.languages[0])
    uses = Counter(zip(grouping.group_of_doc.tolist(), source.index.documents.langs, strict=True))
    main_lang |= dict(pair for pair, _ in reversed(uses.most_common()))
    return [(main_lang[group], found[: source.options.top]) for group, found in enumerate(keywords)]
