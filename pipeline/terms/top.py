"""Each group's best terms: shortlist them from the postings, read an example of each, and drop the overlaps."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pipeline.arrays import concatenated, places_in_runs, where
from pipeline.counting.counts import NO_COUNTS
from pipeline.counting.frequencies import repeated_terms
from pipeline.terms.examples import Example, examples_of
from pipeline.terms.figures import Figures, Grouping, best, figures_of, shortlist
from pipeline.terms.overlaps import Listed, distinct_ideas
from pipeline.terms.source import TermSource

_SPARE_TERMS = 5
_DEPTHS = (2, 5, 20)  # how many times the wanted terms to read, while a group's list is short


def top_terms(
    source: TermSource, grouping: Grouping, as_keywords: bool = False, but: Collection[int] = ()
) -> tuple[Figures, list[Example]]:
    """By group, then by rank. The terms `but` are left out."""
    if not grouping.groups:
        return figures_of(NO_COUNTS, grouping._replace(groups=1)), []
    top, deepest = source.options.top, _DEPTHS[-1] * (source.options.top + _SPARE_TERMS)
    ranges = source.map(shortlist, grouping, source.options, as_keywords, deepest)
    ranked = best(concatenated([figures for figures, _ in ranges]), grouping, as_keywords, deepest)
    frequencies = repeated_terms(*(frequencies for _, frequencies in ranges))
    frequencies = replace(frequencies, documents=len(grouping.group_of_doc))

    rank, terms = places_in_runs(ranked.group), ranked.term.tolist()
    examples: dict[int, Example] = {}  # by line of `ranked`
    chosen: dict[int, list[int]] = {}  # by group
    is_short, is_read = np.ones(grouping.groups, bool), np.isin(ranked.term, np.array(list(but), np.uint64))
    for depth in _DEPTHS:
        lines = where(is_short.take(ranked.group) & (rank < depth * (top + _SPARE_TERMS)) & ~is_read).tolist()
        is_read[lines] = True
        for docs in (ranked.example.tolist(), ranked.spare_example.tolist()):
            wanted = {line: (docs[line], terms[line]) for line in lines if line not in examples}
            found = examples_of(source, wanted.values(), frequencies)
            examples |= {line: found[key] for line, key in wanted.items() if key in found}
        of_group: dict[int, dict[str, int]] = {}
        for line in sorted(examples):
            if is_short[group := int(ranked.group[line])]:
                of_group.setdefault(group, {}).setdefault(examples[line].spelling, line)
        for group, spelled in of_group.items():
            lines = list(spelled.values())
            listed = [Listed(examples[line].words, ranked.documents[line]) for line in lines]
            chosen[group] = [lines[place] for place in distinct_ideas(listed, strict=as_keywords)[:top]]
            is_short[group] = len(chosen[group]) < top
    lines = [line for group in sorted(chosen) for line in chosen[group]]
    return ranked.only(np.array(lines, np.int64)), [examples[line] for line in lines]
