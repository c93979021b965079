"""Opinions and negations: 不好吃, 太慢, 没给发票. With a noun before it, one makes a phrase: 送餐太慢.

The letters:
    f  an adverb that adds nothing: 也, 还是     d  one of degree: 很, 有点      N  a negation: 不, 没有, 不太
    a  an adjective      o  an opinion by itself: 好吃, 很快                    k  one that takes a verb: 难, 不好
    v  a verb            x  a negated one: 没送, 找不到      c  a negated result after one: 不了, 不到
    n  a noun            u  a prefix: 无, 非, 可, 自          l  a particle that ends a clause
    e  了
"""

from functools import lru_cache

import numpy as np

from pipeline.analysis.chars import one_of
from pipeline.analysis.roles import Role
from pipeline.analysis.units import Units, run_pattern
from pipeline.arrays import Ints, picked, where

from ..letters import letter_table
from .adverbs import ADJECTIVES, DEGREES, EXCESSES, FILLERS, LEADS, NEGATIONS, OPINIONS, PARTICLES, negates, parted
from .dictionary import Words, entry
from .grammar import OPINION, Flag, Found, Sentences, lettered, units_in

_RESULTS = frozenset(
    "不了 不到 不上 不下 不出 不开 不动 不住 不着 不清 不完 不起 不惯 不掉 不进 不下去 不出来 不进去".split()
)
_AFTER_PREFIX = frozenset("持续 再生 降解 编程 穿戴 解释 扩展 适应 组织 回归".split())  # 可持续, 自适应
_JUDGEMENTS = "好差快慢高低贵"
_TAKE_VERBS = frozenset("难 好 容易 值得".split())
_NOT_NEGATIONS = (
    "不过 不仅 不但 不光 不只 不止 不管 不论 不然 不断 不停 不少 不同 不久 不禁 不时 不免 不愧 不妨 不得不 "
    "差不多 了不起 对不起 要不是 要不然 说不定 怪不得 恨不得 忍不住 少不了 离不开 舍不得 "
    "不得了 不外乎 不良 不料 不好意思 没想到 未来 别人 别的 别处"
)
_LETTER_OF_WORD = letter_table(
    {
        "a": ADJECTIVES,
        "o": OPINIONS,
        "f": FILLERS,
        "d": DEGREES,
        "N": NEGATIONS,
        "c": _RESULTS,
        "k": _TAKE_VERBS,
        "u": "无非可自",
        "v": "给 有 到 来 去 在 会 能 要 让 按 按照 像 用 穿 戴 拿 退 换 装 当 对".split(),
        "l": [*PARTICLES, *"的 呢 嘛 死 极了 死了 点 些 一些".split()],
        "e": "了",
        "-": _NOT_NEGATIONS.split(),
    }
)
_COUNTED_AS = {**dict.fromkeys(EXCESSES, "太"), **NEGATIONS}
_PLAIN_EITHER_WAY = OPINIONS | set("好慢快贵脏")  # 太 changes nothing in these
USUAL_KEYS = OPINIONS | {negation + word for negation in "不太" for word in ADJECTIVES} | set("好快慢贵假凉香")
FUNCTION_WORDS = LEADS | _RESULTS
_is_lead, _is_negation = one_of(word[0] for word in LEADS), one_of("不没")
_ends_opinion = one_of(_JUDGEMENTS + "了")
_is_adjective = one_of(word for word in ADJECTIVES if len(word) == 1)

_END = "(?=[le,])"
# A negation reaches an adjective that ends its clause: 没有想象中那么好.
_DISTANT = f"[-nvle]{{0,4}} d{{0,2}} [aok]{_END}"
_REST = f"(?: {_DISTANT} | n{{1,3}}(?!v) | (?<=x)v{_END} )?"
_NEGATED = f"[fdN]{{0,4}} (?: kv? | [ao] | [vx]{{1,2}}{_REST} | {_DISTANT} | n{{1,3}} | -{_END} )"
_PATTERN = run_pattern(
    ("fd", f"[fd]{{0,3}} (?: N{_NEGATED} | x{_REST} | kv? | [ao] | (?<=d)[vn]{_END} )"),
    ("N", _NEGATED),
    ("x", _REST),
    ("c", f"(?<=vc) {_REST}"),
    ("u", "[nva]"),
    ("k", "v(?![nv]) | [ao]"),
    ("ak", f"(?<![^nv,].) {_END} e?"),
    ("e", "(?<=nve) (?=,)"),
    ("o", "(?!n)"),
)


def _letter_of_glued(word: str) -> str:
    """For a word that may hold an adverb, a negation or an adjective; nothing if it does not."""
    _, leads, rest = parted(word)
    tag, rest = entry(word)[0], rest.rstrip(PARTICLES)
    if tag and not leads and len(word) == 3 and word[1] == "不" and word[0] != word[2]:
        return "x" if tag in ("v", "l", "d") else ""
    if not leads and word[-1] in _JUDGEMENTS and len(word) > 2 and entry(word[:-1])[0] in ("n", "vn"):  # 速度慢
        return "o"
    if not rest:
        return "" if not leads else "N" if negates(leads) else "f" if leads[-1] in FILLERS else "d"
    if rest in _TAKE_VERBS and leads:
        return "k"
    if rest in ADJECTIVES and rest != word and (tag in ("", "a") or negates(leads) or word[0] in "太很挺还"):
        return "o"
    return "x" if negates(leads) and tag[:1] in ("", "v", "a", "d", "l", "i") else ""


def letters(words: Words, role: Ints) -> Ints:
    text = words.forms.string
    found = lettered(
        (words.tagged("a ad ag an z"), "a"),
        (words.tagged("v vd vg vi vq"), "v"),
        (((role >= Role.ACTION) & (role != Role.PERSON)) | words.tagged("n"), "n"),
    )
    may_be_glued = _is_lead(words.first) | _is_negation(words.second) | _ends_opinion(words.last)
    may_be_glued |= words.is_guess & (_is_lead(words.second) | _is_adjective(words.second))
    for word in where(may_be_glued & ~words.is_single & (words.size < 5)).tolist():
        found[word] = ord(_letter_of_glued(text[word]) or chr(found[word]))
    listed = picked(_LETTER_OF_WORD, text)
    return np.where(listed > 0, listed, found)


def foreign_letters(role: Ints) -> Ints:
    return lettered((role == Role.MARK, ","), (role >= Role.GENERIC, "n"))


@lru_cache(50_000)
def _as_counted(word: str, letter: str) -> str:
    subject, leads, rest = parted(word) if letter in "fdNokx" else ("", (), word)
    return subject + "".join(_COUNTED_AS.get(lead, "") for lead in leads) + rest


def _key(words: list[str], shape: str) -> str:
    """The same for 很好吃 and 好吃, and for 不太好吃 and 一点也不好吃."""
    key = "".join(map(_as_counted, words, shape)).replace("不太", "不").rstrip(PARTICLES)
    return key.removeprefix("太") if key.removeprefix("太") in _PLAIN_EITHER_WAY else key


@lru_cache(50_000)
def _opinion(run: str, shape: str, has_subject: bool, noun_follows: bool) -> Found:
    words = run.split("\t")
    if words[0] in ("可", "自"):
        role = Role.MODIFIER if len(words[1]) == 2 else Role.NOUN  # 可再生能源
        return Found("".join(words), role if words[1][:2] in _AFTER_PREFIX else 0)
    if words[0] == "非" or (noun_follows and (shape[0] == "u" or (shape == "Na" and words[0] == "不"))):
        role = Role.MODIFIER if noun_follows and shape[1] != "n" else Role.NOUN  # 不饱和脂肪酸, 非线性
        return Found("".join(words), role, keeps_words=False)
    key, has_object = _key(words, shape), shape[-1] == "n" and shape.rstrip("n")[-1] in "vxc"
    if shape == "ve":  # 屏幕裂了
        return Found(key, Role.PREDICATE, keeps_words=False)
    fillers = len(shape) - len(shape.lstrip("f"))
    if has_subject and fillers:  # 也不错 is shown only with its subject, if the text is still seen to be personal
        return Found(key, Role.PREDICATE if key in USUAL_KEYS else Role.OPINION, keeps_words=has_object)
    return Found(key, Role.OPINION, fillers, keeps_words=has_object)


def opinions(sentences: Sentences) -> Units:
    runs = sentences.find(_PATTERN, OPINION, with_word_before="ce")
    before, last = runs.first - 1, runs.first + runs.size - 1
    has_subject = sentences.have(before, Flag.SUBJECT) & sentences.touches_next.take(before)
    noun_follows = sentences.have(last + 1, Flag.SUBJECT) & sentences.touches_next.take(last)
    return units_in(runs, list(map(_opinion, runs.words, runs.shape, has_subject.tolist(), noun_follows.tolist())))
