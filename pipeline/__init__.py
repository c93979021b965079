"""Keywords, search and related documents for Chinese, Japanese, Russian and English text."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipeline.corpus import Corpus
    from pipeline.errors import PipelineError, PipelineWarning, UsageError
    from pipeline.one_text import extract_keywords, tokenize
    from pipeline.output.results import Results

__all__ = ["Corpus", "PipelineError", "PipelineWarning", "Results", "UsageError", "extract_keywords", "tokenize"]
_HOMES = {"Corpus": "corpus", "Results": "output.results", "extract_keywords": "one_text", "tokenize": "one_text"}

# In a checkout, tokenizers/ and stopwords/ lie beside the package, not inside it.
if not os.path.isdir(os.path.join(__path__[0], "tokenizers")):
    __path__.append(os.path.dirname(__path__[0]))


def __getattr__(name: str) -> Any:
    # Loading on first use lets the command line configure NumPy before it is imported.
    if name not in __all__:
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f"pipeline.{_HOMES.get(name, 'errors')}"), name)
    return found
