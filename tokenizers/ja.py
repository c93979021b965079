"""Japanese: MeCab's words, joined to their prefixes and suffixes, keyed by lemma."""

from collections.abc import Iterable

import numpy as np

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, Role, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import Flags, where
from pipeline.hashes import chain, hash_numbers, hash_spans
from pipeline.text.chars import Forms, Text

from . import mecab
from .ja_words import FOREIGN_NAME, analyse, with_affixes
from .unspaced import mended

# Variants that NFKC makes of PDF radicals, or that the dictionary lacks.
_VARIANTS = {"戶": "戸", "黑": "黒", "靑": "青", "黃": "黄", "齒": "歯", "𠮷": "吉"}


class Japanese(Adapter):
    style = KeywordStyle(
        alone={Role.NOUN: 1, Role.NAME: 1.3, Role.GENERIC: 0.2, Role.MODIFIER: 0.1},
        first={Role.NOUN: 1, Role.NAME: 1.2, Role.GENERIC: 0.6, Role.MODIFIER: 0.8},
        inner={Role.NOUN: 1, Role.NAME: 1, Role.GENERIC: 0.8, Role.MODIFIER: 1, Role.LINK: 1},
        last={Role.NOUN: 1, Role.NAME: 1, Role.GENERIC: 0.8, Role.MODIFIER: 0.3},
        by_size=(1, 1.8, 2, 2, 1.8, 1.5),
        by_chars=(0.5, 0.9, 1.1),
        tf_power=0.8,
        idf_power=1,
        early_boost=1,
        early_tokens=40,
        title_boost=0.1,
        cut_left={Role.NOUN: 0.15, Role.NAME: 0.15, Role.GENERIC: 0.5, Role.MODIFIER: 0.3, Role.LINK: 0.3},
        cut_right={Role.NOUN: 0.15, Role.NAME: 0.15, Role.GENERIC: 0.3, Role.MODIFIER: 0.7, Role.LINK: 0.15},
        nested=0.7,
        one_off=0.9,
    )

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

        form = lexicon.form_ids(
            chain(hash_spans(text.codes, start, end), hash_numbers(context)),
            lambda at: analyse(Forms.of_spans(text, start[at], end[at]), context[at]),
        )
        return with_affixes(Cut(start, end, form), lexicon)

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
