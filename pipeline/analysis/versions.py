"""What a stored or remote count must share with this installation to be comparable."""

import unicodedata
from functools import cache
from importlib import import_module
from importlib.metadata import version


@cache
def analyser_version(lang: str) -> str:
    language = import_module(f"pipeline.tokenizers.{lang}")
    libraries = (f"{name} {version(name)}" for name in language.LIBRARIES)
    return ", ".join((f"rules {language.VERSION}", f"Unicode {unicodedata.unidata_version}", *libraries))
