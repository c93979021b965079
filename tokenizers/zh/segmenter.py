"""jieba, its Rust port rjieba, and OpenCC."""

import warnings
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import opencc
import rjieba

from pipeline.analysis.chars import HAN, CharTable, Text, class_of, codes_of, sections, string_of
from pipeline.arrays import Ints, bounds_of, distinct, integers, where

# By its full path, since OpenCC looks for a bare name in the working folder first.
simplify: Callable[[str], str] = opencc.OpenCC(str(Path(opencc.__file__).parent / "clib/share/opencc/t2s.json")).convert
_UNCHANGED, _TRADITIONAL = 1, 2
_script_of = CharTable(lambda c: _TRADITIONAL if class_of(c) == HAN and simplify(c) != c else _UNCHANGED, np.uint8)

_RAW_CHARS = 2000  # jieba's HMM is quadratic in a run's length


@cache
def _jieba() -> Any:
    with warnings.catch_warnings(action="ignore"):
        import jieba

    # Filled by hand: jieba would otherwise trust a cache file that anyone can plant in /tmp.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def simplified(text: Text) -> Text:
    """Simplified characters, which are all that jieba's dictionary knows."""
    traditional = where(_script_of(text.codes) == _TRADITIONAL)
    if not len(traditional):
        return text
    bounds = np.concatenate(([0], where(text.codes == ord("\n")) + 1))
    codes = text.codes.copy()
    for line in distinct(bounds.searchsorted(traditional, "right")).tolist():
        start, end = bounds[line - 1 : line + 1].tolist()
        if len(line_text := simplify(text.string[start:end])) == end - start:
            codes[start:end] = codes_of(line_text)
    return Text.from_codes(codes)


def word_starts(text: Text) -> Ints:
    # The dictionary spells its mixed words in capitals: T恤, 卡拉OK.
    is_small = (text.codes - np.uint32(ord("a"))) < 26
    capitals = string_of(text.codes - is_small * np.uint32(32)) if np.count_nonzero(is_small) else text.string
    words = chain.from_iterable(map(rjieba.cut, capitals.splitlines(keepends=True)))
    return bounds_of(integers(map(len, words)))[:-1]


def jieba_tokens(text: str) -> Iterator[tuple[int, int, str]]:
    for offset, piece in sections(text, _RAW_CHARS):
        # `tokenize` in this mode is `cut_for_search` with offsets.
        for word, start, end in _jieba().tokenize(piece, mode="search"):
            yield offset + start, offset + end, word
