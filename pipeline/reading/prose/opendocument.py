"""OpenDocument texts and presentations."""

from typing import IO
from xml.etree.ElementTree import Element

from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import ONLY_IMAGES, Prose
from pipeline.reading.prose.packages import Dialect, Package, attribute, name_of, paragraphs_in
from pipeline.reading.titles import stored_title

_OPENDOCUMENT = Dialect(
    paragraphs=("p", "h"),
    unseen=("annotation", "tracked-changes", "ruby-text", "note-citation", "hidden-text", "desc", "binary-data"),
    symbols={"s": " ", "tab": "\t", "line-break": "\n"},
)
_ON_EVERY_SLIDE = ("page-number", "footer", "header", "date-time")


def _hides(element: Element) -> bool:
    return attribute(element, "display") == "none" or attribute(element, "visibility") == "hidden"


def opendocument(stream: IO[bytes], _: str | None) -> Prose:
    package = Package(stream)
    content = package.xml("content.xml")
    styles = (style for root in (content, package.optional_xml("styles.xml")) for style in root.iterfind("*/{*}style"))
    hiding = {attribute(style, "name") for style in styles if any(map(_hides, style))}

    def is_hidden(element: Element) -> bool:
        is_caption = name_of(element) == "title" and "svg" in element.tag  # a picture's, for screen readers
        is_furniture = attribute(element, "class") in _ON_EVERY_SLIDE
        return is_caption or is_furniture or _hides(element) or attribute(element, "style-name") in hiding

    paragraphs = (
        line for body in content.iterfind("{*}body") for line in paragraphs_in(body, _OPENDOCUMENT, is_hidden)
    )
    text = "\n".join(paragraphs).strip("\n")
    if not text.strip() and content.find(".//{*}image") is not None:
        raise Unreadable(ONLY_IMAGES)
    return Prose(text, stored_title(package.optional_xml("meta.xml").findtext("{*}meta/{*}title", "")))
