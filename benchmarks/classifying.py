"""`TextVectorizer` beside `TfidfVectorizer` with the language's usual tokenizer, before `LinearSVC`, in five folds.

FOLDER holds `reviews/*.jsonl.gz` and `bulk/ja-wikipedia.jsonl.gz`, whose rows have `text` and `label`. A set's name
starts with its language. The seconds are those of vectorizing, and then of vectorizing and classifying.
"""

import argparse
import gzip
import json
import time
from pathlib import Path
from statistics import mean

import numpy as np
from peers import tokenizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import LinearSVC

from pipeline.sklearn import TextVectorizer


def errors_and_seconds(vectorizer, texts, labels, seed):
    vectorizer.fit(texts[:20])  # loads the dictionaries
    errors, vectorizing, began = 0, 0.0, time.perf_counter()
    for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(texts, labels):
        start = time.perf_counter()
        known, new = vectorizer.fit_transform(texts[train]), vectorizer.transform(texts[test])
        vectorizing += time.perf_counter() - start
        errors += int((LinearSVC(random_state=0).fit(known, labels[train]).predict(new) != labels[test]).sum())
    return errors, vectorizing, time.perf_counter() - began


def main(folder, only, seed):
    print("| set | texts | errors, peer | errors, ours | fewer | seconds, peer | seconds, ours |")
    gains = []
    for path in [*sorted(folder.glob("reviews/*.jsonl.gz")), folder / "bulk/ja-wikipedia.jsonl.gz"]:
        name, lang = path.name.partition(".")[0], path.name[:2]
        if only in str(path.relative_to(folder)):
            with gzip.open(path, "rt", encoding="utf-8") as file:
                texts, labels = np.array([(row["text"], row["label"]) for row in map(json.loads, file)], object).T
            peer, ours = (
                errors_and_seconds(vectorizer, texts, labels.astype(str), seed)
                for vectorizer in (TfidfVectorizer(analyzer=tokenizer(lang, "all")), TextVectorizer(lang))
            )
            gains.append(1 - ours[0] / peer[0])
            seconds = " | ".join(f"{vectorizing:.2f}, {whole:.2f}" for _, vectorizing, whole in (peer, ours))
            print(f"| {name} | {len(texts)} | {peer[0]} | {ours[0]} | {gains[-1]:.1%} | {seconds} |", flush=True)
    print(f"On average, {mean(gains):.1%} fewer errors.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", default="", help="the sets with this in their path")
    parser.add_argument("--seed", type=int, default=0, help="of the folds")
    main(**vars(parser.parse_args()))
