"""Running on an existing Dask cluster. Kept values stay on the workers, as futures."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from pipeline.analysis.versions import analyser_version
from pipeline.errors import PipelineError, cause, require
from pipeline.execution.runner import Job, Ref, Runner, T
from pipeline.options import LANGUAGES

_CONNECT_SECONDS = 3
_WORKER_WAIT_SECONDS = 60


def _versions() -> dict[str, str]:
    return {lang: analyser_version(lang) for lang in LANGUAGES}


def _listed(function: Callable[..., Iterable[T]], *job: Any) -> list[T]:
    return list(function(*job))


def _summaries(pairs: list[tuple[Any, T]]) -> list[T]:
    return [summary for _, summary in pairs]


def _value(pairs: list[tuple[T, Any]], number: int) -> T:
    return pairs[number][0]


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, int(status.st_mtime)


class _Opaque:
    """Dask walks through lists, tuples and dataclasses in search of futures; this spares it that."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _checked(*task: Any) -> Any:
    versions, function, *job = (part.value if isinstance(part, _Opaque) else part for part in task)
    # Checked in every task, since workers may join at any time.
    for lang, here in _versions().items():
        if here != versions[lang]:
            raise PipelineError(f"a Dask worker analyses '{lang}' with {here}, and this client with {versions[lang]}")
    return function(*job)


class ClusterRunner(Runner):
    """Every value is the result of a task, so Dask can compute it again when a worker is lost."""

    def __init__(self, cluster: Any) -> None:
        self._dask = require("distributed", "dask")
        self._owns_client = isinstance(cluster, str)
        try:
            connect = partial(self._dask.Client, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._client = connect(cluster) if self._owns_client else cluster
        except (OSError, ValueError) as error:
            raise PipelineError(f"cannot reach the Dask scheduler at {cluster}: {cause(error)}") from None
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError:
            self.close()
            raise PipelineError(f"the Dask cluster had no worker for {_WORKER_WAIT_SECONDS} seconds") from None
        self._threads = int(sum(self._client.nthreads().values()))

    @property
    def workers(self) -> int:
        return self._threads

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (self._dask.KilledWorker, CancelledError, ModuleNotFoundError) as error:
            raise PipelineError(f"the Dask cluster could not finish the job: {cause(error)}") from None

    def _submit(self, function: Callable[..., Any], *job: Any) -> Any:
        parts = (
            part if isinstance(part, self._dask.Future) else _Opaque(part) for part in (_versions(), function, *job)
        )
        return self._client.submit(_checked, *parts, pure=False)

    def _ahead(self, futures: Iterator[T]) -> Iterator[T]:
        """Submit a bounded number of tasks ahead of the one awaited."""
        running: deque[T] = deque()
        for future in futures:
            running.append(future)
            if len(running) > 4 * self.workers:
                yield running.popleft()
        while running:
            yield running.popleft()

    def map(self, function: Callable[..., T], jobs: Iterable[Job]) -> Iterator[T]:
        for future in self._ahead(self._submit(function, *job) for job in jobs):
            yield self.fetch(future)

    def keep(
        self, function: Callable[..., Iterable[tuple[Any, T]]], jobs: Iterable[Job]
    ) -> Iterator[list[tuple[Ref, T]]]:
        tasks = (self._submit(_listed, function, *job) for job in jobs)
        for pairs, summaries in self._ahead((task, self._submit(_summaries, task)) for task in tasks):
            yield [(self._submit(_value, pairs, at), summary) for at, summary in enumerate(self.fetch(summaries))]

    def share(self, value: object) -> Ref:
        return value if isinstance(value, self._dask.Future) else self._submit(_value, [(value, None)], 0)

    def fetch(self, ref: Ref) -> Any:
        with self._plain_errors():
            return ref.result()

    def expect(self, size: int) -> None:
        """A cluster is used whatever the size."""

    def can_reach(self, path: str) -> bool:
        with self._plain_errors():
            return set(self._client.run(_stamp, path, on_error="ignore").values()) == {_stamp(path)}

    def close(self) -> None:
        if self._owns_client:
            self._client.close()
