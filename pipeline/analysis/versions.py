"""What a stored or remote count must share with this installation to be comparable."""

import unicodedata
from functools import cache
from importlib import import_module
from importlib.metadata import version

from pipeline.options import AUTO


@cache
def analyser_version(lang: str) -> str:
    """For `AUTO`, that of the rules that choose a document's language."""
    if lang == AUTO:
        return f"rules {import_module('pipeline.tokenizers.detection').VERSION}"
    language = import_module(f"pipeline.tokenizers.{lang}")
    libraries = (f"{name} {version(name)}" for name in language.LIBRARIES)
    return ", ".join((f"rules {language.VERSION}", f"Unicode {unicodedata.unidata_version}", *libraries))
