"""Segments: the counts of some documents, written once. A removed document is masked, then merged away."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pipeline.arrays import Hashes, Ints, look_up
from pipeline.counting.counters import Counter, count_texts
from pipeline.counting.counts import NO_COUNTS, Counts, joined_ranges, merge_counts
from pipeline.counting.frequencies import Frequencies, merge_frequencies
from pipeline.counting.layers import PROFILE, Layer, LayerCounter, TermCounts, merge_term_counts
from pipeline.index.access import damaged
from pipeline.index.blocks import buckets_of, pack, pack_counts, unpack, unpack_counts
from pipeline.index.database import SLOT, Database
from pipeline.keywords.postings import PostingsCounter
from pipeline.options import Analysis
from pipeline.reading.catalog import LARGEST_BATCH

FULL_SEGMENT = 8 << 20  # bytes of text
_MOST_SMALL_SEGMENTS = 10


class Segment(NamedTuple):
    id: int
    size: int
    slots: Ints
    profiles: Ints


class Packed(NamedTuple):
    profiles: Ints
    blocks: list[tuple[int, int, bytes]]  # layer, bucket, block


def segments_in(database: Database) -> list[Segment]:
    rows = database.rows("SELECT id, size, slots, profiles FROM segments ORDER BY id")
    with database.decoding():
        return [
            Segment(number, int(size), np.frombuffer(unpack(slots), SLOT), np.frombuffer(unpack(profiles), PROFILE))
            for number, size, slots, profiles in rows
        ]


class SegmentReader:
    """The counts of the documents in `slots`, numbered by their places there."""

    def __init__(self, database: Database, segments: Sequence[Segment], slots: Ints) -> None:
        self._database = database
        order = slots.argsort().astype(np.int32)
        ordered = slots[order]
        self._docs = {segment.id: look_up(ordered, order, segment.slots, default=-1) for segment in segments}
        self.profiles = np.zeros(len(slots), PROFILE)
        for segment in segments:
            doc = self._docs[segment.id]
            self.profiles[doc[doc >= 0]] = segment.profiles[doc >= 0]
        if (self.profiles["lang"] == b"").any():
            raise damaged(database.path, "some of its segments are missing")

    def _blocks(self, layer: Layer, bucket: int, terms: Hashes | None) -> list[Counts]:
        query = "SELECT segment, block FROM postings WHERE layer = ? AND bucket = ? AND segment IN "
        rows = self._database.rows(f"{query}({', '.join(map(str, self._docs))})", int(layer), bucket)
        with self._database.decoding():
            return [unpack_counts(block).only(terms).renumbered(self._docs[number]) for number, block in rows]

    def bucket(self, layer: Layer, bucket: int, terms: Hashes | None) -> Counts:
        return merge_counts(self._blocks(layer, bucket, terms))

    def frequencies(self, layer: Layer, bucket: int, terms: Hashes | None) -> Frequencies:
        blocks = self._blocks(layer, bucket, terms) or [NO_COUNTS]
        return merge_frequencies(*(Frequencies(block.terms, block.df) for block in blocks))

    def counts(self, layer: Layer, terms: Hashes | None) -> Counts:
        parts = [NO_COUNTS, *(self.bucket(layer, bucket, wanted) for bucket, wanted in buckets_of(terms))]
        return joined_ranges(parts)


def _packed(counts: TermCounts) -> Packed:
    return Packed(
        counts.profiles, [(int(layer), *block) for layer in Layer for block in pack_counts(counts.layers[layer])]
    )


def analyse_segment(packed_texts: list[bytes], langs: list[str], analysis: Analysis) -> Packed:
    blobs, batches = list(map(unpack, packed_texts)), []
    counters: list[Counter[Any]] = [LayerCounter((Layer.WORDS, Layer.GRAMS)), PostingsCounter(analysis.raw)]
    for run in runs_of(list(map(len, blobs)), LARGEST_BATCH):
        texts = list(map(bytes.decode, blobs[run]))
        counts, keywords = count_texts(texts, langs[run], analysis, counters)
        batches.append(TermCounts(counts.layers | {Layer.KEYWORDS: keywords}, counts.profiles))
    return _packed(merge_term_counts(batches))


def runs_of(sizes: Sequence[int] | Ints, limit: int) -> list[slice]:
    """Consecutive items, in runs of about equal total size that is near `limit` or below."""
    ends = (np.asarray(sizes, np.int64) + 16).cumsum()
    if not len(ends):
        return []
    runs = -(-ends[-1] // limit)
    cuts = sorted({0, len(ends), *ends.searchsorted(np.arange(1, runs) * ends[-1] // runs).tolist()})
    return list(map(slice, cuts, cuts[1:]))


def write_segment(database: Database, slots: Ints, size: int, packed: Packed) -> None:
    values = (size, pack(slots.astype(SLOT).tobytes()), pack(packed.profiles.tobytes()))
    [(number,)] = database.rows("SELECT coalesce(max(id), 0) + 1 FROM segments")
    database.rows("INSERT INTO segments VALUES (?, ?, ?, ?)", number, *values)
    database.for_each("INSERT INTO postings VALUES (?, ?, ?, ?)", ((number, *block) for block in packed.blocks))


def _drop_segments(database: Database, segments: Sequence[Segment]) -> None:
    numbers = ", ".join(str(segment.id) for segment in segments)
    # Through the row ids, SQLite scans its small index and not the blocks.
    database.rows(f"DELETE FROM postings WHERE rowid IN (SELECT rowid FROM postings WHERE segment IN ({numbers}))")
    database.rows(f"DELETE FROM segments WHERE id IN ({numbers})")


def _rewrite(database: Database, chosen: Sequence[tuple[Segment, Ints]]) -> None:
    """Merge segments into full ones, each with only the given slots. No text is read."""
    sizes = [segment.size * len(kept) // len(segment.slots) for segment, kept in chosen]
    for run in runs_of(sizes, FULL_SEGMENT):
        segments, slots = ([segment for segment, _ in chosen[run]], np.concatenate([kept for _, kept in chosen[run]]))
        if len(slots):
            reader = SegmentReader(database, segments, slots)
            counts = TermCounts({layer: reader.counts(layer, None) for layer in Layer}, reader.profiles)
            write_segment(database, slots, sum(sizes[run]), _packed(counts))
        _drop_segments(database, segments)


def _with_slots_among(database: Database, slots: Ints, invert: bool = False) -> Iterator[tuple[Segment, Ints]]:
    for segment in segments_in(database):
        yield segment, segment.slots[np.isin(segment.slots, slots, invert=invert)]


def drop_counts(database: Database, slots: Ints) -> None:
    if len(slots):
        found = _with_slots_among(database, slots, invert=True)
        _rewrite(database, [(segment, kept) for segment, kept in found if len(kept) < len(segment.slots)])


def drop_all_counts(database: Database) -> None:
    database.rows("DELETE FROM postings")
    database.rows("DELETE FROM segments")


def compact(database: Database, thorough: bool) -> None:
    """Rewrite segments that are mostly removed, or with `thorough` at all, and merge small ones if there are many."""
    sparse, small = [], []
    for segment, live in _with_slots_among(database, database.order):
        if len(live) < len(segment.slots) if thorough else 2 * len(live) <= len(segment.slots):
            sparse.append((segment, live))
        elif segment.size < FULL_SEGMENT // 3:
            small.append((segment, live))
    _rewrite(database, sparse + (small if len(small) > _MOST_SMALL_SEGMENTS else []))
