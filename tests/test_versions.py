"""A language's VERSION must rise whenever its counts change. `python tests/test_versions.py` records them anew."""

import sys
import tomllib
from pathlib import Path

import pytest
from samples import TEXTS
from xxhash import xxh3_64

from pipeline.analysis.versions import analyser_version
from pipeline.counting.counters import count_texts
from pipeline.counting.layers import Layer, LayerCounter
from pipeline.keywords.postings import PostingsCounter
from pipeline.options import Analysis

HERE = Path(__file__).parent


def digest(lang):
    """Of the sample texts' counts, and of the word lists, since the samples hold few of their words."""
    cases = tomllib.loads((HERE / f"cases/{lang}.toml").read_text("utf-8")).values()
    texts = [*TEXTS[lang], *(case["docs"][0] for case in cases)]
    found = xxh3_64()
    counters = [LayerCounter((Layer.WORDS, Layer.GRAMS)), PostingsCounter()]
    plain, keywords = count_texts(texts, [lang] * len(texts), Analysis(lang), counters)
    for counts in (*plain.layers.values(), keywords):
        found.update(repr([column.tolist() for column in vars(counts).values()]).encode())
    for path in sorted({*HERE.parent.glob(f"stopwords/{lang}*"), *HERE.parent.glob("stopwords/en*")}):
        words = (word for line in path.read_text("utf-8").splitlines() for word in line.partition("#")[0].split())
        found.update(" ".join(sorted(words)).encode())
    return found.hexdigest()


@pytest.mark.parametrize("lang", TEXTS)
def test_counts_change_only_with_the_version(lang):
    version, counts = (HERE / f"fixtures/counts-{lang}.txt").read_text().splitlines()
    assert version.split(",")[0] == analyser_version(lang).split(",")[0], "run `python tests/test_versions.py`"
    if version != analyser_version(lang):
        pytest.skip("the counts were recorded with other libraries, which already makes another version")
    assert digest(lang) == counts, f"raise VERSION in tokenizers/{lang}/__init__.py"


if __name__ == "__main__":
    for lang in sys.argv[1:] or TEXTS:
        (HERE / f"fixtures/counts-{lang}.txt").write_text(f"{analyser_version(lang)}\n{digest(lang)}\n")
