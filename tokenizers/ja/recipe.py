"""Japanese: MeCab's words, joined to their affixes, keyed by lemma, and grouped into names and opinions."""

from collections.abc import Iterable

import numpy as np

from pipeline.analysis.chars import Text
from pipeline.analysis.contract import Cut, Traits
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.roles import Role
from pipeline.analysis.style import KeywordStyle
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import OPINION_END, with_units
from pipeline.arrays import Flags, where

from ..en.latin import WithLatinWords
from ..letters import apart, is_any, letters_of
from ..unspaced import mended
from . import mecab
from .compounds import dates, optional_dots, places
from .folding import folded, with_long_vowels
from .grammar import ATTRIBUTIVE, DENIED, NAME_LETTER, OPINION_LETTER
from .names import names, with_mentions
from .opinions import opinions
from .plain_forms import in_plain_form
from .readings import readings
from .words import analyse, with_affixes


class Japanese(WithLatinWords):
    style = KeywordStyle.beside(__file__)
    conjunctions = frozenset("と")
    personal_words = frozenset("です でし ませ まし ね よ とても すごく ちょっと 少し 私 僕 思う ! けど".split()) | {
        "ない" + OPINION_END
    }
    respell = staticmethod(in_plain_form)

    def fold(self, text: Text) -> Text:
        return folded(text)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        found_start, found_end, found_context = mecab.cut(text)
        breaks = where(text.codes <= ord("\n"))
        start, end = mended(text, np.concatenate((found_start, breaks, breaks + 1)))
        # A token that had to be mended has no context id.
        end_at, context_at = np.zeros((2, len(text.codes)), np.int32)
        end_at[found_start], context_at[found_start] = found_end, found_context
        context = context_at.take(start) * (end_at.take(start) == end)
        return with_affixes(Cut(start, end, lexicon.span_ids(text, start, end, analyse, context)), lexicon)

    def regroup(self, tokens: Tokens) -> Tokens:
        tokens = super().regroup(tokens)
        grammar = tokens.lexicon.grammar[tokens.reading]
        for_names, for_opinions = letters_of(grammar, NAME_LETTER), letters_of(grammar, OPINION_LETTER)
        tokens = tokens.with_parts(grammar.take(tokens.part_token) & DENIED == 0)
        found = [find(tokens, for_names) for find in (names, optional_dots, places)]
        return with_mentions(
            with_units(
                tokens, apart(tokens, [*found, dates(tokens), *readings(tokens), *opinions(tokens, for_opinions)])
            )
        )

    def joins(self, left: Traits, right: Traits) -> Flags:
        """An opinion joins only its own noun, and a name does not join a title."""
        before, after = letters_of(left.grammar, NAME_LETTER), letters_of(right.grammar, NAME_LETTER)
        allowed: Flags = (left.role == Role.LINK) == (right.role >= Role.OPINION)
        allowed &= (left.role < Role.OPINION) | (left.grammar & ATTRIBUTIVE > 0)
        allowed &= ~(is_any(before, "SGPFU") & (after == ord("T")))
        allowed &= ~(is_any(after, "SGPFU") & (before == ord("T")))
        return allowed

    def as_keyword(self, written: str) -> str:
        return with_long_vowels(super().as_keyword(written).removesuffix("・"))

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for start, end, context_id in zip(*(column.tolist() for column in mecab.cut(Text(text))), strict=True):
            pos = mecab.part_of_speech(context_id)
            is_kept = pos.startswith("名詞") and not pos.startswith("名詞,数詞")
            yield start, end, text[start:end] if is_kept else ""


ADAPTER = Japanese
