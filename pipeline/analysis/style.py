"""How a language's words make keywords: the contents of its weights.toml, which benchmarks/fit.py writes."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pipeline.analysis.roles import ROLES, Role
from pipeline.arrays import Flags, Floats

_USER_TERM_WEIGHT = 4.0


def by_role(weights: Mapping[str, float]) -> Floats:
    """A table by role number, from one by role name. Other roles get 0."""
    table = np.zeros(ROLES, np.float32)
    table[[getattr(Role, name.upper()) for name in weights]] = list(weights.values())
    return table


def _left_when_cut(cut: float, at_edge: Floats) -> Floats:
    """By the role of the word that continues a phrase: the better it opens or ends one, the more it takes away."""
    strength = np.where(at_edge > 0, np.minimum(at_edge, 1), 1)
    strength[[Role.MARK, Role.OPINION, Role.PREDICATE]] = 0  # a noun is whole beside its predicate
    left: Floats = np.float32(cut) ** strength
    return left


class RoleWeights(NamedTuple):
    """The phrase pattern as tables by role number."""

    alone: Floats
    first: Floats
    is_inner: Flags
    last: Floats


@dataclass(frozen=True)
class KeywordStyle:
    """The comments name the factor that each weight belongs to; docs/keywords.md explains those."""

    # The phrase pattern, and `kind`: the roles that can stand alone or in each place of a phrase, with their weights.
    alone: Mapping[str, float]
    first: Mapping[str, float]
    inner: Sequence[str]
    last: Mapping[str, float]
    longest: int  # words in a phrase
    tf_power: float
    idf_power: float
    plain_powers: Sequence[float]  # the same two for --plain, whose scores do not change when the others are fitted
    # `size`
    phrase: float  # for two words
    further_word: float  # for each one more
    phrase_growth: float  # phrases gain this power of the document's length
    by_chars: Sequence[float]  # for one character, two, and so on; the last goes for longer terms
    # `whole`: what is left of an occurrence
    cut_left: float  # when a noun continues the phrase on that side
    cut_right: float
    nested: float  # when it lies inside a longer phrase that the document repeats
    # `early`
    early_boost: float
    early_tokens: float
    title_boost: float
    # `recurrence`
    one_off: float  # for a phrase that occurs once in all the documents
    spread_boost: float  # for a term that runs from a document's start to its end
    # `stance`: opinions have half their weight
    personal_share: float  # where this share of the tokens are opinions or personal words
    review_tokens: float  # and in a document of this length
    not_fitted: Sequence[str] = ()  # weights that were set by reading lists, such as "alone.generic"

    @cached_property
    def roles(self) -> RoleWeights:
        alone, inner = {**self.alone, "term": _USER_TERM_WEIGHT}, dict.fromkeys(self.inner, 1)
        return RoleWeights(by_role(alone), by_role(self.first), by_role(inner) > 0, by_role(self.last))

    @cached_property
    def wholeness(self) -> Floats:
        """`whole` of an occurrence: by nesting, then by the roles that continue a phrase on its left and its right."""
        sides = _left_when_cut(self.cut_left, self.roles.first), _left_when_cut(self.cut_right, self.roles.last)
        table: Floats = np.multiply.outer(np.array((1, self.nested), np.float32), np.outer(*sides))
        return table

    @cached_property
    def by_words(self) -> Floats:
        """`size` by the number of words."""
        return np.array((0, 1, *(self.phrase * self.further_word ** np.arange(max(self.longest, 3) - 1))))

    @classmethod
    def beside(cls, recipe: str) -> "KeywordStyle":
        return cls(**tomllib.loads(Path(recipe).with_name("weights.toml").read_text("utf-8")))
