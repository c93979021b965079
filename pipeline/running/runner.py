"""The contract between batch functions and the place where they run."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Ref: TypeAlias = Any  # stands for a kept value; a function that is passed one receives the value
Job: TypeAlias = tuple[Any, ...]  # the arguments of one call

_FEWEST_MERGED, _MOST_MERGED = 6, 32


class Runner(ABC):
    """Runs pure functions over jobs, and gives the results in the jobs' order."""

    @property
    @abstractmethod
    def workers(self) -> int:
        """How many functions can run at once."""

    @abstractmethod
    def map(self, function: Callable[..., T], jobs: Iterable[Job]) -> Iterator[T]: ...

    @abstractmethod
    def keep(
        self, function: Callable[..., Iterable[tuple[Any, T]]], jobs: Iterable[Job]
    ) -> Iterator[list[tuple[Ref, T]]]:
        """Run a function that yields (value, summary) pairs. Only the summaries come back."""

    @abstractmethod
    def share(self, value: object) -> Ref:
        """Prepare a value, or a kept one, that many jobs will read."""

    @abstractmethod
    def fetch(self, ref: Ref) -> Any: ...

    @abstractmethod
    def expect(self, size: int) -> None:
        """Announce about how many bytes of text are coming."""

    @abstractmethod
    def can_reach(self, path: str) -> bool:
        """Whether the functions will see the same file at this path."""

    @abstractmethod
    def close(self) -> None: ...

    def warm_up(self, function: Callable[..., object], *job: Any) -> None:  # noqa: B027
        """Have idle workers load something now, while this process is busy."""

    def reduce(self, merge: Callable[..., Any], columns: Sequence[Sequence[Ref]]) -> list[Ref]:
        """Merge each of some equally long columns of kept values, several at a time, where they are."""
        while True:
            size = count = len(columns[0])
            if count > _FEWEST_MERGED:
                size = min(_MOST_MERGED, max(_FEWEST_MERGED, math.ceil(count * len(columns) / self.workers)))
            jobs = [(merge, *column[at : at + size]) for column in columns for at in range(0, count, size)]
            refs = [kept[0][0] for kept in self.keep(kept_result, jobs)]
            if count <= size:
                return refs
            step = len(refs) // len(columns)
            columns = [refs[at : at + step] for at in range(0, len(refs), step)]


def kept_result(function: Callable[..., Any], *arguments: Any) -> Iterator[tuple[Any, None]]:
    """Adapts a plain function to `Runner.keep`."""
    yield function(*arguments), None
