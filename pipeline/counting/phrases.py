"""Phrases: the runs of words that an adapter's roles and grammar allow as one term."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pipeline.analysis.chars import HAN, classes_of
from pipeline.analysis.contract import Role, Traits
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Floats, Ints, ordered_by, where
from pipeline.counting.occurrences import Counted, count
from pipeline.hashes import chain


def by_role(weights: Mapping[str, float], default: float = 0) -> Floats:
    table = np.full(Role.TERM + 1, default, np.float32)
    table[[getattr(Role, name.upper()) for name in weights]] = list(weights.values())
    return table


def links(tokens: Tokens) -> Flags:
    """Whether each token may be followed by the next in a phrase. The last token is a line break."""
    style, role, word = tokens.adapter.style, tokens.role, tokens.word
    inner = by_role(style.inner) > 0
    leads, follows = inner | (by_role(style.first) > 0), inner | (by_role(style.last) > 0)
    left = where(leads.take(role[:-1]) & follows.take(role[1:]) & (word[:-1] != word[1:]))
    sides = (Traits(role.take(side), tokens.lexicon.grammar[tokens.reading.take(side)]) for side in (left, left + 1))
    linked = np.zeros(len(role), bool)
    linked[left] = tokens.adapter.joins(*sides)
    # Between two Chinese or Japanese words, a space is punctuation.
    spaced = left.compress(tokens.end.take(left) != tokens.start.take(left + 1))
    edges = (classes_of(tokens.last_char.take(spaced)), classes_of(tokens.first_char.take(spaced + 1)))
    linked[spaced.compress(np.minimum(*edges) >= HAN)] = False
    return linked


class Phrases(NamedTuple):
    """An occurrence's place is its first token. The other arrays go with the places."""

    counted: Counted
    size: Ints
    kind: Floats  # the product of its words' role weights


def count_phrases(tokens: Tokens, linked: Flags) -> Phrases:
    style, role = tokens.adapter.style, tokens.role
    first, inner, last = map(by_role, (style.first, style.inner, style.last))
    start = where(linked)
    start = start.compress(first.take(role.take(start)) > 0)
    prefix, weight = tokens.lexicon.hash[tokens.word.take(start)], first.take(role.take(start))
    found = []
    for size in range(2, len(style.by_size) + 1):
        end = start + (size - 1)
        prefix, end_role = chain(prefix, tokens.lexicon.hash[tokens.word.take(end)]), role.take(end)
        kind = weight * last.take(end_role)
        ends = where(kind > 0)
        found.append((prefix.take(ends), start.take(ends), np.full(len(ends), size, np.uint8), kind.take(ends)))
        weight = weight * inner.take(end_role)
        goes_on = where((weight > 0) & linked.take(end))
        start, prefix, weight = start.take(goes_on), prefix.take(goes_on), weight.take(goes_on)
    hashes, token, sizes, kind = map(np.concatenate, zip(*found, strict=True))
    found.clear()
    order, hashes = ordered_by(hashes)
    token = token.take(order)
    return Phrases(count(hashes, token, tokens.doc.take(token)), sizes.take(order), kind.take(order))
