"""Clean, cut, analyse and resolve: the one path from text to tokens, for any adapter."""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module

import numpy as np

from pipeline.analysis.chars import Text, encodable
from pipeline.analysis.cleaning import clean
from pipeline.analysis.contract import Adapter, Cut, Readings
from pipeline.analysis.edits import Edit, Edits
from pipeline.analysis.entries import Entry, entries_of
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.resolving import resolve
from pipeline.analysis.roles import Role
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.wordlists import WordLists
from pipeline.arrays import Strings, bounds_of, owners, sizes_of, strings
from pipeline.hashes import hash_keys
from pipeline.options import Analysis

_MOST_FORMS = 500_000
# Libraries such as MeCab keep state between calls, so threads take turns.
TURN = threading.RLock()


@cache
def adapter_for(lang: str) -> Adapter:
    adapter: Adapter = import_module(f"pipeline.tokenizers.{lang}.recipe").ADAPTER()
    return adapter


@lru_cache(16)
def _analyser(lang: str, options: Analysis) -> "Analyser":
    return Analyser(lang, options)


def analyser_for(lang: str, options: Analysis) -> "Analyser":
    with TURN:
        return _analyser(lang, options)


def _raw_readings(keys: Strings) -> list[Readings]:
    return [Readings(np.arange(len(keys)), keys, np.where(keys == "", Role.STOP, Role.NOUN))]


class Analyser:
    """One language under one set of options, with the forms that it has met so far."""

    def __init__(self, lang: str, options: Analysis) -> None:
        self.adapter = adapter_for(lang)
        self.raw = options.raw
        self._lexicon = Lexicon()
        self._lists: WordLists | None = None
        if options.terms or options.stopwords or options.synonyms:
            self._lists = WordLists(options, self.adapter, self.tokenize)
        self.shown = self._lists.shown if self._lists else {}  # a word's key -> the user's own spelling

    def tokenize(self, texts: Sequence[str], spans: bool = False) -> Tokens:
        """The texts' tokens. With `spans`, also where each stands in its original text."""
        with TURN:
            if self._lexicon.form_hash.size > _MOST_FORMS:
                self._lexicon = Lexicon()
            step = self._raw_tokens if self.raw else self._tokens
            try:
                return step(texts, spans)
            except BaseException:
                self._lexicon = Lexicon()  # Ctrl-C in a notebook may leave it half extended
                raise

    def regroup(self, tokens: Tokens) -> Tokens:
        with TURN:
            return tokens if self.raw else self.adapter.regroup(tokens)

    def entries(self, texts: Sequence[str], regrouped: bool = False) -> list[Entry]:
        tokens = self.tokenize(list(map(self.adapter.as_in_text, texts)))
        return entries_of(self.regroup(tokens) if regrouped else tokens, len(texts))

    def _tokens(self, texts: Sequence[str], spans: bool) -> Tokens:
        cleaned = clean(texts, self.adapter.is_hyphenated)
        folded = self.adapter.fold(cleaned.text)
        cut = self._cut(folded)
        owner = owners(sizes_of(cut.start.searchsorted(cleaned.bounds)))
        reading = resolve(self.adapter, self._lexicon, cut.form, owner)
        tokens = Tokens.of_readings(self.adapter, self._lexicon, (cleaned.text, folded), cut, owner, reading)
        if self._lists:
            tokens = self._lists.apply(tokens)
        if spans:
            tokens.spans = np.stack(cleaned.original_spans(tokens.start, tokens.end, tokens.doc))
        return tokens

    def _cut(self, folded: Text) -> Cut:
        if not self._lists or not len(forced := self._lists.forced_cuts(folded)):
            return self.adapter.cut(folded, self._lexicon)
        gaps = Edits([Edit(offset, offset, " ") for offset in forced.tolist()])
        cut = self.adapter.cut(gaps.apply(folded), self._lexicon)
        return Cut(*gaps.back(cut.start, cut.end), cut.form)

    def _raw_tokens(self, texts: Sequence[str], spans: bool) -> Tokens:
        texts = [encodable(text) for text in texts]
        found = [list(self.adapter.raw(text)) for text in texts]
        owner = owners(np.array(list(map(len, found)), np.int64))
        start, end = (np.array([token[side] for each in found for token in each], np.int64) for side in (0, 1))
        keys = [key for each in found for _, _, key in each]
        form = self._lexicon.form_ids(hash_keys(keys), lambda at: _raw_readings(strings(keys).take(at)))
        shift, text = bounds_of(list(map(len, texts)))[owner], Text("".join(texts))
        cut = Cut(start + shift, end + shift, form)
        reading = self._lexicon.first_reading[form]
        tokens = Tokens.of_readings(self.adapter, self._lexicon, (text, text), cut, owner, reading)
        tokens.spans = np.stack((start, end)) if spans else None
        return tokens
