"""Opening an index file, and what it records about itself."""

import dataclasses
import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import zstandard

from pipeline.analysis.versions import analyser_version
from pipeline.arrays import Ints
from pipeline.errors import PipelineError, cause
from pipeline.options import Analysis
from pipeline.reading.sources import SQLITE_MAGIC

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"TFIX")
_WRITER_WAIT_SECONDS = 10
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, label TEXT NOT NULL,
    intake TEXT NOT NULL, relative TEXT
);
CREATE TABLE documents (
    slot INTEGER PRIMARY KEY, source INTEGER NOT NULL, file TEXT NOT NULL, own_id TEXT NOT NULL,
    digest INTEGER NOT NULL, name TEXT NOT NULL
);
CREATE INDEX documents_by_name ON documents (name);
CREATE TABLE files (
    source INTEGER NOT NULL, file TEXT NOT NULL, stamp INTEGER NOT NULL, lines BLOB, ids BLOB, UNIQUE (source, file)
);
CREATE TABLE texts (slot INTEGER PRIMARY KEY, text BLOB NOT NULL, columns BLOB);
CREATE TABLE segments (id INTEGER PRIMARY KEY, size INTEGER NOT NULL, slots BLOB NOT NULL, profiles BLOB NOT NULL);
CREATE TABLE postings (
    segment INTEGER NOT NULL, layer INTEGER NOT NULL, bucket INTEGER NOT NULL, block BLOB NOT NULL,
    UNIQUE (layer, bucket, segment)
);
"""
# secure_delete wipes a removed document's text from the file. With a log, NORMAL is still atomic.
_START_WRITING = "PRAGMA secure_delete = ON; PRAGMA cache_size = -64000; PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE"
SLOT = np.dtype("<i8")
_open: "weakref.WeakSet[Database]" = weakref.WeakSet()


def is_open(path: str) -> bool:
    """Whether this process has the file open. Closing any other handle on it would drop SQLite's locks."""
    return any(database.real_path == os.path.realpath(path) for database in list(_open))


def _check_header(path: str) -> None:
    """Refuse a file before SQLite sees it, since SQLite may write to what it opens."""
    with open(path, "rb") as file:
        header, size = file.read(100), file.seek(0, os.SEEK_END)
    if not header.startswith(SQLITE_MAGIC) or (len(header) == 100 and int.from_bytes(header[68:72]) != _APPLICATION_ID):
        raise PipelineError(f"{path}: it is not an index made by this program")
    if (version := int.from_bytes(header[60:64])) > FORMAT_VERSION:
        raise PipelineError(f"{path}: it has format {version}, from a newer release; upgrade tfidf-pipeline")
    # Until its log is folded in, a sound file may be shorter than its header says.
    has_log = os.path.exists(log := os.path.realpath(path) + "-wal") and os.path.getsize(log)
    if len(header) < 100 or (size < int.from_bytes(header[16:18]) * int.from_bytes(header[28:32]) and not has_log):
        raise PipelineError(f"{path}: the index is truncated; restore it or build it again")


class Database:
    """One connection inside one transaction, so all that it reads is one state of the index."""

    def __init__(self, path: str, write: bool = False, create_at: str | None = None) -> None:
        self.path, self.real_path = path, os.path.realpath(create_at or path)
        self._turn = threading.RLock()
        with self.plain_errors():
            if not create_at and not is_open(path):
                _check_header(path)
            # Where no log can be made, as on a read-only disk, nobody can be writing either.
            is_frozen = not write and not os.access(os.path.dirname(self.real_path), os.W_OK)
            mode = "immutable=1" if is_frozen and not os.path.exists(f"{self.real_path}-wal") else "mode=rw"
            self._uri, self._inode = f"{Path(self.real_path).as_uri()}?{mode}", os.stat(self.real_path).st_ino
            self._connection = sqlite3.connect(
                self._uri,
                timeout=_WRITER_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
            self._finalizer = weakref.finalize(self, _close, os.getpid(), self._connection)
            _open.add(self)
            if create_at:
                self._connection.executescript(f"PRAGMA journal_mode = MEMORY; {_SCHEMA}")
            start = _START_WRITING if write else "PRAGMA query_only = ON; BEGIN"
            self._connection.executescript(start)
            self.settings: dict[str, Any] = dict(self.rows("SELECT name, value FROM settings"))

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zstandard.ZstdError, OSError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith("SQLITE_BUSY"):
                raise PipelineError(f"{self.path}: another run is updating it; try again when that one ends") from None
            is_damaged = code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or isinstance(error, zstandard.ZstdError)
            raise PipelineError(f"{self.path}: {'the index is damaged: ' * is_damaged}{cause(error)}") from None

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        with self._turn, self.plain_errors():
            return self._connection.execute(query, parameters).fetchall()

    def for_each(self, statement: str, rows: Any) -> None:
        with self.plain_errors():
            self._connection.executemany(statement, rows)

    def by_slot(self, table: str, columns: str, slots: Sequence[int]) -> list[Any]:
        join = f"json_each(?) AS wanted CROSS JOIN {table} ON slot = wanted.value"
        return self.rows(f"SELECT {columns} FROM {join} ORDER BY wanted.key", json.dumps(slots))

    def set(self, name: str, value: Any) -> None:
        self.settings[name] = value
        self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def is_outdated(self) -> bool:
        try:
            if os.stat(self.path).st_ino != self._inode:
                return True
            with closing(sqlite3.connect(self._uri, timeout=0, uri=True)) as now:
                revision = dict(now.execute("SELECT name, value FROM settings WHERE name = 'revision'"))
        except (OSError, sqlite3.Error):
            return False  # there is nothing better to open
        return revision.get("revision") != self.settings.get("revision")

    def commit(self) -> None:
        self.set("revision", os.urandom(8).hex())
        self.rows("COMMIT")
        # With a write-ahead log, readers keep the last complete state while a writer runs.
        self.rows("PRAGMA journal_mode = WAL")

    def close(self) -> None:
        _open.discard(self)
        self._finalizer()

    @property
    def order(self) -> Ints:
        """The slots of the documents, in input order."""
        return np.frombuffer(self.settings.get("order", b""), SLOT)

    @property
    def analysis(self) -> Analysis:
        stored = json.loads(self.settings["analysis"])
        lists = {name: tuple(stored[name]) for name in ("terms", "stopwords")}
        return Analysis(stored["lang"], stored["raw"], synonyms=tuple(map(tuple, stored["synonyms"])), **lists)

    def record_analysis(self, analysis: Analysis, languages: Sequence[str]) -> None:
        self.set("analysis", json.dumps(dataclasses.asdict(analysis)))
        self.set("analysers", json.dumps({lang: analyser_version(lang) for lang in languages}))

    @property
    def analysers(self) -> dict[str, str]:
        """The version of each language's analyser that made the counts."""
        return dict(json.loads(self.settings.get("analysers", "{}")))

    @property
    def is_stale(self) -> bool:
        return any(analyser_version(lang) != stored for lang, stored in self.analysers.items())


def _close(owner: int, connection: sqlite3.Connection) -> None:
    if os.getpid() == owner:  # a forked worker inherits the finaliser
        connection.close()
