"""What a Chinese word can do in a keyword, from jieba's tag and frequency for it."""

import numpy as np
import rjieba

from pipeline.analysis.chars import Forms, one_of
from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.arrays import (
    Flags,
    Ints,
    Strings,
    among,
    first_that_applies,
    mapped,
    owners,
    picked,
    spread,
    strings,
    where,
)

from ..en.words import analyse_foreign
from ..lists import word_list
from . import characters as chars
from . import compounds, opinions, people, transliterations
from .dictionary import Words, by_tag
from .grammar import Flag, packed

_ROLE_OF_TAG = by_tag(
    {
        Role.STOP: "c e o p r rg rr rz u ud ug uj ul uv uz y",
        Role.NUMBER: "m mg mq q",
        Role.OTHER: "d df dg f i t tg z zg",
        Role.MODIFIER: "a ad ag b h s vd",
        Role.ACTION: "v vg vi vq",
        Role.NAME: "nrfg nrt ns nt",
    },
    Role.NOUN,
)
_STOP = word_list("zh")
_NO_TOPIC = word_list("zh-verbs") | word_list("zh-vague")
_LISTED = {
    **dict.fromkeys(word_list("zh-nouns"), Role.NOUN),
    **dict.fromkeys(word_list("zh-generic"), Role.GENERIC),
    **dict.fromkeys(_NO_TOPIC | opinions.FUNCTION_WORDS, Role.OTHER),
    **dict.fromkeys(_STOP, Role.STOP),
}
_OUTSIDE_COMPOUNDS = _NO_TOPIC | _STOP
_is_numeral = one_of("〇零一二两三四五六七八九十百千万亿几")
_is_measure = one_of("年月日届次名位项条件张只辆艘架所座份亩吨岁号人元户台个家大批种类天点")
_is_suffix = one_of("化性率度量型式法器剂体学论者员家权制业力值场站机仪品物素类系层面线区群流源期界链网端版库车包图")
_is_prefix = one_of("非微总多单双半反抗亚副全零")
_is_complement = one_of("到出上下来去成至于为给住完好开起过着了掉得满向往在自有")  # as in 增至, 走上
_ends_short_name = one_of("盟协军共委联行视")  # as in 欧盟, 政协
_is_glued_before, _is_glued_after = one_of(chars.GLUED_BEFORE), one_of(chars.GLUED_AFTER)
_ends_title = one_of("长员师家")
_FLAGS_OF_WORDS = {
    Flag.TITLE: word_list("zh-titles"),
    Flag.BEFORE_NAME: "会见 接见 陪同 任命 采访 邀请 授予 战胜 击败 淘汰 叫 名叫 和 与 同 、",
    Flag.AFTER_NAME: "说 表示 认为 指出 强调 介绍 告诉 称 等 出席 会见 率领 主持 参加 担任 摄 报道 和 、 (",
    Flag.AFTER_NOUN: "的 。 ) ”",
    Flag.BEFORE_VERB: "将 要 会 能 可 可以 能够 应 应该 必须 需 需要 正 正在 并 地 来 去 被 所 以 就",
    Flag.AFTER_VERB: "了 着 过 到 得 出 起 好 为 成 于 给 在",
}
_FLAGS_OF: dict[str, int] = {}
for _flag, _words in _FLAGS_OF_WORDS.items():
    for _word in _words.split() if isinstance(_words, str) else _words:
        _FLAGS_OF[_word] = _FLAGS_OF.get(_word, 0) | _flag
# Latin words are long in characters for what they say, and the shortest are mostly units and symbols.
_FOREIGN_RARITY, _SYMBOL_RARITY = 0.65, 0.4
_DICTIONARY_TOTAL = 60_101_967
_RARE = 1500  # jieba's tags are unreliable for characters less frequent than this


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
        rarity=np.where(forms.size < 3, _SYMBOL_RARITY, _FOREIGN_RARITY),
    )


def _sub_words(words: Forms) -> tuple[Ints, Strings]:
    """What `cut_for_search` adds to each word: the dictionary words of two or three characters in it."""
    width, size = np.tile((2, 3), len(words.size)), words.size.repeat(2)
    count = (size - width + 1) * (size > width)
    start, owner = spread(words.start.repeat(2), count), owners(count)
    pieces = strings(words.text.slices(start, start + width.take(owner)))
    kept = where(mapped(rjieba.has_word, bool, pieces))
    kept = kept[~among(_STOP, pieces[kept])]
    return np.bincount(owner[kept] // 2, minlength=len(words.size)), mapped(str.lower, object, pieces[kept])


def _character_roles(words: Words, tagged: Ints) -> Ints:
    char = words.forms.first
    rules = (
        (_is_suffix(char), Role.SUFFIX),
        (_is_numeral(char) | _is_measure(char), Role.NUMBER),
        (words.tagged("j ns nr") & (words.frequency >= _RARE), Role.PREFIX),  # mostly short for a country
        (words.tagged("v vg a ag d") & (words.frequency >= _RARE // 5), Role.PREFIX),
        ((tagged >= Role.NOUN) | (words.frequency < _RARE), Role.SUFFIX),
        (_is_prefix(char) | (tagged == Role.MODIFIER) | (tagged == Role.ACTION), Role.PREFIX),
    )
    return first_that_applies(rules, Role.OTHER)


def _is_clause(words: Words) -> Flags:
    """The dictionary has many pieces of sentences as words: 发表声明, 今天上午, 有所提高."""
    is_clause = np.zeros(len(words.tag), bool)
    long = where((words.forms.size > 3) & ~words.tagged("ns nt"))
    is_clause[long] = [
        word[:2] in _OUTSIDE_COMPOUNDS or word[-2:] in _OUTSIDE_COMPOUNDS for word in words.forms.string[long].tolist()
    ]
    return is_clause


def _roles(words: Words) -> Ints:
    forms = words.forms
    listed, tagged = picked(_LISTED, forms.string), _ROLE_OF_TAG.take(words.tag)
    first, last, is_new = words.first, words.last, words.is_guess
    rules = (
        (listed > 0, listed),
        (tagged == Role.STOP, Role.STOP),
        (forms.size == 1, _character_roles(words, tagged)),
        ((forms.size == 2) & _is_numeral(first) & _is_measure(last), Role.NUMBER),
        (people.is_known_person(words), Role.PERSON),
        (transliterations.is_transliteration(words) & words.tagged("- nr nz") & (forms.size > 2), Role.NAME),
        (is_new & (_is_glued_before(first) | _is_glued_after(last)), Role.OTHER),
        (((tagged == Role.ACTION) | words.tagged("l")) & _is_complement(last), Role.OTHER),
        (_is_clause(words), Role.OTHER),
        (words.tagged("j") & _ends_short_name(last), Role.NAME),
    )
    return first_that_applies(rules, tagged)


def _grammar(words: Words, role: Ints) -> Ints:
    listed = picked(_FLAGS_OF, words.forms.string)
    is_title = (listed & Flag.TITLE > 0) | (_ends_title(words.last) & words.tagged("n") & (role == Role.NOUN))
    is_name = (role == Role.NAME) | (role == Role.PERSON)
    flags = {
        **people.flags(words, role),
        Flag.TITLE | Flag.BEFORE_NAME | Flag.AFTER_NAME: is_title,
        Flag.PROPER: is_name,
        Flag.PLACE: is_name & words.tagged("ns"),
        Flag.NUMERAL: role == Role.NUMBER,
        Flag.MEASURE: (words.size == 1) | (words.is_guess & _is_measure(words.first)),
        Flag.SUBJECT: (role >= Role.ACTION) & (role != Role.PERSON),
        Flag.VERB: (role == Role.ACTION),
        Flag.BEFORE_VERB: words.tagged("d ad r t") | (role == Role.PERSON),
        Flag.AFTER_VERB: words.tagged("r m") | is_name,
    }
    letters = (transliterations.letters(words), opinions.letters(words, role), compounds.letters(words, role))
    bits: Ints = packed((*letters, people.dictionary_evidence(words)), flags) | listed
    return bits


def _native(forms: Forms) -> Readings:
    words = Words.of(forms)
    # From 0.7 for the commonest words of jieba's dictionary to 1.2 for those that it lacks.
    rarity = (np.log(_DICTIONARY_TOTAL / words.frequency) / 12) ** 0.4
    key, role = mapped(str.lower, object, forms.string), _roles(words)
    part_count, parts = _sub_words(forms)
    return Readings(forms.number, key, role, _grammar(words, role), rarity, part_count=part_count, parts=parts)


def analyse(forms: Forms) -> list[Readings]:
    return forms.split(forms.have_unspaced(), _native, _foreign)
