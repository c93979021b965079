"""What a Japanese word can do in a keyword. A form is a surface with MeCab's context id, or a run of such forms."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from pipeline.analysis.chars import Forms
from pipeline.analysis.contract import Cut, Readings
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.roles import Role
from pipeline.arrays import (
    Flags,
    Ints,
    Strings,
    among,
    bounds_of,
    first_that_applies,
    mapped,
    numbered,
    run_bounds,
    sizes_of,
    strings,
    where,
)

from ..en.words import analyse_foreign
from ..lists import word_list
from . import letters, mecab
from .folding import is_katakana
from .grammar import ADJECTIVAL, COUNTER, DENIED, NUMERAL, PREFIX, STEM, SUFFIX, packed

_STOP, _GENERIC = word_list("ja"), word_list("ja-generic")
# The first part of speech that matches.
_KINDS = {
    "名詞,固有名詞": (Role.NAME, STEM),
    "名詞,数詞": (Role.NUMBER, NUMERAL),
    "名詞,普通名詞,副詞可能": (Role.SUFFIX, STEM),
    "名詞,普通名詞,助数詞可能": (Role.GENERIC, STEM | COUNTER),
    "名詞,普通名詞,サ変可能": (Role.ACTION, STEM),
    "名詞,普通名詞": (Role.NOUN, STEM),
    "接頭辞": (Role.STOP, PREFIX),
    "接尾辞,名詞的,副詞可能": (Role.STOP, COUNTER),
    "接尾辞,名詞的": (Role.STOP, SUFFIX | COUNTER),
    "接尾辞,形状詞的": (Role.STOP, SUFFIX | ADJECTIVAL),
    "形状詞,一般": (Role.MODIFIER, STEM),
    "記号": (Role.GENERIC, STEM),
    "動詞": (Role.OTHER, 0),
    "形容詞": (Role.OTHER, 0),
    "": (Role.STOP, 0),
}
_kind_of = mecab.by_part_of_speech(_KINDS)
_NOUNS_THAT_PREFIX = frozenset("半非超")  # MeCab often tags them as nouns
_points_back = re.compile("[本当同各諸](?:研究|課題|論文|稿|手法|製品|商品|社|記事)").match
_LOANWORD_RARITY = 1.25  # a word in katakana is mostly a technical term or a name
_TIMES = frozenset(
    "春 夏 秋 冬 朝 昼 夜 深夜 早朝 週末 未来 老後 産後 戦後 時間".split()
)  # adverbs too, but also topics
_denies = re.compile("[不非無未]").match
_is_short_kana = re.compile("[ぁ-んー]{1,2}|[ァ-ヶー]").fullmatch
_is_reading = re.compile("[ぁ-ん]+").fullmatch  # as given in brackets after a name
_is_numbered_name = re.compile("第.+[次回期代]|[一二三四五六七八九十百千]+[^年月日時分秒円人つ個件歳度万億]").fullmatch


@cache
def _kind(context_id: int) -> tuple[int, int]:
    pos = mecab.part_of_speech(context_id) if context_id else "名詞,普通名詞"
    return _kind_of(pos)


def _matching(pattern: Callable[[str], object], forms: Strings, asked: Flags) -> Flags:
    """Whether each of the asked forms matches."""
    flags = asked.copy()
    flags[asked] = mapped(pattern, bool, forms[asked])
    return flags


def _foreign(forms: Forms) -> Readings:
    _, key, roles, *_ = analyse_foreign(forms)
    role = np.asarray(roles)
    grammar = np.where(role == Role.NUMBER, NUMERAL, STEM * (role > Role.OTHER))
    return Readings(forms.number, key, role, packed(grammar, *letters.of_foreign(forms, key, role)))


def _native(forms: Forms) -> Readings:
    surface, context_id = forms.string, forms.tag
    contexts, context = numbered(np.abs(context_id))
    role, grammar = mapped(_kind, (np.int64, 2), contexts).T.take(context, axis=1)
    is_known, starts_in_kana = context_id > 0, forms.first < ord("一")
    is_short_kana = _matching(_is_short_kana, surface, starts_in_kana & (forms.size <= 2))
    is_rare = ~is_known & (role == Role.STOP) & ~is_short_kana  # a character that MeCab takes for a symbol
    role[is_rare], grammar[is_rare] = Role.NOUN, STEM
    # A name's lemma is its sound, which would merge 伊藤 with 伊東.
    by_lemma, key = is_known & (role >= Role.OTHER) & (role <= Role.NOUN), mapped(str.lower, object, surface)
    key[by_lemma] = mecab.lemmas(forms.only(by_lemma), context_id[by_lemma])

    is_name, is_noun = (role == Role.NAME) | ~is_known, (role >= Role.NOUN) | (role == Role.ACTION)
    is_vague = among(_GENERIC, key) | among(_GENERIC, surface)
    role[is_noun & is_vague] = Role.GENERIC
    # These are keywords only as the end of a compound.
    is_scrap = (
        is_short_kana | (is_vague & (forms.size == 1)) | _matching(_is_reading, surface, is_name & starts_in_kana)
    )
    role[is_scrap & (role >= Role.ACTION)] = Role.SUFFIX
    role[among(_TIMES, surface) & (grammar == STEM)] = Role.GENERIC
    is_stop = among(_STOP, key) | among(_STOP, surface)
    is_prefix = among(_NOUNS_THAT_PREFIX, surface) & ~is_stop
    role[is_stop], grammar[is_stop] = Role.STOP, grammar[is_stop] & COUNTER
    role[is_prefix], grammar[is_prefix] = Role.GENERIC, PREFIX
    rarity = np.where(is_katakana(forms.first) & (forms.size > 2), _LOANWORD_RARITY, 1)
    return Readings(
        forms.number, key, role, packed(grammar, *letters.of_native(forms, key), np.abs(context_id)), rarity
    )


def analyse(forms: Forms) -> list[Readings]:
    """One reading for each of MeCab's tokens. A token that had to be mended has the context id 0."""
    return forms.split(forms.have_unspaced(), _native, _foreign)


def _affixed(lexicon: Lexicon, members: Ints, sizes: Ints) -> list[Readings]:
    """The readings of runs of forms, whose stems and numerals become sub-words."""
    reading, bounds = lexicon.first_reading[members], bounds_of(sizes)
    own_key, (own_role, grammar) = lexicon.key[lexicon.word[reading]], lexicon.traits(reading)
    pieces, stems = own_key.tolist(), where(grammar & (STEM | NUMERAL) > 0)
    key = strings(["".join(pieces[low:high]) for low, high in pairwise(bounds.tolist())])
    stem_bounds = stems.searchsorted(bounds)
    stem_role = own_role.take(stems.take(stem_bounds[:-1]))
    rules = (
        (among(_STOP, key), Role.STOP),
        (_matching(_is_numbered_name, key, stem_role == Role.NUMBER), Role.MODIFIER),
        (stem_role == Role.NUMBER, Role.NUMBER),
        (grammar.take(bounds[1:] - 1) & ADJECTIVAL > 0, Role.MODIFIER),
        (among(_GENERIC, key), Role.GENERIC),
        (stem_role == Role.NAME, Role.NAME),
        (mapped(_points_back, bool, key), Role.GENERIC),
    )
    role = first_that_applies(rules, Role.NOUN)
    first, last = grammar.take(bounds[:-1]), grammar.take(bounds[1:] - 1)
    is_denied = _matching(_denies, key, first & PREFIX > 0)
    grammar = packed(is_denied * DENIED, *letters.of_affixed(key, role, first, last))
    parts = own_key.take(stems)
    return [Readings(np.arange(len(key)), key, role, grammar, part_count=sizes_of(stem_bounds), parts=parts)]


def with_affixes(cut: Cut, lexicon: Lexicon) -> Cut:
    """Join 半+導体, 弁護+士 and 3+回, so that no later step sees half a word."""
    grammar = lexicon.grammar[lexicon.first_reading[cut.form]].astype(np.uint8)
    is_stem, is_numeral = grammar & STEM > 0, grammar & NUMERAL > 0
    touches = cut.start[1:] == cut.end[:-1]
    is_suffix = (grammar[1:] & SUFFIX > 0) & touches
    glued = (grammar[:-1] & PREFIX > 0) & (is_stem | is_numeral)[1:]
    glued |= is_numeral[:-1] & (grammar[1:] & (COUNTER | NUMERAL) > 0)
    suffixed = is_stem[:-1] & is_suffix
    glued |= suffixed
    glued[1:] |= suffixed[:-1] & is_suffix[1:]
    glued &= touches
    bounds = run_bounds(np.concatenate(([True], ~glued))[: len(grammar)])
    first, size = bounds[:-1], sizes_of(bounds)
    form = cut.form.take(first)
    joined = where(size > 1)
    form[joined] = lexicon.run_ids(cut.form, first.take(joined), size.take(joined), _affixed)
    return Cut(cut.start.take(first), cut.end.take(bounds[1:] - 1), form)
