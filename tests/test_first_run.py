"""A first run from a wheel, outside the checkout, with an empty cache."""

import hashlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tarfile
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from riskproof.lean.toolchain import PROJECT, VERSION, find_toolchain


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def channel(tmp_path, toolchain):
    """A local conda channel whose small lean4 package forwards to the real toolchain."""
    package, folder = tmp_path / "package", tmp_path / "channel/noarch"
    record = {"name": "lean4", "version": VERSION, "build": "0", "build_number": 0}
    record |= {"depends": [], "subdir": "noarch", "noarch": "generic"}
    for tool in ("lake", "lean"):
        write_script(
            package / "bin" / tool, f'exec {shlex.quote(str(toolchain.folder / tool))} "$@"'
        )
    (package / "info").mkdir()
    (package / "info/index.json").write_text(json.dumps(record))
    (package / "info/files").write_text("bin/lake\nbin/lean\n")
    folder.mkdir(parents=True)
    archive = folder / f"lean4-{VERSION}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        for name in ("info", "bin"):
            tar.add(package / name, name)
    record["sha256"] = hashlib.sha256(archive.read_bytes()).hexdigest()
    (folder / "repodata.json").write_text(json.dumps({"packages": {archive.name: record}}))
    return folder.parent.as_uri()


def test_a_killed_setup_and_concurrent_runs_leave_a_cache_that_works(tmp_path, channel):
    [wheel] = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    for tool in ("lake", "lean"):
        write_script(tmp_path / "old" / tool, "echo 'Lake version 5.0.0 (Lean version 4.9.0)'")
    cache = tmp_path / "a cache"
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path / "site"),
        "PATH": f"{tmp_path / 'old'}{os.pathsep}{os.environ['PATH']}",
        "RISKPROOF_CACHE": str(cache),
        "RISKPROOF_CONDA_CHANNEL": channel,
    }

    def start():
        return subprocess.Popen(
            [
                sys.executable,
                "-m",
                "riskproof",
                "certify",
                PROJECT / "examples/digits.csv",
                "--verify",
            ],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def interrupt(moment, number):
        with start() as doomed:
            output = ""
            while moment not in output:
                line = doomed.stdout.readline()
                assert line, output
                output += line
            os.killpg(doomed.pid, number)
            return doomed.stdout.read()

    assert interrupt("Looking for it", signal.SIGTERM).endswith("riskproof: terminated\n")
    assert not list(cache.glob("*.draft-*"))
    interrupt("Downloading lean4", signal.SIGKILL)
    assert interrupt("Built Formal.", signal.SIGTERM).endswith("riskproof: terminated\n")
    assert not list(cache.glob("*.draft-*"))
    interrupt("Built Formal.", signal.SIGKILL)
    assert list(cache.glob("library-*.draft-*"))

    runs = [start() for _ in range(3)]
    outputs = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0], outputs
    assert all("Proof        checked" in output for output in outputs)
    assert sum("Building riskproof's proofs" in output for output in outputs) == 1
    assert not list(cache.glob("*.draft-*"))


def test_a_pinned_lake_on_path_is_used_and_nothing_is_installed(tmp_path, toolchain, monkeypatch):
    monkeypatch.setenv("PATH", str(toolchain.folder))
    monkeypatch.setenv("RISKPROOF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("RISKPROOF_CONDA_CHANNEL", tmp_path.as_uri())
    assert find_toolchain() == toolchain
    assert not (tmp_path / "cache").exists()
