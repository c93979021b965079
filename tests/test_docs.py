"""The examples in the README and docs/ run, and print what they show."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, environment

from pipeline.cli.commands import commands

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def printed(arguments, folder):
    done = subprocess.run(arguments, cwd=folder, capture_output=True, encoding="utf-8", env=environment())
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [own for own in PAGES if blocks(own, "(?:console|python)")], ids=lambda own: own.name)
def test_examples(page, tmp_path):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    shutil.copytree(ROOT / "docs/samples", tmp_path / "docs/samples")
    program = f'tfidf() {{ {shlex.quote(sys.executable)} -m pipeline "$@"; }}; '
    for block in blocks(page, "console"):
        for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            assert printed(["sh", "-c", program + line], tmp_path) == shown, line
    for block in blocks(page, "python"):
        printed([sys.executable, "-c", block], tmp_path)


def test_every_option_is_documented_once():
    documented = re.findall(r"^\| `(--[\w-]+)", (ROOT / "docs/commands.md").read_text("utf-8"), re.MULTILINE)
    options = {own.opts[0] for command in commands.commands.values() for own in command.params}
    assert sorted(documented) == sorted(options - {"sources"})


def test_every_command_has_an_example_in_its_help():
    assert all("Example" in command.help for command in (commands, *commands.commands.values()))


@pytest.mark.parametrize("page", PAGES, ids=lambda own: own.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
