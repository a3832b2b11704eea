"""The benchmark runs, and its peers do the job that they are timed on."""

import re
import subprocess
import sys

import pytest

import riskproof
from riskproof.lean.toolchain import PROJECT


def run(script, *arguments):
    command = [sys.executable, PROJECT / "benchmarks" / script, *arguments]
    return subprocess.check_output(command, encoding="utf-8")


def test_a_section_runs_by_name():
    output = run("run.py", "commands")
    assert re.findall(r"^## (.*)", output, re.MULTILINE) == ["Quick commands"]


@pytest.mark.parametrize(
    ("kind", "name"), [("phrases", "a.csv"), ("long", "a.parquet"), ("scores", "a.csv")]
)
def test_the_peers_select_the_same_candidate(tmp_path, kind, name):
    run("samples.py", kind, "2000", "4", path := tmp_path / name)
    run("floor.py", path)
    selected = riskproof.certify(path, scores=kind == "scores").selected
    assert {run("peers.py", peer, kind, path).split()[0] for peer in ("polars", "pandas")} == {
        selected
    }


def test_the_paired_peer_orders_as_many_pairs(tmp_path):
    run("samples.py", "digits", "2000", "4", path := tmp_path / "a.csv")
    ordered = sum(candidate.best_rank - 1 for candidate in riskproof.rank(path).candidates)
    assert int(run("peers.py", "rank", "digits", path)) == ordered == 6
