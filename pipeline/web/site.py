"""The corpus as it is now, and answers that are worth keeping until it changes."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar

from pipeline.errors import PipelineError

if TYPE_CHECKING:
    from pipeline.corpus import Corpus

T = TypeVar("T")
P = ParamSpec("P")
S = TypeVar("S", bound="Snapshot")
_KEPT_ANSWERS = 200


class _Answer:
    def __init__(self) -> None:
        self.making = threading.Lock()
        self.made: tuple[Any, list[str]] | None = None  # with the warnings that came with it


class Snapshot:
    def __init__(self, corpus: "Corpus") -> None:
        self.given = corpus  # a temporary index lasts as long as this does
        self.corpus = corpus.indexed()
        self.answer_to = lru_cache(_KEPT_ANSWERS)(lambda *_: _Answer())

    def rehearsals(self) -> Iterator[object]:
        """Small questions, one at a time, that load whatever the first real ones would wait for."""
        return iter(())


def kept(method: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], T]:
    """Requests that ask the same at once wait for one answer."""

    @wraps(method)
    def answer(snapshot: S, /, *arguments: P.args, **named: P.kwargs) -> T:
        found, reporter = snapshot.answer_to(method, *arguments, *named.items()), snapshot.corpus.reporter
        with found.making:
            if found.made is None:
                with reporter.collecting() as warnings:
                    found.made = method(snapshot, *arguments, **named), warnings
        value: T = found.made[0]
        for warning in found.made[1]:
            reporter.warn(warning)
        return value

    return answer


class Site(Generic[S]):
    """Follows its corpus's index. A request keeps the snapshot that it started with."""

    def __init__(self, snapshot: S) -> None:
        self._snapshot, self._renewing = snapshot, threading.Lock()
        self._warming, self._is_closed = ThreadPoolExecutor(1), False
        self._warming.submit(self._warm_up, snapshot)

    def _warm_up(self, snapshot: S) -> None:
        # A request that meets the same fault or warning will report it.
        with suppress(PipelineError), snapshot.corpus.reporter.collecting():
            for _ in snapshot.rehearsals():
                if self._is_closed or snapshot is not self._snapshot:
                    return

    def close(self) -> None:
        self._is_closed = True
        self._warming.shutdown(cancel_futures=True)

    def now(self) -> S:
        with self._renewing:
            given = self._snapshot.given
            try:
                if (latest := given.latest()) is not given:
                    self._snapshot = type(self._snapshot)(latest)
                    self._warming.submit(self._warm_up, self._snapshot)
            except PipelineError as error:
                raise PipelineError(f"the index has changed and cannot be read now: {error}") from None
            return self._snapshot
