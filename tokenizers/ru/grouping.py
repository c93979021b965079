"""Russian tokens as keywords take them. Of two units that want a word, the one found first has it."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.units import Units, with_units
from pipeline.arrays import Flags, Ints, concatenated, reduce_runs, spread

from .aliases import with_aliases
from .letters import clause_letters, name_letters
from .opinions import opinions, roles_in_reviews
from .people import full_names, people
from .scraps import abbreviations, addresses, foreign_passages, set_expressions, sources
from .titles import quoted_titles, titles

_SCRAPS = (abbreviations, addresses, foreign_passages, set_expressions, sources)


def _claim(first: Ints, size: Ints, is_free: Flags) -> Flags:
    """Which runs are wholly free. Their tokens then no longer are."""
    is_kept: Flags = reduce_runs(np.logical_and, is_free, first, size)
    is_free[spread(first[is_kept], size[is_kept])] = False
    return is_kept


def _claimed(units: Units, is_free: Flags) -> Units:
    is_kept = _claim(units.first, units.size, is_free)
    return Units(*(column[is_kept] for column in np.broadcast_arrays(*units)))


def grouped(tokens: Tokens) -> Tokens:
    if not len(tokens.doc):
        return tokens
    grammar = tokens.lexicon.grammar[tokens.reading]
    names, clauses = name_letters(grammar), clause_letters(grammar)
    role = roles_in_reviews(tokens, grammar, clauses)
    scraps = np.concatenate([find(tokens, clauses) for find in _SCRAPS])
    role[scraps.compress((role.take(scraps) > Role.OTHER) & (role.take(scraps) != Role.TERM))] = Role.OTHER

    tokens = replace(tokens, role=role)

    # The user's stop words stay out of names.
    is_free = (role != Role.STOP) | (role == tokens.lexicon.role[tokens.reading])
    quoted = _claimed(quoted_titles(tokens, grammar, names), is_free)
    first, size = full_names(names)
    is_kept = _claim(first, size, is_free)
    named = concatenated([quoted, _claimed(titles(tokens, grammar, names), is_free)])
    found = people(tokens, grammar, names, (first[is_kept], size[is_kept]), is_free)
    units = [Units(*np.broadcast_arrays(*each)) for each in found]
    for each in units:
        is_free[each.first] = False
    units.append(with_aliases(tokens, grammar, names, named, is_free))
    is_free[units[-1].first] = False
    units.append(_claimed(opinions(tokens, grammar, clauses, is_free), is_free))
    return with_units(tokens, concatenated(units))
