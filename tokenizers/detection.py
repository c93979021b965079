"""What a text alone says of its language. `analysis/languages.py` settles what stays unclear."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from pipeline.analysis.analyser import TURN
from pipeline.analysis.chars import CYRILLIC, HAN, KANA, LATIN, LETTER, MARK, CharTable, Text, class_of, codes_of
from pipeline.analysis.languages import VERDICT
from pipeline.analysis.markup import without_markup
from pipeline.arrays import Flags, Ints, bounds_of, owners, where
from pipeline.options import LANGUAGES

from .unsupported import other_cyrillic, other_latin, other_script

# An index stores verdicts, so this must rise when they change.
VERSION = 1

_ZH, _JA, _RU, _EN = map(LANGUAGES.index, ("zh", "ja", "ru", "en"))
_SAMPLE_CHARS = 3000
_URL = re.compile(r"https?://[!-~]+")

# The scripts, in the order that wins a tie. A Han character says as much as several letters, and Latin words turn
# up in every language.
_EAST_ASIAN, _CYRILLIC, _OTHER, _LATIN, _NO_SCRIPT = range(5)
_SCRIPT_OF_CLASS = {HAN: _EAST_ASIAN, KANA: _EAST_ASIAN, CYRILLIC: _CYRILLIC, LETTER: _OTHER, LATIN: _LATIN}
_SCRIPT_WEIGHTS = np.array([6, 2.5, 2.5, 1])
_LANGUAGE_OF_SCRIPT = np.array([_ZH, _RU, _EN, _EN])
_NOT_LETTERS = "ヽヾゝゞﾞﾟ"  # of any use only after another letter, and the arms and eyes of emoticons

_RIVAL_SHARE = 0.3  # a short review's own words may be outweighed by a product's name in Latin letters
_KANA_SHARE = 0.15
# Everyday Chinese words, and its comma. Japanese has the last kind too, as in 目的 and 現在.
_SIGN_WEIGHTS = dict.fromkeys("是这這们們嗎與很呢吧", 2) | {"吃": 3} | dict.fromkeys("，的了在也", 1)
_CLEAR_LEAD = 3  # in strangeness: what one character costs that a language lacks
_CLEAR_HAN = 40  # Japanese has no longer runs without kana, apart from lists of names


def _letter_class(char: str) -> int:
    is_ornament = char in _NOT_LETTERS or unicodedata.name(char, "").startswith(("COMBINING", "VARIATION"))
    return MARK if is_ornament else class_of(char)


def _strangeness(char: str, codecs: Sequence[str], first_rare_byte: int) -> int:
    """1 for a Han character that a language has among its common ones, 2 if among its rare ones, and 4 if not."""
    if class_of(char) != HAN:
        return 1
    common, extended = (char.encode(codec, "ignore") for codec in codecs)
    if len(common) == 2:
        return 1 + (common[0] >= first_rare_byte)
    return 2 if extended else 4


def _in_japanese(char: str) -> int:
    return _strangeness(char, ("euc_jp", "cp932"), 0xD0) + _SIGN_WEIGHTS.get(char, 0)


_letter_classes = CharTable(_letter_class, np.uint8)
_scripts = np.array([_SCRIPT_OF_CLASS.get(number, _NO_SCRIPT) for number in range(KANA + 1)], np.uint8)
_japanese = CharTable(_in_japanese, np.uint8)
_simplified = CharTable(partial(_strangeness, codecs=("gb2312", "gb2312"), first_rare_byte=0xD8), np.uint8)
_traditional = CharTable(partial(_strangeness, codecs=("big5", "cp950"), first_rare_byte=0xC9), np.uint8)


def _sample(text: str) -> str:
    if "<" in text or "&" in text:
        [text] = without_markup([text])
    if len(text) > _SAMPLE_CHARS:
        step, size = len(text) // 10, _SAMPLE_CHARS // 10
        text = " ".join(text[at : at + size] for at in range(0, 10 * step, step))
    return _URL.sub(" ", text) if "://" in text else text


class _Samples:
    """Some texts as one array of characters, each followed by a line break."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.strings = list(map(_sample, texts))
        self.codes = codes_of("\n".join(chain(self.strings, [""])))
        self.sizes = np.fromiter(map(len, self.strings), np.int64, len(texts)) + 1
        self._starts = bounds_of(self.sizes)[:-1]

    def total(self, of_char: Ints) -> Ints:
        totals: Ints = np.add.reduceat(of_char, self._starts, dtype=np.int32)
        return totals


def detect(texts: Sequence[str]) -> tuple[Ints, dict[int, str]]:
    """Each text's verdict, and for texts in a language with no adapter, what they seem to be in."""
    samples = _Samples(texts)
    classes = _letter_classes(samples.codes)
    script_of_char = _scripts.take(classes)
    # A letter on its own, as in (^ω^) or Δt, says nothing of the language.
    in_word = _beside_its_like(script_of_char) | (classes == HAN)
    counts = (samples.total(in_word & (script_of_char == script)) for script in range(_NO_SCRIPT))
    letters = np.stack(list(counts), axis=1)
    has_words = letters.any(axis=1)
    weights = letters * _SCRIPT_WEIGHTS
    script = np.where(has_words, weights.argmax(axis=1), _LATIN)
    guess = _LANGUAGE_OF_SCRIPT.take(script)
    could_be = np.where(has_words, 1 << guess, (1 << len(LANGUAGES)) - 1)
    for other, languages in ((_CYRILLIC, 1 << _RU), (_EAST_ASIAN, 1 << _ZH | 1 << _JA)):
        could_be[(script == _LATIN) & (weights[:, other] > _RIVAL_SHARE * weights[:, _LATIN])] |= languages
    if len(docs := where(script == _EAST_ASIAN)):
        kana = samples.total(in_word & (classes == KANA)).take(docs)
        is_japanese, is_clear = _chinese_or_japanese(samples, docs, letters[docs, _EAST_ASIAN] - kana, kana)
        guess[docs[is_japanese]] = _JA
        could_be[docs] = np.where(is_clear, 1 << guess[docs], 1 << _ZH | 1 << _JA)
    verdicts = np.empty(len(texts), VERDICT)
    verdicts["guess"], verdicts["could_be"] = guess, could_be
    return verdicts, _unsupported(samples.strings, where(has_words & (script != _EAST_ASIAN)), script, letters)


def _beside_its_like(values: Ints) -> Flags:
    is_like_next = values[:-1] == values[1:]
    flags = np.zeros(len(values), bool)
    flags[:-1] = is_like_next
    flags[1:] |= is_like_next
    return flags


def _chinese_or_japanese(samples: _Samples, docs: Ints, han: Ints, kana: Ints) -> tuple[Flags, Flags]:
    """Whether each is Japanese, and whether that is clear: by kana, else by whose characters are the common ones."""
    japanese, simplified, traditional = (
        samples.total(table(samples.codes)).take(docs) for table in (_japanese, _simplified, _traditional)
    )
    japanese -= np.minimum(kana, 3)
    lead = np.minimum(simplified, traditional) - japanese
    has_kana = kana > _KANA_SHARE * han
    is_japanese = has_kana | ((japanese < simplified) & (lead >= 0))
    # Without kana, Japanese is a name or a heading, and not clauses between Chinese commas.
    is_prose = (han > _CLEAR_HAN) | (samples.total(samples.codes == ord("，")).take(docs) > 0)
    is_clear = np.where(
        is_japanese,
        (has_kana & (kana > 1)) | (lead >= _CLEAR_LEAD),  # Chinese borrows a lone の
        (lead <= -_CLEAR_LEAD) | (is_prose & (lead < 0)),
    )
    if len(tied := where(~has_kana & (lead == 0) & (japanese == simplified) & (han > 3) & (han <= 30))):
        is_japanese[tied] = _by_dictionary([samples.strings[doc] for doc in docs[tied].tolist()])
    return is_japanese, is_clear


def _by_dictionary(samples: list[str]) -> Flags:
    """For characters that both languages use: whether the Japanese dictionary leaves fewer of them as scraps."""
    import rjieba

    runs = ["".join(re.findall("[一-鿿々]", sample)) for sample in samples]
    chinese = np.array([list(map(len, rjieba.cut(run, False))).count(1) for run in runs])
    is_japanese = np.zeros(len(runs), bool)
    if len(asked := where(chinese > 1)):
        from .ja import mecab

        lines = [runs[number] + "\n" for number in asked.tolist()]
        with TURN:
            start, end, context_id = mecab.cut(Text("".join(lines)))
        scraps = (end - start) * ((end - start == 1) | (context_id < 0))
        line_of_token = owners(np.array(list(map(len, lines)))).take(start)
        is_japanese[asked] = np.bincount(line_of_token, scraps, len(lines)) < chinese[asked] - 1
    return is_japanese


def _unsupported(samples: list[str], docs: Ints, script: Ints, letters: Ints) -> dict[int, str]:
    found = {}
    for doc, own, cyrillic in zip(docs.tolist(), script[docs].tolist(), letters[docs, _CYRILLIC].tolist(), strict=True):
        if own == _CYRILLIC:
            name = other_cyrillic(samples[doc], cyrillic)
        else:
            name = other_latin(samples[doc]) if own == _LATIN else other_script(samples[doc])
        if name:
            found[doc] = name
    return found
