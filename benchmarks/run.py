"""Time riskproof beside the scripts that it replaces: `python benchmarks/run.py`.

Needs the `bench` extra. Prints Markdown tables of medians, in seconds and peak megabytes.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from riskproof.lean.toolchain import PROJECT, built_library, find_toolchain

RUNS = 3
RISKPROOF = [sys.executable, "-m", "riskproof"]
WORK = [sys.executable, str(Path(__file__).with_name("workloads.py"))]
TABLES = [(10_000, 50), (1_000_000, 100), (10_000, 10_000)]


def measure(command: Sequence[str | Path], cwd: Path | None = None, runs: int = RUNS) -> str:
    """The wall time of a whole process, and the peak memory of its largest process."""
    seconds, megabytes = [], []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"failed: {command}")
        seconds.append(time.perf_counter() - start)
        megabytes.append(usage.ru_maxrss / 1024)
    return f"{statistics.median(seconds):.2f} / {statistics.median(megabytes):,.0f}"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def main(folder: Path) -> None:
    table, certificate = folder / "table.csv", folder / "certificate.json"
    heading("CSV file", "`riskproof certify`", "polars + statsmodels", "pandas + statsmodels")
    for labels in ("digits", "words"):
        for rows, columns in TABLES:
            subprocess.run([*WORK, "write", table, str(rows), str(columns), labels], check=True)
            row(
                f"{rows:,} x {columns:,}, {labels}",
                measure([*RISKPROOF, "certify", table]),
                measure([*WORK, "polars", table]),
                measure([*WORK, "pandas", table]),
            )

    heading("Array in memory (seconds)", "`riskproof.certify`", "NumPy + statsmodels")
    for rows, columns in TABLES:
        times = subprocess.check_output([*WORK, "arrays", str(rows), str(columns)], text=True)
        row(f"{rows:,} x {columns:,}", *times.split())

    toolchain = find_toolchain()
    built_library(toolchain)
    heading("Command", "Seconds / MB")
    row("`riskproof --help`", measure([*RISKPROOF, "--help"]))
    row("`riskproof bound`", measure([*RISKPROOF, "bound", "--examples=2000", "--errors=138"]))
    for columns in (65, 1_500, 10_000):
        subprocess.run([*WORK, "write", table, "1000", str(columns), "digits"], check=True)
        measure([*RISKPROOF, "certify", table, "--out", certificate], runs=1)
        row(
            f"`riskproof verify`, {columns:,} candidates",
            measure([*RISKPROOF, "verify", certificate]),
        )
    copy = shutil.copytree(PROJECT, folder / "project", ignore=shutil.ignore_patterns(".*"))
    row("cold `lake build`", measure([toolchain.folder / "lake", "build"], cwd=copy, runs=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
