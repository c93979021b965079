"""The rules that every language shares, since text in any of them holds Latin-script words and chat markup."""

import re
from functools import lru_cache

from pipeline.analysis.contract import Adapter
from pipeline.analysis.tokens import Tokens

from ..social import without_chat_markup

_STEM_LETTERS = 5
_spaced_pieces = re.compile(r"[^\W_\u3000-\u9fff\U00020000-\U0003ffff]+[+#]*").findall
_ends_in_initials = re.compile(r"(?<![^ ])[A-Za-z](?:\.[A-Za-z])+$").search


class WithLatinWords(Adapter):
    # Pieces that take a real hyphen far more often than a line's end gives them one.
    first_pieces = frozenset("well long short self high low real full large small".split())
    last_pieces = frozenset("based known term time scale driven oriented".split())

    @staticmethod
    @lru_cache(300_000)
    def stems(key: str) -> tuple[str, ...]:
        return tuple({piece[:_STEM_LETTERS]: None for piece in _spaced_pieces(key)[:8]})

    def regroup(self, tokens: Tokens) -> Tokens:
        return without_chat_markup(tokens)

    def variants(self, typed: str) -> dict[str, list[str]]:
        from ..variants import variants_of  # its patterns take a while to compile

        return variants_of(typed)

    def is_hyphenated(self, first: str, last: str) -> bool:
        return first in self.first_pieces or last in self.last_pieces

    def as_keyword(self, written: str) -> str:
        """The last dot of U.S. may end a sentence too, so it is no part of the token."""
        written = " ".join(written.split()).removesuffix("'s").removesuffix("’s")
        return f"{written}." if "." in written and _ends_in_initials(written) else written

    def as_in_text(self, keyword: str) -> str:
        return keyword.rstrip().removesuffix(".") or keyword
