"""Each term's figures in each group of documents, and the best of them. Only postings are read here."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pipeline.arrays import (
    Flags,
    Floats,
    Hashes,
    Ints,
    best_per_row,
    bounds_of,
    changes,
    look_up,
    only_rows,
    ordered_by,
    owners,
    where,
)
from pipeline.counting.counts import Counts
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords import postings as packed
from pipeline.keywords.features import KIND_NAMES, NOUN
from pipeline.keywords.furniture import FEWEST_DOCUMENTS
from pipeline.keywords.score import KeywordOptions
from pipeline.terms.keyness import keyness

_LEAST_WEIGHT = 0.25  # the mean of a term worth comparing; vague words and pieces of phrases are below it
_MOST_WEIGHT = 2.0  # or a well-formed phrase in two documents would outrank a word in twenty
# From these numbers of documents on, one mention is no finding.
_LARGE_GROUP, _LARGE_CORPUS = 10, 200
EXAMPLES = 6


@dataclass(frozen=True)
class Grouping:
    group_of_doc: Ints  # -1 for a document in none
    is_counted: Flags  # by document: whether groups are compared with it
    previous: Ints | None = None  # by group: the one to compare it with instead of all the rest, or -1
    groups: int = 1

    @classmethod
    def of(cls, group_of_doc: Ints) -> "Grouping":
        """Each group against all other documents, those in no group included."""
        return cls(group_of_doc, np.ones(len(group_of_doc), bool), None, int(group_of_doc.max()) + 1)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.group_of_doc + 1, minlength=self.groups + 1)[1:]

    @cached_property
    def other_sizes(self) -> Ints:
        if self.previous is None:
            return np.count_nonzero(self.is_counted) - self.sizes
        return np.append(self.sizes, 0).take(self.previous)

    @cached_property
    def is_small(self) -> Flags:
        return self.sizes < np.where(self.other_sizes > 0, _LARGE_GROUP, _LARGE_CORPUS)


class Figures(NamedTuple):
    """A line for each term that a group has."""

    term: Hashes
    group: Ints
    times: Ints
    documents: Ints
    other_documents: Ints  # among those that the group is compared with
    weight: Floats  # the mean in its documents
    score: Floats
    kind: Ints
    examples: Ints  # EXAMPLES columns: documents, evenly spread, in which it is at least as good a keyword as usual

    def only(self, kept: Ints) -> "Figures":
        return only_rows(self, kept)


def _usual_kinds(postings: Counts, row: Ints) -> Ints:
    """By term: its kind in most of the documents where it can be a keyword, so that it has one kind in all groups."""
    shape = (len(postings.terms), len(KIND_NAMES))
    cell = row.astype(np.int64) * len(KIND_NAMES) + packed.kinds(postings.values)
    votes = np.bincount(cell, packed.weights(postings.values) > 0, shape[0] * shape[1]).reshape(shape)
    return np.where(votes.any(axis=1), votes.argmax(axis=1), NOUN)


def _spread_examples(doc: Ints, is_good: Flags, firsts: Ints) -> Ints:
    bounds = bounds_of(is_good).take(np.append(firsts, len(doc)))
    steps = np.diff(bounds)[:, None] * np.arange(EXAMPLES) // EXAMPLES
    examples: Ints = doc.compress(is_good).take(bounds[:-1, None] + steps)
    return examples


def figures_of(postings: Counts, grouping: Grouping) -> Figures:
    """A score adds up weight × log2(1 + count) over documents, times √ln(1 + N / df) in the whole source."""
    row, group = owners(postings.df), grouping.group_of_doc.take(postings.doc)
    counted_df = np.bincount(row, grouping.is_counted.take(postings.doc), len(postings.terms)).astype(np.int64)
    pairs = where(group >= 0)
    # Also by document, so that the order in which an index holds them cannot change the examples.
    cell, corpus_size = row.take(pairs).astype(np.int64) * grouping.groups + group.take(pairs), len(grouping.is_counted)
    order, _ = ordered_by(cell * corpus_size + postings.doc.take(pairs))
    cell, kind = cell.take(order), _usual_kinds(postings, row)
    pairs, firsts = pairs.take(order), where(changes(cell))
    doc, values, cell = postings.doc.take(pairs), postings.values.take(pairs), cell.take(firsts)
    row, group = np.divmod(cell, grouping.groups)
    documents, times = np.diff(firsts, append=len(pairs)), packed.times(values)
    weight = np.minimum(packed.weights(values), _MOST_WEIGHT)

    def total(column: Floats) -> Floats:
        # In whole numbers, so that the order in which an index holds the documents cannot change a sum.
        sums: Floats = np.add.reduceat((column * (1 << 20)).astype(np.int64), firsts) / (1 << 20)
        return sums

    mean = total(weight) / documents
    rarity = np.sqrt(np.log1p(corpus_size / postings.df.take(row)))
    if grouping.previous is None:
        others = counted_df.take(row) - documents
    else:
        before = grouping.previous.take(group)
        others = look_up(cell, documents, np.where(before < 0, -1, cell - group + before))
    return Figures(
        term=postings.terms.take(row),
        group=group,
        times=np.add.reduceat(times, firsts, dtype=np.int64),
        documents=documents,
        other_documents=others,
        weight=mean,
        score=total(weight * np.log2(1 + times)) * rarity,
        kind=kind.take(row),
        examples=_spread_examples(doc, weight >= mean.repeat(documents) * 0.99, firsts),
    )


def merit(figures: Figures, grouping: Grouping, as_keywords: bool) -> Floats:
    """What terms are ranked by: keyness, or the score where a group has nothing to be compared with.

    A group's keywords also count how good each is as a keyword, since small groups have many terms of equal keyness.
    """
    size, other_size = grouping.sizes.take(figures.group), grouping.other_sizes.take(figures.group)
    apart = keyness(figures.documents, size, figures.other_documents, other_size)
    if as_keywords:
        return np.where(
            other_size > 0, np.maximum(apart, 0.01) * figures.score / figures.documents, figures.score / size
        )
    return np.where(other_size > 0, apart * (figures.weight >= _LEAST_WEIGHT), figures.score)


def best_lines(figures: Figures, grouping: Grouping, as_keywords: bool, limit: int) -> Ints:
    """By group, then by rank. Ties go to the higher score, and then by hash."""
    merits = merit(figures, grouping, as_keywords)
    kept = where(merits > 0)
    falling_score = ~figures.score.take(kept).astype(np.float32).view(np.uint32)
    tie = falling_score.astype(np.uint64) << 32 | figures.term.take(kept) >> 32
    return kept.take(best_per_row(figures.group.take(kept), merits.take(kept), tie, limit))


def is_listable(figures: Figures, grouping: Grouping, options: KeywordOptions) -> Flags:
    """In a large group, a term must recur: in a second document, if it is to set the group apart."""
    mentions = np.where(grouping.other_sizes.take(figures.group) > 0, figures.documents, figures.times)
    recurs = (mentions > 1) | grouping.is_small.take(figures.group)
    is_wanted: Flags = np.isin(KIND_NAMES, options.kinds or KIND_NAMES).take(figures.kind)
    return is_wanted & recurs & (figures.weight > 0)


def _without_lone_terms(postings: Counts, grouping: Grouping) -> Counts:
    """Most terms occur once in the corpus. Dropping those that cannot be listed saves most of the work."""
    is_lone = (postings.df == 1).repeat(postings.df) & (packed.times(postings.values) == 1)
    is_in_small_group = np.append(grouping.is_small, False).take(grouping.group_of_doc.take(postings.doc))
    return postings.with_pairs(where(~is_lone | is_in_small_group))


def shortlist(
    postings: Counts, grouping: Grouping, options: KeywordOptions, as_keywords: bool, limit: int
) -> tuple[Figures, Frequencies]:
    """A range's best terms for each group, and the frequencies that show furniture and set phrases."""
    df = postings.df
    frequent = where(df >= FEWEST_DOCUMENTS)
    frequencies = Frequencies(postings.terms.take(frequent), df.take(frequent))
    figures = figures_of(_without_lone_terms(postings, grouping), grouping)
    figures = figures.only(where(is_listable(figures, grouping, options)))
    return figures.only(best_lines(figures, grouping, as_keywords, limit)), frequencies
