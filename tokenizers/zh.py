"""Chinese: jieba's words and `cut_for_search` sub-words, through its Rust port."""

import math
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import rjieba
from opencc import OpenCC

from pipeline.analysis.contract import Adapter, Cut, KeywordStyle, Reading, Role
from pipeline.analysis.lexicon import Lexicon
from pipeline.arrays import bounds_of, distinct, where
from pipeline.text.chars import HAN, CharTable, Text, class_of, codes_of, sections, string_of

from .en import analyse_foreign
from .lists import word_list
from .spaced import line_groups
from .unspaced import placed

_simplify = OpenCC("t2s").convert
_UNCHANGED, _TRADITIONAL = 1, 2
_script_of = CharTable(
    lambda c: _TRADITIONAL if class_of(c) == HAN and _simplify(c) != c else _UNCHANGED, np.uint8
)

_STOP, _GENERIC, _VERBS = map(word_list, ("zh", "zh-generic", "zh-verbs"))
_ROLE_OF_TAG = {
    tag: role
    for role, tags in {
        Role.STOP: "c e o p r rg rr rz u ud ug uj ul uv uz y",
        Role.NUMBER: "m mg mq q",
        Role.OTHER: "df dg f t tg z zg",
        Role.MODIFIER: "a ad ag b d h i s vd",
        Role.ACTION: "v vg vi vq",
        Role.NAME: "j nr nrfg nrt ns nt nz",
    }.items()
    for tag in tags.split()
}
_DICTIONARY_TOTAL = 60_101_967
_RARE = 300  # jieba's tags are unreliable for words less frequent than this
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


def _sub_words(word: str) -> tuple[str, ...]:
    """What `cut_for_search` adds to a word: the dictionary words of two or three characters in it."""
    size = len(word)
    pieces = [word[at : at + n] for n in (2, 3) if size > n for at in range(size - n + 1)]
    return tuple([piece.lower() for piece in pieces if rjieba.has_word(piece) and piece not in _STOP])


def _role(word: str, tag: str, frequency: int) -> Role:
    role = _ROLE_OF_TAG.get(tag, Role.NOUN)
    if word in _STOP or role == Role.STOP:
        return Role.STOP
    if word in _VERBS:
        return Role.OTHER
    if word in _GENERIC:
        return Role.GENERIC
    if len(word) == 1:
        if role >= Role.NOUN or (role != Role.NUMBER and frequency < _RARE):
            return Role.SUFFIX
        return Role.NUMBER if role == Role.NUMBER else Role.OTHER
    if not tag and (word[0] in _STOP or word[-1] in _STOP):
        return Role.OTHER  # the HMM glued a function word to something
    return role


class Chinese(Adapter):
    style = KeywordStyle(
        alone={
            Role.NOUN: 1,
            Role.NAME: 1,
            Role.ACTION: 0.4,
            Role.GENERIC: 0.1,
            Role.SUFFIX: 0.3,
            Role.MODIFIER: 0.1,
        },
        first={
            Role.NOUN: 1,
            Role.NAME: 1,
            Role.ACTION: 0.4,
            Role.GENERIC: 0.5,
            Role.SUFFIX: 0.5,
            Role.MODIFIER: 0.5,
        },
        inner={
            Role.NOUN: 1,
            Role.NAME: 1,
            Role.ACTION: 0.4,
            Role.GENERIC: 0.5,
            Role.SUFFIX: 0.8,
            Role.MODIFIER: 0.4,
        },
        last={Role.NOUN: 1, Role.NAME: 1, Role.ACTION: 0.4, Role.GENERIC: 0.5, Role.SUFFIX: 0.8},
        by_size=(1, 1.5, 1.2, 0.8),
        tf_power=0.8,
        idf_power=1,
        early_boost=1,
        early_tokens=20,
        cut_left=0.3,
        cut_right=0.3,
        one_off=0.5,
        rarity_power=0.5,
    )

    def fold(self, text: Text) -> Text:
        """Simplified characters, which are all that jieba's dictionary knows."""
        traditional = where(_script_of(text.codes) == _TRADITIONAL)
        if not len(traditional):
            return text
        bounds = np.concatenate(([0], where(text.codes == ord("\n")) + 1))
        codes = text.codes.copy()
        for line in distinct(bounds.searchsorted(traditional, "right")).tolist():
            start, end = bounds[line - 1 : line + 1].tolist()
            if len(simplified := _simplify(text.string[start:end])) == end - start:
                codes[start:end] = codes_of(simplified)
        return Text.from_codes(codes)

    def cut(self, text: Text, lexicon: Lexicon) -> Cut:
        # The dictionary spells its mixed words in capitals: T恤, 卡拉OK.
        is_small = (text.codes - np.uint32(ord("a"))) < 26
        capitals = string_of(text.codes - is_small * np.uint32(32)) if is_small.any() else text.string
        form = lexicon.form_ids(rjieba.cut(piece) for piece in line_groups(capitals))
        return placed(text, lexicon, bounds_of(lexicon.width[form])[:-1], form)

    def analyse(self, form: str) -> Sequence[Reading]:
        if not "一" <= form[-1] <= "鿿" and max(map(class_of, form)) < HAN:
            return (analyse_foreign(form),)
        tagged = rjieba.tag(form, False)
        tag = tagged[0][1] if len(tagged) == 1 else ""
        frequency = rjieba.suggest_freq(form)
        role = _role(form, tag, frequency)
        parts = _sub_words(form) if len(form) > 2 else ()
        return (Reading(form.lower(), role, math.log(_DICTIONARY_TOTAL / frequency) / 12, parts),)

    def raw(self, text: str) -> Iterable[tuple[int, int, str]]:
        for offset, piece in sections(text, _RAW_CHARS):
            # `tokenize` in this mode is `cut_for_search` with offsets.
            for word, start, end in _jieba().tokenize(piece, mode="search"):
                yield offset + start, offset + end, word


ADAPTER = Chinese
