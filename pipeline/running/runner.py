"""The contract between batch functions and the place where they run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Ref: TypeAlias = Any  # stands for a kept value; a function that is passed one receives the value
Job: TypeAlias = tuple[Any, ...]  # the arguments of one call

_FAN_IN = 6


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

    def reduce(self, merge: Callable[..., Any], refs: Sequence[Ref]) -> Ref:
        """Merge kept values into one, a few at a time, where they are."""
        while len(refs) > 1:
            jobs = [(merge, *refs[at : at + _FAN_IN]) for at in range(0, len(refs), _FAN_IN)]
            refs = [kept[0][0] for kept in self.keep(kept_result, jobs)]
        return refs[0]


def kept_result(function: Callable[..., Any], *arguments: Any) -> Iterator[tuple[Any, None]]:
    """Adapts a plain function to `Runner.keep`."""
    yield function(*arguments), None
