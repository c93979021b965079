"""Sorting a batch's documents by language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from pipeline.analysis.analyser import Analyser, analyser_for
from pipeline.analysis.tokens import Tokens
from pipeline.arrays import Ints
from pipeline.options import AUTO, Analysis


@dataclass(frozen=True)
class Share:
    """The documents of a batch that are in one language."""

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


def shares(
    texts: Sequence[str], langs: Sequence[str], options: Analysis, spans: bool = False
) -> Iterator[Share]:
    for lang in sorted(set(langs)):
        docs = [doc for doc, own in enumerate(langs) if own == lang]
        analyser = analyser_for(lang, options)
        yield Share(
            lang, np.array(docs, np.int32), analyser, analyser.tokenize([texts[d] for d in docs], spans)
        )
