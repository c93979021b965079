"""What a stored or remote count must share with this installation to be comparable."""

import unicodedata
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from xxhash import xxh3_64


@cache
def _rules_digest() -> str:
    """A digest of the code and lists that decide terms, so that nobody has to remember to bump a number."""
    package, adapters = (
        Path(__file__).parent.parent,
        Path(str(import_module("pipeline.tokenizers.lists").__file__)).parent,
    )
    folders = (package / "analysis", package / "counting", adapters, adapters.parent / "stopwords")
    files = [
        package / "hashes.py",
        *(path for f in folders for path in sorted(f.rglob("*")) if path.suffix in (".py", ".txt")),
    ]
    return xxh3_64(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)).hexdigest()


@cache
def analyser_version(lang: str) -> str:
    libraries = (f"{name} {version(name)}" for name in import_module(f"pipeline.tokenizers.{lang}").LIBRARIES)
    return ", ".join((f"rules {_rules_digest()}", f"Unicode {unicodedata.unidata_version}", *libraries))
