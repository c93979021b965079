"""Chinese: jieba's words and `cut_for_search` sub-words, through its Rust port."""

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Cut, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.roles import Role
from pipeline.analysis.style import KeywordStyle
from pipeline.arrays import Flags

from ..en.latin import WithLatinWords
from ..unspaced import mended
from .segmenter import jieba_tokens, simplified, word_starts
from .words import PERSON, PLACE, VERB, analyse


class Chinese(WithLatinWords):
    style = KeywordStyle.beside(__file__)
    conjunctions = frozenset("和与及")

    fold = staticmethod(simplified)
    raw = staticmethod(jieba_tokens)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        start, end = mended(text, word_starts(text))
        return Cut(start, end, lexicon.span_ids(text, start, end, analyse))

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A name with a verb is a clause, and a person after a title, or two places, are two things."""
        first, second = left.grammar, right.grammar
        is_clause = ((first | second) & VERB > 0) & ((first | second) & (PERSON | PLACE) > 0)
        is_apart = is_clause | (first & second & PLACE > 0) | ((first ^ second) & second & PERSON > 0)
        joined: Flags = ~is_apart | (left.role == Role.LINK)
        return joined


ADAPTER = Chinese
