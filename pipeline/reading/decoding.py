"""Bytes to text, by one chardet call."""

import io
from typing import IO

from pipeline.reading.limits import DOCUMENT_BYTES, Unreadable, too_large

_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_ext"),
    *("cp1251", "koi8-r", "cp866", "cp1252"),
)
_SAMPLE_BYTES = 65536
# Damaged UTF-8 passes for a one-byte encoding, with less confidence than this.
_LEAST_CONFIDENCE = 0.004
_PLAIN_ASCII = bytes(set(range(1, 128)) - {0x1B})


def _evidence(stream: IO[bytes]) -> bytes:
    """The first bytes that say something about the encoding; plain ASCII says nothing."""
    sample = b""
    while not sample and (block := stream.read(_SAMPLE_BYTES)):
        if telling := block.lstrip(_PLAIN_ASCII):
            start = max(0, len(block) - len(telling) - 16) // 4 * 4
            sample = block[start:] + stream.read(start)
    stream.seek(0)
    return sample


def encoding_of(stream: IO[bytes], given: str | None) -> str:
    if given:
        return given
    import chardet

    found = chardet.detect(
        _evidence(stream), include_encodings=_CANDIDATES, compat_names=False, no_match_encoding=None
    )
    if not found["encoding"] or found["confidence"] < _LEAST_CONFIDENCE:
        raise Unreadable(
            "it is damaged, not text, or in an encoding that cannot be told; name one with --encoding"
        )
    return found["encoding"]


def undecodable(error: UnicodeError) -> str:
    return f"it is not valid {getattr(error, 'encoding', 'text')} throughout; name the right encoding with --encoding"


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """Whoever opened the stream closes it."""


def opened_as_text(stream: IO[bytes], given: str | None) -> IO[str]:
    text = _Borrowed(stream, encoding_of(stream, given))
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def whole_text(stream: IO[bytes], given: str | None) -> str:
    if stream.seek(0, io.SEEK_END) > 2 * DOCUMENT_BYTES:
        raise Unreadable(too_large("the file"))
    stream.seek(0)
    # The line break that an editor puts at the end is no part of the text.
    return opened_as_text(stream, given).read().rstrip("\n")
