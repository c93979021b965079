"""Compressed files and archives, unpacked within one limit."""

import gzip
import io
import os
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, NamedTuple

from pipeline.reading.decoding import encoding_of
from pipeline.reading.limits import Unreadable, check_expansion

_IN_MEMORY_BYTES = 32 << 20
_UTF8_NAME_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_ZSTD_STEP = 1 << 10  # which expands to 32 MB at most
_BACKSLASH_BETWEEN_FOLDERS = re.compile(r"(?<![^\w\x00-\x7f])\\")


class Allowance:
    """What one file may expand to. Everything that is packed inside it draws on the same allowance."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._packed, self._expanded = stream.seek(0, io.SEEK_END), 0
        stream.seek(0)

    def spend(self, size: int = 0) -> None:
        self._expanded += size
        check_expansion(self._expanded, self._packed)


class Member(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]


def _blocks(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    with stream:
        yield from iter(partial(stream.read, 1 << 20), b"")


def _bz2_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    import bz2

    return _blocks(bz2.BZ2File(stream))


def _xz_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    import lzma

    return _blocks(lzma.LZMAFile(stream))


def _zstd_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Frame by frame, since zstandard's file reader says nothing of a file that was cut short."""
    import zstandard

    decompressor, packed = zstandard.ZstdDecompressor(max_window_size=1 << 31), stream.read(_ZSTD_STEP)
    while packed:
        frame = decompressor.decompressobj()
        yield frame.decompress(packed)
        while not frame.eof:
            if not (packed := stream.read(_ZSTD_STEP)):
                raise EOFError("it is cut short")
            yield frame.decompress(packed)
        packed = frame.unused_data or stream.read(_ZSTD_STEP)


COMPRESSIONS: dict[str, Callable[[IO[bytes]], Iterator[bytes]]] = {
    "gz": lambda stream: _blocks(gzip.GzipFile(fileobj=stream)),
    "bz2": _bz2_blocks,
    "xz": _xz_blocks,
    "zst": _zstd_blocks,
}


def _saved(blocks: Iterable[bytes], spend: Callable[[int], None] = lambda size: None) -> IO[bytes]:
    stream: IO[bytes] = io.BytesIO()
    try:
        for block in blocks:
            spend(len(block))
            if isinstance(stream, io.BytesIO) and stream.tell() > _IN_MEMORY_BYTES:
                block, stream = stream.getvalue() + block, tempfile.TemporaryFile()  # noqa: SIM115
            stream.write(block)
    except BaseException:
        stream.close()
        raise
    stream.seek(0)
    return stream


def decompressed(stream: IO[bytes], kind: str, allowance: Allowance) -> IO[bytes]:
    """Unpacked before it is parsed, so that a file over the limit is refused at once."""
    return _saved(COMPRESSIONS[kind](stream), allowance.spend)


def _decoded_names(names: list[bytes]) -> list[str]:
    """Windows writes names in its own code page, and says nowhere which that is."""
    try:
        encoding = encoding_of(io.BytesIO(b"\n".join(names)), None)
    except Unreadable:
        encoding = "utf-8"
    # Some programs part folders with backslashes, but that byte is also half of characters such as 表.
    decoded = (_BACKSLASH_BETWEEN_FOLDERS.sub("/", name.decode(encoding, "surrogateescape")) for name in names)
    return [name.encode(errors="surrogateescape").decode(errors="backslashreplace") for name in decoded]


def _zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("it is encrypted")
    try:
        return _saved(_blocks(archive.open(entry)))
    except NotImplementedError:
        raise Unreadable("it is packed by a rare method, such as Deflate64; unpack the archive first") from None


def _zip_members(stream: IO[bytes], allowance: Allowance) -> list[Member]:
    archive = zipfile.ZipFile(stream)
    entries = archive.infolist()
    allowance.spend(sum(entry.file_size for entry in entries))
    # Python takes every name that is not marked as UTF-8 for CP437.
    legacy = [entry for entry in entries if not entry.flag_bits & _UTF8_NAME_FLAG]
    names = dict(zip(legacy, _decoded_names([entry.orig_filename.encode("cp437") for entry in legacy]), strict=True))
    members = (
        Member(names.get(entry) or entry.filename.replace("\\", "/"), partial(_zip_member, archive, entry))
        for entry in entries
    )
    return [member for member in members if not member.name.endswith("/")]


def _tar_members(stream: IO[bytes], allowance: Allowance) -> list[Member]:
    import tarfile

    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")
    # A link is passed over, since the file that it leads to is read under its own name.
    entries = [entry for entry in archive if entry.isfile()]
    if archive.offset >= size:  # a whole archive ends with empty blocks
        raise EOFError("it is cut short")
    allowance.spend(sum(entry.size for entry in entries if entry.issparse()))

    def opened(entry: tarfile.TarInfo) -> IO[bytes]:
        return _saved(_blocks(archive.extractfile(entry) or io.BytesIO()))

    names = _decoded_names([entry.name.encode(errors="surrogateescape") for entry in entries])
    return [Member(name, partial(opened, entry)) for name, entry in zip(names, entries, strict=True)]


ARCHIVES = {"zip": _zip_members, "tar": _tar_members}
