"""What search, similarity and the web pages need of a corpus. Files and a saved index both provide it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from pipeline.arrays import Hashes
from pipeline.counting.frequencies import Frequencies
from pipeline.counting.tally import Layer, Tally
from pipeline.options import Analysis


class Stored(NamedTuple):
    text: str
    lang: str
    columns: Mapping[str, str]


class Background(NamedTuple):
    """A corpus as keyword scores see it."""

    frequencies: Frequencies
    documents: int
    mean_length: float


class Shelf(Protocol):
    """Documents are numbered from 0, in input order."""

    analysis: Analysis

    def __len__(self) -> int: ...

    @property
    def names(self) -> list[str]: ...

    @property
    def languages(self) -> list[str]: ...

    def names_of(self, docs: Sequence[int]) -> list[str]: ...

    def find(self, name: str) -> int: ...

    def documents(self, docs: Sequence[int]) -> list[Stored]: ...

    def tally(self, layers: Sequence[Layer], terms: Hashes | None) -> Tally:
        """The counts of at least these terms, which are in order. None stands for all."""
        ...

    def background(self, terms: Hashes | None) -> Background:
        """Frequencies that hold at least those of these terms that are in two documents or more."""
        ...
