"""A query's phrases and exclusions, as people type them on any keyboard."""

import re
from typing import NamedTuple

# A Japanese keyboard's minus key gives ー, and editors turn a hyphen into a dash.
_MINUS = "[-－−–—‐‑﹣ーｰ]"
_DOUBLE_QUOTES = '"＂“”„〝〞〟'
_QUOTED = "|".join(
    (
        f"[{_DOUBLE_QUOTES}][^{_DOUBLE_QUOTES}]*[{_DOUBLE_QUOTES}]",
        *(f"{left}[^{left}{right}]*{right}" for left, right in ("«»", "「」", "『』", "｢｣", "《》")),
        r"(?<![A-Za-zА-я0-9])['‘][^'‘’]+['’](?![A-Za-zА-я0-9])",  # not apostrophes
    )
)
_SEPARATORS = r"\s,，、､;；"
_OPERATOR = re.compile(
    rf"(?P<minus>(?<![A-Za-zА-яё0-9ァ-ヶｦ-ﾟ]){_MINUS}|(?<=[ァ-ヶ])[-－−])?(?P<phrase>{_QUOTED})"
    rf"|(?<![^{_SEPARATORS}(（»」』》”]){_MINUS}(?!{_MINUS}|[{_DOUBLE_QUOTES}])"
    rf"(?P<word>(?:[^{_SEPARATORS}«「『《“]|(?<=\d),(?=\d))+)"
)
_EDGE_MARKS = re.compile(r"^[\s(（]+|(?<![\s.,;:!?)。、，；：！？）])[\s.,;:!?)。、，；：！？）]+$")


class Query(NamedTuple):
    plain: str  # what stands outside the operators
    required: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """What is scored."""
        return " ".join((self.plain, *self.required)).strip()


def parse_query(typed: str) -> Query:
    required, excluded = list[str](), list[str]()
    for found in _OPERATOR.finditer(typed):
        if phrase := _EDGE_MARKS.sub("", found["word"] or found["phrase"][1:-1]):
            (excluded if found["word"] or found["minus"] else required).append(phrase)
    return Query(_OPERATOR.sub(" ", typed).strip(), tuple(required), tuple(excluded))
