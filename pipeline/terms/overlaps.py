"""One idea once, in a list of a corpus's terms."""

from collections.abc import Sequence
from typing import NamedTuple

# A longer term stands for a shorter one if it is in this share of the shorter one's documents.
_COVERS = 0.6
Words = tuple[str, ...]


class Listed(NamedTuple):
    words: Words
    documents: int


def _runs(words: Words) -> set[Words]:
    return {words[start:end] for end in range(len(words) + 1) for start in range(end)} - {words}


def distinct_ideas(terms: Sequence[Listed], strict: bool) -> list[int]:
    """The places of the ranked terms to keep.

    A piece gives way to the phrase that it mostly stands in, and of two phrases that overlap and are about as common
    the better stays. Otherwise 经济 may stand beside 数字经济, unless the list is `strict`, as a list of keywords is.
    """
    longest_cover: dict[Words, int] = {}
    for words, documents in terms:
        for run in _runs(words):
            longest_cover[run] = max(documents, longest_cover.get(run, 0))
    kept, wholes, pieces = list[int](), set[Words](), set[Words]()
    edges: dict[tuple[bool, Words], list[int]] = {}  # the documents of kept terms, by each start and end
    for place, (words, documents) in enumerate(terms):
        runs = _runs(words)
        if strict:
            repeats = words in pieces or not runs.isdisjoint(wholes)
        else:
            repeats = longest_cover.get(words, 0) >= _COVERS * documents
        sides = [
            (is_end, words[size:] if is_end else words[:size])
            for size in range(1, len(words))
            for is_end in (False, True)
        ]
        alike = (other for is_end, run in sides for other in edges.get((not is_end, run), ()))
        if not repeats and not any(min(documents, other) >= 0.9 * max(documents, other) for other in alike):
            kept.append(place)
            wholes.add(words)
            pieces |= runs
            for side in sides:
                edges.setdefault(side, []).append(documents)
    return kept
