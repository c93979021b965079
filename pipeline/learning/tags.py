"""The known tags: which spellings are one tag, and how each is found in a text."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_matrix

from pipeline.analysis.analyser import analyser_for
from pipeline.analysis.entries import Entry
from pipeline.arrays import Hashes, Ints, bounds_of, look_up, numbered, owners
from pipeline.hashes import Patterns, hash_keys, hash_pieces
from pipeline.learning.matrices import ABSENT, flag_matrix
from pipeline.learning.pieces import identities_of, pieces_in
from pipeline.options import Analysis

NEW = ABSENT  # in place of a tag's number, for a keyword that is no known tag


def folded(spelling: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", spelling).casefold().split())


def _entries(lang_of_spelling: dict[str, str], analysis: Analysis) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for lang in sorted(set(lang_of_spelling.values())):
        spellings = [spelling for spelling, its_lang in lang_of_spelling.items() if its_lang == lang]
        entries.update(zip(spellings, analyser_for(lang, analysis).entries(spellings), strict=True))
    return entries


class KnownTags:
    """Tags are numbered from 0. `given` has a row for each example and a column for each tag."""

    def __init__(self, tags_of_doc: Sequence[Sequence[str]], langs: Sequence[str], analysis: Analysis) -> None:
        uses = Counter(chain.from_iterable(tags_of_doc))
        lang_of_spelling = {tag: lang for tags, lang in zip(tags_of_doc, langs, strict=True) for tag in tags}
        entries = _entries(lang_of_spelling, analysis)
        tag_of_pieces: dict[tuple[str, ...], int] = {}
        self._tag_of_folded: dict[str, int] = {}
        self.spellings: list[str] = []
        tag_of_spelling = {}
        for spelling, _ in uses.most_common():
            pieces = pieces_in(entries[spelling].keys) or (folded(spelling),)
            tag = self._tag_of_folded.get(folded(spelling), tag_of_pieces.get(pieces, len(self.spellings)))
            if tag == len(self.spellings):
                self.spellings.append(spelling)
            tag_of_spelling[spelling] = self._tag_of_folded[folded(spelling)] = tag
            tag_of_pieces.setdefault(pieces, tag)
        # Out of its sentence a word may have several lemmas. The less likely go to tags that nothing else claims.
        for spelling, tag in tag_of_spelling.items():
            for keys in entries[spelling].sequences()[1:]:
                tag_of_pieces.setdefault(pieces_in(keys), tag)
        tag_of_pieces.pop((), None)

        hashes, sizes = hash_pieces(list(tag_of_pieces), np.arange(len(tag_of_pieces)))
        self.patterns = Patterns(np.split(hashes, bounds_of(sizes)[1:-1]))
        self.tag_of_pattern = np.array(list(tag_of_pieces.values()), np.int32)
        identities = identities_of(list(tag_of_pieces))
        self._identities, self._tag_of_identity = np.sort(identities), self.tag_of_pattern[identities.argsort()]

        words = [[key for key in entries[spelling].keys if key[:1].isalnum()] for spelling in self.spellings]
        self.vocabulary, word = numbered(hash_keys(list(chain.from_iterable(words))))
        self.words = flag_matrix(owners(np.array(list(map(len, words)))), word, (len(self), len(self.vocabulary)))
        numbers = [sorted({tag_of_spelling[spelling] for spelling in tags}) for tags in tags_of_doc]
        columns = np.fromiter(chain.from_iterable(numbers), np.int32)
        self.given = csr_matrix(
            (np.ones(len(columns), np.float32), columns, bounds_of(list(map(len, numbers)))), (len(numbers), len(self))
        )

    def __len__(self) -> int:
        return len(self.spellings)

    def with_identities(self, identities: Hashes) -> Ints:
        return look_up(self._identities, self._tag_of_identity, identities, NEW)

    def word_numbers(self, words: Hashes) -> Ints:
        """Places in the vocabulary, or ABSENT."""
        return look_up(self.vocabulary, np.arange(len(self.vocabulary)), words, ABSENT)

    def spelled(self, spelling: str) -> int:
        return self._tag_of_folded.get(folded(spelling), NEW)
