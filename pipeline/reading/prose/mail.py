"""E-mail, and the web pages that browsers save in the same format."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.header import Header, decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import chain
from typing import IO

from pipeline.options import ReadOptions
from pipeline.reading.decoding import whole_text
from pipeline.reading.documents import Document, Problem, Remark
from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import Prose
from pipeline.reading.prose.hypertext import visible_text
from pipeline.reading.prose.pages import page_of

_MESSAGE_START = re.compile(rb"From \S+ .*\d\d:\d\d")
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )")
_JIS_X_0208, _JIS_X_0213 = b"\x1b$B", b"\x1b$(Q"
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def _parsed(content: bytes) -> Message:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unreadable("it was saved again as UTF-16, which mail programs cannot read either; save it as UTF-8")
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not message.keys():
        raise Unreadable("it is not an e-mail message, since it has no headers")
    return message


def _decoded(content: bytes, declared: str | None, given: str | None) -> str:
    """Mail programs often declare too small a character set, such as GB2312 for GBK, or none."""
    with suppress(UnicodeError, LookupError):
        return whole_text(io.BytesIO(content), declared or given)
    if _JIS_X_0208 in content:  # Windows adds characters such as ①, which a later edition of JIS took over
        return whole_text(io.BytesIO(content.replace(_JIS_X_0208, _JIS_X_0213)), "iso2022_jp_2004")
    return whole_text(io.BytesIO(content), given)


def _header(value: object, given: str | None) -> str:
    pieces = decode_header(value if isinstance(value, Header) else re.sub(r"\r?\n", "", str(value or "")))
    texts = (piece if isinstance(piece, str) else _decoded(piece, charset, given) for piece, charset in pieces)
    return " ".join("".join(texts).split())


def _content(part: Message, given: str | None) -> str:
    content = part.get_payload(decode=True)
    return _decoded(content, part.get_content_charset(), given) if isinstance(content, bytes) else ""


def _is_attached(part: Message) -> bool:
    is_file = bool(part.get_filename()) and part.get_content_type() != "text/plain"
    return not part.is_multipart() and (is_file or part.get_content_disposition() == "attachment")


def _body(part: Message, given: str | None) -> str:
    kind, inner = part.get_content_type(), part.get_payload()
    if kind in _ENCRYPTED:
        raise Unreadable("it is encrypted")
    if isinstance(inner, list):
        texts = [text for child in inner if not isinstance(child, str) and (text := _body(child, given))]
        if kind == "multipart/alternative" and texts:
            # The plain version is the cleaner one, unless it only says to read the other.
            return next(text for text in texts if 3 * len(text) >= max(map(len, texts)))
        return "\n".join(texts)
    # A multipart that gets here has lost its boundaries, and is one text.
    if _is_attached(part) or not kind.startswith(("text/plain", "text/html", "multipart/")):
        return ""
    text = _content(part, given)
    if str(part.get_param("format")).lower() == "flowed":
        # A line that ends in a space runs on. With DelSp that space is only the sign, and may be inside a word.
        text = re.sub(r"(?<!\n--) \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return visible_text(text) if kind == "text/html" else text.strip()


def _date(written: str) -> str:
    try:
        return parsedate_to_datetime(written).isoformat()
    except ValueError:
        return written


def _document(message: Message, file: str, row: int, given: str | None) -> Document:
    subject, date = _header(message["subject"], given), _date(_header(message["date"], given))
    columns = {"from": _header(message["from"], given), "to": _header(message["to"], given), "date": date}
    return Document(file, f"{subject}\n{_body(message, given)}".strip(), row, None, columns, subject, date)


def _attachments(message: Message) -> int:
    return sum(_is_attached(part) and part.get_content_maintype() != "image" for part in message.walk())


def _left_out(file: str, count: int) -> Iterator[Remark]:
    if count:
        yield Remark(file, f"left out {count} attachment{'s' * (count > 1)}; save those as files to have them read")


def email(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    message = _parsed(stream.read())
    yield _document(message, file, 0, options.encoding)
    yield from _left_out(file, _attachments(message))


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """The standard library's `mailbox` takes only a path, and a file in an archive has none."""
    lines: list[bytes] = []
    for line in chain.from_iterable(block.splitlines(keepends=True) for block in stream):  # some end in a bare CR
        if _MESSAGE_START.match(line):
            yield b"".join(lines)
            lines = []
        else:
            lines.append(_ESCAPED_FROM.sub(b"", line))
    yield b"".join(lines)


def mailbox(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Document | Problem]:
    attachments = 0
    for row, content in enumerate(filter(bytes.strip, _messages(stream)), 1):
        try:
            yield _document(message := _parsed(content), file, row, options.encoding)
            attachments += _attachments(message)
        except (Unreadable, UnicodeError) as error:
            yield Problem(file, f"message {row}: {error}")
    yield from _left_out(file, attachments)


def web_archive(stream: IO[bytes], encoding: str | None) -> Prose:
    """An MHTML file. Its first page is the one that was saved, and any others are its frames."""
    message = _parsed(stream.read())
    page = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    return Prose(_body(message, encoding)) if page is None else page_of(_content(page, encoding))
