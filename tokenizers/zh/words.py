"""The analysis of each distinct word: its key, role, grammar, rarity and sub-words."""

from collections import Counter

import numpy as np
import rjieba

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import Flags, Ints, Strings, among, mapped, owners, picked, spread, strings, where

from ..en.words import analyse_foreign
from ..lists import word_list
from . import aliases, compounds, opinions, people, roles, transliterations
from .dictionary import COMMON_NOUN, VERBAL_NOUN, Words
from .grammar import Flag, packed

_NEIGHBOURS = {
    Flag.TITLE: " ".join(word_list("zh-titles")),
    Flag.BEFORE_NAME: "会见 接见 陪同 任命 采访 邀请 授予 战胜 击败 淘汰 叫 名叫 、",
    Flag.BESIDE_NAME: "和 与 同 及 ( / 的",
    Flag.AFTER_NAME: "说 表示 认为 指出 强调 介绍 告诉 称 等 出席 会见 率领 主持 参加 担任 摄 报道 、 (",
    Flag.AFTER_NOUN: "的 。 ) ”",
    Flag.BEFORE_VERB: "将 要 会 能 可 可以 能够 应 应该 必须 需 需要 正 正在 并 地 来 去 被 所 以 就 全力 大力 着力",
    Flag.AFTER_VERB: "了 着 过 到 得 出 起 好 为 成 于 给 在 全球 全国 世界 国家 国际 国内 人民 群众 各",
    Flag.ENDING: "型 式 性 化 率 者 员 类 系 期 界 级 品 论 学 区 站 部 国 档 轨",
    Flag.HIDDEN_NOUN: "两会 少儿 阵列 二维 三维",
    Flag.COMMA: ", ;",
    Flag.NUMERAL: "中",
}
_FLAGS_OF = sum((Counter(dict.fromkeys(words.split(), flag)) for flag, words in _NEIGHBOURS.items()), Counter[str]())
_ends_title, _ends_attribute = one_of("长员师家"), one_of("性型式级")
# Latin words are long in characters for what they say, and the shortest are mostly units and symbols.
_RARITY_PER_LETTER, _LEAST_RARITY = 0.15, 0.35
_GUESS_RARITY = 0.85  # a word that the dictionary lacks is new, or else a scrap
_SCRAP_FREQUENCY = 20  # the dictionary has scraps of sentences too, all rarer than this
_DICTIONARY_TOTAL = 60_101_967
_SUB_WORD_SIZES = np.array((2, 3))


def _foreign(forms: Forms) -> Readings:
    readings, is_dot = analyse_foreign(forms), transliterations.is_name_dot(forms.first)
    role = np.asarray(readings.role)
    letters = (
        transliterations.foreign_letters(forms),
        opinions.foreign_letters(role),
        compounds.foreign_letters(forms, role),
    )
    flags = {Flag.NUMERAL | Flag.AFTER_VERB: role == Role.NUMBER, Flag.SUBJECT: role >= Role.GENERIC}
    return readings._replace(
        key=np.where(is_dot, "·", readings.key),
        grammar=packed(letters, flags) | picked(_FLAGS_OF, forms.string),
        rarity=np.clip(forms.size * _RARITY_PER_LETTER, _LEAST_RARITY, 1),
    )


def _sub_words(words: Forms) -> tuple[Ints, Strings]:
    """What `cut_for_search` adds to each word: the dictionary words of two or three characters in it."""
    size = words.size[:, None]
    count = ((size - _SUB_WORD_SIZES + 1) * (size > _SUB_WORD_SIZES)).ravel()
    start, owner = spread(words.start.repeat(2), count), owners(count)
    pieces = strings(words.text.slices(start, start + _SUB_WORD_SIZES.take(owner & 1)))
    kept = where(mapped(rjieba.has_word, bool, pieces))
    kept = kept[~among(roles.STOP, pieces[kept])]
    return np.bincount(owner[kept] // 2, minlength=len(words.size)), mapped(str.lower, object, pieces[kept])


def _grammar(words: Words, role: Ints, is_office: Flags) -> Ints:
    listed = picked(_FLAGS_OF, words.forms.string)
    is_calling = _ends_title(words.last) & words.tagged("n") & (role == Role.NOUN)
    is_title = is_office | is_calling | (listed & Flag.TITLE > 0)
    is_name = (role == Role.NAME) | (role == Role.PERSON)
    is_country = roles.is_country(words.first)
    is_cut_pair = is_country & (words.size == 3) & (words.frequency < _SCRAP_FREQUENCY)  # 中/韩建交
    flags = {
        **people.flags(words, role),
        Flag.TITLE | Flag.BEFORE_NAME | Flag.AFTER_NAME: is_title,
        Flag.PROPER: is_name | (words.is_transliteration & words.tagged("nr nz") & ~words.is_single),
        Flag.ALIAS: aliases.is_alias(words),
        Flag.PLACE: is_name & words.tagged("ns"),
        Flag.NUMERAL: (role == Role.NUMBER) & (listed & Flag.HIDDEN_NOUN == 0),
        Flag.MEASURE: words.is_single | (words.is_guess & roles.is_measure(words.first)) | is_cut_pair,
        Flag.ATTRIBUTE: (words.size == 3) & _ends_attribute(words.last) & (role >= Role.GENERIC) & ~is_name,
        Flag.WEAK_PREFIX: words.is_single & (is_country | (words.first == ord("新"))),
        Flag.SUBJECT: (role >= Role.ACTION) & (role != Role.PERSON),
        Flag.VERB: role == Role.ACTION,
        Flag.VERBAL_NOUN: words.tagged("vn"),
        Flag.BEFORE_VERB: words.tagged("d ad r t") | (role == Role.PERSON),
        Flag.AFTER_VERB: words.tagged("r m") | is_name,
    }
    letters = (transliterations.letters(words), opinions.letters(words, role), compounds.letters(words, role))
    bits: Ints = packed((*letters, people.dictionary_evidence(words)), flags) | listed
    return bits


def _native(forms: Forms) -> Readings:
    words = Words.of(forms)
    # From 0.8 for the commonest words of jieba's dictionary to 1.1 for the rarest.
    rarity = np.where(words.is_guess, _GUESS_RARITY, (np.log(_DICTIONARY_TOTAL / words.frequency) / 12) ** 0.3)
    listed, is_office = picked(roles.LISTED, forms.string), roles.offices(words)
    role = roles.roles(words, listed, is_office)
    # A listed noun is one whatever jieba takes it for, though 控制 can still be a predicate.
    as_noun = np.where(words.tagged("v vn"), VERBAL_NOUN, COMMON_NOUN)
    words = words._replace(tag=np.where(listed >= Role.GENERIC, as_noun, words.tag))
    key, grammar = mapped(str.lower, object, forms.string), _grammar(words, role, is_office)
    part_count, parts = _sub_words(forms)
    return Readings(forms.number, key, role, grammar, rarity, part_count=part_count, parts=parts)


def analyse(forms: Forms) -> list[Readings]:
    return forms.split(forms.have_unspaced(), _native, _foreign)
