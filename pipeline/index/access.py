"""What must be known of an index file before SQLite opens it, and SQLite's errors in plain words."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import PurePath

from pipeline.errors import PipelineError, cause
from pipeline.index.schema import APPLICATION_ID, FORMAT_VERSION
from pipeline.reading.sources import SQLITE_MAGIC

# Any other error of SQLite's means that the file does not hold what this program wrote.
_OUTSIDE_CAUSES = ("FULL", "IOERR", "CANTOPEN", "READONLY", "PERM", "NOMEM", "TOOBIG", "LOCKED", "PROTOCOL")


def damaged(path: str, reason: str) -> PipelineError:
    return PipelineError(f"{path}: the index is damaged ({reason[:100]}); restore it or build it again")


def plain_error(path: str, error: Exception) -> PipelineError:
    code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    if code.startswith("BUSY"):
        return PipelineError(f"{path}: another run is updating it or holds it; try again when that one ends")
    if code.startswith(_OUTSIDE_CAUSES) or isinstance(error, OSError | sqlite3.ProgrammingError):
        return PipelineError(f"{path}: {cause(error)}")
    return damaged(path, cause(error))


def check_version(path: str, version: int) -> None:
    if version > FORMAT_VERSION:
        raise PipelineError(f"{path}: it has format {version}, from a newer release; upgrade tfidf-pipeline")


def side_files(real_path: str) -> tuple[str, str]:
    return f"{real_path}-wal", f"{real_path}-shm"


def has_log(real_path: str) -> bool:
    """Whether there are changes beside the file that are not yet folded into it."""
    with suppress(FileNotFoundError):
        return os.path.getsize(side_files(real_path)[0]) > 0
    return False


def check_header(path: str) -> None:
    """Refuse a file before SQLite sees it, since SQLite may write to what it opens."""
    with open(path, "rb") as file:
        header, size = file.read(100), file.seek(0, os.SEEK_END)
    if not header.startswith(SQLITE_MAGIC) or (len(header) == 100 and int.from_bytes(header[68:72]) != APPLICATION_ID):
        raise PipelineError(f"{path}: it is not an index made by this program")
    check_version(path, int.from_bytes(header[60:64]))
    # Until its log is folded in, a sound file may be shorter than its header says.
    is_short = size < int.from_bytes(header[16:18]) * int.from_bytes(header[28:32])
    if len(header) < 100 or (is_short and not has_log(os.path.realpath(path))):
        raise PipelineError(f"{path}: the index is truncated; restore it or build it again")


def _is_writable(real_path: str) -> bool:
    return os.access(real_path, os.W_OK) and os.access(os.path.dirname(real_path), os.W_OK)


def is_frozen(real_path: str) -> bool:
    """Whether to read it without locks. SQLite would make side files as read-only as the index, and leave them."""
    is_in_use = all(map(os.path.exists, side_files(real_path))) or has_log(real_path)
    return not _is_writable(real_path) and not is_in_use


def check_writable(path: str, real_path: str) -> None:
    if not _is_writable(real_path):
        raise PipelineError(f"{path}: it or its folder is read-only")
    for side_file in filter(os.path.exists, side_files(real_path)):
        if not os.access(side_file, os.W_OK):  # left by a program that read the index while it was read-only
            try:
                shutil.copymode(real_path, side_file)
            except PermissionError:
                raise PipelineError(f"{side_file} is another user's; have them close the index and delete it") from None


def is_on_share(path: PurePath) -> bool:
    """Whether it is on a Windows network share. A real path names the share of a mapped drive too."""
    return path.drive.startswith("\\\\")


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host in a URI, but takes a path that starts with two slashes."""
    uri = path.as_uri()
    return uri.replace("file://", "file:////", 1) if is_on_share(path) else uri
