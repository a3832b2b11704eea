"""Whole processes in trouble: each gives the right result or a clear error, and leaves nothing."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet
import pytest
from kinds.corners import binary, ids
from sympy import primerange

import riskproof
from riskproof.kinds import load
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


CAPS = {resource.RLIMIT_AS: 4 * 2**30, resource.RLIMIT_CPU: 30}
COMPARE = "compare --baseline m0"


@pytest.fixture
def capped(start):
    """Run a command on random losses, beside a column `site`, with little memory and time."""

    def run(command, candidates, sites):
        losses = np.random.default_rng(0).integers(0, 2, (candidates, len(sites)), bool)
        columns = {"site": sites + 2} | {f"m{k}": row for k, row in enumerate(losses)}
        pyarrow.parquet.write_table(pa.table(columns), start.folder / "t.parquet")
        options = "t.parquet", "--losses", "--out", "c.json"
        return finish(start(*command.split(), *options, limits=CAPS))

    return run


@pytest.mark.parametrize(
    ("command", "candidates", "sizes", "message"),
    [
        ("certify --by site", 2, [1] * 10**6, "over 500 groups"),
        ("certify --by site", 20_000, [2] * 500, "in 500 groups are too many"),
        (f"{COMPARE} --by site", 41, [2] * 500, "which takes 40;"),
        ("certify --by site", 40, list(primerange(3572)), "such varied sizes"),
        ("rank --cluster site --cluster-size 6", 3334, range(1, 7), "which takes 3,333;"),
        ("rank --anytime --ignore site", 20_001, [9], "to 20,000"),
        ("certify --ignore site --range 0 1e999999999", 2, [9], "within ±1e30"),
        ("certify --ignore site --range 1e-999999999 1", 2, [9], "30 decimal places"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(capped, start, command, candidates, sizes, message):
    status, output, refusal = capped(command, candidates, ids(*sizes))
    assert (status, output) == (2, "")
    assert message in refusal
    assert not (start.folder / "c.json").exists()


@pytest.mark.parametrize(
    ("command", "candidates", "sizes", "examples"),
    [
        ("certify --by site", 40, [20] * 500, 10_000),
        (f"{COMPARE} --cluster site --cluster-size 6", 3333, range(1, 7), 21),
        ("certify --cluster site", 10, [1, 2] * 500_000, 1_500_000),
        ("certify --cluster site --cluster-size 2", 10, [1, 2] * 500_000, 1_500_000),
        ("rank --anytime --ignore site", 20_000, [50], 50),
        ("rank --id site --repeats average --range 0 1", 2, [10**6, 1, 2], 3),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_at_a_limit_is_certified(capped, start, command, candidates, sizes, examples):
    status, _, message = capped(command, candidates, ids(*sizes))
    assert status == 0, message
    certificate = load(start.folder / "c.json")
    assert (certificate.tried, certificate.examples) == (candidates, examples)


def test_the_kernel_accepts_the_most_groups():
    groups = ids(*1 + np.arange(500) % 23)
    losses = binary(len(groups), (0.1, 0.45))
    result = riskproof.compare(losses, losses=True, baseline="1", by=groups, verify=True)
    assert (len(result.layers), result.candidates[0].verdict) == (500, "better")


@pytest.mark.parametrize(
    ("command", "examples", "candidates"),
    [
        ("gate --require f1>=baseline-0.5 --baseline m0 --allow-undecided", 500, 500),
        ("choose --require precision>=0.3 --maximize recall", 500, 1000),
        ("choose --thresholds m0 --require precision>=0.3 --maximize recall", 10**6, 1),
        ("rank --metric f1", 10**6, 10),
        ("certify --metric auc", 500, 2000),
        ("compare --metric auc --baseline m0", 10**6, 2),
    ],
)
def test_a_named_metric_of_a_large_input_fits_the_caps(start, command, examples, candidates):
    random = np.random.default_rng(0)
    cells = random.random((candidates, examples))
    if "auc" not in command and "--thresholds" not in command:
        cells = cells.round()
    columns = {f"m{k}": row for k, row in enumerate(cells)}
    columns["label"] = random.integers(0, 2, examples)
    pyarrow.parquet.write_table(pa.table(columns), start.folder / "t.parquet")
    status, _, message = finish(
        start(*command.split(), "t.parquet", "--out", "c.json", limits=CAPS)
    )
    assert status == 0, message
    assert load(start.folder / "c.json").examples == examples


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_decoding_stops_the_helpers(start, tmp_path, number):
    (tmp_path / "runs").mkdir()
    lines = "".join(f'{{"id": {id}, "correct": {id % 2}}}\n' for id in range(200_000))
    for model in range(8):
        (tmp_path / f"runs/model{model}.jsonl").write_text(lines)
    interrupt(start("certify", tmp_path / "runs"), number, "riskproof.common.processes")
    assert not list(start.folder.iterdir())
