"""The user's terms, synonyms and stop words, matched as sequences of keys in every language."""

from collections.abc import Callable

import numpy as np

from pipeline.analysis.chars import HAN, CharTable, Text, has_unspaced
from pipeline.analysis.contract import Adapter
from pipeline.analysis.entries import entries_of
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints, distinct, spread, strings
from pipeline.hashes import Patterns, hash_numbers
from pipeline.options import Analysis

_lower_codes = CharTable(lambda char: ord(char.lower()[0]) + 1, np.uint32)


def literal_hashes(text: Text) -> Ints:
    """One hash per character, whatever its case."""
    return hash_numbers(_lower_codes(text.codes))


class WordLists:
    def __init__(self, options: Analysis, adapter: Adapter, tokenize: Callable[[list[str]], Tokens]) -> None:
        synonyms = [entry for group in options.synonyms for entry in group]
        typed = [*options.stopwords, *synonyms, *options.terms]
        tokens = tokenize(list(map(adapter.as_in_text, typed)))
        entries = dict(zip(typed, entries_of(tokens, len(typed)), strict=True))
        key_of = {text: " ".join(entry.keys) for text, entry in entries.items()}
        if respell := adapter.respell:
            written = [(term, entries[term].keys, False) for term in options.terms]
            shown = dict(zip(map(key_of.__getitem__, options.terms), respell(written), strict=True))
        else:  # a term that the user gave capitals, such as Bank of America, is shown so
            shown = {key_of[t]: t for t in options.terms if not (t.islower() or t.isupper() or has_unspaced(t))}
        shown |= {key_of[group[0]]: group[0] for group in options.synonyms}
        self.shown = shown
        term_keys = {key_of[term] for term in options.terms}

        # Of rules for the same words the first wins. A role of 0 leaves a single word the one it has.
        rules = [(text, key_of[text], Role.STOP) for text in options.stopwords]
        stopped = {key for _, key, _ in rules}
        for group in options.synonyms:
            keys = {key_of[text] for text in group}
            role = Role.STOP if keys & stopped else Role.TERM if keys & term_keys else 0
            rules += [(text, key_of[group[0]], role) for text in group]
        rules += [(text, key_of[text], Role.TERM) for text in options.terms]
        variants = [(words, key, role) for text, key, role in rules for words in entries[text].variants()]
        self._patterns = Patterns([words for words, _, _ in variants])
        self._keys = strings(key for _, key, _ in variants)
        self._roles = np.array([role for _, _, role in variants], np.uint8)

        # A segmenter may cut across the edge of a compound that it does not know.
        compounds = [t for t in entries if len(entries[t].options) > 1 and has_unspaced(t)]
        folded = tokenize(compounds).folded.string.split("\n")
        self._compounds = Patterns([literal_hashes(Text(text)) for text in folded]) if compounds else None

    def forced_cuts(self, folded: Text) -> Ints:
        """Offsets to cut at, so that a listed compound is cut in the text as it is in the list."""
        if self._compounds is None:
            return np.zeros(0, np.int64)
        starts, sizes, _ = self._compounds.find_apart(literal_hashes(folded))
        edges = distinct(np.concatenate((starts, starts + sizes)))
        return edges.compress((edges > 0) & (np.maximum(folded.classes[edges - 1], folded.classes[edges]) >= HAN))

    def apply(self, tokens: Tokens) -> Tokens:
        """Make each match one token. The words of a longer term stay as its sub-words."""
        first, size, rule = self._patterns.find_apart(tokens.hashes)
        listed = self._roles[rule]
        keeps_role = (listed == 0) & (size == 1) & tokens.is_word[first]
        inside = spread(first[size > 1], size[size > 1])
        tokens, run = tokens.merged(first, size, inside[tokens.is_word[inside]])
        tokens.role[run] = np.where(keeps_role, tokens.role[run], np.where(listed == 0, Role.TERM, listed))
        tokens.word[run] = tokens.lexicon.word_ids(self._keys.take(rule))

        # A sub-word obeys the lists too.
        part_stays = tokens.role[tokens.part_token] != Role.STOP
        part, part_size, rule = self._patterns.find(tokens.lexicon.hash[tokens.part_word])
        part, rule = part[part_size == 1], rule[part_size == 1]
        tokens.part_word[part] = tokens.lexicon.word_ids(self._keys.take(rule))
        part_stays[part[self._roles[rule] == Role.STOP]] = False
        return tokens.with_parts(part_stays)
