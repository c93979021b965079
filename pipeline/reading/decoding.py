"""Bytes to text, through chardet."""

import codecs
import io
import re
from typing import IO

from pipeline.reading.limits import DOCUMENT_BYTES, Unreadable, too_large

_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp950", "cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_ext", "cp949"),
    *("cp1251", "koi8-r", "cp866", "iso8859-5", "mac-cyrillic", "cp1252", "mac-roman"),
)
# As many as chardet scores. Given more, it takes whatever follows a long ASCII start for CP1252.
_JUDGED_BYTES = 16384
# Damaged text passes for a one-byte encoding, and Russian in capitals for another one, with less confidence than these.
_LEAST_CONFIDENCE, _LEAST_FOR = 0.01, {"koi8-r": 0.25, "mac-cyrillic": 0.04}
# No Western text has five accented letters in a row, or UTF-8's â€™ and Ã©, but English with a few of those passes.
_WESTERN = ("cp1252", "mac-roman")
_NOT_WESTERN = re.compile(rb"([\x80-\xff])(?!\1)[\x80-\xff]{4}|\xe2\x80[\x90-\xa6]|[a-z][\xc3-\xc5][\x80-\xbf]")

# With this error handler, a byte that cannot be decoded becomes a character that no valid file holds.
MARK_BAD_BYTES, BAD_BYTE = "pipeline.mark", "\udcdc"
codecs.register_error(MARK_BAD_BYTES, lambda error: (BAD_BYTE, error.end))


def encoding_of(stream: IO[bytes], given: str | None) -> str:
    if given:
        return given
    import chardet

    head = stream.read(_JUDGED_BYTES + 1)  # one more, so that chardet knows that the file goes on
    stream.seek(0)
    head = head.replace(b"\x1b[", b" [")  # a terminal's colour codes are no sign of a binary file
    found = chardet.detect(
        head, max_bytes=_JUDGED_BYTES, include_encodings=_CANDIDATES, compat_names=False, no_match_encoding=None
    )
    if not (encoding := found["encoding"]):
        raise Unreadable("it is damaged, not text, or in an encoding that cannot be told; name one with --encoding")
    is_doubtful = found["confidence"] < _LEAST_FOR.get(encoding, _LEAST_CONFIDENCE)
    is_wrong = encoding in _WESTERN and _NOT_WESTERN.search(head)
    # Unlike a one-byte encoding, UTF-8 cannot misread in silence: each byte that does not fit it is named.
    return "utf-8" if encoding == "ascii" or is_doubtful or is_wrong else encoding


def undecodable(error: UnicodeError) -> str:
    return f"it is not valid {getattr(error, 'encoding', 'text')} throughout; name the right encoding with --encoding"


def has_bad_byte(what: str) -> str:
    return f"{what} has a byte that is not valid text; if many have, name the right encoding with --encoding"


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """Whoever opened the stream closes it."""


def opened_as_text(stream: IO[bytes], given: str | None, errors: str = MARK_BAD_BYTES) -> IO[str]:
    text = _Borrowed(stream, encoding_of(stream, given), errors)
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def whole_text(stream: IO[bytes], given: str | None) -> str:
    if stream.seek(0, io.SEEK_END) > 2 * DOCUMENT_BYTES:
        raise Unreadable(too_large("the file"))
    stream.seek(0)
    # The line break that an editor puts at the end is no part of the text.
    return opened_as_text(stream, given, "strict").read().rstrip("\n")
