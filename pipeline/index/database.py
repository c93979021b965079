"""An open index file, and what it records about itself."""

import dataclasses
import json
import os
import sqlite3
import struct
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from pipeline.analysis.versions import analyser_version
from pipeline.arrays import Ints
from pipeline.errors import PipelineError
from pipeline.index import access
from pipeline.index.blocks import pack, unpack
from pipeline.index.schema import FORMAT_VERSION, SCHEMA
from pipeline.options import AUTO, LANGUAGES, Analysis

SLOT = np.dtype("<i8")
_WRITER_WAIT_SECONDS = 10
_READER_WAIT_MILLISECONDS = 1000
# secure_delete overwrites what is deleted. With a log, NORMAL is still atomic.
_START_WRITING = "PRAGMA secure_delete = ON; PRAGMA cache_size = -64000; PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE"
_FILE_ERRORS = (sqlite3.Error, zstandard.ZstdError, OSError)
_CONTENT_ERRORS = (ValueError, TypeError, LookupError, AttributeError, OverflowError, struct.error)
_open: "weakref.WeakSet[Database]" = weakref.WeakSet()


def is_open(path: str) -> bool:
    """Whether this process has the file open. Closing any other handle on it would drop SQLite's locks."""
    return any(database.real_path == os.path.realpath(path) for database in list(_open))


class Database:
    """One connection inside one transaction, so all that it reads is one state of the index."""

    def __init__(self, path: str, write: bool = False, create_at: str | None = None) -> None:
        self.path, self.real_path = path, os.path.realpath(create_at or path)
        self._turn = threading.RLock()
        with self.decoding():
            if not create_at and not is_open(path):
                access.check_header(path)
            if write:
                access.check_writable(path, self.real_path)
            self._is_frozen, self._status = access.is_frozen(self.real_path), os.stat(self.real_path)
            self._connection = self._connect(_WRITER_WAIT_SECONDS)
            self._finalizer = weakref.finalize(self, _close, os.getpid(), self._connection, self.real_path)
            _open.add(self)
            if create_at:
                self._connection.executescript(f"PRAGMA journal_mode = MEMORY; {SCHEMA}")
            self._connection.executescript(_START_WRITING if write else "PRAGMA query_only = ON; BEGIN")
            [(self.format,)] = self.rows("PRAGMA user_version")
            access.check_version(path, self.format)
            self.settings: dict[str, Any] = dict(self.rows("SELECT name, value FROM settings"))
            if not create_at and not {"analysis", "analysers", "order", "next_slot"} <= self.settings.keys():
                raise access.damaged(path, "its settings are missing")

    def _connect(self, wait_seconds: float) -> sqlite3.Connection:
        uri = f"{access.uri_of(Path(self.real_path))}?{'immutable=1' if self._is_frozen else 'mode=rw'}"
        return sqlite3.connect(uri, wait_seconds, isolation_level=None, check_same_thread=False, uri=True)

    @contextmanager
    def plain_errors(self, errors: tuple[type[Exception], ...] = _FILE_ERRORS) -> Iterator[None]:
        try:
            yield
        except errors as error:
            raise access.plain_error(self.path, error) from None

    def decoding(self) -> AbstractContextManager[None]:
        """For code that takes stored values apart, where a value of the wrong shape means damage."""
        return self.plain_errors(_FILE_ERRORS + _CONTENT_ERRORS)

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        with self._turn, self.decoding():
            try:
                return self._connection.execute(query, parameters).fetchall()
            finally:
                if self._is_frozen and self._was_rewritten():
                    raise PipelineError(f"{self.path}: it was updated while it was being read; try again")

    def _was_rewritten(self) -> bool:
        """Without locks, nothing keeps the file's owner from changing it under a reader."""
        with suppress(FileNotFoundError):
            now = os.stat(self.real_path)
            return now.st_ino == self._status.st_ino and now.st_mtime_ns != self._status.st_mtime_ns
        return False

    def for_each(self, statement: str, rows: Any) -> None:
        with self.plain_errors():
            self._connection.executemany(statement, rows)

    def by_slot(self, table: str, columns: str, slots: Sequence[int]) -> list[Any]:
        join = f"json_each(?) AS wanted CROSS JOIN {table} ON slot = wanted.value"
        rows = self.rows(f"SELECT {columns} FROM {join} ORDER BY wanted.key", json.dumps(slots))
        if len(rows) != len(slots):
            raise access.damaged(self.path, f"some of its {table} are missing")
        return rows

    def set(self, name: str, value: Any) -> None:
        self.settings[name] = value
        self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def array(self, name: str, dtype: np.dtype[Any]) -> Ints:
        with self.decoding():
            stored = self.settings.get(name, b"")
            return np.frombuffer(unpack(stored) if stored and self.format > 1 else stored, dtype)

    def set_array(self, name: str, values: Ints) -> None:
        self.set(name, pack(values.tobytes()))

    def is_outdated(self) -> bool:
        try:
            if os.stat(self.path).st_ino != self._status.st_ino:
                return True
            if self._is_frozen:
                return self._was_rewritten()
            with closing(self._connect(0)) as now:
                revision = dict(now.execute("SELECT name, value FROM settings WHERE name = 'revision'"))
        except (OSError, sqlite3.Error):
            return False  # there is nothing better to open
        return revision.get("revision") != self.settings.get("revision")

    def commit(self) -> None:
        self.set("revision", os.urandom(8).hex())
        self.rows("COMMIT")
        # With a write-ahead log, readers keep the last complete state while a writer runs. It needs a local disk.
        self.rows(f"PRAGMA journal_mode = {'DELETE' if access.is_on_share(Path(self.real_path)) else 'WAL'}")

    def ask_for_wipe(self) -> None:
        """The request is part of the update, so the next update meets it if this run is killed."""
        self.set("wipe", 1)

    def wipe_if_asked(self) -> bool:
        """Leave no copy of a deleted row. False if a reader still holds the old state, and so keeps it on disk."""
        if not self.settings.get("wipe"):
            return True
        try:
            self.rows("VACUUM")  # secure_delete misses the copies that were left when rows moved between pages
        except PipelineError as error:
            raise PipelineError(f"{error}; the update is saved, and the next one will wipe what it removed") from None
        self.set("wipe", 0)
        self.rows(f"PRAGMA busy_timeout = {_READER_WAIT_MILLISECONDS}")
        [(is_held, _, _)] = self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        return not is_held

    def close(self) -> None:
        _open.discard(self)
        with self._turn:
            self._finalizer()

    @property
    def order(self) -> Ints:
        """The slots of the documents, in input order."""
        return self.array("order", SLOT)

    @property
    def analysis(self) -> Analysis:
        with self.decoding():
            stored = json.loads(self.settings["analysis"])
            lists = {name: tuple(stored[name]) for name in ("terms", "stopwords")}
            return Analysis(stored["lang"], stored["raw"], synonyms=tuple(map(tuple, stored["synonyms"])), **lists)

    def record_analysis(self, analysis: Analysis, languages: Sequence[str]) -> None:
        self.set("analysis", json.dumps(dataclasses.asdict(analysis)))
        self.set(
            "analysers", json.dumps({lang: analyser_version(lang) for lang in sorted({*languages, analysis.lang})})
        )

    @property
    def is_stale(self) -> bool:
        """Whether its counts were made by other rules than today's."""
        with self.decoding():
            analysers = json.loads(self.settings.get("analysers", "{}")).items()
        return self.format < FORMAT_VERSION or any(
            lang not in (AUTO, *LANGUAGES) or analyser_version(lang) != stored for lang, stored in analysers
        )


def _close(owner: int, connection: sqlite3.Connection, real_path: str) -> None:
    if os.getpid() == owner:  # a forked worker inherits the finaliser
        with closing(connection), suppress(*_FILE_ERRORS, UnicodeError):
            connection.rollback()
            if access.has_log(real_path):  # this reader may be all that kept an update's removals from the disk
                connection.executescript("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)")
