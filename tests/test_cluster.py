"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal
import socket

import pandas
import pytest
from conftest import rows, run, write_jsonl
from distributed import Client, LocalCluster
from samples import MIXED, many

from pipeline import Corpus, PipelineError
from pipeline.execution.cluster import ClusterRunner
from pipeline.reporting import Reporter

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def client():
    settings = {
        "n_workers": 2,
        "threads_per_worker": 2,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "silence_logs": 50,
    }
    with LocalCluster(**settings) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def source(tmp_path, tiny_batches):
    tiny_batches(4000)
    return write_jsonl(tmp_path / "a.jsonl", [*many(150, "ja"), *MIXED.values()])


def answers(corpus):
    asked = (
        corpus.keywords(),
        corpus.explain("台風"),
        corpus.search("半導体"),
        corpus.similar(),
        corpus.keywords(by="folder"),
        corpus.terms(by="lang"),
        corpus.contexts("半導体"),
    )
    return list(map(list, asked))


@pytest.mark.parametrize("reachable", [True, False])
def test_a_cluster_gives_the_local_result(client, source, reachable, monkeypatch):
    if not reachable:
        monkeypatch.setattr(ClusterRunner, "can_reach", lambda self, path: False)
    assert answers(Corpus(source, cluster=client)) == answers(Corpus(source, jobs=1))


def test_the_command_line_takes_an_address(client, source, tmp_path):
    assert rows(source, "--cluster", client.scheduler.address) == rows(source)
    rows("index", source, "-o", tmp_path / "a.idx", "--cluster", client.scheduler.address)
    assert rows("similar", tmp_path / "a.idx") == rows("similar", source)


@pytest.mark.parametrize("stage", ["counting", "scoring"])
def test_a_worker_killed_midway_changes_nothing(client, source, stage):
    class Killer(Reporter):
        kills = 0

        def track(self, steps, total, label):
            for number, step in enumerate(steps):
                if (label, number) == (stage, 2):
                    os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
                    self.kills += 1
                yield step

    client.wait_for_workers(2)
    assert Corpus(source, cluster=client, reporter=(killer := Killer())).keywords() == Corpus(source, jobs=1).keywords()
    assert killer.kills == 1


def test_workers_write_partitioned_parquet(client, source, tmp_path):
    for _ in range(2):
        Corpus(source, cluster=client).keywords(stream=True).save(f"{tmp_path}/out.parquet/")
    assert len(list((tmp_path / "out.parquet").iterdir())) > 2
    wanted = Corpus(source, jobs=1).keywords().to_pandas()
    pandas.testing.assert_frame_equal(pandas.read_parquet(tmp_path / "out.parquet"), wanted, check_dtype=False)


def test_other_dictionary_versions_are_an_error(client, source, monkeypatch):
    monkeypatch.setattr("pipeline.execution.cluster.analyser_version", lambda lang: "rjieba 0.0")
    with pytest.raises(PipelineError, match=r"a Dask worker analyses 'zh' with .*this client with rjieba 0\.0"):
        Corpus(source, cluster=client).keywords()


def test_an_unreachable_scheduler_gets_one_line():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = run("corpora", "--cluster", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert (done.returncode, len(done.stderr.splitlines())) == (
        1,
        1,
    ) and "cannot reach the Dask scheduler" in done.stderr
