"""One short run of each command, reader and output, for an environment that has no test tools."""

import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import openpyxl
import pyarrow.csv
import pyarrow.parquet
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
SENTENCE = "The kettle leaks, and its lid is loose. " * 20
# Each command, and something that it must print.
RUNS = {
    "keywords corpora --format table": "格差",
    "keywords files --jobs 2 --output keywords.xlsx": "",
    "keywords keywords.xlsx --text-column term": "kettle",
    "tokens corpora/ru": "кот",
    "explain corpora --term 格差": "格差",
    "index corpora files --output all.idx": "",
    "search all.idx --query 格差": "economy",
    "search all.idx --query kettle": "page.html",
    "similar all.idx --to ja/economy-5.txt": "economy-4.txt",
    "groups all.idx": "economy",
    "terms files/dated.xlsx --by month": "2026-03",
    "terms all.idx --chart network --output network.svg": "",
    "contexts all.idx --term kettle": "leaks",
    "export corpora --output weights.sqlite": "",
    "export corpora/ru --output weights.sqlite --replace": "",
    "export corpora --output weights.npz": "",
    "export corpora --output weights.parquet": "",
    "keywords corpora --output report.html": "",
}
FROM_PYTHON = """
import pandas, polars, pipeline
from distributed import Client
from pipeline.sklearn import TextVectorizer

texts = ["The kettle leaks", "Чайник течёт"]
for column in pandas.Series(texts), polars.Series(texts):
    assert len(list(pipeline.Corpus.from_texts(column).keywords())) == 2
assert TextVectorizer().fit_transform(texts).shape[0] == 2
with Client(processes=False, dashboard_address=None) as client:
    assert list(pipeline.Corpus("corpora/ru", cluster=client).keywords())
"""


def write_files(folder: Path) -> None:
    folder.mkdir()
    (folder / "page.html").write_text(f"<title>Kettle</title><nav>Home</nav><article><p>{SENTENCE}</p></article>")
    (folder / "notes.md").write_text(f"# Kettle\n\n{SENTENCE}[^1]\n\n[^1]: A lamp.")
    (folder / "film.srt").write_text(f"1\n00:00:01,000 --> 00:00:03,000\n{SENTENCE}\n")
    (folder / "table.csv").write_text(f'text\n"{SENTENCE}"\n')
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(folder / "table.csv"), folder / "table.parquet")
    book = openpyxl.Workbook()
    for row in ["id", "date", "text"], [1, "5 февраля 2026", "颱風造成停電"], [2, "5 March 2026", SENTENCE]:
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(folder / "dated.xlsx")
    figure = Figure()
    figure.text(0.1, 0.5, "The kettle leaks")
    figure.savefig(folder / "figure.pdf")


def check(arguments: list[str], wanted: str, folder: Path) -> bool:
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    if has_failed := done.returncode or wanted not in done.stdout:
        print(f"FAILED: {' '.join(arguments)}\n{done.stdout[:300]}\n{done.stderr[-1500:]}")
    return not has_failed


def serves(folder: Path) -> bool:
    command = [sys.executable, "-m", "pipeline", "serve", "all.idx", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = next(word for line in server.stdout for word in line.split() if word.startswith("http://"))
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=60) as page:
                return "<form" in page.read().decode()
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    shutil.copytree(ROOT / "corpora", folder / "corpora")
    write_files(folder / "files")
    results = [check(["-m", "pipeline", *command.split()], wanted, folder) for command, wanted in RUNS.items()]
    results += [check(["-c", FROM_PYTHON], "", folder), serves(folder)]
print(f"{sum(results)} of {len(results)} runs worked")
sys.exit(not all(results))
