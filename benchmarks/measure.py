"""Timing whole processes. A child's peak memory includes its parent's, so imports are light."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
RISKPROOF = [sys.executable, "-m", "riskproof"]
SHAPES = [(10_000, 50), (1_000_000, 100), (10_000, 10_000)]
QUESTIONS = [("compare", 2_000, 2), ("compare", 200_000, 50)]
QUESTIONS += [("rank", 2_000, 10), ("rank", 10_000, 100)]
RUNS = 5
ENOUGH_SECONDS = 6
"""A command that has taken this long in all is not run again."""

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} / {self.megabytes:,.0f}"


def once(command: Command, **options: Any) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8", **options
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{output}\nfailed: {' '.join(map(str, command))}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, megabytes, output)


def script(name: str, *arguments: object) -> Command:
    return [sys.executable, HERE / f"{name}.py", *arguments]


def sample(folder: Path, kind: str, rows: int, candidates: int, suffix: str = "csv") -> Path:
    """A table of `samples.py`, which is written unless the folder has it."""
    path = folder / f"{kind}-{rows}-{candidates}.{suffix}"
    if not path.exists():
        once(script("samples", kind, rows, candidates, path))
    return path


def side_by_side(*commands: Command, **options: Any) -> list[Cost]:
    """Medians. The commands take turns, so that a busy moment does not fall on one of them."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(RUNS):
        for command, earlier in zip(commands, costs, strict=True):
            if sum(cost.seconds for cost in earlier) < ENOUGH_SECONDS:
                earlier.append(once(command, **options))
    return [
        Cost(
            statistics.median(cost.seconds for cost in runs),
            statistics.median(cost.megabytes for cost in runs),
            runs[0].output,
        )
        for runs in costs
    ]


def fastest(peers: Sequence[Cost], ours: Cost, data: Path) -> Cost:
    """The peer to beat. All must have selected riskproof's candidate."""
    if len({re.search(r"model\d+", cost.output)[0] for cost in (ours, *peers)}) > 1:
        sys.exit(f"riskproof and its peers select different candidates in {data.name}")
    return min(peers, key=lambda cost: cost.seconds)


def ratio(first: Cost, second: Cost) -> str:
    return f"{first.seconds / second.seconds:.1f}"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
