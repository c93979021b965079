import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=1500)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def command(*arguments):
    return [sys.executable, "-m", "pipeline", *map(str, arguments)]


def environment(**changes):
    return os.environ | {"PYTHONPATH": str(ROOT)} | changes


def run(*arguments, stdin=b"", cwd=ROOT, env=None):
    done = subprocess.run(
        command(*arguments), input=stdin, capture_output=True, cwd=cwd, env=environment(**env or {}), timeout=120
    )
    done.stderr = done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def rows(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def terms(row):
    return [keyword["term"] for keyword in row["keywords"]]


def write_jsonl(path, texts):
    pairs = texts.items() if isinstance(texts, dict) else ((f"d{n}", text) for n, text in enumerate(texts))
    path.write_text(
        "".join(json.dumps({"id": own, "text": text}, ensure_ascii=False) + "\n" for own, text in pairs), "utf-8"
    )
    return path


def needs(program, found):
    """Skip without an outside program, except in CI, where a skip would hide a broken set-up."""
    if not found:
        (pytest.fail if os.environ.get("TFIDF_REQUIRE_PROGRAMS") else pytest.skip)(f"{program} is not installed")
    return found


@pytest.fixture
def tiny_batches(monkeypatch):
    """Treat any input as large: several batches, kept on disk, run by workers."""

    def shrink(size=200):
        monkeypatch.setattr("pipeline.execution.local.SMALL_INPUT", 0)
        monkeypatch.setattr("pipeline.reading.catalog.LARGEST_BATCH", size)
        monkeypatch.setattr("pipeline.reading.catalog._SMALLEST_BATCH", size)

    return shrink
