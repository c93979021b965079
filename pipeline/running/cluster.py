"""Running on an existing Dask cluster. Kept values stay on the workers, as futures."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pipeline.analysis.versions import analyser_version
from pipeline.errors import PipelineError, cause, require
from pipeline.options import LANGUAGES
from pipeline.running.runner import Job, Ref, Runner, T

_CONNECT_SECONDS = 3
_WORKER_WAIT_SECONDS = 60


def _versions() -> dict[str, str]:
    return {lang: analyser_version(lang) for lang in LANGUAGES}


def _checked(versions: dict[str, str], function: Callable[..., T], *job: Any) -> T:
    # Checked in every task, since workers may join at any time.
    for lang, own in _versions().items():
        if own != versions[lang]:
            raise PipelineError(f"a Dask worker analyses '{lang}' with {own}, and this client with {versions[lang]}")
    return function(*job)


def _listed(function: Callable[..., Iterable[T]], *job: Any) -> list[T]:
    return list(function(*job))


def _summaries(pairs: list[tuple[Any, T]]) -> list[T]:
    return [summary for _, summary in pairs]


def _value(pairs: list[tuple[T, Any]], number: int) -> T:
    return pairs[number][0]


def _identity(value: T) -> T:
    return value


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


def _unwrapped(*job: Any) -> Any:
    return _checked(*(part.value if isinstance(part, _Opaque) else part for part in job))


class ClusterRunner(Runner):
    """Every value is the result of a task, so Dask can compute it again when a worker is lost."""

    def __init__(self, cluster: Any) -> None:
        self._dask = require("distributed", "dask")
        self._owns_client = isinstance(cluster, str)
        try:
            self._client = (
                self._dask.Client(cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
                if self._owns_client
                else cluster
            )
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
        from concurrent.futures import CancelledError

        try:
            yield
        except (self._dask.KilledWorker, CancelledError, ModuleNotFoundError) as error:
            raise PipelineError(f"the Dask cluster could not finish the job: {cause(error)}") from None

    def _submit(self, function: Callable[..., Any], *job: Any) -> Any:
        parts = (
            part if isinstance(part, self._dask.Future) else _Opaque(part) for part in (_versions(), function, *job)
        )
        return self._client.submit(_unwrapped, *parts, pure=False)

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
        return value if isinstance(value, self._dask.Future) else self._submit(_identity, value)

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
