"""Word and PowerPoint files, in both the usual and the Strict edition of Office Open XML."""

import io
import posixpath
from collections.abc import Iterator
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element

from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import ONLY_IMAGES, Prose
from pipeline.reading.prose.mail import web_archive
from pipeline.reading.prose.packages import Dialect, Package, attribute, linked_part, name_of, paragraphs_in
from pipeline.reading.prose.pages import html
from pipeline.reading.titles import stored_title

_OFFICE = Dialect(
    paragraphs=("p",),
    # Ruby readings, deleted text, moved text's origin, a text box's copy for old readers, tab stops, slide numbers.
    unseen=("rt", "del", "moveFrom", "Fallback", "pPr", "fld"),
    symbols={"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"},
    text_holder="t",
)
_OFF = ("0", "false", "off")
_ON_EVERY_SLIDE = ("sldNum", "ftr", "hdr", "dt")


class _Link(NamedTuple):
    kind: str
    part: str


def _links(package: Package, part: str) -> dict[str, _Link]:
    """The parts that a part refers to, by the id of the reference."""
    folder, name = posixpath.split(part)
    return {
        link.get("Id", ""): _Link(link.get("Type", "").rpartition("/")[2], linked_part(part, link.get("Target", "")))
        for link in package.optional_xml(posixpath.join(folder, "_rels", f"{name}.rels"))
    }


def _linked(package: Package, part: str, *kinds: str) -> list[str]:
    links = _links(package, part).values()
    found = (link.part for kind in kinds for link in links if link.kind == kind and link.part in package)
    return list(dict.fromkeys(found))


def _main_part(package: Package, root_name: str) -> tuple[str, Element]:
    for part in _linked(package, "", "officeDocument"):
        if name_of(root := package.xml(part)) == root_name:
            return part, root
    raise ValueError(f"it holds no {root_name}")


def _prose(package: Package, paragraphs: list[str], heading: str) -> Prose:
    text = "\n".join(paragraphs).strip("\n")
    if not text.strip() and any("media/" in part for part in package.parts):
        raise Unreadable(ONLY_IMAGES)
    titles = (package.xml(part).findtext("{*}title", "") for part in _linked(package, "", "core-properties"))
    return Prose(text, heading.strip() or stored_title(next(titles, "")))


class _WordStyles:
    def __init__(self, package: Package, main: str) -> None:
        styles = (style for part in _linked(package, main, "styles") for style in package.xml(part))
        self._by_id = {attribute(style, "styleId"): style for style in styles if name_of(style) == "style"}

    def _hides(self, element: Element, style_path: str) -> bool:
        """An element's own setting wins over its style's, and that over the setting of the style's base."""
        for _ in range(len(self._by_id) + 1):  # in case styles are based on each other
            if (vanish := element.find("{*}rPr/{*}vanish")) is not None:
                return attribute(vanish, "val") not in _OFF
            if (style := self._by_id.get(attribute(element.find(style_path), "val"))) is None:
                break
            element, style_path = style, "{*}basedOn"
        return False

    def is_hidden(self, element: Element) -> bool:
        name = name_of(element)
        return name in ("r", "p") and self._hides(element, f"{{*}}{name}Pr/{{*}}{name}Style")

    def is_title(self, paragraph: Element) -> bool:
        style = self._by_id.get(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))
        return style is not None and attribute(style.find("{*}name"), "val").lower() == "title"


def _imported_text(package: Package, main: str) -> Iterator[str]:
    """Programs that export to Word often wrap a web page, which Word converts only when it opens the file."""
    for part in _linked(package, main, "aFChunk"):
        ending = part.rpartition(".")[2].lower()
        if ending not in ("mht", "mhtml", "htm", "html", "xhtml"):
            raise Unreadable(f"its text is in an embedded .{ending} file; open it in Word and save it again")
        yield (web_archive if ending.startswith("mht") else html)(io.BytesIO(package.read(part)), None).text


def word(stream: IO[bytes], _: str | None) -> Prose:
    package = Package(stream)
    main, document = _main_part(package, "document")
    styles = _WordStyles(package, main)
    roots = [document, *map(package.xml, _linked(package, main, "diagramData", "footnotes", "endnotes"))]
    body, *others = (list(paragraphs_in(root, _OFFICE, styles.is_hidden)) for root in roots)
    notes = [paragraph for part in others for paragraph in part if paragraph]
    titles = filter(styles.is_title, document.findall("{*}body/{*}p")[:10])
    heading = " ".join(line for title in titles for line in paragraphs_in(title, _OFFICE, styles.is_hidden))
    return _prose(package, [*body, *_imported_text(package, main), *notes], heading)


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph") if name_of(shape) == "sp" else None
    return "" if placeholder is None else placeholder.get("type", "")


def _slide_text(root: Element) -> Iterator[str]:
    return filter(None, paragraphs_in(root, _OFFICE, lambda shape: _role(shape) in _ON_EVERY_SLIDE))


def powerpoint(stream: IO[bytes], _: str | None) -> Prose:
    package = Package(stream)
    main, presentation = _main_part(package, "presentation")
    links, paragraphs, heading = _links(package, main), list[str](), ""
    for part in dict.fromkeys(links[attribute(slide, "id")].part for slide in presentation.iterfind("*/{*}sldId")):
        if (slide := package.xml(part)).get("show") in _OFF:
            continue
        if not paragraphs:
            titles = (shape for shape in slide.iter() if _role(shape) in ("title", "ctrTitle"))
            heading = " ".join(line for title in titles for line in _slide_text(title))
        for root in (slide, *map(package.xml, _linked(package, part, "diagramData", "notesSlide"))):
            paragraphs += _slide_text(root)
    return _prose(package, paragraphs, heading)
