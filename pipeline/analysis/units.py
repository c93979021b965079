"""Units: runs of tokens that keywords take as one, such as a person's name or a negated predicate.

An adapter's `regroup` finds them, mostly by a pattern over one letter a token, and passes them to `with_units`.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from itertools import chain as flatten
from typing import NamedTuple

import numpy as np

from pipeline.analysis.contract import Readings
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Flags, Floats, Ints, Strings, bounds_of, integers, locate, numbered, spread, strings, where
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

    def only(self, kept: Ints | Flags) -> "Units":
        return Units._make([column[kept] if isinstance(column, np.ndarray) else column for column in self])


_COLUMN_TYPES = (np.int64, np.int64, object, np.int64, np.int64, np.int64, np.float32, bool, np.int64, np.int64)
NO_UNITS = Units(*(np.zeros(0, dtype) for dtype in _COLUMN_TYPES))


def stacked(kinds: Sequence[Units]) -> Units:
    """One kind after another, with every column an array."""
    if not (kinds := [units for units in kinds if len(units.first)]):
        return NO_UNITS
    bounds = [0, *accumulate(len(units.first) for units in kinds)]
    columns = [np.empty(bounds[-1], dtype) for dtype in _COLUMN_TYPES]
    for units, rows in zip(kinds, map(slice, bounds, bounds[1:]), strict=True):
        for column, values in zip(columns, units, strict=True):
            column[rows] = values
    return Units(*columns)


def run_pattern(*rules: tuple[str, str]) -> re.Pattern[bytes]:
    """A rule is the letters that a run may open with, and a pattern for its rest. The first rule that matches wins.

    With a branch for each opening letter, `re` skips the other letters at once, and tries no rule in vain.
    """
    openings = dict.fromkeys("".join(letters for letters, _ in rules))
    rests = ("|".join(rest for letters, rest in rules if opening in letters) for opening in openings)
    branches = map("{}(?:{})".format, map(re.escape, openings), rests)
    return re.compile("|".join(branches).encode(), re.VERBOSE)


def find_runs(pattern: re.Pattern[bytes], letters: Ints) -> tuple[Ints, Ints]:
    """The first token and the size of each match, given a byte with an ASCII letter for each token."""
    spans = flatten.from_iterable(map(re.Match.span, pattern.finditer(letters.tobytes())))
    edges = integers(spans)
    return edges[::2], edges[1::2] - edges[::2]


def joined_keys(tokens: Tokens, first: Ints, size: Ints, separator: str) -> Strings:
    keys = tokens.lexicon.key[tokens.word.take(spread(first, size))].tolist()
    return strings([separator.join(keys[low:high]) for low, high in pairwise(bounds_of(size).tolist())])


def with_units(tokens: Tokens, units: Units) -> Tokens:
    """Make each unit one token, unless it holds one of the user's terms."""
    if not len(units.first):
        return tokens
    if not all(isinstance(column, np.ndarray) for column in units):
        units = stacked([units])
    if np.count_nonzero(is_term := tokens.role.take(spread(units.first, units.size)) == Role.TERM):
        units = units.only(~np.logical_or.reduceat(is_term, bounds_of(units.size)[:-1]))
    first, size, key, role, grammar, oddness, rarity, keeps_words, spare_start, spare_end = map(np.asarray, units)

    # A unit is a form of its own in the lexicon, with one reading.
    traits = rarity.astype(np.float32).view(np.int32).astype(np.int64) << 16 | oddness << 8 | role
    hashes = chain(hash_keys(key.tolist()), hash_numbers(chain(hash_numbers(grammar), traits.view(np.uint64))))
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
    has_no_parts = np.zeros(len(tokens.doc), bool)
    has_no_parts[run] = ~keeps_words
    return tokens.with_parts(~has_no_parts.take(tokens.part_token))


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
