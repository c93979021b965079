"""The bytes in an index. docs/index.md describes them."""

import struct
import threading
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import zstandard

from pipeline.arrays import Hashes, Ints, bounds_of, narrowed
from pipeline.counting.counts import Counts

# A term's bucket is the top byte of its hash, so a query reads one block in 256 for each term.
BUCKETS = 256
_BUCKET_SHIFT = np.uint64(56)
_HEADER = struct.Struct("<IIBBB")  # terms, pairs, and the bytes in a df, a document and a count


class _Codecs(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(1, write_checksum=True)
        self.decompress = zstandard.ZstdDecompressor().decompress


_CODECS = _Codecs()


def pack(data: bytes) -> bytes:
    """One Zstandard frame, whose checksum shows any damage."""
    return _CODECS.compressor.compress(data)


def _pack_apart(pieces: list[bytes]) -> bytes:
    """One frame too, in which each piece is coded by its own byte frequencies."""
    frame = _CODECS.compressor.compressobj(sum(map(len, pieces)))
    coded = [frame.compress(piece) + frame.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for piece in pieces]
    return b"".join((*coded, frame.flush()))


def unpack(packed: bytes) -> bytes:
    return _CODECS.decompress(packed)


def unpacked_size(packed: bytes) -> int:
    """From the first 18 bytes of a frame."""
    return zstandard.frame_content_size(packed)


def _edges(terms: Hashes) -> Iterator[tuple[int, int, int]]:
    """Each bucket that has any of the terms, with their range."""
    edges = (terms >> _BUCKET_SHIFT).searchsorted(np.arange(BUCKETS + 1, dtype=np.uint64)).tolist()
    return ((bucket, low, high) for bucket, (low, high) in enumerate(pairwise(edges)) if low < high)


def buckets_of(terms: Hashes | None) -> list[tuple[int, Hashes | None]]:
    """The buckets to read, each with the terms wanted from it. None stands for all."""
    if terms is None:
        return [(bucket, None) for bucket in range(BUCKETS)]
    return [(bucket, terms[low:high]) for bucket, low, high in _edges(terms)]


def _narrow(values: Ints) -> Ints:
    return (values := narrowed(values)).astype(values.dtype.newbyteorder("<"), copy=False)


def pack_counts(counts: Counts) -> Iterator[tuple[int, bytes]]:
    """Each bucket that has terms, with its block."""
    df = counts.df
    for bucket, low, high in _edges(counts.terms):
        pairs = slice(counts.bounds[low], counts.bounds[high])
        doc = _narrow(counts.doc[pairs])
        doc[1:] -= doc[:-1].copy()  # wraps around where a new term starts
        columns = (counts.terms[low:high].astype("<u8"), _narrow(df[low:high]), doc, _narrow(counts.values[pairs]))
        header = _HEADER.pack(high - low, len(doc), *(column.itemsize for column in columns[1:]))
        # All first bytes, then all second bytes: the high ones are mostly equal, and compress.
        planes = (plane.tobytes() for column in columns for plane in column.view(np.uint8).reshape(len(column), -1).T)
        yield bucket, _pack_apart([header, *planes])


def unpack_counts(block: bytes) -> Counts:
    terms, pairs, *widths = _HEADER.unpack_from(unpacked := unpack(block))
    data, at, columns = np.frombuffer(unpacked, np.uint8), _HEADER.size, []
    for size, width in zip((terms, terms, pairs, pairs), (8, *widths), strict=True):
        column = np.empty((size, width), np.uint8)
        for plane in range(width):
            column[:, plane] = data[at : at + size]
            at += size
        columns.append(column.view(f"<u{width}")[:, 0])
    hashes, df, steps, count = columns
    return Counts(hashes, bounds_of(df), steps.cumsum(dtype=steps.dtype), count.astype(np.int32))
