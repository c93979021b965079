"""What a command was asked, so that a report or a picture can say what it shows."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

_NOT_TOLD = ("stream", "jobs", "cluster", "reporter", "encoding", "input_format")
_MOST_VALUES, _LONGEST_VALUE = 8, 80


def _told(name: str, value: Any) -> list[str]:
    """An option's values as text. A path gives only its last part, since a report is sent to others."""
    if isinstance(value, os.PathLike) or (
        isinstance(value, str) and name in ("background", "learn", "terms", "stopwords", "synonyms")
    ):
        return [os.path.basename(os.path.normpath(value))]
    if isinstance(value, str | int | float):
        return [text if len(text := str(value)) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"]
    if isinstance(value, list | tuple) and len(value) <= _MOST_VALUES:
        return [text for item in value for text in _told(name, item)]
    return ["(given in Python)" if name != "query" else "(a list)"]


@dataclass
class Question:
    sources: Sequence[str] = ()
    common: Mapping[str, Any] = field(default_factory=dict)  # the corpus's options
    method: Callable[..., Any] = lambda _: None
    arguments: tuple[Any, ...] = ()
    named: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def options(self) -> dict[str, list[str]]:
        """Those that differ from their defaults, by their names on the command line."""
        signature = inspect.signature(self.method)
        given = list(signature.bind(None, *self.arguments, **self.named).arguments.items())[1:]
        changed = [(name, value) for name, value in given if value is not signature.parameters[name].default]
        return {
            name.rstrip("_").replace("_", "-"): values
            for name, value in (*changed, *self.common.items())
            if name not in _NOT_TOLD and value is not None and value is not False and (values := _told(name, value))
        }

    def value(self, option: str, separator: str = " and ") -> str:
        return separator.join(self.options.get(option, ()))

    @property
    def scope(self) -> str:
        """Which documents: the sources, and the conditions on them."""
        conditions = self.value("where", ", ")
        return ", ".join(self.sources) + (f", where {conditions}" if conditions else "")
