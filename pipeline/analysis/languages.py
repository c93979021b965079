"""Where a document's own text leaves its language in doubt, the documents around it settle it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pipeline.arrays import Ints, strings, where
from pipeline.options import LANGUAGES

# What a text alone says: the likeliest of `LANGUAGES`, and a bit for each that it could be in.
VERDICT = np.dtype([("guess", "u1"), ("could_be", "<u2")])
_BITS = 1 << np.arange(len(LANGUAGES))
_NAMES = strings(LANGUAGES)
_SETTLING_SHARE = 0.8


def named(numbers: Ints) -> list[str]:
    names: list[str] = _NAMES.take(numbers).tolist()
    return names


def _numbered(keys: Iterable[str], distinct_keys: Iterable[str]) -> Ints:
    number_of_key = {key: number for number, key in enumerate(distinct_keys)}
    return np.fromiter(map(number_of_key.__getitem__, keys), np.int64)


def _circles(files: Sequence[str]) -> Iterator[Ints]:
    """For each document, the number of its file; then that of its folder; then 0, for the whole source."""
    distinct_files = dict.fromkeys(files)
    yield (file_of_doc := _numbered(files, distinct_files))
    folders = [file.rpartition("/")[0] for file in distinct_files]
    yield _numbered(folders, dict.fromkeys(folders)).take(file_of_doc)
    yield 0 * file_of_doc


def settled(verdicts: Ints, files: Sequence[str]) -> Ints:
    """The languages of one source's documents, as places in `LANGUAGES`.

    An unclear document looks to the nearest circle with clear documents in a language that it could be in.
    If those mostly agree it follows them, and if they are mixed it keeps its own guess.
    """
    language, could_be = verdicts["guess"].copy(), verdicts["could_be"]
    is_clear = could_be == _BITS.take(language)
    if is_clear.all():
        return language
    unclear = where(~is_clear)
    for circle in _circles(files):
        cells = circle[is_clear] * len(LANGUAGES) + language[is_clear]
        clear = np.bincount(cells, minlength=(circle.max() + 1) * len(LANGUAGES)).reshape(-1, len(LANGUAGES))
        votes = clear[circle[unclear]] * (could_be[unclear, None] & _BITS > 0)
        total = votes.sum(axis=1)
        agree = (total > 0) & (votes.max(axis=1) >= _SETTLING_SHARE * total)
        language[unclear[agree]] = votes[agree].argmax(axis=1)
        if not len(unclear := unclear[total == 0]):
            break
    return language
