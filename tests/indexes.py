"""What the tests of the saved index share."""

import os
import signal
import time

from samples import MIXED

from pipeline import Corpus

QUERIES = ["神经网络 台风", "半導体", "нейронная сеть банк", "solar manuscript"]


def answers(*sources, **options):
    with Corpus(*sources, **options) as corpus:
        return [
            [corpus.document(name) for name in corpus.ids],
            *(list(corpus.search(QUERIES, scheme=scheme)) for scheme in (None, "sklearn")),
            *map(list, (corpus.keywords(), corpus.similar(), corpus.keywords(text=MIXED["zh0"] + MIXED["zh1"]))),
        ]


def summary(added=0, changed=0, removed=0, unchanged=0):
    return {"added": added, "changed": changed, "removed": removed, "unchanged": unchanged}


def indexed_folder(root):
    """A folder of the sample texts, and its index."""
    (folder := root / "docs").mkdir()
    for name, text in MIXED.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")
    assert Corpus(folder).index(root / "a.idx") == summary(added=len(MIXED))
    return folder, root / "a.idx"


def bytes_on_disk(index):
    return b"".join(path.read_bytes() for path in index.parent.glob(f"{index.name}*"))


def forked(job, kill_after=None):
    """Runs a job in a fork, so that a kill falls inside it and not inside start-up. Gives its seconds and status."""
    started = time.monotonic()
    if not (child := os.fork()):
        status = 1
        try:
            job()
            status = 0
        finally:
            os._exit(status)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return time.monotonic() - started, status
