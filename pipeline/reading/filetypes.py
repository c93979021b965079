"""Telling a file's type from its first bytes, and the names of the types that have no reader."""

import io
import re
import zipfile
from typing import IO

from pipeline.reading.decoding import encoding_of
from pipeline.reading.limits import Unreadable

HEAD_BYTES = 2048

_AS_TEXT = "convert it to text, or pass --input-format txt to count its markup as words"
_NOT_TEXT = "it holds no text that can be read"
_UNREAD_TYPES = {
    "doc dot wps": "an old Word file; save it as .docx",
    "ppt pps dps": "an old PowerPoint file; save it as .pptx",
    "et": "a WPS spreadsheet; save it as .xlsx",
    "ole": "an old or encrypted Office file; save it as .docx, .xlsx or .pptx, without a password",
    "rtf": "an RTF file; save it as .docx",
    "msg oft pst ost": "an Outlook file; save the mail as .eml or .mbox",
    "pages numbers key jtd hwp wpd one pub vsd vsdx odg fodt fods fodp": "an office file; export it as PDF or CSV",
    "xps oxps ofd caj djvu djv ps eps chm webarchive": "a page layout file; convert it to PDF",
    "mobi azw azw3 kfx": "a Kindle book; convert it to .epub",
    "7z rar lzh lha cab iso dmg lz lz4 lzma br z jar apk warc": "an archive of another kind; unpack it first",
    "xml rss atom xsd xsl xslt svg opml tmx xliff xlf tei sgml sgm ttml dfxp smi plist kml": f"XML; {_AS_TEXT}",
    "tex latex bib ris rst adoc asciidoc org wiki textile roff mdx rmd qmd": f"text with markup; {_AS_TEXT}",
    "yaml yml toml ini ics vcf po css php asp aspx jsp ipynb lrc sbv sub": f"structured text; {_AS_TEXT}",
    "db sqlite sqlite3 mdb accdb dbf sav dta rds rdata sas7bdat": "a database; export the table as .csv",
    "feather arrow orc avro pkl pickle npy npz h5 hdf5 bson": "a binary data file; export it as .parquet or .csv",
    "png jpg jpeg gif bmp tif tiff webp heic ico psd": "an image; run OCR on it first",
    "mp3 wav m4a flac ogg aac mp4 mov avi mkv webm wmv": "sound or video; give its transcript or subtitles",
    "exe dll so bin class pyc ttf otf woff woff2": f"a binary file; {_NOT_TEXT}",
}
UNREAD = {ending: what for endings, what in _UNREAD_TYPES.items() for ending in endings.split()}

_BINARY_SIGNATURES = re.compile(
    rb"(?P<pdf>%PDF-\d)|(?P<parquet>PAR1\x15)|(?P<zip>PK\x03\x04)|(?P<gz>\x1f\x8b\x08)|(?P<bz2>BZh\d1AY&SY)"
    rb"|(?P<xz>\xfd7zXZ\0)|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)|(?P<tar>.{257}ustar[\0 ][0 ])"
    rb"|(?P<ole>\xd0\xcf\x11\xe0\xa1\xb1)|(?P<rar>Rar!\x1a|7z\xbc\xaf\x27\x1c)|(?P<db>SQLite format 3\0)"
    rb"|(?P<png>\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*)|(?P<djvu>AT&TFORM|%!PS-)|(?P<rtf>\{\\rtf\d)",
    re.DOTALL,
)
# The patterns for text are compiled on first use, since few files start with a tag.
_MARKUP_SIGNATURES = (
    r"(?is)(?P<html>(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|meta\s))"
    r"|(?P<fb2><\?xml.*<FictionBook)|(?P<xml><\?xml\s)"
)
# These would be too bold for a file whose ending names a type.
_LOOSE_SIGNATURES = (
    r"(?i)(?P<jsonl>\{\s*\".*\}\s*(?:\n|$))|(?P<json>\{\s*\"|\[\s*[{\"])|(?P<html><(?:body|div|p|h1|table)[\s>])"
    r"|(?P<xml><(?P<root>[a-z][\w:.-]*)(?:\s[^<>]*)?>\s*<[a-z])|(?P<vtt>WEBVTT|\d+\s+\d\d:\d\d:\d\d,\d+ -->)"
    r"|(?P<mbox>From \S+ .{,40}\d\d:\d\d.{,40}\n[\w-]+:)"
    r"|(?P<eml>(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:MIME-Version|Message-ID):)"
)
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_TYPE_OF_PART = {
    "word/document.xml": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsb",
    "META-INF/container.xml": "epub",
}


def ending_of(name: str) -> str:
    _, dot, ending = name.rpartition("/")[2].rpartition(".")
    return ending.lower() if dot else ""


def head_of(stream: IO[bytes], size: int = HEAD_BYTES) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


def _ascii_view(head: bytes) -> str:
    """Brackets and Latin letters survive in every encoding, once byte order marks and zeros are gone."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")


def _type_by(signatures: str, text: str) -> str | None:
    return found.lastgroup if (found := re.match(signatures, text)) else None


def binary_type(head: bytes) -> str | None:
    return found.lastgroup if (found := _BINARY_SIGNATURES.match(head)) else None


def markup_type(head: bytes) -> str | None:
    return _type_by(_MARKUP_SIGNATURES, _ascii_view(head)) if b"<" in head[:100] else None


def zipped_type(stream: IO[bytes]) -> str:
    """Office files and e-books are ZIP archives too."""
    archive = zipfile.ZipFile(stream)
    names = set(archive.namelist())
    kind = next((kind for part, kind in _TYPE_OF_PART.items() if part in names), "zip")
    if {"mimetype", "content.xml"} <= names:
        kind = "ods" if b"spreadsheet" in archive.open("mimetype").read(100) else "odt"
    stream.seek(0)
    return kind


def _is_binary(head: bytes) -> bool:
    if 50 * len(_CONTROL_BYTES.findall(head)) <= len(head):
        return False
    try:
        return not encoding_of(io.BytesIO(head), None).startswith(("utf-16", "utf-32"))
    except Unreadable:
        return True


def unnamed_type(stream: IO[bytes]) -> str:
    """The type of a file that has neither a known ending nor a sure signature."""
    head = head_of(stream, 1 << 20)
    return _type_by(_LOOSE_SIGNATURES, _ascii_view(head)) or ("bin" if _is_binary(head[:HEAD_BYTES]) else "txt")
