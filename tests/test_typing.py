"""What mypy makes of a program that uses riskproof."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

# Strict mypy reports an ignore that is not needed, so each of those lines must have that error.
PROGRAM = """
from typing import Any, assert_type

import numpy as np

import riskproof as rp

data: Any = None
flag = bool(data)
R = "precision >= 0.9"

assert_type(rp.certify(data, label=np.zeros(3), method="exact", by=["a", "b"]), rp.Result)
rp.certify(data, method="exct")  # type: ignore[arg-type]
rp.certify(data, mising="error")  # type: ignore[call-arg]
rp.certify(data, label=object())  # type: ignore[arg-type]
rp.bound(examples=9, errors=1, method="exct")  # type: ignore[arg-type]
rp.certify_robust(data, data, data, radius=1, method="exct")  # type: ignore[arg-type]
rp.compare(data, baseline="a", metric="F1")  # type: ignore[arg-type]
rp.rank(data, unit="percentage")  # type: ignore[arg-type]
rp.gate(data, require=R, missing="skip")  # type: ignore[arg-type]
rp.choose(data, require=R, match="txt")  # type: ignore[call-overload]
rp.race(data, data, data, missing="exclude")  # type: ignore[call-overload]
rp.rank(data).to_frame("panda")  # type: ignore[arg-type]
rp.rank(data).gate(0.1)  # type: ignore[attr-defined]

assert_type(rp.choose(data, require=R, minimize="cost"), rp.GateResult)
assert_type(rp.choose(data, require=R, maximize="f1", thresholds="score"), rp.ThresholdResult)
assert_type(rp.choose(data, require=R, maximize="f1", thresholds=True), rp.ThresholdResult)
assert_type(rp.choose(data, require=R, thresholds=flag), rp.GateResult | rp.ThresholdResult)

assert_type(rp.plan(tried=9, gap=0.1), rp.SampleSize)
assert_type(rp.plan(data, gap=0.1, scores=True), rp.SampleEstimate)
assert_type(rp.plan(data, require=R), rp.GateEstimate)

assert_type(rp.race(data, data, data, scores=True), rp.Result)
assert_type(rp.race(data, data, data, benchmark=True, verify=True), rp.BenchmarkResult)
assert_type(rp.race(data, data, data, benchmark=flag), rp.Result | rp.BenchmarkResult)
with rp.Race(data, data, scores=True) as race:
    assert_type(race.ask(), list[rp.Batch])
    assert_type(race.result(), rp.Result)
assert_type(rp.Race(data, data, benchmark=True).result(), rp.BenchmarkResult)


async def main() -> None:
    assert_type(await rp.arace(data, data, data), rp.Result)
    assert_type(await rp.arace(data, data, data, benchmark=True), rp.BenchmarkResult)


assert_type(rp.verify(rp.rank(data), data=data), rp.Ranking)
saved: list[rp.BaseResult] = [rp.load("saved.json"), rp.verify("saved.json")]
"""


def test_mypy_finds_misspelt_options_and_knows_the_type_of_each_result(tmp_path):
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "-c", PROGRAM]
    # On the import path, as an installed package is, it is used only if it has py.typed.
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    finished = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
