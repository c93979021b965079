"""Bytes to text, through chardet."""

import io
import re
from typing import IO

from pipeline.reading.limits import DOCUMENT_BYTES, Unreadable, too_large

_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_ext"),
    *("cp1251", "koi8-r", "cp866", "cp1252"),
)
_SAMPLE_BYTES = 256  # chardet is sure of far fewer, and its time grows with them
# Damaged UTF-8 passes for a one-byte encoding, with less confidence than this.
_LEAST_CONFIDENCE = 0.01
_SURE_OF_RUSSIAN = 0.3
_OTHER_CASE = bytes(byte ^ 0x20 if byte >= 0xC0 else byte for byte in range(256))
# A run is cut in fours, which keeps UTF-16 in step, unless it follows the escape by which ISO-2022-JP
# hides Japanese in ASCII bytes.
_LONG_ASCII_RUN = re.compile(rb"(\x1b\$[^\x1b]*)|([\t-\r -~]{12})(?:[\t-\r -~]{4})++")


def _evidence(stream: IO[bytes]) -> bytes:
    """The first bytes that say something about the encoding. Plain ASCII says nothing, so long runs of it go."""
    sample, size = b"", 2 * _SAMPLE_BYTES
    while len(sample) <= _SAMPLE_BYTES and (block := stream.read(size)):
        is_plain = block.isascii() and b"\x1b" not in block and b"\0" not in block
        sample = _LONG_ASCII_RUN.sub(rb"\1\2", sample + (block[:64] if is_plain else block))
        size = min(2 * size, 1 << 20)
    stream.seek(0)
    return sample


def _guess(sample: bytes) -> tuple[float, str]:
    import chardet

    found = chardet.detect(
        sample, include_encodings=_CANDIDATES, max_bytes=_SAMPLE_BYTES, compat_names=False, no_match_encoding=None
    )
    return found["confidence"], found["encoding"] or ""


def encoding_of(stream: IO[bytes], given: str | None) -> str:
    if given:
        return given
    confidence, encoding = _guess(sample := _evidence(stream))
    if encoding in ("cp1251", "koi8-r") and confidence < _SURE_OF_RUSSIAN:
        # The capitals of each are the small letters of the other, and chardet expects small letters.
        confidence, encoding = max((confidence, encoding), _guess(sample.translate(_OTHER_CASE)))
    if encoding in ("ascii", "utf-8"):
        return "utf-8"
    if not encoding or confidence < _LEAST_CONFIDENCE:
        raise Unreadable("it is damaged, not text, or in an encoding that cannot be told; name one with --encoding")
    return encoding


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
