"""@handles and chat emoticon codes such as [捂脸], which are searchable but are no keywords in any language."""

import re

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, with_units
from pipeline.arrays import clear_of_earlier, strings

# Chinese and Japanese have no space to end a handle, so there it needs the colon or space that chat programs add.
_HANDLE = re.compile(
    r"@(?<![A-Za-z0-9.]@)(?:[\w-]{1,30}(?=[:\s])|[A-Za-z0-9_]{1,30}|[А-яёЁ\d_]{1,30}|[\w-]{1,12}(?=//|[@,]))"
)
# The codes are short and Chinese or lower-case.
_EMOTICON = re.compile(r"\[(?:[\u4e00-\u9fff]{1,4}|doge|good|ok|[A-Za-z]{1,4}[\u4e00-\u9fff]{1,2}|笑cry)\]")
_SHORTCODE = re.compile(r":(?<![A-Za-z0-9/]:)[a-z][a-z_]{1,30}:(?![A-Za-z0-9/])")


def without_chat_markup(tokens: Tokens) -> Tokens:
    text = tokens.folded.string
    spans = sorted(found.span() for pattern in (_HANDLE, _EMOTICON, _SHORTCODE) for found in pattern.finditer(text))
    if not spans:
        return tokens
    first, after = tokens.start.searchsorted(np.array(spans)).T
    is_apart = (first < after) & clear_of_earlier(first, after)
    first, size = first[is_apart], (after - first)[is_apart]
    return with_units(tokens, Units(first, size, strings("@" * len(first)), Role.MARK, keeps_words=False))
