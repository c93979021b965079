"""The known tags: which spellings are one tag, and how each is found in a text."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.analyser import adapter_for, analyser_for
from pipeline.arrays import Hashes, Ints, bounds_of, look_up, numbered, owners, where
from pipeline.hashes import Patterns, hash_keys, hash_pieces
from pipeline.keywords.candidates import Candidates
from pipeline.keywords.spelling import as_written
from pipeline.learning.matrices import ABSENT, flag_matrix
from pipeline.learning.pieces import identities_of, pieces_in, pieces_of
from pipeline.options import Analysis

NEW = ABSENT  # in place of a tag's number, for a keyword that is no known tag
_ANY_FORM = ""


def _folded(spelling: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", spelling).casefold().split())


@lru_cache(1 << 16)
def _form(text: str, uninflected: Callable[[str], str]) -> str:
    return "".join(map(uninflected, pieces_of(_folded(text))))


class _Reading(NamedTuple):
    """A spelling in one language."""

    spelling: str
    keys: list[tuple[str, ...]]  # out of its sentence a word may have several lemmas; the likeliest come first
    form: str  # tells apart tags whose keys are the same stems, such as animals and animation

    @property
    def sense(self) -> tuple[tuple[str, ...], str]:
        return pieces_in(self.keys[0]) or (self.spelling,), self.form


def _readings(spellings: list[str], lang: str, analysis: Analysis) -> Iterator[_Reading]:
    analyser = analyser_for(lang, analysis)
    uninflected = analyser.adapter.uninflected
    for spelling, entry in zip(spellings, analyser.entries(spellings), strict=True):
        is_listed = not analyser.shown.keys().isdisjoint(entry.keys)  # the user's synonyms are one, whatever their form
        form = _form(spelling, uninflected) if uninflected and not is_listed else _ANY_FORM
        yield _Reading(spelling, entry.sequences(), form)


def _readings_by_use(tags_of_doc: Sequence[Sequence[str]], langs: Sequence[str], analysis: Analysis) -> list[_Reading]:
    """Each spelling in every language that it is used with, from the most used down."""
    uses = Counter(chain.from_iterable(tags_of_doc))
    used = dict.fromkeys((lang, tag) for tags, lang in zip(tags_of_doc, langs, strict=True) for tag in tags)
    readings: list[_Reading] = []
    for lang in sorted({lang for lang, _ in used}):
        readings += _readings([tag for its_lang, tag in used if its_lang == lang], lang, analysis)
    return sorted(readings, key=lambda reading: -uses[reading.spelling])


class KnownTags:
    """Tags are numbered from 0. `given` has a row for each example and a column for each tag."""

    def __init__(self, tags_of_doc: Sequence[Sequence[str]], langs: Sequence[str], analysis: Analysis) -> None:
        readings = _readings_by_use(tags_of_doc, langs, analysis)
        self._tag_of_folded: dict[str, int] = {}
        usual = self._merge(readings)
        self.spellings = [reading.spelling for reading in usual]
        self._compile(readings)

        words = [[key for key in reading.keys[0] if key[:1].isalnum()] for reading in usual]
        self.vocabulary, word = numbered(hash_keys(list(chain.from_iterable(words))))
        self.words = flag_matrix(owners(np.array(list(map(len, words)))), word, (len(self), len(self.vocabulary)))
        tag_of_spelling = {reading.spelling: self.spelled(reading.spelling) for reading in readings}
        tag = np.fromiter(map(tag_of_spelling.__getitem__, chain.from_iterable(tags_of_doc)), np.int32)
        example = owners(np.array(list(map(len, tags_of_doc))))
        self.given: csr_matrix = flag_matrix(example, tag, (len(tags_of_doc), len(self)))

    def _merge(self, readings: list[_Reading]) -> list[_Reading]:
        """Number the tags, and give the most used reading of each."""
        usual: list[_Reading] = []
        tag_of_sense: dict[tuple[tuple[str, ...], str], int] = {}
        for reading in readings:
            tag = self._tag_of_folded.setdefault(_folded(reading.spelling), tag_of_sense.get(reading.sense, len(usual)))
            tag_of_sense.setdefault(reading.sense, tag)
            if tag == len(usual):
                usual.append(reading)
        return usual

    def _compile(self, readings: list[_Reading]) -> None:
        """A pattern is a sequence of pieces. A less likely lemma goes to a tag only if no other claims it."""
        tag_of_form: dict[tuple[str, ...], dict[str, int]] = {}
        for likelihood in (slice(1), slice(1, None)):
            for reading in readings:
                for pieces in filter(None, map(pieces_in, reading.keys[likelihood])):
                    tag_of_form.setdefault(pieces, {}).setdefault(reading.form, self.spelled(reading.spelling))
        self._tag_of_form = list(tag_of_form.values())  # by pattern
        self.tag_of_pattern = np.array([next(iter(tags.values())) for tags in self._tag_of_form], np.int32)
        hashes, sizes = hash_pieces(list(tag_of_form), np.arange(len(tag_of_form)))
        self.patterns = Patterns(np.split(hashes, bounds_of(sizes)[1:-1]))
        identities = identities_of(list(tag_of_form))
        self._identities, self._pattern_of_identity = np.sort(identities), identities.argsort()

    def __len__(self) -> int:
        return len(self.spellings)

    def spelled(self, spelling: str) -> int:
        return self._tag_of_folded.get(_folded(spelling), NEW)

    def patterns_of(self, identities: Hashes) -> Ints:
        """Or ABSENT."""
        return look_up(self._identities, self._pattern_of_identity, identities, ABSENT)

    def _written_as(self, pattern: int, text: str, lang: str) -> int:
        tag_of_form, uninflected = self._tag_of_form[pattern], adapter_for(lang).uninflected
        if not uninflected:
            return int(self.tag_of_pattern[pattern])
        return tag_of_form.get(_form(text, uninflected), tag_of_form.get(_ANY_FORM, NEW))

    def typed(self, text: str, identities: Hashes, lang: str) -> int:
        """The tag that a term is, in any inflection, or NEW."""
        patterns = (pattern for pattern in self.patterns_of(identities).tolist() if pattern != ABSENT)
        tags = (self.spelled(text), *(self._written_as(pattern, text, lang) for pattern in patterns))
        return next((tag for tag in tags if tag != NEW), NEW)

    def in_text(self, pattern: Ints, candidates: Candidates, token: Ints, size: Ints) -> Ints:
        """The tag, or NEW, of each run of tokens that matches a pattern, or ABSENT."""
        tag, found = np.full(len(pattern), NEW), where(pattern != ABSENT)
        if adapter_for(candidates.lang).uninflected:
            matches = zip(pattern[found].tolist(), as_written(candidates, token[found], size[found]), strict=True)
            tag[found] = [self._written_as(*match, candidates.lang) for match in matches]
        else:
            tag[found] = self.tag_of_pattern.take(pattern[found])
        return tag

    def word_numbers(self, words: Hashes) -> Ints:
        """Places in the vocabulary, or ABSENT."""
        return look_up(self.vocabulary, np.arange(len(self.vocabulary)), words, ABSENT)
