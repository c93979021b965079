"""Each group's best terms: shortlist them from the postings, read examples of each, and drop the overlaps."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pipeline.arrays import concatenated, places_in_runs, where
from pipeline.counting.counts import NO_COUNTS
from pipeline.counting.frequencies import Frequencies, repeated_terms
from pipeline.keywords.features import NAME
from pipeline.terms.examples import Example, examples_of
from pipeline.terms.figures import EXAMPLES, Figures, Grouping, best_lines, figures_of, shortlist
from pipeline.terms.overlaps import Listed, distinct_ideas
from pipeline.terms.source import TermSource
from pipeline.terms.wording import usual_spellings

_SPARE_TERMS = 5
_SHORT_TEXT = 500  # characters, on average
_DEPTHS = (1.25, 3, 20)  # how many times the wanted terms to read, while a group's list is short


class Ranking(NamedTuple):
    """By group, then by rank."""

    figures: Figures
    spellings: list[str]
    examples: list[list[Example]]


class _Shortlist:
    """Ranked lines, and the examples that have been read for them."""

    def __init__(self, source: TermSource, ranked: Figures, frequencies: Frequencies) -> None:
        self._source, self.ranked, self._frequencies = source, ranked, frequencies
        self.examples: dict[int, dict[int, Example]] = {}  # by line and document

    def read(self, lines: Sequence[int], columns: slice) -> None:
        """Read these lines' examples from those columns of their documents."""
        docs, terms = self.ranked.examples[list(lines), columns].tolist(), self.ranked.term[list(lines)].tolist()
        wanted = [(line, doc, term) for line, row, term in zip(lines, docs, terms, strict=True) for doc in row]
        found = examples_of(self._source, ((doc, term) for _, doc, term in wanted), self._frequencies)
        for line, doc, term in wanted:
            if (doc, term) in found:
                self.examples.setdefault(line, {})[doc] = found[doc, term]

    def first_example(self, line: int) -> Example:
        return next(iter(self.examples[line].values()))

    def listed(self, line: int) -> Listed:
        keys = self.first_example(line).keys
        # A full name is one token, which a lone surname would otherwise not be a piece of.
        words = tuple(" ".join(keys).split()) if self.ranked.kind[line] == NAME else keys
        return Listed(words, int(self.ranked.documents[line]))


def _shortlist(source: TermSource, grouping: Grouping, as_keywords: bool, limit: int) -> _Shortlist:
    ranges = source.map(shortlist, grouping, source.options, as_keywords, limit)
    figures = concatenated([figures for figures, _ in ranges])
    frequencies = repeated_terms(*(frequencies for _, frequencies in ranges))
    ranked = figures.only(best_lines(figures, grouping, as_keywords, limit))
    return _Shortlist(source, ranked, replace(frequencies, documents=len(grouping.group_of_doc)))


def _chosen_lines(found: _Shortlist, groups: int, wanted: int, strict: bool, but: Collection[int]) -> list[int]:
    """A line with no example is furniture, or a chance run of words."""
    ranked, chosen = found.ranked, dict[int, list[int]]()
    rank, is_short = places_in_runs(ranked.group), np.ones(groups, bool)
    is_read = np.isin(ranked.term, np.array(list(but), np.uint64))
    for depth in _DEPTHS:
        lines = where(is_short.take(ranked.group) & (rank < depth * wanted) & ~is_read).tolist()
        is_read[lines] = True
        found.read(lines, slice(1))
        found.read([line for line in lines if line not in found.examples], slice(-1, None))
        lines_of_group: dict[int, list[int]] = {}
        for line in sorted(found.examples):
            if is_short[group := int(ranked.group[line])]:
                lines_of_group.setdefault(group, []).append(line)
        for group, lines in lines_of_group.items():
            chosen[group] = [lines[place] for place in distinct_ideas(list(map(found.listed, lines)), strict)[:wanted]]
            is_short[group] = len(chosen[group]) < wanted
    return [line for group in sorted(chosen) for line in chosen[group]]


def _read_more(found: _Shortlist, lines: Sequence[int], for_quotes: bool) -> None:
    """One long text shows a term's usual spelling and offers a good sentence. One short text may do neither."""
    if sum(found.first_example(line).text_length for line in lines) <= _SHORT_TEXT * len(lines):
        found.read(lines, slice(1, EXAMPLES))
    elif for_quotes:
        first_to_quote = {(found.ranked.group[n], found.first_example(n).passage): n for n in reversed(lines)}
        found.read(sorted(set(lines) - set(first_to_quote.values())), slice(-1, None))


def top_terms(source: TermSource, grouping: Grouping, as_keywords: bool = False, but: Collection[int] = ()) -> Ranking:
    """Each group's top terms and a few spare ones, each spelling once. The terms `but` are left out."""
    if not grouping.groups:
        return Ranking(figures_of(NO_COUNTS, replace(grouping, groups=1)), [], [])
    wanted = source.options.top + _SPARE_TERMS
    found = _shortlist(source, grouping, as_keywords, int(_DEPTHS[-1] * wanted))
    lines = _chosen_lines(found, grouping.groups, wanted, as_keywords, but)
    _read_more(found, lines, for_quotes=not as_keywords)

    terms, groups = found.ranked.term.tolist(), found.ranked.group.tolist()
    examples_of_term: dict[int, list[Example]] = {}
    for line in lines:
        examples_of_term.setdefault(terms[line], []).extend(found.examples[line].values())
    spelling_of = usual_spellings(examples_of_term, source.options)
    lines = sorted({(groups[line], spelling_of[terms[line]]): line for line in reversed(lines)}.values())
    return Ranking(
        found.ranked.only(np.array(lines, np.int64)),
        [spelling_of[terms[line]] for line in lines],
        [list(found.examples[line].values()) for line in lines],
    )
