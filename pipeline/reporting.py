"""How a job tells its user about problems and progress."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from pipeline.errors import PipelineWarning

T = TypeVar("T")
_collected = ContextVar[list[str] | None]("collected", default=None)


class Reporter:
    """Warns through Python's `warnings`. The command line prints instead, and shows progress."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def warn(self, message: str) -> None:
        if (collected := _collected.get()) is None:
            self.show_warning(message)
        elif message not in collected:
            collected.append(message)

    def show_warning(self, message: str) -> None:
        warnings.warn(message, PipelineWarning, stacklevel=3)

    @contextmanager
    def collecting(self) -> Iterator[list[str]]:
        """Keep this thread's warnings in a list, as the site does to show them on a page."""
        token = _collected.set(collected := list[str]())
        try:
            yield collected
        finally:
            _collected.reset(token)

    def announce(self, message: str) -> None:
        print(message, flush=True)

    def problem(self, message: str) -> None:
        """Some input could not be read."""
        if message not in self.problems:  # a source may be read again under other options
            self.problems.append(message)
            self.warn(message)

    def track(self, steps: Iterable[T], total: int, label: str) -> Iterable[T]:
        return steps

    def unsupported(self, language_of_name: Mapping[str, str]) -> None:
        for language in dict.fromkeys(language_of_name.values()):
            names = [name for name, found in language_of_name.items() if found == language]
            more = f" and {len(names) - 3} more" if len(names) > 3 else ""
            self.warn(f"{', '.join(names[:3])}{more}: {language} is not supported, so the terms are rough")

    def skipped(self, files: Sequence[str]) -> None:
        if files:
            endings = Counter(
                f".{f.rpartition('.')[2].lower()}" if "." in f.rpartition("/")[2] else "no ending" for f in files
            )
            kinds = ", ".join(f"{count} {ending}" for ending, count in endings.most_common(6))
            self.warn(f"skipped {len(files)} file{'s' * (len(files) > 1)} of unknown type: {kinds}")
