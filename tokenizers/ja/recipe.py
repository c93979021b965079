"""Japanese: MeCab's words, joined to their prefixes and suffixes, keyed by lemma."""

from collections.abc import Iterable

import numpy as np

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Cut, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.roles import Role
from pipeline.analysis.style import KeywordStyle
from pipeline.arrays import Flags, where

from ..en.latin import WithLatinWords
from ..unspaced import mended
from . import mecab
from .words import FOREIGN_NAME, analyse, with_affixes

# Variants that NFKC makes of PDF radicals, or that the dictionary lacks.
_VARIANTS = {"戶": "戸", "黑": "黒", "靑": "青", "黃": "黄", "齒": "歯", "𠮷": "吉"}


class Japanese(WithLatinWords):
    style = KeywordStyle.beside(__file__)
    conjunctions = frozenset("と")

    def fold(self, text: Text) -> Text:
        folded = text.string
        for variant, usual in _VARIANTS.items():
            folded = folded.replace(variant, usual)
        return text if folded == text.string else Text(folded)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        found_start, found_end, found_context = mecab.cut(text)
        breaks = where(text.codes <= ord("\n"))
        start, end = mended(text, np.concatenate((found_start, breaks, breaks + 1)))
        # A token that had to be mended has no context id.
        end_at, context_at = np.zeros((2, len(text.codes)), np.int32)
        end_at[found_start], context_at[found_start] = found_end, found_context
        context = context_at.take(start) * (end_at.take(start) == end)
        return with_affixes(Cut(start, end, lexicon.span_ids(text, start, end, analyse, context)), lexicon)

    def joins(self, left: Traits, right: Traits) -> Flags:
        """A middle dot joins only the parts of a foreign name; elsewhere it separates a list."""
        allowed: Flags = (left.role != Role.LINK) | (right.grammar & FOREIGN_NAME > 0)
        allowed &= (right.role != Role.LINK) | (left.grammar & FOREIGN_NAME > 0)
        return allowed

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for start, end, context_id in zip(*(column.tolist() for column in mecab.cut(Text(text))), strict=True):
            pos = mecab.part_of_speech(context_id)
            is_kept = pos.startswith("名詞") and not pos.startswith("名詞,数詞")
            yield start, end, text[start:end] if is_kept else ""


ADAPTER = Japanese
