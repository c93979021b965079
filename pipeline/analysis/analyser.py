"""Clean, cut, analyse and resolve: the one path from text to tokens, for any adapter."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from pipeline.analysis.contract import Adapter, Cut, Reading, Role
from pipeline.analysis.entries import Entry, entries_of
from pipeline.analysis.lexicon import Lexicon
from pipeline.analysis.resolving import resolve
from pipeline.analysis.tokens import Tokens
from pipeline.analysis.wordlists import WordLists
from pipeline.arrays import Ints, bounds_of, owners, sizes_of
from pipeline.options import Analysis
from pipeline.text.chars import Text, sections
from pipeline.text.cleaning import clean
from pipeline.text.edits import Edit, Edits

# A longer document is analysed in sections, which bounds the memory that cutting needs.
_SECTION_CHARS = 1_200_000
_MOST_FORMS = 500_000
# Libraries such as MeCab keep state between calls, so threads take turns.
_TURN = threading.RLock()


class _Section(NamedTuple):
    doc: int
    offset: int
    text: str


@cache
def adapter_for(lang: str) -> Adapter:
    adapter: Adapter = import_module(f"pipeline.tokenizers.{lang}").ADAPTER()
    return adapter


@lru_cache(16)
def _analyser(lang: str, options: Analysis) -> "Analyser":
    return Analyser(lang, options)


def analyser_for(lang: str, options: Analysis) -> "Analyser":
    with _TURN:
        return _analyser(lang, options)


def _raw_readings(key: str) -> Sequence[Reading]:
    return (Reading(key, Role.NOUN if key else Role.STOP),)


def _groups(texts: Sequence[str]) -> Iterator[list[_Section]]:
    group: list[_Section] = []
    size = 0
    for doc, text in enumerate(texts):
        for offset, section in sections(text, _SECTION_CHARS) if len(text) > _SECTION_CHARS else ((0, text),):
            if group and size + len(section) > _SECTION_CHARS:
                yield group
                group, size = [], 0
            group.append(_Section(doc, offset, section))
            size += len(section)
    yield group


class Analyser:
    """One language under one set of options, with the forms that it has met so far."""

    def __init__(self, lang: str, options: Analysis) -> None:
        self.adapter = adapter_for(lang)
        self.raw = options.raw
        self._lexicon = self._new_lexicon()
        self._lists: WordLists | None = None
        if options.terms or options.stopwords or options.synonyms:
            self._lists = WordLists(options, self.adapter, self.tokenize)
        self.shown = self._lists.shown if self._lists else {}  # key -> the user's own spelling

    def _new_lexicon(self) -> Lexicon:
        return Lexicon(_raw_readings if self.raw else self.adapter.analyse)

    def tokenize(self, texts: Sequence[str], spans: bool = False) -> Tokens:
        """The texts' tokens. With `spans`, also where each stands in its original text."""
        with _TURN:
            if len(self._lexicon.forms) > _MOST_FORMS:
                self._lexicon = self._new_lexicon()
            step = self._raw_tokens if self.raw else self._tokens
            try:
                return Tokens.joined([step(group, spans) for group in _groups(texts)])
            except BaseException:
                self._lexicon = self._new_lexicon()  # Ctrl-C in a notebook may leave it half extended
                raise

    def entries(self, texts: Sequence[str]) -> list[Entry]:
        return entries_of(self.tokenize(texts), len(texts))

    def _tokens(self, group: list[_Section], spans: bool) -> Tokens:
        cleaned = clean([section.text for section in group])
        folded = self.adapter.fold(cleaned.text)
        cut = self._cut(folded)
        owner = owners(sizes_of(cut.start.searchsorted(cleaned.bounds)))
        reading = resolve(self.adapter, self._lexicon, cut.form, owner)
        tokens = Tokens.of_readings(self._lexicon, (cleaned.text, folded), cut, owner, reading)
        if self._lists:
            tokens = self._lists.apply(tokens)
        return _placed(
            tokens, group, cleaned.original_spans(tokens.start, tokens.end, tokens.doc) if spans else None
        )

    def _cut(self, folded: Text) -> Cut:
        if not self._lists or not len(forced := self._lists.forced_cuts(folded)):
            return self.adapter.cut(folded, self._lexicon)
        gaps = Edits([Edit(offset, offset, " ") for offset in forced.tolist()])
        cut = self.adapter.cut(gaps.apply(folded), self._lexicon)
        return Cut(*gaps.back(cut.start, cut.end), cut.form)

    def _raw_tokens(self, group: list[_Section], spans: bool) -> Tokens:
        # No library can take a lone surrogate.
        texts = [section.text.encode(errors="replace").decode() for section in group]
        found = [list(self.adapter.raw(text)) for text in texts]
        owner = owners(np.array(list(map(len, found)), np.int64))
        start, end = (
            np.array([token[side] for each in found for token in each], np.int64) for side in (0, 1)
        )
        form = self._lexicon.form_ids([key for each in found for _, _, key in each])
        shift, text = bounds_of(list(map(len, texts)))[owner], Text("".join(texts))
        cut = Cut(start + shift, end + shift, form)
        tokens = Tokens.of_readings(
            self._lexicon, (text, text), cut, owner, self._lexicon.first_reading[form]
        )
        return _placed(tokens, group, (start, end) if spans else None)


def _placed(tokens: Tokens, group: list[_Section], spans: tuple[Ints, Ints] | None) -> Tokens:
    """Turn section numbers into document numbers, and spans in sections into spans in documents."""
    if spans:
        tokens.spans = np.stack(spans) + np.array([section.offset for section in group], np.int64)[tokens.doc]
    tokens.doc = np.array([section.doc for section in group], np.int32).take(tokens.doc)
    return tokens
