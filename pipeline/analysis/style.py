"""How a language's words make keywords."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class KeywordStyle:
    """A language's phrase pattern and keyword settings. docs/keywords.md has the formulas."""

    alone: Mapping[str, float]  # the roles that can be a keyword alone, with their weights
    first: Mapping[str, float]  # the same for the places in a phrase
    inner: Mapping[str, float]
    last: Mapping[str, float]
    by_size: Sequence[float]  # for one word, two words, and so on up to the longest phrase
    tf_power: float
    idf_power: float
    early_boost: float
    early_tokens: float
    title_boost: float  # for a term in a short first line
    # What is left of an occurrence when a word of this role continues the phrase on that side.
    cut_left: Mapping[str, float]
    cut_right: Mapping[str, float]
    nested: float  # and when it lies inside a longer phrase that the document repeats
    one_off: float  # the weight of a phrase that occurs once in all the documents
    never_alone: float = 0.35  # what is left of a term all of whose occurrences are nested
    by_chars: Sequence[float] = (1,)  # for one character, two, and so on; the last goes for longer terms
    relatives: int = 0  # how many other keywords may hold one, or be held by it

    @classmethod
    def beside(cls, recipe: str) -> "KeywordStyle":
        return cls(**tomllib.loads(Path(recipe).with_name("weights.toml").read_text("utf-8")))
