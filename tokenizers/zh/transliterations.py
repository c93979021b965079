"""Foreign names, which jieba cuts into pieces unless they are famous: 佩列/格里/尼.

The letters:
    f  a piece of one                        F  a whole one that the dictionary knows
    b  a piece with a word glued before it   e  with one glued after it
    p  one that ends a place's name: 克州    _  a hyphen
    .  the dot between a name's parts        i  a Latin initial               u  another guess or name
"""

from functools import lru_cache

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.roles import Role
from pipeline.analysis.units import Units, run_pattern
from pipeline.arrays import Ints

from . import characters as chars
from .dictionary import Words, entry
from .grammar import NAME_RARITY, TRANSLITERATION, Flag, Found, Sentences, lettered, units_in

_MORE_PARTS = r"(?: \.[fF]{1,8}e? | \.[iue] | (?<=[fF])_[fF]{1,8}e? ){0,5}"
_PATTERN = run_pattern(
    ("bfF", r"(?: [fF]{1,7}[ep]? | [ep] | (?=_[fF]|\.[fFiue]) )" + _MORE_PARTS),
    (".", r"(?<=[iue]\.) (?: [fF]{1,8}e? | [iue] )" + _MORE_PARTS),
    ("b", _MORE_PARTS),
    ("e", r"(?!\.)"),
)
_FAMOUS = 400  # a frequency in jieba's dictionary, past which a word is no piece of another
_is_syllable, is_name_dot = one_of(chars.SYLLABLES), one_of(chars.NAME_DOTS)
_ends_place, _is_hyphen = one_of("州市省镇村港岛"), one_of("-‐－")
_is_glued_before, _is_glued_after = one_of(chars.GLUED_BEFORE), one_of(chars.GLUED_AFTER)


def letters(words: Words) -> Ints:
    others = words.other_chars
    is_name, is_rare = words.tagged("nr nrt nrfg ns nz"), words.frequency < _FAMOUS
    has_one_glued = words.is_guess & (others == 1)
    return lettered(
        (words.tagged("ns") & ~is_rare & ~words.is_single, "u"),
        ((others == 0) & is_name & (words.size > 2), "F"),
        ((others == 0) & (is_rare | words.is_single | words.tagged("nr nrt")), "f"),
        ((others == 1) & is_rare & _ends_place(words.last) & ~words.is_single, "p"),
        (has_one_glued & _is_glued_before(words.first) & ~_is_syllable(words.first), "b"),
        (has_one_glued & _is_glued_after(words.last) & ~_is_syllable(words.last), "e"),
        (words.tagged("nrt") & (words.size > 2) & _is_syllable(words.last), "F"),
        ((is_rare & ~words.is_single) | is_name, "u"),
    )


def foreign_letters(forms: Forms) -> Ints:
    is_capital = (forms.first >= ord("A")) & (forms.first <= ord("Z"))
    return lettered(
        (is_name_dot(forms.first), "."), (_is_hyphen(forms.first), "_"), (is_capital & (forms.size == 1), "i")
    )


@lru_cache(50_000)
def _name_in(run: str, shape: str, is_introduced: bool, is_closed: bool) -> Found:
    words, first, last = run.split("\t"), 0, len(shape) - 1
    # Words such as 可 and 里 are syllables too, but at a name's edge they are mostly themselves.
    while (
        not is_introduced and first < last and shape[first + 1] not in "._" and words[first] in chars.EVERYDAY_SYLLABLES
    ):
        first += 1
    while not is_closed and first < last and shape[last - 1] not in "._" and words[last] in chars.VERB_SYLLABLES:
        last -= 1
    text, spare_start, spare_end = "".join(words[first : last + 1]), shape[first] == "b", shape[last] == "e"
    name = text[spare_start : len(text) - spare_end]
    sure_syllables = len(name) - sum(map(chars.EVERYDAY_SYLLABLES.__contains__, name))
    if "." in shape:
        role = Role.PERSON if "f" in shape.lower() else 0
    elif spare_start and entry(name)[0] in ("nr", "nrt", "ns") and len(name) > 1:
        role = Role.NAME
    elif (
        len(name) + is_introduced > 2
        and sure_syllables > 1
        and (is_introduced or shape.strip("F"))
        and shape[first : last + 1] != "F"
    ):
        role = Role.PERSON if is_introduced and is_closed else Role.NAME
    else:
        role = 0
    return Found(name, role, first, len(shape) - 1 - last, True, spare_start, spare_end)


def foreign_names(sentences: Sentences) -> Units:
    runs = sentences.find(_PATTERN, TRANSLITERATION, with_word_before=".")
    is_introduced = sentences.have(runs.first - 1, Flag.BEFORE_NAME).tolist()
    is_closed = sentences.have(runs.first + runs.size, Flag.AFTER_NAME | Flag.BESIDE_NAME | Flag.AFTER_NOUN).tolist()
    found = list(map(_name_in, runs.words, runs.shape, is_introduced, is_closed))
    return units_in(runs, found, Flag.PROPER, NAME_RARITY)
