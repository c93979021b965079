"""Russian: words between spaces, keyed by their pymorphy3 lemmas."""

import re
from collections.abc import Iterable

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Cut
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.style import KeywordStyle
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import strings

from ..en.latin import WithLatinWords
from ..spaced import cut_at_spaces
from . import morphology as m
from .dictionary import first_lemma
from .grouping import grouped
from .readings import analyse
from .spelling import nominatives
from .syntax import fit, joins


def _is_known(word: str) -> bool:
    return len(m.known_senses(strings([word])).lemma) > 0


class Russian(WithLatinWords):
    style = KeywordStyle.beside(__file__)
    conjunctions = frozenset("и")
    personal_words = frozenset("я мы мой наш мне меня нам нас очень вообще совсем нет".split())
    first_pieces = WithLatinWords.first_pieces | set("интернет онлайн бизнес веб пресс вице экс северо юго".split())
    last_pieces = WithLatinWords.last_pieces | {"либо", "нибудь", "таки"}
    fit = staticmethod(fit)
    joins = staticmethod(joins)
    respell = staticmethod(nominatives)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        return cut_at_spaces(text, lexicon, analyse)

    def is_hyphenated(self, first: str, last: str) -> bool:
        is_compound = _is_known(f"{first}-{last}") or (min(len(first), len(last)) > 4 and _is_known(last))
        return super().is_hyphenated(first, last) or (is_compound and not _is_known(first + last))

    def regroup(self, tokens: Tokens) -> Tokens:
        return grouped(super().regroup(tokens))

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for found in re.finditer(r"\S+", text):
            yield *found.span(), first_lemma(found[0].lower())


ADAPTER = Russian
