"""Roles that only a word's neighbours give away. letters.py explains the letters."""

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Ints, where

from ..letters import is_any

# A word with one of the middle letters is a verb between these neighbours. An empty side is any, and s is a plural.
_VERBS = (
    ("", "nsdg", "D"),  # depicting the
    ("PX", "nsdg", ""),  # they worship
    ("BHC", "d", ""),  # was granted
    ("ns", "d", "Ct"),  # the speech cited Smith
    ("sv", "ng", ""),  # models predict, also support
    ("n", "s", "AdC"),  # the law bans foreign
    ("", "g", "AC"),  # appointing Tamekane
    ("BY", "g", ""),  # by conducting
    ("nsC", "g", "TY"),  # samurai belonging to
    ("", "0", ""),  # These two are no verbs, but no more a part of a phrase: 07, and Dr.
    ("", "t", "."),
)


def roles_in_context(tokens: Tokens, letters: Ints, is_plural: Flags) -> Ints:
    letters = np.where(is_plural & (letters == ord("n")), np.uint8(ord("s")), letters)
    role, before, after = tokens.role.copy(), np.roll(letters, 1), np.roll(letters, -1)
    rules_met = _BEFORE.take(before) & _OWN.take(letters) & _AFTER.take(after)
    verbs = where(rules_met > 0)
    role[verbs[(role.take(verbs) >= Role.NUMBER) & (role.take(verbs) != Role.TERM)]] = Role.OTHER
    in_ly = where(letters == ord("L"))
    is_name = (role.take(in_ly) == Role.OTHER) & ((role.take(in_ly - 1) != Role.MARK) | (after.take(in_ly) == ord("C")))
    role[in_ly[is_name]] = Role.NAME
    adverbs = where((letters == ord("v")) & (role == Role.OTHER))  # of "a minimally invasive method"
    role[adverbs[is_any(after.take(adverbs), "Ad") & is_any(before.take(adverbs), "DFY")]] = Role.MODIFIER
    return role


def _rules_by_letter(side: int) -> Ints:
    """For each letter, a bit for each rule that allows it on this side."""
    every = np.arange(128)
    allowed = [is_any(every, rule[side]) if rule[side] else every >= 0 for rule in _VERBS]
    bits: Ints = (np.array(allowed) << np.arange(len(allowed))[:, None]).sum(axis=0, dtype=np.uint16)
    return bits


_BEFORE, _OWN, _AFTER = map(_rules_by_letter, range(3))
