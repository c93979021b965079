"""What Office, OpenDocument and e-book files share: a ZIP archive of parts, and paragraphs in XML."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import IO, TYPE_CHECKING, NamedTuple

from pipeline.reading.limits import Unreadable, check_expansion

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MANIFEST = "META-INF/manifest.xml"  # OpenDocument's
_LAYOUT_SPACE = re.compile(r"[ \t\r\n]+")


def parse_xml(content: bytes | str) -> "Element":
    from xml.etree.ElementTree import fromstring

    return fromstring(content.lstrip())


class Package:
    def __init__(self, stream: IO[bytes]) -> None:
        if stream.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
            raise Unreadable("it is encrypted, or in the old Office format under a new name")
        self._archive = zipfile.ZipFile(stream)
        self.parts = {part.filename.replace("\\", "/").lower(): part for part in self._archive.infolist()}
        self.expanded_size = sum(part.file_size for part in self._archive.infolist())
        check_expansion(self.expanded_size, stream.seek(0, io.SEEK_END))
        if _MANIFEST in self and b"encryption-data" in self.read(_MANIFEST):
            raise Unreadable("it is encrypted")
        stream.seek(0)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self.parts

    def read(self, name: str) -> bytes:
        if name not in self:
            raise ValueError(f"its part {name} is missing")
        return self._archive.read(self.parts[name.lower()])

    def xml(self, name: str) -> "Element":
        return parse_xml(self.read(name))

    def optional_xml(self, name: str) -> "Element":
        return self.xml(name) if name in self else parse_xml("<none/>")


def linked_part(origin: str, link: str) -> str:
    """The name of the part that a link in the part `origin` leads to."""
    from urllib.parse import unquote

    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), unquote(link))).lstrip("/")


def name_of(element: "Element") -> str:
    """Namespaces are ignored throughout, since each edition of a format has its own."""
    return element.tag.rpartition("}")[2]


def attribute(element: "Element | None", name: str) -> str:
    """The value of an attribute that has a namespace."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.endswith(f"}}{name}")), "")


class Dialect(NamedTuple):
    """How an XML format writes its text."""

    paragraphs: Collection[str]
    unseen: Collection[str]
    symbols: Mapping[str, str]  # the empty elements that stand for a character
    text_holder: str | None = None  # the one element that holds text, unless any may


def paragraphs_in(
    root: "Element", dialect: Dialect, is_hidden: Callable[["Element"], bool] = lambda _: False
) -> Iterator[str]:
    """A paragraph inside another, as in a text box or a footnote, comes after it."""
    paragraphs: list[list[str]] = []

    def gather(element: "Element", pieces: list[str]) -> None:
        if (name := name_of(element)) in dialect.unseen or is_hidden(element):
            return
        if name in dialect.paragraphs:
            paragraphs.append(pieces := [])
        if name in dialect.symbols:
            pieces.append(dialect.symbols[name])
        elif element.text and dialect.text_holder in (name, None):
            pieces.append(_LAYOUT_SPACE.sub(" ", element.text))
        for child in element:
            gather(child, pieces)
            if child.tail and not dialect.text_holder:
                pieces.append(_LAYOUT_SPACE.sub(" ", child.tail))

    gather(root, [])
    return ("".join(pieces).strip(" ") for pieces in paragraphs)
