"""English: words between spaces, keyed by their Snowball stems."""

import re
from collections.abc import Iterable

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Cut, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.roles import Role
from pipeline.analysis.style import KeywordStyle
from pipeline.arrays import Flags

from ..spaced import cut_at_spaces
from .latin import WithLatinWords
from .words import analyse_foreign, stem_of


class English(WithLatinWords):
    style = KeywordStyle.beside(__file__)
    conjunctions = frozenset(("and", "&", "of"))

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        return cut_at_spaces(text, lexicon, lambda forms: [analyse_foreign(forms)])

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A plural seldom modifies a noun, so what follows one is a verb, unless both are parts of a name."""
        joined: Flags = (left.grammar == 0) | ((left.role == Role.NAME) & (right.role == Role.NAME))
        return joined

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        return ((*word.span(), stem_of(word[0].lower())) for word in re.finditer(r"\S+", text))


ADAPTER = English
