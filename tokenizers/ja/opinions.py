"""Adjectives and negated or evaluating predicates, each in its plain form. letters.py explains the patterns' letters.

部屋もとても狭かったです becomes three tokens: 部屋, a link with the key が, and an opinion with the key 狭い.
"""

import numpy as np

from pipeline.analysis.chars import one_of
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, find_runs, run_pattern
from pipeline.arrays import Flags, Ints, first_that_applies, strings, where

from ..letters import extended_left, is_any
from .grammar import ATTRIBUTIVE
from .plain_forms import plain_keys

_NOT = "(?:L|RmN)"  # ない, ありません
_UNDONE = f"(?:(?:w|fd?w){_NOT})?"  # なくはない, ないわけではない
_NO_QUESTION = "(?![tc]?f?k)"  # 問題ではないか affirms
_NO_DUTY = "(?!i|t[wl]|ql|Iwl)"  # なければ, なくては and ずには deny nothing
_DENIED = f"[xcy]{{0,2}}(?:qw{{0,2}}v?Qr?(?:m?N|H)|fdw?{_NOT}){_NO_QUESTION}"  # とは言えない, わけではない
_HELPERS = "[VEsDr]{0,3}(?:tw?[lVR]r?)?"  # されてい
_NEGATED_OR_EXCESSIVE = f"{_HELPERS} (?: m?N{_UNDONE}{_NO_DUTY} | X(?:m?N)? )"
_HARD_OR_WISHED = f"{_HELPERS} (?:H|tj) (?: w?{_NOT}{_UNDONE} | {_DENIED} )?"
_HAS_ENDING = "(?=[VEsDrtlRw]{0,7}+[mNXHj])"  # which rules out most verbs at once
_OPINION = run_pattern(
    ("ABj", f"w?{_NOT}{_UNDONE} | {_DENIED}"),  # 広くない
    ("Aj", ""),  # 狭かった
    ("B", "(?![VEsDQABabe])"),  # but not 大きく変わる
    ("G", f"X(?:m?N)? | u | x(?:dw?{_NOT})?"),  # 狭すぎる, 狭さ, 狭そう
    ("abez", f"dw?{_NOT}{_UNDONE}{_NO_QUESTION} | X(?:m?N)? | {_DENIED}"),  # 静かではない
    ("VEsDQ", f"{_HAS_ENDING} (?: {_NEGATED_OR_EXCESSIVE} | {_HARD_OR_WISHED} )"),  # 使えません, 使いにくい
    ("R", f"r {_NEGATED_OR_EXCESSIVE}"),
    ("abe", "y(?!f) | (?=[cdy])"),  # 静かな, 静かです
    ("ae", "(?![nabezVEsDQLuI])"),
    ("b", "(?<=[gw]b) (?=-)"),
    ("e", f"(?=[VEsD] (?!{_HELPERS}(?:m?N|H|tj)))"),  # 満足しました
    ("E", "r?"),  # 困った
    ("V", "(?<=oV) (?=c)"),  # おすすめです
    ("K", "I[lVs] (?:m?N)?"),  # 気になる
    ("R", "mN"),  # 売店もありません
    ("L", f"{_UNDONE}(?!i)"),
    ("RD", "(?<=[gw].) (?![irtV])"),
    ("s", "(?<=gs) (?![irtV])"),  # 臭いがする
    ("d", f"(?<=[nbe]d) w?{_NOT}{_NO_QUESTION}"),  # 好みではない
)
_NOUNS = "nabez"
_ends_attributive = one_of("いな")


def _starts(letters: Ints, head: Ints, is_negated: Flags) -> Ints:
    """Where each predicate starts, with the words before its head that belong to it."""
    kind, before = letters.take(head), letters.take(head - 1)
    is_denied_verb = is_any(kind, "VEsDQ") & is_negated
    is_wish = is_any(kind, "AB") & (before == ord("i"))
    is_after_clause = (before == ord("g")) & (letters.take(head - 2, mode="wrap") == ord("f")) & is_any(kind, "ABD")
    clause_end = np.where(is_wish, head - 1, head - 2)
    clause = extended_left(clause_end, letters, "VEsDRrx", 3)
    clause -= is_any(letters.take(clause, mode="wrap"), "sD") & is_any(letters.take(clause - 1, mode="wrap"), _NOUNS)
    rules = (
        ((is_wish | is_after_clause) & (clause < clause_end), clause),  # あれば良い, 見ることができない
        (is_denied_verb & (before == ord("I")) & is_any(letters.take(head - 2), "abe"), head - 2),  # きれいに洗えない
        (is_denied_verb & is_any(before, "Be"), head - 1),  # ゆっくり休めない
        ((kind == ord("L")) & (before == ord("P")), extended_left(head - 1, letters, _NOUNS, 3)),  # 清潔感のない
        (is_any(kind, "sDLRdabez"), extended_left(head, letters, _NOUNS, 3)),  # 温度調節できない, 問題ない
        (is_any(kind, "ABV") & is_any(before, "nbf"), head - 1),  # 気持ち良い, 物足りない
    )
    first = first_that_applies(rules, head)
    with_honorific: Ints = first - (letters.take(first - 1) == ord("o"))
    return with_honorific


def _subject_particles(tokens: Tokens, letters: Ints, first: Ints, kind: Ints) -> Ints:
    """The particle that ties each predicate to a noun before it, or 0."""
    particle = np.maximum(extended_left(first, letters, "v", 3) - 1, 0)
    is_marked = is_any(letters.take(particle), "gw") | ((letters.take(particle) == ord("O")) & is_any(kind, "VEsQ"))
    # A name before は is what the text is about, and so a keyword by itself.
    is_topic = (tokens.role.take(particle - 1) == Role.NAME) & (tokens.first_char.take(particle) == ord("は"))
    return np.where(is_marked & is_any(letters.take(particle - 1), "nbe") & ~is_topic, particle, 0)


def opinions(tokens: Tokens, letters: Ints) -> list[Units]:
    """The opinions, and the links to their subjects."""
    head, size = find_runs(_OPINION, letters)
    if not len(head):
        return []
    end, kind = head + size, letters.take(head)
    is_negated, previous_end = is_any(letters.take(end - 1), "NL"), np.append(0, end[:-1])
    first = _starts(letters, head, is_negated)
    first = np.where(first < previous_end, head, first)
    particle = _subject_particles(tokens, letters, first, kind)
    has_subject = particle > previous_end

    needs_subject = is_any(letters.take(first), "sLPR") & (letters.take(head + 1) != ord("r")) & ~is_any(kind, "AB")
    needs_subject |= (kind == ord("D")) & (size == 1)
    is_compound = is_any(kind, "abe") & ~is_negated & is_any(letters.take(head - 1), _NOUNS)
    is_compound &= (kind == ord("b")) | (letters.take(end - 1) == ord("y"))  # 持続可能な, but not 立地抜群
    kept = where((has_subject | ~needs_subject) & ~is_compound)
    first, end, particle, has_subject = (column.take(kept) for column in (first, end, particle, has_subject))
    role = np.where(needs_subject.take(kept), Role.PREDICATE, Role.OPINION)
    is_attributive = ~has_subject & _ends_attributive(tokens.last_char.take(end - 1))
    is_attributive &= letters.take(first - 1) != ord("P")  # in 足の悪い人 the person is not bad
    key = plain_keys(tokens, letters, first, end - first)
    link = particle[has_subject]
    return [
        Units(first, end - first, key, role, is_attributive * ATTRIBUTIVE, keeps_words=False),
        Units(link, first[has_subject] - link, strings("が" * len(link)), Role.LINK, keeps_words=False),
    ]
