"""Russian tokens as keywords take them. Of two units that want a word, the one found first has it."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import NO_UNITS, Units, stacked, with_units
from pipeline.arrays import Flags, Ints, reduce_runs, spread

from .aliases import with_aliases
from .letters import clause_letters, name_letters
from .opinions import delays, denied, opinions, roles_in_reviews, verdicts
from .people import full_names, people
from .scraps import abbreviations, addresses, foreign_passages, set_expressions, sources
from .titles import latin_titles, quoted_titles, repeats, titles

_SCRAPS = (abbreviations, addresses, foreign_passages, set_expressions, sources)


def _claim(first: Ints, size: Ints, is_free: Flags) -> Flags:
    """Which runs are wholly free. Their tokens then no longer are."""
    is_kept: Flags = reduce_runs(np.logical_and, is_free, first, size)
    is_free[spread(first[is_kept], size[is_kept])] = False
    return is_kept


def _claimed(units: Units, is_free: Flags) -> Units:
    return units.only(_claim(units.first, units.size, is_free)) if len(units.first) else NO_UNITS


def _names(tokens: Tokens, grammar: Ints, is_free: Flags) -> list[Units]:
    letters = name_letters(grammar)
    named = [_claimed(quoted_titles(tokens, grammar, letters), is_free)]
    first, size = full_names(letters)
    is_kept = _claim(first, size, is_free)
    named += [_claimed(units, is_free) for units in (titles(tokens, grammar, letters), latin_titles(tokens, letters))]
    named.append(_claimed(repeats(tokens, stacked(named), is_free), is_free))
    found = people(tokens, grammar, letters, (first[is_kept], size[is_kept]), is_free)
    for units in found:
        is_free[units.first] = False
    found.append(with_aliases(tokens, grammar, letters, stacked(named), is_free))
    is_free[found[-1].first] = False
    return found


def grouped(tokens: Tokens) -> Tokens:
    if not len(tokens.doc):
        return tokens
    grammar = tokens.lexicon.grammar[tokens.reading]
    letters = clause_letters(grammar)
    # The user's stop words stay out of every unit.
    is_free = (tokens.role != Role.STOP) | (tokens.lexicon.role[tokens.reading] == Role.STOP)

    role = roles_in_reviews(tokens, grammar, letters)
    scraps = np.concatenate([find(tokens, letters) for find in _SCRAPS])
    role[scraps.compress((role.take(scraps) > Role.OTHER) & (role.take(scraps) != Role.TERM))] = Role.OTHER
    tokens = replace(tokens, role=role)

    units = _names(tokens, grammar, is_free)
    stated = opinions(tokens, grammar, letters, is_free)
    role[denied(letters, stated, role)] = Role.STOP  # also where a name or a stop word breaks the unit
    for found in (stated, verdicts(tokens, grammar, letters), delays(tokens, letters)):
        units.append(_claimed(found, is_free))
    return with_units(tokens, stacked(units))
