"""Time this project beside its peers on any JSON Lines corpus with `id` and `text`, and print Markdown tables.

    python benchmarks/run.py MEASURE CORPUS.jsonl --lang zh [--runs 3]

Every time is that of a whole new process, unless a measure says otherwise. docs/performance.md has the figures.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil
import serving

from corpora import queries_from, read_texts, recombined, up_to, write_texts

PEERS = Path(__file__).resolve().with_name("peers.py")
PEERS_OF = {"keywords": ["tuned_script", "bare_tokenizer"], "search": ["bm25s"], "similar": ["sparse_dot_topn"]}


def tfidf(*arguments):
    return [sys.executable, "-m", "pipeline", *arguments]


def seconds(command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def medians(commands, runs):
    """Taken in turns, so that a slow spell of the machine hits all alike."""
    return list(map(median, zip(*(list(map(seconds, commands)) for _ in range(runs)), strict=True)))


def seconds_and_memory(command):
    """Also the peak resident megabytes of the largest process, and of all together."""
    start, largest, total = time.perf_counter(), 0, 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as job:
        while job.poll() is None:
            try:
                sizes = [process.memory_info().rss / 1e6 for process in (job, *job.children(recursive=True))]
                largest, total = max(largest, *sizes), max(total, sum(sizes))
            except psutil.NoSuchProcess:
                pass
            time.sleep(0.05)
    assert job.returncode == 0
    return time.perf_counter() - start, largest, total


def row(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def peers(texts, lang, runs):
    """Keywords, 5,000 searches and all-pairs similarity, each beside its fastest peer."""
    docs, queries = write_texts(Path("docs.jsonl"), texts), Path("queries.txt")
    queries.write_text("".join(f"{query}\n" for query in queries_from(texts, lang, 5000)), "utf-8")
    row("job", "ours, s", "peer", "peer, s", "peer / ours")
    for job, names in PEERS_OF.items():
        ours = tfidf(job, docs, "--lang", lang, *(["--queries", queries] if job == "search" else []))
        own, *others = medians([ours, *([sys.executable, PEERS, name, lang, docs, queries] for name in names)], runs)
        for name, other in zip(names, others, strict=True):
            row(job, own, name, other, other / own)


def shapes(texts, lang, runs):
    """The same text cut otherwise: 10 MB, 700 long documents, short rows, identical rows and a million tiny rows."""
    size = -(-len(texts) // 700)
    cuts = {
        "10 MB": up_to(iter(texts), 10e6),
        "long documents": ("\n".join(texts[start : start + size]) for start in range(0, len(texts), size)),
        "short rows": up_to((line for text in texts for line in text.splitlines() if line.strip()), 20e6),
    }
    row("job", "input", "ours, s", "other, s", "other / ours")
    for name, cut in cuts.items():
        docs = write_texts(Path("docs.jsonl"), cut)
        jobs = {"keywords": "tuned_script"} | ({"similar": "sparse_dot_topn"} if name == "long documents" else {})
        for job, peer in jobs.items():
            own, other = medians([tfidf(job, docs, "--lang", lang), [sys.executable, PEERS, peer, lang, docs]], runs)
            row(job, name, own, other, other / own)
    copies = [write_texts(Path(f"{count}.jsonl"), [texts[0][:100]] * count) for count in (2000, 20_000)]
    for job in ("similar", "groups"):
        few, many = medians([tfidf(job, docs, "--lang", lang) for docs in copies], runs)
        row(job, "2,000, then 20,000 identical rows", few, many, many / few)
    tiny = (text[start : start + 20] for text in recombined(texts) for start in range(0, len(text) - 19, 20))
    docs = write_texts(Path("docs.jsonl"), islice(tiny, 1_000_000))
    named, detected = medians([tfidf(docs, "--lang", lang), tfidf(docs)], 1)
    row("keywords", "a million rows, then with --lang auto", named, detected, detected / named)


def calls(texts, lang, _):
    """Milliseconds for one new 500-character Chinese text in a warm process, alone and against an index."""
    import jieba.analyse

    from pipeline import Corpus, extract_keywords

    samples = [text[:500] for text in texts if len(text) >= 500][:1200]
    ways = {
        "jieba.analyse": partial(jieba.analyse.extract_tags, topK=10),
        "extract_keywords": partial(extract_keywords, lang=lang),
    }
    for count in (700, len(texts)):
        seconds(tfidf("index", write_texts(Path("docs.jsonl"), texts[-count:]), "--lang", lang, "-o", f"{count}.idx"))
        corpus = Corpus.open(f"{count}.idx")
        ways[f"against {count} documents"] = lambda text, corpus=corpus: corpus.keywords(text=text)
    times = {name: [] for name in ways}
    # Each way gets texts of its own, or it would find their words analysed already.
    for text, (name, way) in zip(samples, cycle(ways.items()), strict=False):
        start = time.perf_counter()
        way(text)
        times[name].append(1000 * (time.perf_counter() - start))
    for name, taken in times.items():
        row(name, median(taken[50:]), median(taken[50:]) / median(times["jieba.analyse"][50:]))


def tutorial(texts, lang, runs):
    """Beside the usual script: three documents, and the whole corpus as a folder of files."""
    three, docs = write_texts(Path("three.jsonl"), texts[:3]), write_texts(Path("docs.jsonl"), texts)
    os.mkdir("files")
    for number, text in enumerate(texts):
        Path(f"files/{number}.txt").write_text(text, "utf-8")
    row("input", "ours, s", "usual script, s", "usual / ours")
    for name, ours, theirs in (("3 documents", three, three), ("files", "files", docs)):
        own, other = medians([tfidf(ours, "--lang", lang), [sys.executable, PEERS, "usual_script", lang, theirs]], runs)
        row(name, own, other, other / own)


def commands(texts, lang, runs):
    """Every command through the command line and Python, on 3 documents and on all, from files and from an index."""
    query = queries_from(texts, lang, 1)[0].replace('"', " ")
    calls = {
        "keywords": ([], "keywords()"),
        "explain": (["--term", query[:2]], f"explain({query[:2]!r})"),
        "terms": ([], "terms()"),
        "terms --with": ([query[:2]], f"terms(with_={query[:2]!r})"),
        "contexts": (["--term", query[:2]], f"contexts({query[:2]!r})"),
        "tokens": ([], "tokens()"),
        "search": (["--query", query], f"search({query!r})"),
        "similar": ([], "similar()"),
        "groups": ([], "groups()"),
        "index": (["--output", "new.idx"], "index('new.idx')"),
        "export": (["--output", "new.npz"], "export('new.npz')"),
    }
    sources = []
    for name, own in (("three", texts[:3]), ("all", texts)):
        sources += [write_texts(Path(f"{name}.jsonl"), own), Path(f"{name}.idx")]
        seconds(tfidf("index", sources[-2], "--lang", lang, "--output", sources[-1]))

    def fresh_seconds(command):
        Path("new.idx").unlink(missing_ok=True)
        return seconds(command)

    row("command line / Python, s", *sources)
    for name, (options, call) in calls.items():
        cells = []
        for source in sources:
            script = f"import pipeline; pipeline.Corpus('{source}', lang='{lang}').{call}"
            ways = (
                tfidf(*name.split()[:1], source, "--lang", lang, *name.split()[1:], *options),
                [sys.executable, "-c", script],
            )
            cells.append(" / ".join(f"{median(fresh_seconds(way) for _ in range(runs)):.1f}" for way in ways))
        row(f"`{name}`", *cells)


def scale(texts, lang, _):
    """Time and memory at 2.5 MB to 1 GB of recombined sentences, and all pairs of 100,000 short documents."""
    row("job", "text, MB", "s", "largest process, MB", "all processes, MB")
    for size in (2.5, 25, 250, 1000):
        docs = write_texts(Path("docs.jsonl"), up_to(recombined(texts), size * 1e6))
        for job in (["keywords"], ["index", "--output", f"{size}.idx"]):
            took, largest, total = seconds_and_memory(tfidf(*job, docs, "--lang", lang))
            row(job[0], f"{size:g}", took, round(largest), round(total))
    docs = write_texts(Path("docs.jsonl"), (text[:150] for text in islice(recombined(texts), 100_000)))
    took, largest, total = seconds_and_memory(tfidf("similar", docs, "--lang", lang))
    row("similar", round(docs.stat().st_size / 1e6), took, round(largest), round(total))


def index(texts, lang, runs):
    """An index of 100,000 recombined documents: building, comparing groups, updating, searching and serving."""
    made = list(islice(recombined(texts), 100_000))
    queries, docs = queries_from(texts, lang, 2000), write_texts(Path("docs.jsonl"), made, shelves=12)
    build = seconds(tfidf("index", docs, "--lang", lang, "--output", "large.idx"))
    row("build, s", build)
    row("file / text", os.path.getsize("large.idx") / sum(len(text.encode()) for text in made))
    for options in ([], ["--where", "shelf<3"]):
        took = seconds(tfidf("terms", "large.idx", "--by", "shelf", *options))
        row(" ".join(["terms --by", *options[:1]]) + ", s", took, "of a build", took / build)
    updates = []
    for run in range(runs):
        made[run::100] = islice(recombined(texts, seed=run + 1), len(made[run::100]))
        shutil.move(write_texts(Path("next.jsonl"), made, shelves=12), docs)
        updates.append(seconds(tfidf("index", docs, "--output", "large.idx")))
    row("update of 1%, s", median(updates), "of a build", f"{median(updates) / build:.3f}")
    seconds(tfidf("index", write_texts(Path("small.jsonl"), made[:100]), "--lang", lang, "--output", "small.idx"))
    large, small = medians(
        [tfidf("search", own, "--query", queries[0]) for own in ("large.idx", "small.idx")], 3 * runs
    )
    row("search --query, s", large, "of that on 100 documents", large / small)
    for cells in (*serving.query_rates("large.idx", made, queries, lang), *serving.page_times("large.idx", queries)):
        row(*cells)


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (peers, shapes, calls, tutorial, commands, scale, index)}
    epilog = "\n".join(f"{name}: {measure.__doc__}" for name, measure in measures.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=epilog, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--lang", required=True, choices=["zh", "ja", "ru", "en"])
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    corpus = read_texts(given.corpus)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        measures[given.measure](corpus, given.lang, given.runs)
