"""The user's terms, synonyms and stop words, matched as sequences of keys in every language."""

from collections.abc import Callable

import numpy as np

from pipeline.analysis.chars import HAN, CharTable, Text, has_unspaced
from pipeline.analysis.contract import Adapter
from pipeline.analysis.entries import Entry, entries_of
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints, distinct, locate, spread, strings, where
from pipeline.hashes import Patterns, hash_keys, hash_numbers
from pipeline.options import Analysis

_lower_codes = CharTable(lambda char: ord(char.lower()[0]) + 1, np.uint32)


def literal_hashes(text: Text) -> Ints:
    """One hash per character, whatever its case."""
    return hash_numbers(_lower_codes(text.codes))


def _entries(typed: list[str], adapter: Adapter, tokenize: Callable[[list[str]], Tokens]) -> dict[str, Entry]:
    """An entry in small letters may be a name all the same."""
    texts = list(map(adapter.as_in_text, typed))
    as_typed = entries_of(tokenize(texts), len(texts))
    as_names = entries_of(tokenize([text.title() if text.islower() else text for text in texts]), len(texts))
    pairs = zip(typed, as_typed, as_names, strict=True)
    return {text: entry.or_else(name).taken_literally(text) for text, entry, name in pairs}


class WordLists:
    def __init__(self, options: Analysis, adapter: Adapter, tokenize: Callable[[list[str]], Tokens]) -> None:
        synonyms = [entry for group in options.synonyms for entry in group]
        typed = [*options.stopwords, *synonyms, *options.terms]
        entries = _entries(typed, adapter, tokenize)
        key_of = {text: " ".join(entry.keys) for text, entry in entries.items()}
        # A term that the user gave capitals, such as Bank of America, is shown so. The text spells the others.
        cased = [term for term in options.terms if not (term.islower() or term.isupper() or has_unspaced(term))]
        spelled = adapter.respell([(term, entries[term].keys, False) for term in cased]) if adapter.respell else cased
        shown = dict(zip(map(key_of.__getitem__, cased), spelled, strict=True))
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

        # A word that is written just as it is listed matches, whichever of its readings the sentence suggests.
        words = [text for text in entries if len(entries[text].options) == 1 and not has_unspaced(text)]
        tokens = tokenize(list(map(adapter.as_in_text, words)))
        first = tokens.doc_bounds(len(words))[:-1]
        order = (forms := tokens.lexicon.form_hash[tokens.form.take(first)]).argsort(kind="stable")
        self._forms, self._word_of_form = forms.take(order), hash_keys([key_of[text] for text in words]).take(order)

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
        hashes = tokens.hashes
        doubtful = where(tokens.lexicon.reading_count[tokens.form] > 1)
        place, is_listed = locate(self._forms, tokens.lexicon.form_hash[tokens.form.take(doubtful)])
        hashes[doubtful.compress(is_listed)] = self._word_of_form.take(place.compress(is_listed))
        first, size, rule = self._patterns.find_apart(hashes)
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
