"""Each term's figures in each group of documents, and the best of them. Only postings are read here."""

from typing import NamedTuple

import numpy as np

from pipeline.arrays import Flags, Floats, Hashes, Ints, best_per_row, changes, look_up, ordered_by, owners, where
from pipeline.counting.counts import Counts
from pipeline.counting.frequencies import Frequencies
from pipeline.keywords import postings as packed
from pipeline.keywords.features import KIND_NAMES
from pipeline.keywords.furniture import FEWEST_DOCUMENTS
from pipeline.keywords.score import KeywordOptions
from pipeline.terms.keyness import keyness

_LEAST_WEIGHT = 0.25  # the mean of a term worth comparing; vague words and pieces of phrases are below it


class Grouping(NamedTuple):
    group_of_doc: Ints  # -1 for a document in none
    is_counted: Flags  # by document: whether groups are compared with it
    previous: Ints | None = None  # by group: the one to compare it with instead of all the rest, or -1
    groups: int = 1

    @classmethod
    def of(cls, group_of_doc: Ints) -> "Grouping":
        """Each group against all other documents, those in no group included."""
        return cls(group_of_doc, np.ones(len(group_of_doc), bool), None, int(group_of_doc.max()) + 1)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.group_of_doc + 1, minlength=self.groups + 1)[1:]

    @property
    def other_sizes(self) -> Ints:
        sizes = self.sizes
        return (
            np.count_nonzero(self.is_counted) - sizes if self.previous is None else np.append(sizes, 0)[self.previous]
        )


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
    example: Ints  # the first and the last document in which it is at least as good a keyword as usual
    spare_example: Ints

    def only(self, kept: Ints) -> "Figures":
        return Figures(*(column[kept] for column in self))


def figures_of(postings: Counts, grouping: Grouping) -> Figures:
    """A score adds up weight × log2(1 + count) over documents, times √ln(1 + N / df) in the whole source."""
    row, group = owners(postings.df), grouping.group_of_doc.take(postings.doc)
    counted_df = np.bincount(row, grouping.is_counted.take(postings.doc), len(postings.terms)).astype(np.int64)
    pairs = where(group >= 0)
    order, cell = ordered_by(row.take(pairs).astype(np.int64) * grouping.groups + group.take(pairs))
    pairs, firsts = pairs.take(order), where(changes(cell))
    doc, values, cell = postings.doc.take(pairs), postings.values.take(pairs), cell.take(firsts)
    row, group = np.divmod(cell, grouping.groups)
    documents, weight, times = np.diff(firsts, append=len(pairs)), packed.weights(values), packed.times(values)

    def total(column: Floats) -> Floats:
        # In whole numbers, so that the order in which an index holds the documents cannot change a sum.
        sums: Floats = np.add.reduceat((column * (1 << 20)).astype(np.int64), firsts) / (1 << 20)
        return sums

    mean = total(weight) / documents
    rarity = np.sqrt(np.log1p(len(grouping.group_of_doc) / postings.df.take(row)))
    is_good = weight >= mean.repeat(documents) * 0.99
    example = np.minimum.reduceat(np.where(is_good, doc.astype(np.int64) << 2 | packed.kinds(values), 1 << 62), firsts)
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
        kind=example & 3,
        example=example >> 2,
        spare_example=np.maximum.reduceat(doc * is_good, firsts),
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


def best(figures: Figures, grouping: Grouping, as_keywords: bool, limit: int) -> Figures:
    """By group, then by rank. Ties go to the higher score, and then by hash."""
    merits = merit(figures, grouping, as_keywords)
    kept = where(merits > 0)
    tie = (~figures.score.take(kept).astype(np.float32).view(np.uint32)).astype(np.uint64) << 32 | figures.term.take(
        kept
    ) >> 32
    return figures.only(kept.take(best_per_row(figures.group.take(kept), merits.take(kept), tie, limit)))


def shortlist(
    postings: Counts, grouping: Grouping, options: KeywordOptions, as_keywords: bool, limit: int
) -> tuple[Figures, Frequencies]:
    """A range's best terms for each group, and the frequencies that show furniture and set phrases."""
    df = postings.df
    frequent = where(df >= FEWEST_DOCUMENTS)
    frequencies = Frequencies(postings.terms.take(frequent), df.take(frequent))
    figures = figures_of(postings, grouping)
    is_wanted = np.isin(KIND_NAMES, options.kinds or KIND_NAMES).take(figures.kind)
    return best(figures.only(where(is_wanted & (figures.weight > 0))), grouping, as_keywords, limit), frequencies
