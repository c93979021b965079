"""Which documents serve as examples, and for what.

Every example lends its tags to documents like it. The costlier steps take a sample, so that the time stays linear.
"""

from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from pipeline.arrays import Flags, where
from pipeline.errors import UsageError
from pipeline.learning.cells import tags_of
from pipeline.reading.documents import Batch
from pipeline.storage import DocumentStore

_MOST_DRAWN = 2000
_MOST_OBSERVED = 10_000


class Sample(NamedTuple):
    """By document."""

    is_drawn: Flags  # to fit the ridge and the ranker, and to measure the quality
    is_observed: Flags  # for the habits of words and keywords; every drawn example is

    @classmethod
    def of(cls, tags_of_doc: list[list[str]]) -> "Sample":
        tagged, turn = where(np.array(list(map(bool, tags_of_doc)))), np.full(len(tags_of_doc), _MOST_OBSERVED)
        turn[tagged] = np.random.default_rng(0).permutation(len(tagged))
        return cls(turn < _MOST_DRAWN, turn < _MOST_OBSERVED)


def _digests(batch: Batch) -> list[int | None]:
    """None for an empty text."""
    return [xxh3_64_intdigest(b" ".join(words)) if (words := blob.split()) else None for blob in batch.blobs]


def example_tags(documents: DocumentStore, column: str | None) -> list[list[str]]:
    """Each document's tags, or none if it is no example.

    Copies of a text give their tags to the first, or each would be tested on what the other taught.
    """
    tags_of_doc = tags_of(documents, column)
    untagged, textless = tags_of_doc.count([]), 0
    first_with_digest: dict[int, int] = {}
    digests = (digest for part in documents.runner.map(_digests, zip(documents.batches)) for digest in part)
    for doc, (digest, tags) in enumerate(zip(digests, tags_of_doc, strict=True)):
        if tags:
            tags_of_doc[doc] = []
            if digest is None:
                textless += 1
            else:
                tags_of_doc[first_with_digest.setdefault(digest, doc)] += tags
    if not first_with_digest:
        raise UsageError("the examples that have tags have no text; name its column with --text-column")
    for count, lacking in ((untagged, "tags"), (textless, "text")):
        if count:
            subject = "1 example is" if count == 1 else f"{count:,} examples are"
            documents.reporter.warn(f"{subject} left out, with no {lacking}")
    return tags_of_doc
