"""Reading one file of any known type, archives included."""

import gzip
import io
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from pipeline.errors import PipelineError, cause
from pipeline.options import ReadOptions
from pipeline.reading import grids, prose, records
from pipeline.reading.decoding import encoding_of, undecodable, whole_text
from pipeline.reading.documents import Document, Note, Problem, Skipped
from pipeline.reading.limits import Unreadable, check_expansion

Item = Document | Note
Reader = Callable[[IO[bytes], str, ReadOptions], Iterator[Item]]

_IN_MEMORY_BYTES = 32 << 20
_UTF8_NAME_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_JSON_START = re.compile(r'\s*(?:(\{\s*".*\}\s*$)|\{\s*"|\[\s*[{"])', re.MULTILINE)
_MAGIC = {b"%PDF-": "pdf", b"PAR1": "parquet", b"PK\x03\x04": "zip", b"\x1f\x8b": "gz"}


def _one_document(extract: Callable[[IO[bytes], str | None], str]) -> Reader:
    return lambda stream, file, options: iter([Document(file, extract(stream, options.encoding))])


def _xlsx(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Item]:
    prose.check_office_file(stream)
    return grids.spreadsheet(stream, file, options)


def _unpacked(packed: IO[bytes] | gzip.GzipFile, packed_size: int) -> IO[bytes]:
    """Unpacked before it is parsed, so that an archive over the limit is refused at once."""
    stream: IO[bytes] = io.BytesIO()
    while block := packed.read(1 << 20):
        check_expansion(stream.tell() + len(block), packed_size)
        if isinstance(stream, io.BytesIO) and stream.tell() > _IN_MEMORY_BYTES:
            block, stream = stream.getvalue() + block, tempfile.TemporaryFile()  # noqa: SIM115
        stream.write(block)
    stream.seek(0)
    return stream


def _gzip(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Item]:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    with _unpacked(gzip.GzipFile(fileobj=stream), size) as inner:
        kind = options.input_format or kind_of(file[:-3] if file.lower().endswith(".gz") else "") or sniff(inner)
        if kind in ("gz", "zip"):
            raise Unreadable("it is an archive inside an archive; unpack it first")
        yield from READERS[kind](inner, file, options)


def _member_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its own code page, and Python takes them all for CP437."""
    raw = [None if member.flag_bits & _UTF8_NAME_FLAG else member.orig_filename.encode("cp437") for member in members]
    try:
        encoding = encoding_of(io.BytesIO(b"\n".join(filter(None, raw))), None)
    except Unreadable:
        encoding = "utf-8"
    names = (
        name.decode(encoding, "backslashreplace") if name else m.filename for name, m in zip(raw, members, strict=True)
    )
    return [name.replace("\\", "/") for name in names]


def _zip(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Item]:
    size = stream.seek(0, io.SEEK_END)
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        check_expansion(sum(member.file_size for member in members), size)
        for name, member in sorted(zip(_member_names(members), members, strict=True), key=lambda p: path_order(p[0])):
            if name.endswith("/") or any(map(is_passed_over, name.split("/"))):
                continue
            full_name, kind = f"{file}/{name}", kind_of(name)
            if kind is None:
                yield Skipped(full_name)
            elif kind == "zip":
                yield Problem(full_name, "it is an archive inside an archive; unpack it first")
            elif member.flag_bits & _ENCRYPTED_FLAG:
                yield Problem(full_name, "it is encrypted")
            else:
                yield from read_file(partial(_member, archive, member), full_name, kind, options)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    with archive.open(member) as packed:
        return _unpacked(packed, member.file_size)


READERS: dict[str, Reader] = {
    **dict.fromkeys(("txt", "text"), _one_document(whole_text)),
    **dict.fromkeys(("md", "markdown"), _one_document(prose.markdown)),
    **dict.fromkeys(("html", "htm", "xhtml"), _one_document(prose.html)),
    "pdf": _one_document(prose.pdf),
    "docx": _one_document(prose.docx),
    "csv": partial(grids.delimited, preferred=","),
    "tsv": partial(grids.delimited, preferred="\t"),
    **dict.fromkeys(("xlsx", "xlsm"), _xlsx),
    "xls": grids.spreadsheet,
    "json": records.json_array,
    **dict.fromkeys(("jsonl", "ndjson"), records.json_lines),
    "parquet": records.parquet,
    "gz": _gzip,
    "zip": _zip,
}


def kind_of(name: str) -> str | None:
    """The reader that a file's ending names."""
    stem, dot, ending = name.lower().rpartition(".")
    if not dot or ending not in READERS or (ending == "gz" and not kind_of(stem)):
        return None
    return ending


def sniff(stream: IO[bytes]) -> str:
    """The reader for a file that was asked for by name, or piped in, and has no known ending."""
    head = stream.read(1 << 20)
    stream.seek(0)
    if kind := next((kind for magic, kind in _MAGIC.items() if head.startswith(magic)), None):
        return kind
    # Brackets and quotes survive in every encoding, once byte order marks and zeros are gone.
    found = _JSON_START.match(head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1"))
    return "txt" if not found else "jsonl" if found[1] else "json"


def is_passed_over(name: str) -> bool:
    """Hidden files, Office lock files and the litter of operating systems."""
    return (name.startswith((".", "~$")) and name != ".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def path_order(path: str) -> list[str]:
    return path.split("/")


def guarded(items: Callable[[], Iterator[Item]], file: str, kind: str | None) -> Iterator[Item]:
    """Turn a reader's failure into a problem that names the file, so that the other files go on."""
    try:
        yield from items()
    except UnicodeError as error:
        yield Problem(file, undecodable(error))
    except (Unreadable, PipelineError) as error:
        yield Problem(file, cause(error))
    except MemoryError:
        raise
    except Exception as error:  # each parser has its own family of errors for a damaged file
        is_system = isinstance(error, OSError) and error.errno
        yield Problem(file, cause(error) if is_system else f"it is corrupt, or not a .{kind} file ({cause(error)})")


def read_file(opener: Callable[[], IO[bytes]], file: str, kind: str | None, options: ReadOptions) -> Iterator[Item]:
    def items() -> Iterator[Item]:
        with opener() as stream:
            found = READERS[kind or sniff(stream)](stream, file, options)
            # Most likely an export that failed, which must not pass for its rows having been deleted.
            yield next(found, Problem(file, "it holds no documents"))
            yield from found

    return guarded(items, file, kind)
