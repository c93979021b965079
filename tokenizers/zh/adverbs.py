"""The adverbs and negations that stand before a predicate."""

import re
from functools import lru_cache

from ..lists import word_list
from .dictionary import entry

OPINIONS = word_list("zh-opinions")
ADJECTIVES = word_list("zh-adjectives") | OPINIONS
# These add nothing to an opinion.
FILLERS = frozenset(
    "也 都 还 就 又 却 是 倒 算 并 再 还是 也是 都是 就是 真是 倒是 算是 还算 真的 确实 的确 实在 简直 根本 完全 "
    "一点 一点儿 丝毫 压根 真心 绝对 总是 老是 一直 依然 居然 竟然 已经 从来 再也 感觉 明显 基本 几乎 总体 "
    "怎么 咋 啥 什么".split()
)
# These make a complaint of any adjective.
EXCESSES = frozenset("太 有点 有点儿 有点点 有些 偏 过于 略 略微 略显 稍 稍微".split())
DEGREES = EXCESSES | frozenset(
    "很 挺 蛮 超 超级 非常 特别 特 十分 相当 比较 较 极 极其 极为 巨 贼 真 最 更 那么 这么 如此 够 有够".split()
)
# Each negation, and how it is counted.
NEGATIONS = {
    **dict.fromkeys(
        "不 不是 不算 不大 不甚 并非 毫不 绝不 决不 从不 谈不上 算不上 说不上 称不上 不见得 未必".split(), "不"
    ),
    **dict.fromkeys("没 没有 木有 未 尚未 从未 未曾 不曾 毫无 并无".split(), "没"),
    **dict.fromkeys("不能 无法 没法 未能 没能 不可 不得 难以".split(), "不能"),
    **{word: word for word in "不够 不会 不要 不想 不用 不必 不敢 不肯 不愿 不该 不让 不予 不宜 不易 不如 别".split()},
}
LEADS = FILLERS | DEGREES | NEGATIONS.keys()
PARTICLES = "了啊呀啦吧哦哈"
_lead_at = re.compile("|".join(sorted(LEADS, key=len, reverse=True))).match


def _leads_and_rest(word: str) -> tuple[tuple[str, ...], str]:
    if word in ADJECTIVES or not (lead := _lead_at(word)):
        return (), word
    more, rest = _leads_and_rest(word[lead.end() :])
    return (lead[0], *more), rest


@lru_cache(50_000)
def parted(word: str) -> tuple[str, tuple[str, ...], str]:
    """The subject, adverbs and predicate that jieba may have left in one word: 太慢, 都不, 量少, 菜不."""
    has_subject = not (_lead_at(word) or word.rstrip(PARTICLES) in ADJECTIVES or entry(word)[0])
    return word[:has_subject], *_leads_and_rest(word[has_subject:])


def negates(leads: tuple[str, ...]) -> bool:
    return not NEGATIONS.keys().isdisjoint(leads)
