"""What the user names as input: folders, files, standard input and Python strings."""

import errno
import glob
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pipeline.analysis.chars import encodable
from pipeline.errors import UsageError, cause
from pipeline.options import ReadOptions
from pipeline.reading.documents import Document, Problem, Skipped
from pipeline.reading.filetypes import unnamed_type
from pipeline.reading.formats import is_passed_over, kind_of, named_kind
from pipeline.reading.parts import Part

STDIN = "-"
SQLITE_MAGIC = b"SQLite format 3\0"


def printable(name: str) -> str:
    """A file name that is not UTF-8 keeps its odd bytes, as \\xNN."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


@dataclass
class Source:
    """A source after a first look. Exactly one of `parts` and `documents` holds its content."""

    label: str
    key: str | None  # what makes it the same source in a later run; None for a stream
    read_options: ReadOptions = field(default_factory=ReadOptions)
    is_folder: bool = False
    parts: list[Part] = field(default_factory=list)
    documents: Iterable[Document] = ()
    notes: list[Problem | Skipped] = field(default_factory=list)
    # For an index update: the lines that need no parsing, and whether unchanged files were left out.
    known_lines: Any = None
    has_more: bool = False

    def where(self, file: str) -> str:
        """A file of this source, as the user would name it."""
        if self.is_folder:
            return f"{self.label}/{file}".rstrip("/")
        _, slash, inside = file.partition("/")
        return self.label + slash + inside


def _part(path: str, file: str, kind: str | None, status: os.stat_result) -> Part:
    # A file written within the clock's last tick could be written again without its times changing.
    tick = 2 * 10**9 if status.st_mtime_ns % 10**7 == 0 else 2 * 10**7
    is_settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > tick
    stamp = hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)) if is_settled else 0
    return Part(path, file, kind, status.st_size, stamp)


def _walk(source: Source, folder: str, prefix: str, seen: set[tuple[int, int]], linked: list[tuple[str, str]]) -> None:
    try:
        status = os.stat(folder)
        if (status.st_dev, status.st_ino) in seen:
            return
        seen.add((status.st_dev, status.st_ino))
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        source.notes.append(Problem(prefix.rstrip("/"), cause(error)))
        return
    for entry in entries:
        if is_passed_over(entry.name):
            continue
        file = prefix + printable(entry.name)
        try:
            if entry.is_dir():
                if entry.is_symlink():
                    linked.append((entry.path, f"{file}/"))
                else:
                    _walk(source, entry.path, f"{file}/", seen, linked)
            elif (kind := kind_of(file) or source.read_options.input_format) and stat.S_ISREG(entry.stat().st_mode):
                source.parts.append(_part(entry.path, file, kind, entry.stat()))
            else:
                source.notes.append(Skipped(file))
        except OSError as error:
            if error.errno != errno.ELOOP:
                source.notes.append(Problem(file, cause(error)))


def _list_folder(source: Source, root: str) -> None:
    # Links wait until the real folders are seen, so that a file is read once, under its real name.
    seen: set[tuple[int, int]] = set()
    linked = [(root, "")]
    for path, prefix in linked:
        leads_up = prefix and (root + os.sep).startswith(os.path.join(os.path.realpath(path), ""))
        if not leads_up:
            _walk(source, path, prefix, seen, linked)


def _saved(source: Source, stream: Any, file: str, folder: str) -> Part:
    """A stream can be read only once, and only here, so it is saved for the workers."""
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
        shutil.copyfileobj(stream, copy)
        size = copy.tell()
        copy.seek(0)
        # Only what is known to be JSON Lines can be shared among workers.
        kind = named_kind(file, source.read_options) or ("jsonl" if unnamed_type(copy) == "jsonl" else None)
        return Part(copy.name, file, kind, size)


def _has_wildcards(path: str) -> bool:
    return ("*" in path or "?" in path) and not os.path.lexists(path)


def expand_wildcards(paths: Iterable[str]) -> Iterator[str]:
    """Windows' shells leave `*` and `?` to the program. A pattern that matches nothing stays, to be named."""
    for path in paths:
        found = glob.glob(path.replace("[", "[[]"), recursive=True) if _has_wildcards(path) else []
        yield from sorted(match for match in found if not is_passed_over(os.path.basename(match))) or [path]


def path_source(path: str, options: ReadOptions, scratch: Callable[[], str]) -> Source:
    if path == STDIN:
        source = Source("stdin", None, options)
        source.parts.append(_saved(source, sys.stdin.buffer, "stdin", scratch()))
        return source
    real = os.path.realpath(path)
    label = printable(path.rstrip("/" + os.sep) or path)
    source, file = Source(label, printable(real), options), printable(os.path.basename(path))
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            source.is_folder = True
            _list_folder(source, real)
        elif stat.S_ISREG(status.st_mode):
            source.parts.append(_part(real, file, named_kind(file, options), status))
        else:
            source.key = None
            with open(path, "rb") as stream:
                source.parts.append(_saved(source, stream, file, scratch()))
    except OSError as error:
        source.notes.append(Problem("", "no file matches it" if _has_wildcards(path) else cause(error)))
    return source


def _text_of(value: Any, own_id: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or str(value) in ("nan", "<NA>", "NaT"):  # what data frames hold for a missing value
        return ""
    raise UsageError(f"document {own_id} is a {type(value).__name__}, not a string")


def text_source(texts: Iterable[Any] | Mapping[Any, Any], name: str | None) -> Source:
    if isinstance(texts, str | bytes) or hasattr(texts, "columns"):
        raise UsageError("from_texts takes several strings: a list, a mapping of id to text, or one data frame column")
    # A pandas column has items too: its index gives the ids.
    pairs: Iterator[tuple[Any, Any]] = iter(texts.items()) if hasattr(texts, "items") else enumerate(texts)
    documents = [
        Document("texts", _text_of(text, own_id), row, encodable(str(own_id)))
        for row, (own_id, text) in enumerate(pairs, 1)
    ]
    return Source(name or "texts", name and f"texts:{name}", documents=documents)
