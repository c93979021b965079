"""Readers of documents, as opposed to tables."""

from typing import NamedTuple

ONLY_IMAGES = "it holds no text, only images if anything; run OCR on it first"


class Prose(NamedTuple):
    text: str
    title: str = ""
