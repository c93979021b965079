"""Fit a language's keyword weights on every other document of some labelled sets, and report the rest.

    python benchmarks/fit.py LANG SET.jsonl.gz... [--rounds 2] [--write]

A set's lines have `text` and `keywords`. Starting from tokenizers/LANG/weights.toml, each weight in turn is scaled up
or down for as long as that gains enough on the fitting halves. `--rounds 0` only reports.
"""

import argparse
import copy
import gzip
import json
import tomllib
from pathlib import Path
from statistics import mean

from scores import keyword_f1

from pipeline.analysis.analyser import adapter_for
from pipeline.analysis.batches import tokenize_batch
from pipeline.analysis.style import KeywordStyle
from pipeline.keywords.candidates import CandidateCounter, candidates_of, frequencies_of, keyword_tokens
from pipeline.keywords.ranking import keyword_rows
from pipeline.keywords.score import KeywordOptions
from pipeline.options import Analysis

STEPS = (1.35, 1 / 1.35)
LEAST_GAIN = 0.002  # of the score, so that noise moves nothing
# The unit that the others are measured in, and what keyword sets say nothing about: they hold no opinions.
NEVER_FITTED = ("longest", "noun", "opinion", "predicate", "personal_share", "review_tokens")
AT_MOST_ONE = ("cut_left", "cut_right", "nested", "one_off", "tf_power")


class Sample:
    """Documents that are tokenized once and scored many times."""

    def __init__(self, docs, lang):
        self.docs, self.lang, self.options = docs, lang, KeywordOptions(Analysis(lang), top=10)
        batches = tokenize_batch([doc["text"] for doc in docs], [lang] * len(docs), self.options.analysis)
        self.batches = [(batch, keyword_tokens(batch)) for batch in batches]

    def f1(self):
        batch = CandidateCounter().combine([[candidates_of(*part)] for part in self.batches], [])
        rows = keyword_rows(batch, [""] * len(self.docs), frequencies_of(batch), self.options)
        return keyword_f1(self.docs, [[keyword["term"] for keyword in row["keywords"]] for row in rows], self.lang)


def free_weights(weights):
    """Each as its name and its key in a table or list, if it is in one."""
    for name, value in weights.items():
        for key in value if isinstance(value, dict) else range(len(value)) if name == "by_chars" else [None]:
            is_number = not isinstance(value, list) or (name == "by_chars" and len(value) > 1)
            is_set = {name, key} & {*NEVER_FITTED} or {name, f"{name}.{key}"} & {*weights.get("not_fitted", ())}
            if is_number and not is_set:
                yield name, key


def scaled(weights, name, key, step):
    changed = copy.deepcopy(weights)
    holder, key = (changed, name) if key is None else (changed[name], key)
    holder[key] = min(float(f"{holder[key] * step:.2g}"), 1 if name in AT_MOST_ONE else float("inf"))
    return changed


def scores(weights, samples):
    type(adapter_for(samples[0].lang)).style = KeywordStyle(**weights)
    return [sample.f1() for sample in samples]


def fit(weights, samples, rounds):
    start = scores(weights, samples)

    def gain(tried):
        return mean(new / old for new, old in zip(scores(tried, samples), start, strict=True))

    best = 1.0
    for _ in range(rounds):
        for name, key in free_weights(weights):
            for step in STEPS:
                before = best
                while (found := gain(tried := scaled(weights, name, key, step))) > best + LEAST_GAIN:
                    weights, best = tried, found
                if best > before:
                    break
    return weights


def as_toml(weights):
    def written(value):
        if isinstance(value, dict):
            return f"{{ {', '.join(f'{key} = {number}' for key, number in value.items())} }}"
        return json.dumps(value)

    head = "# pipeline/analysis/style.py explains these, and benchmarks/fit.py writes them.\n"
    return head + "".join(f"{name} = {written(value)}\n" for name, value in weights.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lang")
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--write", action="store_true", help="replace the language's weights.toml")
    arguments = parser.parse_args()
    file = Path(__file__).parent.parent / "tokenizers" / arguments.lang / "weights.toml"
    sets = [list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines())) for path in arguments.sets]
    fitting, held_out = ([Sample(docs[half::2], arguments.lang) for docs in sets] for half in (0, 1))
    weights = fit(tomllib.loads(file.read_text("utf-8")), fitting, arguments.rounds)
    for path, seen, unseen in zip(arguments.sets, scores(weights, fitting), scores(weights, held_out), strict=True):
        print(f"{path.name}: {seen:.3f} on the fitting half, {unseen:.3f} on the other")
    if arguments.write:
        file.write_text(as_toml(weights), "utf-8")
