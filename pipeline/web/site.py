"""The corpus as it is now, and answers that are worth keeping until it changes."""

import threading
from collections.abc import Callable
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

    def now(self) -> S:
        with self._renewing:
            given = self._snapshot.given
            try:
                if (latest := given.latest()) is not given:
                    self._snapshot = type(self._snapshot)(latest)
            except PipelineError as error:
                raise PipelineError(f"the index has changed and cannot be read now: {error}") from None
            return self._snapshot
