"""Phrases: the runs of words that an adapter's roles and grammar allow as one term."""

from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import HAN, classes_of
from pipeline.analysis.contract import Traits
from pipeline.analysis.roles import Role
from pipeline.analysis.style import by_role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Floats, Hashes, Ints, changes, concatenated, ordered_by, where
from pipeline.counting.occurrences import Counted, count
from pipeline.hashes import chain, hash_runs

_IS_NOMINAL = by_role(dict.fromkeys(("action", "generic", "noun", "name"), 1)) > 0


class _Runs(NamedTuple):
    term: Hashes
    first: Ints
    size: Ints
    weight: Floats
    is_loose: Flags


class Phrases(NamedTuple):
    """An occurrence's place is its first token. The other arrays go with the places."""

    counted: Counted
    size: Ints
    weight: Floats  # of its first word's role times its last's
    is_loose: Flags  # it crosses a numeral or conjunction, so it is a term only if the corpus shows it to be one


_NONE = np.zeros(0, np.uint8)
NO_PHRASES = Phrases(
    count(_NONE.astype(np.uint64), _NONE.astype(int), _NONE), _NONE, _NONE.astype(np.float32), _NONE > 0
)


def links(tokens: Tokens) -> Flags:
    """Whether each token may be followed by the next in a phrase. The last token is a line break."""
    style, role, word = tokens.adapter.style, tokens.role, tokens.word
    _, first, is_inner, last = style.roles
    leads, follows = is_inner | (first > 0), is_inner | (last > 0)
    left = where(leads.take(role[:-1]) & follows.take(role[1:]) & (word[:-1] != word[1:]))
    sides = (Traits(role.take(side), tokens.lexicon.grammar[tokens.reading.take(side)]) for side in (left, left + 1))
    linked = np.zeros(len(role), bool)
    linked[left] = tokens.adapter.joins(*sides)
    # Between two Chinese or Japanese words, a space is punctuation.
    spaced = where(linked[:-1] & (tokens.end[:-1] != tokens.start[1:]))
    if not len(spaced):
        return linked
    edges = (classes_of(tokens.last_char.take(spaced)), classes_of(tokens.first_char.take(spaced + 1)))
    linked[spaced.compress(np.minimum(*edges) >= HAN)] = False
    return linked


def _grammatical_runs(tokens: Tokens, hashes: Hashes, linked: Flags) -> _Runs:
    style, role = tokens.adapter.style, tokens.role
    _, first, is_inner, last = style.roles
    goes_on = is_inner.take(role) & linked
    start = where(linked & (first > 0).take(role))
    term, starts, terms = hashes.take(start), [], []
    for size in range(2, style.longest + 1):
        end = start + (size - 1)
        starts.append(start)
        terms.append(term := chain(term, hashes.take(end)))
        if not len(longer := where(goes_on.take(end))):
            break
        start, term = start.take(longer), term.take(longer)
    start = np.concatenate(starts)
    sizes = np.arange(2, len(starts) + 2, dtype=np.uint8).repeat(list(map(len, starts)))
    weight = first.take(role.take(start)) * last.take(role.take(start + sizes - 1))
    kept = where(weight > 0)
    columns = (column.take(kept) for column in (np.concatenate(terms), start, sizes, weight))
    return _Runs._make((*columns, np.zeros(len(kept), bool)))


def _loose_runs(tokens: Tokens, hashes: Hashes, is_conjunction: Flags) -> _Runs:
    """A noun and a numeral, or two nouns with a numeral or conjunction between: 一带一路, Босния и Герцеговина."""
    is_noun, is_number = _IS_NOMINAL.take(tokens.role), tokens.role == Role.NUMBER
    twos = where(is_noun[:-1] & is_number[1:])
    threes = where(is_noun[:-2] & (is_number | is_conjunction)[1:-1] & is_noun[2:])
    first, size = np.concatenate((twos, threes)), np.array((2, 3), np.uint8).repeat((len(twos), len(threes)))
    return _Runs(hash_runs(hashes, first, size), first, size, np.ones(len(first), np.float32), size > 0)


def count_phrases(tokens: Tokens, hashes: Hashes, linked: Flags, is_conjunction: Flags) -> Phrases:
    runs = concatenated([_grammatical_runs(tokens, hashes, linked), _loose_runs(tokens, hashes, is_conjunction)])
    order, term = ordered_by(runs.term)
    # A run can be loose in one place and grammatical in another, which leaves its occurrences out of order.
    first = runs.first.take(order)
    if np.count_nonzero((term[1:] == term[:-1]) & (first[1:] < first[:-1])):
        order = order.take((changes(term).cumsum() << 32 | first).argsort(kind="stable"))
        first = runs.first.take(order)
    size, weight, is_loose = (column.take(order) for column in runs[2:])
    return Phrases(count(term, first, tokens.doc.take(first)), size, weight, is_loose)
