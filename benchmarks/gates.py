"""`gate` beside a SciPy script, and how often it errs: `python benchmarks/gates.py [speed|errors]`.

Needs the `bench` extra. All the data is simulated.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import gate_peer
import numpy as np
from measure import once, ratio, side_by_side, table
from samples import release

import riskproof

REQUIRE = ["correct >= baseline - 0.02", "refused <= 2%", "p95(latency) <= 4"]
SHAPES = [(800, 2, "csv"), (10_000, 20, "csv"), (1_000_000, 2, "csv"), (200_000, 20, "parquet")]
"""The examples, the models with the baseline, and the format."""
RUNS = 4000
SIZE = 400
Random = np.random.Generator


def seconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times)


def speed(folder: Path, examples: int, models: int, suffix: str) -> list[str]:
    frame, path = release(examples, models), folder / f"results.{suffix}"
    getattr(frame, f"write_{suffix}")(path)
    command = [sys.executable, "-m", "riskproof", "gate", path, "--baseline", "prod"]
    command += [f"--require={each}" for each in REQUIRE] + ["--allow-undecided"]
    ours, peer = side_by_side(command, [sys.executable, gate_peer.__file__, path])
    in_memory = seconds(lambda: riskproof.gate(frame, require=REQUIRE, baseline="prod"))
    return [
        f"{examples:,} x {models}, {suffix}",
        *(f"{ours.seconds:.2f}", f"{peer.seconds:.2f}", ratio(peer, ours)),
        *(f"{in_memory:.3f}", f"{seconds(lambda: gate_peer.gate(frame)):.3f}"),
        f"{once([*command, '--verify']).seconds - ours.seconds:.1f}",
    ]


def verdict(require: list[str], columns: dict[str, Any], **options: Any) -> str:
    size = len(next(iter(columns.values())))
    return riskproof.gate({"id": np.arange(size), **columns}, require=require, **options).verdict


def ones(count: int, size: int = SIZE) -> Any:
    """So many ones among zeros. A verdict depends only on counts, so each is worked out once."""
    return 1 * (np.random.default_rng(0).permutation(size) < count)


@cache
def rates(*counts: int, size: int = SIZE, anytime: bool = False) -> str:
    columns = {f"fault_{k}": ones(count, size) for k, count in enumerate(counts)}
    return verdict([f"{name} <= 0.1" for name in columns], columns, anytime=anytime)


@cache
def margin(gains: int, losses: int) -> str:
    columns = {"old": 1 - ones(gains), "new": 1 - ones(gains + losses) + ones(gains)}
    return verdict(["score >= baseline - 0.02"], columns, baseline="old")


@cache
def quantile(slow: int) -> str:
    return verdict(["p95(latency) <= 4"], {"latency": 1 + 9 * ones(slow)})


@cache
def precision(hits: int, misses: int) -> str:
    return verdict(["precision >= 0.9"], {"label": ones(hits), "forest": ones(hits + misses)})


@cache
def groups(*counts: int) -> str:
    refused = np.concatenate([ones(count) for count in counts])
    columns = {"refused": refused, "language": np.repeat(["en", "fr"], SIZE)}
    return verdict(["refused <= 0.1"], columns, by="language")


@cache
def clusters(count: int) -> str:
    columns = {"refused": np.repeat(ones(count), 3), "user": np.arange(3 * SIZE) // 3}
    return verdict(["refused <= 0.1"], columns, cluster="user")


def four_looks(random: Random) -> bool:
    counts = enumerate(random.binomial(SIZE, 0.1001, 4).cumsum(), 1)
    return any(rates(count, size=look * SIZE, anytime=True) == "passed" for look, count in counts)


BOUNDARIES: dict[str, Callable[[Random], bool]] = {
    "One of three requirements is just unmet, and it passes": lambda random: (
        rates(*random.binomial(SIZE, [0.1001, 0.001, 0.001])) == "passed"
    ),
    "Both of two are just met, and it fails": lambda random: (
        rates(*random.binomial(SIZE, [0.1, 0.1])) == "failed"
    ),
    "It is just over 2 points worse than the baseline, and passes": lambda random: (
        margin(*random.multinomial(SIZE, [0.03995, 0.06005, 0.9])[:2]) == "passed"
    ),
    "Its 95th percentile is just too high, and it passes": lambda random: (
        quantile(random.binomial(SIZE, 0.0501)) == "passed"
    ),
    "Its precision is just too low, and it passes": lambda random: (
        precision(*random.multinomial(SIZE, [0.26997, 0.03003, 0.7])[:2]) == "passed"
    ),
    "One of two groups just misses, and it passes": lambda random: (
        groups(*random.binomial(SIZE, [0.1001, 0.001])) == "passed"
    ),
    "Clusters of three copies just miss, and it passes": lambda random: (
        clusters(random.binomial(SIZE, 0.1001)) == "passed"
    ),
    "It just misses, and passes at one of four looks with `--anytime`": four_looks,
}


def wrong(trial: Callable[[Random], bool]) -> str:
    random = np.random.default_rng(0)
    return f"{np.mean([trial(random) for _ in range(RUNS)]):.1%}"


if __name__ == "__main__":
    parts = sys.argv[1:] or ["speed", "errors"]
    if "speed" in parts:
        heading = ["Examples x models", "`gate`, s", "Script, s", "Times as fast"]
        heading += ["`gate` on a frame, s", "Script on a frame, s", "`--verify` adds, s"]
        with tempfile.TemporaryDirectory() as folder:
            print(table(heading, [speed(Path(folder), *shape) for shape in SHAPES]), flush=True)
    if "errors" in parts:
        rows = [(case, wrong(trial)) for case, trial in BOUNDARIES.items()]
        print(table(["Wrong verdict", f"Share of {RUNS:,} samples"], rows))
