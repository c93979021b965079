"""One spelling for characters that are written in several ways."""

import re
from functools import lru_cache

import numpy as np

from pipeline.analysis.analyser import TURN
from pipeline.analysis.chars import CharTable, Text, one_of
from pipeline.arrays import Flags, Ints, distinct, where

from . import mecab

# Each variant, then its usual form: what NFKC makes of PDF radicals, and the old forms that live on in names.
_VARIANTS = (
    "戶戸黑黒靑青黃黄齒歯𠮷吉髙高﨑崎嵜崎邊辺邉辺澤沢濵浜濱浜齋斎齊斉嶋島嶌島廣広國国眞真櫻桜瀨瀬"
    "德徳惠恵榮栄藏蔵冨富栁柳桒桑槗橋瀧滝條条壽寿實実豐豊淺浅關関橫横增増寬寛學学會会鐵鉄藝芸"
)
_USUAL = dict(zip(_VARIANTS[::2], _VARIANTS[1::2], strict=True))
_usual_codes = CharTable(lambda char: ord(_USUAL.get(char, char)), np.uint32)

_LOOKALIKES = dict(zip("へべぺり力口工二卜夕一", "ヘベペリカロエニトター", strict=True)) | dict.fromkeys("-−–—―─", "ー")
_AS_KATAKANA = str.maketrans(_LOOKALIKES)
_is_lookalike = one_of(_LOOKALIKES)
_LONGEST_RUN = 24
# A kanji beside other kanji is itself: ユーザ一覧 has no ー.
_RUN = re.compile(f"(?:[ァ-ヶーへべぺり−–—―─-]|(?<![一-鿿])[力口工二卜夕一](?![一-鿿])){{3,{_LONGEST_RUN}}}")


def is_katakana(codes: Ints) -> Flags:
    flags: Flags = ((codes >= ord("ァ")) & (codes <= ord("ヶ"))) | (codes == ord("ー"))
    return flags


@lru_cache(10_000)
def _mended(run: str) -> str:
    """The run in katakana, if that makes words of the dictionary. A look-alike at either end may be what it seems."""
    for start, end in ((0, len(run)), (0, len(run) - 1), (1, len(run))):
        tried = run[start:end].translate(_AS_KATAKANA)
        is_whole = all(char in _LOOKALIKES for char in run[:start] + run[end:])
        if is_whole and tried != run[start:end] and mecab.is_loanwords(tried):
            return run[:start] + tried + run[end:]
    return run


def with_long_vowels(keyword: str) -> str:
    """サーバー for サ-バ-, which no client should be shown."""
    with TURN:
        return _RUN.sub(lambda run: _mended(run[0]), keyword)


def _run_starts(codes: Ints) -> Ints:
    """Where the runs of katakana that touch a look-alike start."""
    start = where(_is_lookalike(codes))
    start = start[is_katakana(codes.take(start - 1)) | is_katakana(codes.take(start + 1, mode="clip"))]
    for _ in range(_LONGEST_RUN if len(start) else 0):
        before = codes.take(start - 1)
        if not (goes_on := (is_katakana(before) | _is_lookalike(before)) & (start > 0)).any():
            break
        start -= goes_on
    return distinct(start)


def folded(text: Text) -> Text:
    """With 高 for 髙, ヘルメット for へルメット, and コーヒー for コ-ヒ-."""
    codes = _usual_codes(text.codes)
    for start in _run_starts(codes).tolist():
        run = _RUN.match(text.string, start) or _RUN.match(text.string, start + 1)
        if run and (mended := _mended(run[0])) != run[0]:
            codes[run.start() : run.end()] = list(map(ord, mended))
    return text if np.array_equal(codes, text.codes) else Text.from_codes(codes)
