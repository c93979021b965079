"""A corpus's state: its options, sources, runner and caches, each set up when first needed."""

import dataclasses
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

from pipeline.analysis.languages import identify
from pipeline.collection import Collection
from pipeline.errors import NothingToRead, UsageError
from pipeline.options import Analysis, Intake
from pipeline.reading.formats import kind_of
from pipeline.reading.sources import SQLITE_MAGIC, Source, path_source
from pipeline.reporting import Reporter
from pipeline.running.local import LocalRunner
from pipeline.running.runner import Runner
from pipeline.shelf import Shelf

if TYPE_CHECKING:
    from pipeline.store.database import Database
    from pipeline.store.index import Index

T = TypeVar("T")


def _is_index(path: str) -> bool:
    if not os.path.isfile(path) or kind_of(path):
        return False
    from pipeline.store.database import is_open

    if path.lower().endswith(".idx") or is_open(path):
        return True
    try:
        with open(path, "rb") as file:
            return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC
    except OSError:
        return False  # reading it as a document will name the cause


def _described(name: str, value: Any) -> str:
    if name == "lang":
        return f"--lang {value}"
    return f"no --{name}" if not value else f"--{name}" if value is True else f"another --{name} list"


class Session:
    def __init__(
        self, given: dict[str, Any], intake: Intake, jobs: int | None, cluster: Any, reporter: Reporter
    ) -> None:
        """`given` holds the fields of `Analysis` that the user named; an index supplies the rest."""
        self._given, self._intake, self._cluster, self.reporter = given, intake, cluster, reporter
        self.analysis = Analysis(**given)
        self.local = LocalRunner(jobs)
        self.inputs: list[Source | Index] = []
        self.read_files: list[str] = []
        self._is_settled = self._is_closed = False
        self._cache: dict[Any, Any] = {}
        self._making = threading.RLock()
        self._resources = ExitStack()
        self._resources.callback(self.local.close)

    def cached(self, key: Any, make: Callable[[], T]) -> T:
        if key not in self._cache:
            with self._making:
                if self._is_closed:
                    raise UsageError("the corpus is closed")
                if key not in self._cache:
                    self._cache[key] = make()
        value: T = self._cache[key]
        return value

    def add_paths(self, paths: Sequence[str]) -> None:
        first_spelling: dict[str, str] = {}
        for path in paths:
            first_spelling.setdefault(os.path.realpath(path), path)
        for path in first_spelling.values():
            if _is_index(path):
                self.inputs.append(self.open_index(path))
            else:
                source = path_source(path, self._intake, lambda: self.local.folder)
                self.inputs.append(source)
                self.read_files += [part.path for part in source.parts]

    def open_index(self, path: str) -> "Index":
        from pipeline.store.index import Index

        index = Index(path)
        self._resources.callback(index.database.close)
        self.read_files.append(path)
        self.analysis, self._is_settled = self.settled(index.database), True
        return index

    def settled(self, database: "Database | None") -> Analysis:
        """The options to use with an index, which must agree with any that are already fixed."""
        if database is None:
            return self.analysis
        stored = database.analysis
        for name, value in (dataclasses.asdict(self.analysis) if self._is_settled else self._given).items():
            if getattr(stored, name) != value:
                raise UsageError(
                    f"{database.path} was built with {_described(name, getattr(stored, name))}: leave out --{name}, "
                    "or build a new index from the original sources"
                )
        return stored

    def check_output(self, path: str) -> None:
        if os.path.isfile(path) and any(os.path.exists(own) and os.path.samefile(path, own) for own in self.read_files):
            raise UsageError(f"{path} is one of the inputs; name another output")
        inside = os.path.join(os.path.realpath(path), "")
        if os.path.isdir(path) and any(os.path.realpath(own).startswith(inside) for own in self.read_files):
            raise UsageError(f"{path} holds some of the inputs; name another output")

    @property
    def runner(self) -> Runner:
        return self.local if self._cluster is None else self.cached("cluster", self._connect)

    def _connect(self) -> Runner:
        from pipeline.running.cluster import ClusterRunner

        runner = ClusterRunner(self._cluster)
        self._resources.callback(runner.close)
        return runner

    def sources(self) -> list[Source]:
        sources = []
        for own in self.inputs:
            if not isinstance(own, Source) and not len(own):
                self.reporter.problem(f"{own.database.path}: it holds no documents")
            sources += [own] if isinstance(own, Source) else own.sources()
        return sources

    @property
    def collection(self) -> Collection:
        return self.cached("collection", lambda: Collection(self.sources(), self.analysis, self.runner, self.reporter))

    @property
    def shelf(self) -> Shelf:
        """A lone index answers from its stored counts; anything else is counted now."""
        return self.cached("shelf", self._choose_shelf)

    def _choose_shelf(self) -> Shelf:
        is_lone_index = len(self.inputs) == 1 and not isinstance(self.inputs[0], Source)
        return self.shelf_of(self.inputs[0]) if is_lone_index else self.collection  # type: ignore[arg-type]

    def shelf_of(self, index: "Index") -> Shelf:
        path = index.database.path
        if not len(index):
            raise NothingToRead([f"{path}: it holds no documents"])
        if not index.database.is_stale:
            return index
        self.reporter.warn(
            f"{path}: the analyser has changed, so its text is analysed again; `index --output {path}` saves that"
        )
        return Collection(index.sources(), index.analysis, self.runner, self.reporter)

    def background(self, path: str) -> Shelf:
        """An index to score against. Its options become this corpus's, so they must not be in use already."""
        self._is_settled |= "collection" in self._cache
        return self.cached(("background", path), lambda: self.shelf_of(self.open_index(path)))

    def language_of(self, text: str) -> str:
        """A new text's language. A short one may be misjudged, so the corpus's only language wins."""
        [lang], known = identify([text.encode(errors="replace")], self.analysis).of_doc, self.shelf.languages
        return known[0] if len(known) == 1 and len(text) < 100 else lang

    def close(self) -> None:
        self._is_closed = True
        self._cache.clear()
        self.inputs.clear()
        self._resources.close()
