"""The wall time of a race beside that of a full run: `python benchmarks/race_time.py`.

An evaluation sleeps for 50 ms, and 64 run at a time. Needs the `bench` extra.
"""

import asyncio
import math
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import Any

import numpy as np
from measure import table
from numpy.typing import NDArray
from racing import sweep
from tightness import digits

import riskproof

SECONDS = 0.05
AT_ONCE = 64

Table = NDArray[np.bool_]
Evaluate = Callable[[int, NDArray[np.int64]], Table]


def full_run(losses: Table) -> float:
    """The seconds that it takes to evaluate everything, with no worker ever idle."""
    start = time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        pool.map(time.sleep, [SECONDS] * losses.size)
    return time.perf_counter() - start


def in_threads(look_up: Evaluate, *entries: Any, **options: Any) -> Any:
    """Each of 64 threads goes through its batch one example at a time."""

    def evaluate(candidate: int, rows: NDArray[np.int64]) -> Table:
        time.sleep(SECONDS * len(rows))
        return look_up(candidate, rows)

    return riskproof.race(evaluate, *entries, workers=AT_ONCE, **options)


def in_tasks(look_up: Evaluate, *entries: Any, **options: Any) -> Any:
    """The same, with `arace`."""

    async def evaluate(candidate: int, rows: NDArray[np.int64]) -> Table:
        await asyncio.sleep(SECONDS * len(rows))
        return look_up(candidate, rows)

    return asyncio.run(riskproof.arace(evaluate, *entries, workers=AT_ONCE, **options))


def in_batches(look_up: Evaluate, *entries: Any, **options: Any) -> Any:
    """One call at a time, which evaluates 64 of its examples at once."""

    def evaluate(candidate: int, rows: NDArray[np.int64]) -> Table:
        time.sleep(SECONDS * math.ceil(len(rows) / AT_ONCE))
        return look_up(candidate, rows)

    return riskproof.race(evaluate, *entries, min_batch=AT_ONCE, batch=AT_ONCE, **options)


def timed(run: Callable[..., Any], losses: Table, full: float, **options: Any) -> str:
    """A race's share of the evaluations and of the full run's time, and its median call."""
    sizes = []

    def look_up(candidate: int, rows: NDArray[np.int64]) -> Table:
        sizes.append(len(rows))
        return losses[rows, candidate]

    start = time.perf_counter()
    run(look_up, range(losses.shape[1]), np.arange(len(losses)), losses=True, **options)
    seconds = time.perf_counter() - start
    return f"{sum(sizes) / losses.size:.0%} in {seconds / full:.0%}, calls of {median(sizes):.0f}"


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # that a gap is out of reach
    tables = {
        "`examples/digits.csv`, 12 models": digits(),
        "15 made-up prompts on 400 examples": sweep(np.linspace(0.15, 0.3, 15))[:400],
        "4 made-up models on 1,000 examples": sweep(np.array([0.2, 0.21, 0.25, 0.3]))[:1000],
    }
    rows = []
    for name, losses in tables.items():
        full = full_run(losses)
        for sort, benchmark in ("population", False), ("benchmark", True):
            runs = in_threads, in_tasks, in_batches
            cells = [timed(run, losses, full, benchmark=benchmark) for run in runs]
            rows.append([name, f"{full:.1f} s", sort, *cells])
    print("A race's share of the evaluations, in its share of the full run's time, at gap 0.01:\n")
    print(table(["Data", "Full run", "Race", "`workers=64`", "`arace`", "`min_batch=64`"], rows))
