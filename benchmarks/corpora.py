"""Benchmark input: any JSON Lines corpus with `id` and `text`, and larger ones recombined from its sentences."""

import gzip
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

_SENTENCE = re.compile(r"[^。！？.!?\n]+[。！？.!?\n]*")


def read_texts(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def recombined(texts: list[str], seed: int = 0) -> Iterator[str]:
    """Endless documents with as many sentences as real ones have, drawn from the whole corpus."""
    split = [_SENTENCE.findall(text) for text in texts]
    sentences, chance = [sentence for own in split for sentence in own], random.Random(seed)
    while True:
        yield "".join(chance.choices(sentences, k=len(chance.choice(split))))


def up_to(texts: Iterator[str], size: float) -> Iterator[str]:
    """The first `size` bytes' worth."""
    for text in texts:
        if size <= 0:
            return
        size -= len(text.encode())
        yield text


def write_texts(path: Path, texts: Iterator[str] | list[str], shelves: int = 0) -> Path:
    """With `shelves`, a column of that many values to group by."""
    rows = ({"id": f"d{n}", "text": t} | ({"shelf": n % shelves} if shelves else {}) for n, t in enumerate(texts))
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def queries_from(texts: list[str], lang: str, count: int) -> list[str]:
    """The openings of documents."""
    return [" ".join(text.split())[: 20 if lang in ("zh", "ja") else 60] for text in texts[:count]]
