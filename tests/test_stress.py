"""Whole processes in trouble: each gives the right result or a clear error, and leaves nothing."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import riskproof
from riskproof.lean.toolchain import PROJECT, VERSION, built_library

BOUND = ("bound", "--examples", "2000", "--errors", "138")
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]


@pytest.fixture
def start(tmp_path):
    """Start riskproof in an empty folder that is also its folder for temporary files."""
    (folder := tmp_path / "work").mkdir()

    def start(*arguments, limits=(), environment=(), **streams):
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN
            for limit, value in {resource.RLIMIT_CPU: 60, **dict(limits)}.items():
                resource.setrlimit(limit, (value, value))

        settings = {"PYTHONPATH": str(PROJECT / "python"), "PYTHONUNBUFFERED": ""}
        return subprocess.Popen(
            [sys.executable, "-B", "-m", "riskproof", *arguments],
            cwd=folder,
            env=os.environ | settings | {"TMPDIR": str(folder)} | dict(environment),
            preexec_fn=prepare,
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams,
        )

    start.folder = folder
    return start


@pytest.fixture
def fake_lean(tmp_path):
    """An empty cache, and a toolchain whose `lake build` and `lean` are these shell commands."""

    def environment(build="true", lean="true"):
        version = f"[ $1 = --version ] && exec echo '(Lean version {VERSION})'"
        (tmp_path / "bin").mkdir()
        for name, body in {"lake": f"{version}\n{build}", "lean": lean}.items():
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / "bin" / name).chmod(0o755)
        path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
        return {"PATH": path, "RISKPROOF_CACHE": str(tmp_path / "cache")}

    return environment


def finish(process):
    output, messages = process.communicate(timeout=60)
    assert "Traceback" not in (messages or "")
    return process.returncode, output, messages


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def interrupt(run, number, worker):
    """Signal riskproof alone once `worker` is under it, and see that all its descendants end."""

    def working():
        try:
            family = psutil.Process(run.pid).children(recursive=True)
            return any(worker in " ".join(p.cmdline()) for p in family) and family
        except psutil.NoSuchProcess:
            return False

    family = eventually(working)
    run.send_signal(number)
    status, output, _ = finish(run)
    assert (status, output) == (-number if number == signal.SIGKILL else 128 + number, "")
    eventually(lambda: all(map(ended, family)))


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_during_the_build_stops_its_workers(start, fake_lean, tmp_path, number):
    run = start("setup", environment=fake_lean(build="sleep 100 & wait"))
    interrupt(run, number, "sleep 100")
    if number != signal.SIGKILL:
        assert [path.suffix for path in (tmp_path / "cache").iterdir()] in ([], [".lock"])


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_during_a_check_stops_lean(start, fake_lean, number):
    run = start(*BOUND, "--verify", environment=fake_lean(lean="exec sleep 100"))
    interrupt(run, number, "sleep 100")
    assert not list(start.folder.iterdir())


def test_a_signal_during_reading_leaves_no_copy_of_the_input(start):
    run = start("certify", "-", "--losses", stdin=subprocess.PIPE)
    run.stdin.write("0,1\n" * 100_000)  # more than a pipe holds, so reading has begun
    run.stdin.flush()
    run.terminate()
    assert finish(run) == (143, "", "riskproof: terminated\n")
    assert not list(start.folder.iterdir())


@pytest.mark.parametrize(
    "lean",
    ["true", "echo \"'guarantee' depends on axioms: [propext]\"; kill -s KILL $$"],
    ids=["silent", "killed after its last word"],
)
def test_a_failing_lean_never_reads_as_verified(start, fake_lean, lean):
    status, report, message = finish(start(*BOUND, "--verify", environment=fake_lean(lean=lean)))
    assert (status, "not checked" in report, "no verdict" in message) == (3, True, True)


def test_a_full_disk_costs_no_old_file(start):
    (start.folder / "c.json").write_text("old")
    run = start(*BOUND, "--out", "c.json", limits={resource.RLIMIT_FSIZE: 100})
    assert finish(run) == (2, "", "riskproof: cannot write c.json: File too large\n")
    assert [(p.name, p.read_text()) for p in start.folder.iterdir()] == [("c.json", "old")]


def test_a_full_disk_leaves_no_half_built_library(start, fake_lean, tmp_path):
    run = start("setup", environment=fake_lean(), limits={resource.RLIMIT_FSIZE: 100})
    status, _, message = finish(run)
    assert (status, "RISKPROOF_CACHE" in message) == (3, True)
    assert not any(map(Path.is_dir, (tmp_path / "cache").iterdir()))


@pytest.mark.parametrize(
    ("stream", "arguments"), [("stdout", BOUND), ("stderr", ("verify", "missing.json"))]
)
def test_a_full_stream_reads_as_neither_success_nor_rejection(start, tmp_path, stream, arguments):
    with (tmp_path / "log").open("w") as log:
        run = start(*arguments, limits={resource.RLIMIT_FSIZE: 0}, **{stream: log})
        status, _, message = finish(run)
    assert (status, message) in [(2, None), (2, "riskproof: [Errno 27] File too large\n")]


def test_running_out_of_memory_is_no_rejection(start, tmp_path):
    (tmp_path / "c.json").write_text("[" + "{}," * 10_000_000 + "{}]")
    run = start("verify", tmp_path / "c.json", limits={resource.RLIMIT_AS: 200 * 2**20})
    assert finish(run) == (2, "", "riskproof: out of memory\n")


def test_eight_checks_at_once_write_one_whole_file_and_leave_the_cache_alone(start, toolchain):
    warm = built_library(toolchain)

    def cache():
        return {path: path.stat().st_mtime_ns for path in [warm, *warm.rglob("*")]}

    before, limits = cache(), {resource.RLIMIT_AS: 4 * 2**30}
    runs = [
        start(*BOUND, "--tried", str(k), "--verify", "--json", "--out", "c.json", limits=limits)
        for k in range(1, 9)
    ]
    expected = [riskproof.bound(examples=2000, errors=138, tried=k).to_json() for k in range(1, 9)]
    for (status, output, notes), certificate in zip(map(finish, runs), expected, strict=True):
        assert (status, output, "Checked by Lean's kernel" in notes) == (0, certificate, True)
    [saved] = start.folder.iterdir()
    assert saved.read_text() in expected
    assert cache() == before
