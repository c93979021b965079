"""Sorting a batch's documents by language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from pipeline.analysis.analyser import Analyser, analyser_for
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints
from pipeline.options import AUTO, Analysis
from pipeline.text.chars import sections

# A longer document is analysed in sections, which bounds the memory of every later step.
_SECTION_CHARS = 1_400_000


@dataclass(frozen=True)
class Share:
    """Documents of a batch that are in one language, or a section of one long document."""

    lang: str
    docs: Ints  # their places in the batch; `tokens.doc` counts within this array
    analyser: Analyser
    tokens: Tokens


@dataclass(frozen=True)
class Languages:
    of_doc: list[str]
    unsupported: dict[int, str]  # place in the batch -> what the document seems to be in


def identify(blobs: Sequence[bytes], options: Analysis) -> Languages:
    """The language of each UTF-8 text."""
    if options.lang != AUTO:
        return Languages([options.lang] * len(blobs), {})
    return Languages(*import_module("pipeline.tokenizers.detection").detect(list(map(bytes.decode, blobs))))


def load_adapters(langs: Sequence[str], options: Analysis) -> None:
    for lang in langs:
        if lang != AUTO:
            analyser_for(lang, options).tokenize(["."])


def _groups(texts: Sequence[str], docs: list[int]) -> Iterator[tuple[list[int], list[str], int]]:
    """Documents, their texts, and the offset at which those start: 0, except in a long document's sections."""
    group, size = list[int](), 0
    for doc in docs:
        if group and size + len(texts[doc]) > _SECTION_CHARS:
            yield group, [texts[own] for own in group], 0
            group, size = [], 0
        if len(texts[doc]) > _SECTION_CHARS:
            yield from (([doc], [section], offset) for offset, section in sections(texts[doc], _SECTION_CHARS))
        else:
            group.append(doc)
            size += len(texts[doc])
    if group:
        yield group, [texts[own] for own in group], 0


def shares(texts: Sequence[str], langs: Sequence[str], options: Analysis, spans: bool = False) -> Iterator[Share]:
    """A long document comes alone, as one share after another."""
    for lang in sorted(set(langs)):
        analyser = analyser_for(lang, options)
        for docs, own, offset in _groups(texts, [doc for doc, its in enumerate(langs) if its == lang]):
            tokens = analyser.tokenize(own, spans)
            if tokens.spans is not None:
                tokens.spans += offset
            yield Share(lang, np.array(docs, np.int32), analyser, tokens)
