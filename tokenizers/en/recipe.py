"""English: words between spaces, keyed by their Snowball stems, and grouped into names and opinions."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Cut, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.roles import Role
from pipeline.analysis.style import KeywordStyle
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import with_units
from pipeline.arrays import Flags

from ..letters import apart, letters_of
from ..spaced import cut_at_spaces
from .latin import WithLatinWords
from .letters import AFTER_NOUN, BEFORE_NOUN, LETTER, PLURAL, analyse
from .names import institutions, people, with_mentions
from .opinions import evaluations, negations, without_copula
from .verbs import roles_in_context
from .words import stem_of, without_number


class English(WithLatinWords):
    style = KeywordStyle.beside(__file__)
    conjunctions = frozenset(("and", "&", "of"))
    personal_words = frozenset("i me my i'm i've very really too so ! love".split())
    uninflected = staticmethod(without_number)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        return cut_at_spaces(text, lexicon, analyse)

    def regroup(self, tokens: Tokens) -> Tokens:
        tokens = super().regroup(tokens)
        grammar = tokens.lexicon.grammar[tokens.reading]
        letters = letters_of(grammar, LETTER)
        found = [find(tokens, letters) for find in (people, institutions, negations)]
        units = apart(tokens, [*found, *evaluations(tokens, letters)])
        role = roles_in_context(tokens, letters, grammar & PLURAL > 0)
        return with_mentions(with_units(replace(tokens, role=role), units))

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A plural seldom modifies a noun, so what follows one is a verb, unless both are parts of a name.

        An opinion joins only its own noun.
        """
        joined = (left.grammar & PLURAL == 0) | ((left.role == Role.NAME) & (right.role == Role.NAME))
        joined &= (left.role != Role.OPINION) | (left.grammar & BEFORE_NOUN > 0)
        has_subject = (left.role == Role.LINK) | (right.grammar & AFTER_NOUN > 0)
        allowed: Flags = np.where(right.role == Role.OPINION, has_subject, joined | (right.role == Role.LINK))
        return allowed

    def as_keyword(self, written: str) -> str:
        return without_copula(super().as_keyword(written))

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        return ((*word.span(), stem_of(word[0].lower())) for word in re.finditer(r"\S+", text))


ADAPTER = English
