"""Reading one file of any known type, archives included."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from typing import IO, Any

from pipeline.errors import PipelineError, cause
from pipeline.options import ReadOptions
from pipeline.reading import filetypes, grids, records
from pipeline.reading.archives import ARCHIVES, COMPRESSIONS, Allowance, decompressed
from pipeline.reading.decoding import undecodable, whole_text
from pipeline.reading.documents import Document, Note, Problem, Skipped
from pipeline.reading.filetypes import UNREAD, ending_of
from pipeline.reading.limits import Unreadable
from pipeline.reading.prose import Prose
from pipeline.reading.prose.packages import Package

Item = Document | Note
Reader = Callable[[IO[bytes], str, ReadOptions], Iterator[Item]]


def _late(name: str) -> Callable[..., Any]:
    """A function of `prose/`, imported with its libraries only when a file needs it."""
    module, function = name.split(".")
    return lambda *arguments: getattr(import_module(f"pipeline.reading.prose.{module}"), function)(*arguments)


def _one_document(extract: Callable[[IO[bytes], str | None], Prose]) -> Reader:
    def read(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Item]:
        prose = extract(stream, options.encoding)
        yield Document(file, prose.text, title=prose.title)

    return read


def _zipped_spreadsheet(stream: IO[bytes], file: str, options: ReadOptions) -> Iterator[Item]:
    Package(stream)  # refuses one that is encrypted or too large
    return grids.spreadsheet(stream, file, options)


READERS: dict[str, Reader] = {
    **dict.fromkeys(("txt", "text"), _one_document(lambda stream, encoding: Prose(whole_text(stream, encoding)))),
    **dict.fromkeys(("md", "markdown"), _one_document(_late("markdown.markdown"))),
    **dict.fromkeys(("html", "htm", "xhtml", "shtml"), _one_document(_late("pages.html"))),
    **dict.fromkeys(("mht", "mhtml"), _one_document(_late("mail.web_archive"))),
    "pdf": _late("pdf.pdf"),
    **dict.fromkeys(("docx", "docm"), _one_document(_late("office.word"))),
    **dict.fromkeys(("pptx", "pptm", "ppsx"), _one_document(_late("office.powerpoint"))),
    **dict.fromkeys(("odt", "odp"), _one_document(_late("opendocument.opendocument"))),
    "epub": _one_document(_late("books.epub")),
    "fb2": _one_document(_late("books.fictionbook")),
    **dict.fromkeys(("srt", "vtt", "ass", "ssa"), _one_document(_late("subtitles.subtitles"))),
    "eml": _late("mail.email"),
    "mbox": _late("mail.mailbox"),
    "csv": partial(grids.delimited, preferred=","),
    "tsv": partial(grids.delimited, preferred="\t"),
    **dict.fromkeys(("xlsx", "xlsm", "xlsb", "ods"), _zipped_spreadsheet),
    "xls": grids.spreadsheet,
    "json": records.json_array,
    **dict.fromkeys(("jsonl", "ndjson"), records.json_lines),
    "parquet": records.parquet,
}
KINDS = (*READERS, *COMPRESSIONS, *ARCHIVES)
_COMPRESSED_TARS = {"tgz": "gz", "tbz2": "bz2", "tbz": "bz2", "txz": "xz", "tzst": "zst"}
_PLAIN = (None, "txt", "text")
_OFFICE = ("docx", "docm", "pptx", "pptm", "ppsx", "xlsx", "xlsm", "xlsb", "xls")


def kind_of(name: str) -> str | None:
    """The kind that a file's ending names, if it can be read."""
    ending = ending_of(name)
    if ending in COMPRESSIONS:
        return ending if kind_of(name.rpartition(".")[0]) else None
    return ending if ending in READERS or ending in ARCHIVES else _COMPRESSED_TARS.get(ending)


def named_kind(name: str, options: ReadOptions) -> str | None:
    """The kind of a file that the user named. `--input-format` is about what a compressed file holds."""
    ending = ending_of(name)
    return ending if ending in COMPRESSIONS else options.input_format or kind_of(name)


def real_kind(stream: IO[bytes], name: str, named: str | None, options: ReadOptions) -> str:
    """A file's first bytes outweigh its name, since exports and downloads are often misnamed."""
    head, ending = filetypes.head_of(stream), ending_of(name)
    is_unread = named is None and ending in UNREAD
    if (found := filetypes.binary_type(head)) == "zip":
        found = filetypes.zipped_type(stream)
        # An unknown part in an Office file is for its reader to name.
        return (named if named in _OFFICE else ending if is_unread else found) if found == "zip" else found
    if found == "ole" and named in _OFFICE:
        return named
    if found:
        return ending if is_unread and found == "ole" else found
    if (named in _PLAIN or named in _OFFICE) and not options.input_format and (found := filetypes.markup_type(head)):
        if named in _OFFICE:
            raise Unreadable(f"it is {found.upper()} under the name of a .{named} file; open it and save it as one")
        return found
    return named or (ending if is_unread else filetypes.unnamed_type(stream))


def is_passed_over(name: str) -> bool:
    """Hidden files, Office lock files and the litter of operating systems."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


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
        fault = f"it is corrupt, or not a .{kind} file" if kind else "it is corrupt"
        yield Problem(file, cause(error) if is_system else f"{fault} ({cause(error)})")


def _archive(stream: IO[bytes], file: str, kind: str, options: ReadOptions, allowance: Allowance) -> Iterator[Item]:
    for member in sorted(ARCHIVES[kind](stream, allowance), key=lambda member: path_order(member.name)):
        steps = [step for step in member.name.split("/") if step not in ("", ".", "..")]
        if any(map(is_passed_over, steps)):
            continue
        name = "/".join([file, *steps])
        if member_kind := kind_of(member.name) or (options.input_format in READERS and options.input_format):
            yield from read_file(member.open, name, member_kind, options, allowance)
            allowance.spend()  # once it is used up, the rest of the archive is refused as one
        else:
            yield Skipped(name)


def _contents(
    stream: IO[bytes], file: str, named: str | None, options: ReadOptions, of_archive: Allowance | None
) -> Iterator[Item]:
    kind, allowance = real_kind(stream, file, named, options), of_archive
    with ExitStack() as opened:
        if kind in COMPRESSIONS:
            allowance = allowance or Allowance(stream)
            stream = opened.enter_context(decompressed(stream, kind, allowance))
            inner = file.rpartition(".")[0] if ending_of(file) in COMPRESSIONS else file
            named = options.input_format if options.input_format in READERS else kind_of(inner)
            kind = real_kind(stream, inner, None if named in COMPRESSIONS else named, options)
        if kind in COMPRESSIONS or (of_archive and kind in ARCHIVES):
            raise Unreadable("it is an archive inside an archive; unpack it first")
        if kind in UNREAD:
            raise Unreadable(f"it is {UNREAD[kind]}")
        if kind in ARCHIVES:
            yield from _archive(stream, file, kind, options, allowance or Allowance(stream))
            return
        if allowance and filetypes.binary_type(filetypes.head_of(stream)) == "zip":
            allowance.spend(Package(stream).expanded_size)
        yield from READERS[kind](stream, file, options)


def read_file(
    opener: Callable[[], IO[bytes]],
    file: str,
    kind: str | None,
    options: ReadOptions,
    of_archive: Allowance | None = None,
) -> Iterator[Item]:
    def items() -> Iterator[Item]:
        with opener() as stream:
            found = _contents(stream, file, kind, options, of_archive)
            # Most likely an export that failed, which must not pass for its rows having been deleted.
            yield next(found, Problem(file, "it holds no documents"))
            yield from found

    return guarded(items, file, kind)
