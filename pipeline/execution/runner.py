"""The contract between batch functions and the place where they run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from pipeline.reporting import Reporter

T = TypeVar("T")
Ref: TypeAlias = Any  # stands for a kept value; a function that is passed one receives the value
Job: TypeAlias = tuple[Any, ...]  # the arguments of one call

_MOST_MERGED = 32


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

    def keep_each(self, function: Callable[..., Any], jobs: Iterable[Job]) -> list[Ref]:
        return [ref for [(ref, _)] in self.keep(_only_result, ((function, *job) for job in jobs))]

    def reduce(self, merge: Callable[..., Any], columns: Sequence[Sequence[Ref]]) -> list[Ref]:
        """Merge each of some equally long columns of kept values, several at a time, where they are."""
        while True:
            starts = range(0, len(columns[0]), _MOST_MERGED)
            refs = self.keep_each(merge, (tuple(c[start : start + _MOST_MERGED]) for c in columns for start in starts))
            if len(starts) == 1:
                return refs
            columns = [refs[first : first + len(starts)] for first in range(0, len(refs), len(starts))]


def _only_result(function: Callable[..., Any], *arguments: Any) -> Iterator[tuple[Any, None]]:
    yield function(*arguments), None


@dataclass(frozen=True)
class RowJobs:
    """Rows that are not made yet. Each job gives a chunk of them, which is formatted where it is made."""

    runner: Runner
    make_rows: Callable[..., Iterable[Any]]
    jobs: Sequence[Job]
    reporter: Reporter
    label: str

    def chunks(self, formatter: Callable[[Iterable[Any], int], T]) -> Iterator[T]:
        jobs = ((formatter, number, self.make_rows, *job) for number, job in enumerate(self.jobs))
        return iter(self.reporter.track(self.runner.map(_formatted, jobs), len(self.jobs), self.label))


def _formatted(formatter: Callable[..., T], number: int, make_rows: Callable[..., Iterable[Any]], *job: Any) -> T:
    return formatter(make_rows(*job), number)
