"""E-books: EPUB and FictionBook."""

import io
from typing import IO
from xml.etree.ElementTree import Element

from pipeline.reading.decoding import whole_text
from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import ONLY_IMAGES, Prose
from pipeline.reading.prose.hypertext import visible_text
from pipeline.reading.prose.packages import Dialect, Package, linked_part, paragraphs_in, parse_xml
from pipeline.reading.titles import stored_title

_FICTIONBOOK = Dialect(paragraphs=("p", "v", "subtitle", "text-author", "td", "th"), unseen=(), symbols={})


def epub(stream: IO[bytes], _: str | None) -> Prose:
    package = Package(stream)
    name = package.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    contents = package.xml(name)
    links = {
        item.get("id"): linked_part(name, item.get("href", ""))
        for item in contents.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    order = dict.fromkeys(entry.get("idref") for entry in contents.iterfind("{*}spine/{*}itemref"))
    chapters = [links[entry] for entry in order if entry in links]
    locked = package.optional_xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if not {linked_part("", part.get("URI", "")) for part in locked}.isdisjoint(chapters):
        raise Unreadable("it is encrypted against copying (DRM)")
    texts = (visible_text(whole_text(io.BytesIO(package.read(part)), None)) for part in dict.fromkeys(chapters))
    if not (text := "\n".join(filter(None, texts))):
        raise Unreadable(ONLY_IMAGES)
    return Prose(text, stored_title(contents.findtext("{*}metadata//{*}title", "")))


def _is_note_mark(element: Element) -> bool:
    return element.get("type") == "note"


def fictionbook(stream: IO[bytes], encoding: str | None) -> Prose:
    book = parse_xml(whole_text(stream, encoding))
    paragraphs = (
        line for body in book.iterfind("{*}body") for line in paragraphs_in(body, _FICTIONBOOK, _is_note_mark)
    )
    return Prose("\n".join(paragraphs), book.findtext(".//{*}book-title", ""))
