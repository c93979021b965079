"""Running on this machine: inline and in memory for small input, else on processes and on disk."""

import os
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from pipeline.errors import PipelineError
from pipeline.execution.pool import start_pool, usable_cores
from pipeline.execution.runner import Job, Ref, Runner, T
from pipeline.execution.scratch import Shared, Spilled, remove_folder

# Below this many bytes of text, starting workers costs more than they save.
SMALL_INPUT = 1_500_000
_HELD_PER_JOB = 4


def _loaded(value: Any) -> Any:
    return value.load() if isinstance(value, Spilled) else value


def _call(function: Callable[..., T], job: Job) -> T:
    return function(*map(_loaded, job))


def _call_to_file(function: Callable[..., Any], job: Job, folder: str) -> Spilled:
    # A worker killed halfway through a long message on the pool's pipe would hang the parent.
    return Spilled.of(_call(function, job), folder)


def _spill_each(function: Callable[..., Iterable[tuple[Any, T]]], folder: str, *job: Any) -> list[tuple[Ref, T]]:
    return [(Spilled.of(value, folder), summary) for value, summary in function(*job)]


def _release(owner: int, resources: ExitStack) -> None:
    if os.getpid() == owner:  # a forked worker inherits the finaliser
        resources.close()


class LocalRunner(Runner):
    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs
        self._is_large = False
        self._resources = ExitStack()
        self._starting = threading.Lock()
        self._pool: Executor | None = None
        self._finalizer = weakref.finalize(self, _release, os.getpid(), self._resources)

    @property
    def workers(self) -> int:
        return self._jobs or usable_cores()

    @cached_property
    def folder(self) -> str:
        folder = tempfile.mkdtemp(prefix="tfidf-")
        self._resources.callback(remove_folder, folder)
        return folder

    def expect(self, size: int) -> None:
        self._is_large |= size >= SMALL_INPUT

    def can_reach(self, path: str) -> bool:
        return True

    def map(self, function: Callable[..., T], jobs: Iterable[Job]) -> Iterator[T]:
        if not self._is_large or self.workers == 1:
            yield from (_call(function, job) for job in jobs)
            return
        # Abandoned jobs are not cancelled: Python 3.11's pool prints a traceback if it then loses a worker.
        running: deque[Future[Spilled]] = deque()
        try:
            pool = self._started_pool()
            for job in jobs:
                running.append(pool.submit(_call_to_file, function, job, self.folder))
                if len(running) > 4 * self.workers:
                    yield _take(running.popleft())
            while running:
                yield _take(running.popleft())
        except BrokenExecutor:
            self._pool = None
            raise PipelineError("a worker process died, perhaps for lack of memory; try a smaller --jobs") from None

    def _started_pool(self) -> Executor:
        with self._starting:
            if self._pool is None:
                self._pool = start_pool(self.workers, self.folder)
                self._resources.callback(self._pool.shutdown)
                # Removing the folder comes first, as it tells busy workers to stop.
                self._resources.callback(remove_folder, self.folder)
            return self._pool

    def keep(
        self, function: Callable[..., Iterable[tuple[Any, T]]], jobs: Iterable[Job]
    ) -> Iterator[list[tuple[Ref, T]]]:
        if self._is_large:
            yield from self.map(_spill_each, ((function, self.folder, *job) for job in jobs))
            return
        for job in jobs:
            # A small compressed file can hold much text.
            yield [
                (value if number < _HELD_PER_JOB else Spilled.of(value, self.folder), summary)
                for number, (value, summary) in enumerate(_call(function, job))
            ]

    def share(self, value: object) -> Ref:
        if isinstance(value, Spilled):
            return Shared(value.path)
        return Shared.of(value, self.folder) if self._is_large else value

    def fetch(self, ref: Ref) -> Any:
        return _loaded(ref)

    def close(self) -> None:
        self._finalizer()


def _take(future: Future[Spilled]) -> Any:
    spilled = future.result()
    result = spilled.load()
    os.remove(spilled.path)
    return result
