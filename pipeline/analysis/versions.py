"""What a stored or remote count must share with this installation to be comparable."""

import unicodedata
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from xxhash import xxh3_64

_LIBRARIES = import_module("pipeline.tokenizers.libraries")


@cache
def _rules_digest() -> str:
    """A digest of the code and lists that decide terms, so that nobody has to remember to bump a number."""
    package, adapters = Path(__file__).parent.parent, Path(str(_LIBRARIES.__file__)).parent
    folders = (package / "text", package / "analysis", package / "counting", adapters, adapters.parent / "stopwords")
    files = [
        package / "hashes.py",
        *(path for f in folders for path in sorted(f.iterdir()) if path.suffix in (".py", ".txt")),
    ]
    return xxh3_64(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)).hexdigest()


@cache
def analyser_version(lang: str) -> str:
    libraries = (f"{name} {version(name)}" for name in _LIBRARIES.DISTRIBUTIONS[lang])
    return ", ".join((f"rules {_rules_digest()}", f"Unicode {unicodedata.unidata_version}", *libraries))
