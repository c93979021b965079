"""Story groups by average linkage: two groups join only if their documents are alike on average."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.arrays import Floats, Ints, bounds_of, locate, numbered, owners, spread, sum_by_key, where
from pipeline.nearest import top_products

_LINKS_PER_ROUND = 10
ROUNDING = 1e-6  # so that a threshold of 1 finds exact duplicates


class _Group(NamedTuple):
    """Documents and the sum of their vectors. The dot product of two sums adds up all their cosines."""

    docs: list[int]
    terms: Ints
    total: Floats

    def mean_cosine(self, other: "_Group") -> float:
        small, large = sorted((self, other), key=lambda group: len(group.terms))
        place, found = locate(large.terms, small.terms)
        return float(small.total[found].astype(float) @ large.total[place[found]]) / len(self.docs) / len(other.docs)

    def merged(self, other: "_Group") -> "_Group":
        terms = np.concatenate((self.terms, other.terms))
        first, total = sum_by_key(terms, np.concatenate((self.total, other.total), dtype=float))
        return _Group(self.docs + other.docs, terms.take(first), total)


def _means(groups: list[_Group], width: int) -> csr_matrix:
    sizes = np.array([len(group.terms) for group in groups])
    weight = np.concatenate([group.total for group in groups], dtype=np.float32)
    weight /= np.array([len(group.docs) for group in groups], np.float32).take(owners(sizes))
    return csr_matrix(
        (weight, np.concatenate([group.terms for group in groups]), bounds_of(sizes)), (len(groups), width)
    )


def _join_linked(groups: list[_Group], links: list[tuple[int, int]], least: float) -> list[_Group]:
    """Try the links in order, and return the groups that had any."""
    leader = list(range(len(groups)))

    def leader_of(number: int) -> int:
        while leader[number] != number:
            leader[number] = number = leader[leader[number]]
        return number

    refused = set()
    for link in links:
        first, second = sorted(map(leader_of, link))
        attempt = (first, second, len(groups[first].docs), len(groups[second].docs))
        if first == second or attempt in refused:
            continue
        if groups[first].mean_cosine(groups[second]) >= least:
            groups[first], leader[second] = groups[first].merged(groups[second]), first
        else:
            refused.add(attempt)
    return [groups[number] for number in sorted({leader_of(number) for link in links for number in link})]


def story_groups(by_doc: csr_matrix, copies: list[list[int]], threshold: float, threads: int) -> list[list[int]]:
    """Groups of two documents or more, the largest first. They start from `copies`, the sets of equal vectors."""
    least = threshold - ROUNDING
    rows = (slice(by_doc.indptr[docs[0]], by_doc.indptr[docs[0] + 1]) for docs in copies)
    groups = [
        _Group(docs, by_doc.indices[row], by_doc.data[row] * len(docs))
        for docs, row in zip(copies, rows, strict=True)
        if row.start < row.stop
    ]
    finished: list[_Group] = []
    while groups:
        means = _means(groups, by_doc.shape[1])
        found = top_products(means, means.T.tocsr(), _LINKS_PER_ROUND + 1, threads, max(least, 0))
        found = found.where(where(found.row != found.doc))
        found = found.where(np.argsort(-found.score, kind="stable"))
        # A group with no link can never gain one: joining others only averages their cosines to it.
        is_linked = np.zeros(len(groups), bool)
        is_linked[found.row] = is_linked[found.doc] = True
        finished += [groups[number] for number in where(~is_linked)]
        groups = _join_linked(groups, list(zip(found.row.tolist(), found.doc.tolist(), strict=True)), least)
        if len(groups) == is_linked.sum():
            break
    return sorted((sorted(g.docs) for g in finished + groups if len(g.docs) > 1), key=lambda docs: (-len(docs), docs))


def most_central(by_doc: csr_matrix, docs: list[int]) -> int:
    """The member with the highest mean cosine to the others. Of equals, the one with most terms, then the first."""
    starts = by_doc.indptr.take(docs)
    sizes = by_doc.indptr.take(np.add(docs, 1)) - starts
    pairs = spread(starts, sizes)
    term, weight = numbered(by_doc.indices.take(pairs))[1], by_doc.data.take(pairs)
    cosine = np.bincount(owners(sizes), weight * np.bincount(term, weight).take(term)) / len(docs)
    return docs[np.argmax(sizes * (cosine >= cosine.max() - ROUNDING))]
