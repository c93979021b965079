"""Tokenizing a batch of documents, a language at a time."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

import numpy as np

from pipeline.analysis.analyser import Analyser, analyser_for
from pipeline.analysis.chars import sections
from pipeline.analysis.languages import VERDICT, named
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints
from pipeline.options import AUTO, LANGUAGES, Analysis

# A longer document is analysed in sections, which bounds the memory of every later step.
_SECTION_CHARS = 1_400_000


class TokenizedBatch(NamedTuple):
    """Documents of a batch that are in one language, or a section of one long document."""

    lang: str
    docs: Ints  # their places in the batch; `tokens.doc` counts within this array
    analyser: Analyser
    tokens: Tokens


class Languages(NamedTuple):
    verdicts: Ints
    unsupported: dict[int, str]  # place in the batch -> what the document seems to be in

    @property
    def of_doc(self) -> list[str]:
        return named(self.verdicts["guess"])


NO_LANGUAGES = Languages(np.zeros(0, VERDICT), {})


def identify(blobs: Sequence[bytes], options: Analysis) -> Languages:
    """What each UTF-8 text alone says of its language."""
    if options.lang == AUTO:
        return Languages(*import_module("pipeline.tokenizers.detection").detect(list(map(bytes.decode, blobs))))
    number = LANGUAGES.index(options.lang)
    return Languages(np.array([(number, 1 << number)], VERDICT).repeat(len(blobs)), {})


def _groups(texts: Sequence[str], docs: list[int]) -> Iterator[tuple[list[int], list[str], int]]:
    """Documents, their texts, and the offset at which those start: 0, except in a long document's sections."""
    group, size = list[int](), 0
    for doc in docs:
        if group and size + len(texts[doc]) > _SECTION_CHARS:
            yield group, [texts[member] for member in group], 0
            group, size = [], 0
        if len(texts[doc]) > _SECTION_CHARS:
            yield from (([doc], [section], offset) for offset, section in sections(texts[doc], _SECTION_CHARS))
        else:
            group.append(doc)
            size += len(texts[doc])
    if group:
        yield group, [texts[member] for member in group], 0


def tokenize_batch(
    texts: Sequence[str], langs: Sequence[str], options: Analysis, spans: bool = False
) -> Iterator[TokenizedBatch]:
    """A long document comes alone, as one section after another."""
    for lang in sorted(set(langs)):
        analyser = analyser_for(lang, options)
        for docs, pieces, offset in _groups(texts, [doc for doc, name in enumerate(langs) if name == lang]):
            tokens = analyser.tokenize(pieces, spans)
            if tokens.spans is not None:
                tokens.spans += offset
            yield TokenizedBatch(lang, np.array(docs, np.int32), analyser, tokens)
