"""An installed copy, from a wheel or from a git URL, works outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder

from riskproof.lean.toolchain import PROJECT, built_library


def from_wheel(folder):
    [wheel] = WheelBuilder(str(PROJECT)).build(directory=str(folder), versions=["standard"])
    return wheel


def from_git(folder):
    """A repository of the working tree, which need not be committed."""
    changing = shutil.ignore_patterns(".*", "__pycache__")  # other workers write there
    clone = shutil.copytree(PROJECT, folder / "clone", ignore=changing)
    shutil.copy(PROJECT / ".gitignore", clone)
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        subprocess.run([*git, *step], cwd=clone, check=True)
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_an_installed_copy_certifies_verifies_and_reports(source, tmp_path, toolchain):
    built_library(toolchain)
    site = tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    install = [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site]
    subprocess.run([*install, source(tmp_path)], check=True)

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    where = "from riskproof.lean.toolchain import PROJECT; print(PROJECT)"
    assert run(sys.executable, "-c", where).startswith(str(site))
    assert (site / "riskproof/py.typed").exists()
    table = PROJECT / "examples/digits.csv"
    report = run(site / "bin/riskproof", "certify", table, "--verify", "--report", "r.html")
    assert "Proof        checked" in report
    assert "<svg" in (tmp_path / "r.html").read_text(encoding="utf-8")
