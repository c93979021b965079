"""Units: runs of tokens that keywords take as one, such as a person's name or a negated predicate.

An adapter's `regroup` finds them, mostly by a pattern over one letter a token, and passes them to `with_units`.
"""

import re
from itertools import chain as flatten
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Floats, Ints, Strings, bounds_of, locate, numbered, spread, strings, where
from pipeline.hashes import chain, hash_keys, hash_numbers

OPINION_END = "。"  # may end an opinion's key, to keep "is clean" apart from "to clean"
_MENTION_ODDNESS = 8  # so that a person is spelled from the full name


class Units(NamedTuple):
    """Runs that do not overlap. From `role` on, a column may be one value for all; see `Readings`."""

    first: Ints
    size: Ints
    key: Strings
    role: Ints | int
    grammar: Ints | int = 0
    oddness: Ints | int = 0
    rarity: Floats | float = 1.0
    keeps_words: Flags | bool = True  # as sub-words. A negation must not, or it would count for its opposite.
    spare_start: Ints | int = 0  # characters of the first token, and of the last, that are no part of the unit
    spare_end: Ints | int = 0


def find_runs(pattern: re.Pattern[bytes], letters: Ints) -> tuple[Ints, Ints]:
    """The first token and the size of each match, given an ASCII letter for each token."""
    spans = flatten.from_iterable(map(re.Match.span, pattern.finditer(letters.astype(np.uint8).tobytes())))
    first, end = np.fromiter(spans, np.int64).reshape(-1, 2).T
    return first, end - first


def joined_keys(tokens: Tokens, first: Ints, size: Ints, separator: str) -> Strings:
    keys = tokens.lexicon.key[tokens.word.take(spread(first, size))].tolist()
    return strings([separator.join(keys[low:high]) for low, high in pairwise(bounds_of(size).tolist())])


def with_units(tokens: Tokens, units: Units) -> Tokens:
    """Make each unit one token, unless it holds one of the user's terms."""
    if not len(units.first):
        return tokens
    columns = np.broadcast_arrays(*units)
    is_free = ~np.logical_or.reduceat(tokens.role.take(spread(*columns[:2])) == Role.TERM, bounds_of(units.size)[:-1])
    first, size, key, role, grammar, oddness, rarity, keeps_words, spare_start, spare_end = (
        c[is_free] for c in columns
    )

    # A unit is a form of its own in the lexicon, with one reading.
    traits = rarity.astype(np.float32).view(np.int32).astype(np.int64) << 16 | oddness.astype(np.int64) << 8 | role
    hashes = chain(chain(hash_keys(key.tolist()), hash_numbers(traits)), hash_numbers(grammar))
    lexicon = tokens.lexicon
    form = lexicon.form_ids(
        hashes,
        lambda new: [Readings(np.arange(len(new)), key[new], role[new], grammar[new], rarity[new], 1.0, oddness[new])],
    )
    inside = spread(first[keeps_words], size[keeps_words])
    tokens, run = tokens.merged(first, size, inside[tokens.role.take(inside) >= Role.NUMBER])
    tokens.form[run], tokens.reading[run] = form, (reading := lexicon.first_reading[form])
    tokens.word[run], tokens.role[run] = lexicon.word[reading], role
    tokens.start[run] += spare_start
    tokens.end[run] -= spare_end
    if tokens.spans is not None:
        tokens.spans[:, run] += np.stack((spare_start, -spare_end))
    has_parts = np.ones(len(tokens.doc), bool)
    has_parts[run] = keeps_words
    return tokens.with_parts(has_parts.take(tokens.part_token))


def mentions(tokens: Tokens, person: Ints, short_name: Ints, may_mention: Ints) -> Units:
    """Tokens such as a lone surname, as units that count for a person whom their document names in full.

    `person` has the tokens of the full names, and `short_name` a word id that each also goes by. Those tokens of
    `may_mention` that are such a word stand for the last person before them who goes by it, or else the first after.
    """
    named, name = numbered(tokens.doc.take(person).astype(np.int64) << 32 | short_name)
    wanted, is_named = locate(
        named, tokens.doc.take(may_mention).astype(np.int64) << 32 | tokens.word.take(may_mention)
    )
    mention, wanted = may_mention[is_named], wanted[is_named].astype(np.int64) << 32
    people = np.sort(name.astype(np.int64) << 32 | person)
    nearest = np.maximum(people.searchsorted(wanted | mention, "right") - 1, people.searchsorted(wanted))
    full = people.take(nearest) & 0xFFFFFFFF
    mention, full = mention.take(others := where(full != mention)), full.take(others)
    key, reading = tokens.lexicon.key[tokens.word.take(full)], tokens.reading.take(full)
    grammar, rarity = tokens.lexicon.grammar[reading], tokens.lexicon.rarity[reading]
    return Units(mention, np.ones_like(mention), key, Role.PERSON, grammar, _MENTION_ODDNESS, rarity)
