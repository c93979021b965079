"""Array steps against plain-Python models."""

import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.analysis.tables import Numbering
from pipeline.analysis.units import find_runs, run_pattern
from pipeline.arrays import best_per_row, examples_of, ordered_by
from pipeline.counting.counts import Counts, merge_counts
from pipeline.counting.frequencies import Frequencies, merge_frequencies, repeated_terms
from pipeline.hashes import Patterns, hash_numbers
from pipeline.index.blocks import pack_counts, unpack_counts
from pipeline.keywords.overlaps import Ranked, remove_overlaps

seeds = st.integers(0, 2**32 - 1)
short_lists = st.lists(st.integers(0, 2), max_size=20)
tables = st.dictionaries(
    st.tuples(st.integers(0, 2**64 - 1) | st.integers(0, 3), st.integers(0, 70_000)),
    st.integers(1, 70_000),
    max_size=20,
)


@given(seeds, st.sampled_from([0, 20, 900]), st.integers(1, 12))
def test_best_per_row(seed, size, limit):
    chance = np.random.default_rng(seed)
    row, tie = chance.integers(0, 9, size) * 2, chance.integers(0, 30, size)
    score = chance.integers(-3, 9, size) * (1 + chance.integers(0, 2, size) * 1e-12)
    ranked = sorted(range(size), key=lambda at: (row[at], -score[at], tie[at]))
    wanted = [at for own in range(18) for at in [at for at in ranked if row[at] == own][:limit]]
    assert best_per_row(row, score, tie, limit).tolist() == wanted


@given(seeds, st.sampled_from([0, 20, 900]), st.sampled_from([5, 2**40]), st.sampled_from([0, 2**63]))
def test_sorting_is_stable_for_few_values_and_many(seed, size, kinds, least):
    values = np.random.default_rng(seed).integers(0, kinds, size).astype(np.uint64) + np.uint64(least)
    listed, (order, ordered), (example, kind) = values.tolist(), ordered_by(values), examples_of(values)
    assert order.tolist() == sorted(range(size), key=listed.__getitem__) and ordered.tolist() == sorted(listed)
    assert example.tolist() == list(map(listed.index, dict.fromkeys(listed)))
    assert values[example[kind]].tolist() == listed


@given(st.text("ab.[-", max_size=30))
def test_a_run_pattern_tries_its_rules_in_order(line):
    first, size = find_runs(run_pattern(("a.", "b+"), ("a[", "a?")), np.frombuffer(line.encode(), np.uint8))
    wanted = [found.span() for found in re.finditer(r"[a.]b+|[a\[]a?", line)]
    assert list(zip(first.tolist(), (first + size).tolist(), strict=True)) == wanted


@given(st.lists(short_lists.map(lambda own: own[:3]), max_size=4), short_lists)
def test_patterns(patterns, values):
    def hashed(numbers):
        return hash_numbers(np.array(numbers, np.int64))

    wanted = {
        (at, len(own), patterns.index(own))
        for own in patterns
        for at in range(len(values))
        if own and values[at : at + len(own)] == own
    }
    assert set(zip(*Patterns(list(map(hashed, patterns))).find(hashed(values)), strict=True)) == wanted


# The large ones differ only in their low bits, which the quick sort leaves out.
hashes = st.lists(st.integers(0, 5) | st.integers(2**64 - 9, 2**64 - 1) | st.integers(0, 2**64 - 1), max_size=30)


@given(hashes)
def test_order_is_stable(values):
    order, ordered = ordered_by(np.array(values, np.uint64))
    assert (order.tolist(), ordered.tolist()) == (sorted(range(len(values)), key=values.__getitem__), sorted(values))
    kinds = list(dict.fromkeys(values))
    first, kind = examples_of(np.array(values, np.uint64))
    assert (first.tolist(), kind.tolist()) == (list(map(values.index, kinds)), list(map(kinds.index, values)))


@given(hashes, hashes, st.integers(1, 8))
def test_frequencies_merge_by_range_and_are_found(seen, asked, ranges):
    ones = merge_frequencies(Frequencies(np.array(seen, np.uint64), np.ones(len(seen), np.int32), 1, 7))
    merged = repeated_terms(*(merge_frequencies(own, own) for own in ones.split(ranges)))
    assert (merged.documents, merged.words) == (2, 14)
    assert merged.terms.tolist() == sorted(set(seen))
    found = merged.of(np.array(asked + seen, np.uint64))
    assert found.tolist() == [2 * seen.count(own) or 1 for own in asked + seen]


def chosen_one_by_one(text, spans, top):
    def repeats(one, other):
        words, others = (text[start : start + size] for start, size in (one, other))
        return words in others or others in words or (one[0] < sum(other) and other[0] < sum(one))

    chosen = []
    for number, span in enumerate(spans):
        if len(chosen) < top and not any(repeats(span, spans[better]) for better in chosen):
            chosen.append(number)
    return chosen


@given(seeds, st.integers(1, 12))
def test_repeats_are_passed_over_as_if_one_by_one(seed, top):
    chance = np.random.default_rng(seed)
    text, rows, wanted = "".join(chance.choice(list("abcde"), 90)), [], []
    for row in range(3):
        drawn = chance.integers((30 * row, 1), (30 * row + 27, 5), (chance.integers(25), 2)).tolist()
        spans = list({text[start : start + size]: (start, size) for start, size in drawn}.values())
        wanted += [len(rows) + number for number in chosen_one_by_one(text, spans, top)]
        rows += [(row, *span) for span in spans]
    ranked = Ranked(*np.array(rows, np.int64).reshape(-1, 3).T)
    assert remove_overlaps(ranked, np.array(list(map(ord, text))), top).tolist() == wanted


def counts_of(table):
    pairs = sorted(table)
    return Counts.of_sorted(
        np.array([t for t, _ in pairs], np.uint64),
        np.array([d for _, d in pairs], np.int32),
        np.array([table[p] for p in pairs], np.int32),
    )


def table_of(counts):
    return dict(
        zip(
            zip(counts.terms.repeat(counts.df).tolist(), counts.doc.tolist(), strict=True),
            counts.values.tolist(),
            strict=True,
        )
    )


@given(tables, tables)
def test_merging(first, second):
    second = {(term, doc + 100_000): count for (term, doc), count in second.items()}
    parts = [counts_of(first), counts_of(second)]
    assert table_of(merge_counts(parts)) == first | second
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.counting.counts._ROWS_AT_ONCE", 3)
        in_ranges = merge_counts(parts)
    assert table_of(in_ranges) == first | second and in_ranges.terms.tolist() == merge_counts(parts).terms.tolist()
    merged = merge_frequencies(*(Frequencies(part.terms, part.df) for part in parts))
    assert dict(zip(merged.terms.tolist(), merged.df.tolist(), strict=True)) == Counter(
        term for term, _ in first | second
    )


@given(tables)
def test_blocks_round_trip(table):
    assert {
        pair: count
        for _, block in pack_counts(counts_of(table))
        for pair, count in table_of(unpack_counts(block)).items()
    } == table


@given(st.lists(st.lists(st.integers(0, 40) | st.integers(0, 2**64 - 1), max_size=30), min_size=1, max_size=6))
def test_hashes_are_numbered_as_by_a_dictionary_while_the_table_grows(arrivals):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.analysis.tables._FIRST_BITS", 1)
        numbering, expected = Numbering(), {}
    for hashes in arrivals:
        unseen = [own for own in dict.fromkeys(hashes) if own not in expected]
        numbers, new = numbering.numbers(np.array(hashes, np.uint64))
        assert numbers.tolist() == [expected.setdefault(own, len(expected)) for own in hashes]
        assert new.tolist() == list(map(hashes.index, unseen))


HASHES = st.integers(0, 40) | st.integers(2**64 - 40, 2**64 - 1) | st.integers(0, 2**64 - 1)


@given(st.dictionaries(HASHES, st.integers(2, 99)), st.lists(HASHES))
def test_frequencies_are_found_as_in_a_dictionary(df, others):
    known = Frequencies(np.array(sorted(df), np.uint64), np.array([df[term] for term in sorted(df)], np.int32))
    wanted = [*others, *df]
    assert known.of(np.array(wanted, np.uint64)).tolist() == [df.get(term, 1) for term in wanted]
