"""`gate` beside a SciPy script, and how often it errs: `python benchmarks/gates.py [speed|errors]`.

Needs the `bench` extra. All the data is simulated.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import gate_peer
import numpy as np
import polars as pl
from measure import once, ratio, side_by_side, table

import riskproof

REQUIRE = ["correct >= baseline - 0.02", "refused <= 2%", "p95(latency) <= 4"]
SHAPES = [(800, 2, "csv"), (10_000, 20, "csv"), (1_000_000, 2, "csv"), (200_000, 20, "parquet")]
"""The examples, the models with the baseline, and the format."""
RUNS = 1000
SIZE = 400
Random = np.random.Generator


def results(examples: int, models: int) -> pl.DataFrame:
    """A long table of models that are all as good as each other."""
    random = np.random.default_rng(0)
    difficulty, rows = random.random(examples), examples * models
    names = ["prod", *(f"model{k}" for k in range(1, models))]
    return pl.DataFrame(
        {
            "model": np.repeat(names, examples),
            "id": np.tile(np.arange(examples), models),
            "correct": 1 * (np.tile(difficulty, models) + random.normal(0, 0.05, rows) < 0.8),
            "refused": 1 * (random.random(rows) < 0.005),
            "latency": random.gamma(3, 0.5, rows).round(3),
        }
    )


def seconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times)


def speed(folder: Path, examples: int, models: int, suffix: str) -> list[str]:
    frame, path = results(examples, models), folder / f"results.{suffix}"
    getattr(frame, f"write_{suffix}")(path)
    command = [sys.executable, "-m", "riskproof", "gate", path, "--baseline", "prod"]
    command += [f"--require={each}" for each in REQUIRE] + ["--allow-undecided"]
    ours, peer = side_by_side(command, [sys.executable, gate_peer.__file__, path])
    in_memory = seconds(lambda: riskproof.gate(frame, require=REQUIRE, baseline="prod"))
    return [
        f"{examples:,} x {models}, {suffix}",
        *(str(ours), str(peer), ratio(peer, ours)),
        *(f"{in_memory:.3f}", f"{seconds(lambda: gate_peer.gate(frame)):.3f}"),
        f"{once([*command, '--verify']).seconds - ours.seconds:.1f}",
    ]


def verdict(require: list[str], columns: dict[str, Any], **options: Any) -> str:
    size = len(next(iter(columns.values())))
    return riskproof.gate({"id": np.arange(size), **columns}, require=require, **options).verdict


def coins(random: Random, chance: float, size: int = SIZE) -> Any:
    return 1 * (random.random(size) < chance)


def one_of_three(random: Random) -> bool:
    columns = {"a": coins(random, 0.1001), "b": coins(random, 0.01), "c": coins(random, 0.01)}
    return verdict([f"{name} <= 0.1" for name in columns], columns) == "passed"


def all_just_met(random: Random) -> bool:
    columns = {name: coins(random, 0.1) for name in "abc"}
    return verdict([f"{name} <= 0.1" for name in columns], columns) == "failed"


def margin(random: Random) -> bool:
    change = random.choice([1, 0, -1], SIZE, p=[0.03995, 0.9, 0.06005])
    columns = {"old": 1 * (change <= 0), "new": 1 * (change >= 0)}
    return verdict(["score >= baseline - 0.02"], columns, baseline="old") == "passed"


def quantile(random: Random) -> bool:
    return verdict(["p95(latency) <= 0.9499"], {"latency": random.random(SIZE)}) == "passed"


def precision(random: Random) -> bool:
    flagged = coins(random, 0.3)
    columns = {"label": flagged * coins(random, 0.8999), "forest": flagged}
    return verdict(["precision >= 0.9"], columns) == "passed"


def one_group(random: Random) -> bool:
    refused = np.concatenate([coins(random, 0.1001), coins(random, 0.01)])
    columns = {"refused": refused, "language": np.repeat(["en", "fr"], SIZE)}
    return verdict(["refused <= 0.1"], columns, by="language") == "passed"


def clusters(random: Random) -> bool:
    columns = {"refused": np.repeat(coins(random, 0.1001), 3), "user": np.arange(3 * SIZE) // 3}
    return verdict(["refused <= 0.1"], columns, cluster="user") == "passed"


def four_looks(random: Random) -> bool:
    refused = coins(random, 0.1001, 4 * SIZE)
    looks = ({"refused": refused[: look * SIZE]} for look in range(1, 5))
    return any(verdict(["refused <= 0.1"], look, anytime=True) == "passed" for look in looks)


BOUNDARIES = {
    "One of three requirements is just unmet, and it passes": one_of_three,
    "All three are just met, and it fails": all_just_met,
    "Just over 2 points worse than the baseline, and it passes": margin,
    "The 95th percentile is just too high, and it passes": quantile,
    "Precision is just too low, and it passes": precision,
    "One of two groups just misses, and it passes": one_group,
    "Clusters of three copies just miss, and it passes": clusters,
    "It just misses, and passes at one of four looks with `--anytime`": four_looks,
}


def wrong(trial: Callable[[Random], bool]) -> str:
    random = np.random.default_rng(0)
    return f"{np.mean([trial(random) for _ in range(RUNS)]):.1%}"


if __name__ == "__main__":
    parts = sys.argv[1:] or ["speed", "errors"]
    if "speed" in parts:
        heading = ["Examples x models", "`gate`, s / MB", "Script, s / MB", "Times as fast"]
        heading += ["`gate` on a frame, s", "Script on a frame, s", "`--verify` adds, s"]
        with tempfile.TemporaryDirectory() as folder:
            print(table(heading, [speed(Path(folder), *shape) for shape in SHAPES]), flush=True)
    if "errors" in parts:
        rows = [(case, wrong(trial)) for case, trial in BOUNDARIES.items()]
        print(table(["Wrong verdict", f"Share of {RUNS:,} samples"], rows))
