"""What people run instead of this project, printing the same JSON Lines as it does.

    python peers.py PEER LANG DOCS.jsonl [QUERIES.txt]

Imports sit inside each peer so that none pays for another's start-up.
"""

import functools
import json
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import numpy as np

TOP = 10
WORD = re.compile(r"\w+")


@functools.cache
def tokenizer(lang, style):
    """`usual` follows the tutorials; `fast` is the quickest known form; `all` drops only punctuation."""
    if lang == "zh" and style == "usual":
        import jieba

        jieba.setLogLevel(60)
        return jieba.lcut_for_search
    if lang == "zh":
        import rjieba

        if style == "fast":
            return rjieba.cut_for_search
        return lambda t: [w.lower() for w in rjieba.cut_for_search(t) if WORD.match(w)]
    if lang == "ja":
        import fugashi

        tag = fugashi.Tagger()
        return {
            "usual": lambda t: [w.surface for w in tag(t) if w.feature.pos1 == "名詞"],
            "fast": lambda t: [w.surface for w in tag(t) if w.feature_raw.startswith("名詞")],
            "all": lambda t: [w.surface.lower() for w in tag(t) if WORD.match(w.surface)],
        }[style]
    if lang == "ru":
        import pymorphy3

        morph = pymorphy3.MorphAnalyzer()

        @functools.cache
        def lemma(word):
            return morph.parse(word)[0].normal_form

        return lambda t: list(map(lemma, WORD.findall(t.lower())))
    import Stemmer

    stemmer = Stemmer.Stemmer("english")
    return lambda t: stemmer.stemWords(WORD.findall(t.lower()))


def spaced(lang, style, text):
    return " ".join(tokenizer(lang, style)(text))


def on_all_cores(lang, style, texts):
    """Start tokenizing at once, so that it overlaps the slow import of scikit-learn."""
    pool = ProcessPoolExecutor()
    return pool.map(functools.partial(spaced, lang, style), texts, chunksize=len(texts) // 32 + 1)


def tfidf(texts, **options):
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(**options)
    return vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()


def best_per_row(matrix, names):
    for start, end in pairwise(matrix.indptr):
        best = start + np.argsort(-matrix.data[start:end])[: TOP + 1]
        yield list(zip(names[matrix.indices[best]], matrix.data[best].tolist(), strict=True))


def usual_script(lang, texts):
    return best_per_row(*tfidf(texts, analyzer=tokenizer(lang, "usual")))


def tuned_script(lang, texts):
    return best_per_row(*tfidf(on_all_cores(lang, "fast", texts), analyzer=str.split))


def bm25s_search(lang, texts, ids, queries):
    import bm25s

    cut = tokenizer(lang, "all")
    model = bm25s.BM25()
    model.index([t.split() for t in on_all_cores(lang, "all", texts)], show_progress=False)
    found, scores = model.retrieve([cut(q) or ["_"] for q in queries], k=TOP, show_progress=False)
    for query, row, values in zip(queries, found, scores.tolist(), strict=True):
        yield {"query": query, "hits": [{"id": ids[i], "score": s} for i, s in zip(row, values, strict=True)]}


def sparse_dot_topn(lang, texts, ids):
    tokens = on_all_cores(lang, "all", texts)
    from sparse_dot_topn import sp_matmul_topn

    matrix, _ = tfidf(tokens, analyzer=str.split, dtype=np.float32)
    nearest = sp_matmul_topn(matrix, matrix.T.tocsr(), TOP + 1, n_threads=os.cpu_count())
    for own, row in zip(ids, best_per_row(nearest, np.array(ids, object)), strict=True):
        yield {"id": own, "similar": [{"id": i, "score": s} for i, s in row if i != own][:TOP]}


def cut_only(lang, texts):
    """The one library call that the language cannot do without."""
    if lang == "zh":
        import rjieba

        return sum(len(rjieba.cut(text)) for text in texts)
    if lang == "ja":
        import fugashi

        parse = fugashi.Tagger("-Owakati").parse
        return sum(len(parse(line)) for text in texts for line in text.split("\n"))
    return sum(len(tokenizer(lang, "fast")(text)) if lang == "ru" else len(text.split()) for text in texts)


def bare_tokenizer(lang, texts):
    cores = os.cpu_count()
    with ProcessPoolExecutor() as pool:
        return [{"tokens": sum(pool.map(functools.partial(cut_only, lang), [texts[n::cores] for n in range(cores)]))}]


def main(peer, lang, docs_path, queries_path=None):
    with open(docs_path, encoding="utf-8") as file:
        docs = [json.loads(line) for line in file]
    ids, texts = [d["id"] for d in docs], [d["text"] for d in docs]
    if peer == "bm25s":
        with open(queries_path, encoding="utf-8") as file:
            rows = bm25s_search(lang, texts, ids, file.read().splitlines())
    elif peer == "bare_tokenizer":
        rows = bare_tokenizer(lang, texts)
    elif peer == "sparse_dot_topn":
        rows = sparse_dot_topn(lang, texts, ids)
    else:
        extract = {f.__name__: f for f in (usual_script, tuned_script)}
        rows = (
            {"id": own, "keywords": [{"term": term, "score": score} for term, score in best[:TOP]]}
            for own, best in zip(ids, extract[peer](lang, texts), strict=True)
        )
    for row in rows:
        print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
