"""Words and phrases that the user typed, in a list, a query or `explain --term`."""

from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Hashes, where
from pipeline.hashes import hash_keys

_MOST_VARIANTS = 32


@dataclass(frozen=True)
class Entry:
    """For each token, the keys that it can have, the likeliest first."""

    options: list[list[str]]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(keys[0] for keys in self.options)

    def sequences(self) -> list[tuple[str, ...]]:
        """The sequences of keys that it can stand for, the likeliest first."""
        return list(islice(product(*self.options), _MOST_VARIANTS))

    def variants(self) -> list[Hashes]:
        return list(map(hash_keys, self.sequences()))

    def or_else(self, other: "Entry") -> "Entry":
        """With the keys of another spelling of the same words."""
        if len(other.options) != len(self.options):
            return self
        return Entry([list(dict.fromkeys(own + more)) for own, more in zip(self.options, other.options, strict=True)])

    def taken_literally(self, typed: str) -> "Entry":
        """A word that is typed in its dictionary form means that word: киев is the city, and no form of кий."""
        words = typed.lower().split()
        if len(words) != len(self.options):
            return self
        if len(words) == 1 and words[0] in self.options[0]:
            return Entry([words])
        return Entry([sorted(keys, key=word.__ne__) for word, keys in zip(words, self.options, strict=True)])


def entries_of(tokens: Tokens, count: int) -> list[Entry]:
    """One entry for each of the tokenized texts."""
    entries = [Entry([]) for _ in range(count)]
    options: list[list[str]] = [[] for _ in tokens.doc]
    owner, word = tokens.possible_words(np.arange(len(options)))
    for token, key in zip(owner.tolist(), tokens.lexicon.key[word].tolist(), strict=True):
        if key not in options[token]:
            options[token].append(key)
    for token in where(tokens.first_char != ord("\n")).tolist():
        entries[tokens.doc[token]].options.append(options[token])
    return entries
