"""What a race saves: `python benchmarks/racing.py [TABLE.csv]...`. Needs the `bench` extra.

On a benchmark, the table itself is raced on, and the cost is a share of the full run. A table that
you name has a row for each example and a column of scores from 0 to 1 for each candidate. Given
any, only they are measured.

For a population, rows are drawn with replacement from each table. A fixed design scores every
candidate, and stops at the first size that is enough, on a ladder of steps of 5%. No user could
know that size beforehand.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from measure import table
from numpy.typing import NDArray
from peers import bonferroni
from tightness import digits

import riskproof

RUNS = 21
POOL = 200_000
SEEDS = range(1000, 1041)
"""Of the races on a benchmark. The schedule was tuned on others."""


def sweep(risks: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Made-up models that find the same examples hard: their noises have correlation 0.7."""
    rng = np.random.default_rng(0)
    noise = 0.7**0.5 * rng.normal(size=(5000, 1)) + 0.3**0.5 * rng.normal(size=(5000, len(risks)))
    return noise.argsort(axis=0).argsort(axis=0) < risks * len(noise)


class Run(NamedTuple):
    share: float
    rounds: int
    is_wrong: bool
    seconds: float
    result: riskproof.Result | riskproof.BenchmarkResult


def on_benchmark(losses: NDArray[np.float64], gap: float, seed: int) -> Run:
    examples, candidates = losses.shape
    start, rounds = time.process_time(), 0
    contest = riskproof.Race(
        range(candidates), np.arange(examples), gap, losses=True, benchmark=True, seed=seed
    )
    while batches := contest.ask():
        rounds += 1
        for batch in batches:
            contest.tell(batch, losses[batch.examples, batch.candidate])
    result, risks = contest.result(), losses.mean(axis=0)
    assert float(result.excess_risk) <= gap
    is_wrong = risks[int(result.selected)] - risks.min() > gap + 1e-12
    seconds = time.process_time() - start
    return Run(result.evaluations / losses.size, rounds, is_wrong, seconds, result)


def kernel_seconds(run: Run) -> float:
    """The processor time that Lean takes to check a race, once the proofs are built."""
    riskproof.verify(run.result)
    before = os.times()
    riskproof.verify(run.result)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def benchmark_table(tables: dict[str, NDArray[np.float64]]) -> str:
    rows = []
    for name, losses in tables.items():
        near, exact = ([on_benchmark(losses, gap, seed) for seed in SEEDS] for gap in (0.01, 0))
        low, middle, high = 100 * np.quantile([run.share for run in near], [0.1, 0.5, 0.9])
        rows.append(
            [
                name,
                f"{losses.shape[1]} on {losses.shape[0]:,}",
                f"{middle:#.3g}% ({low:#.3g} to {high:#.3g})",
                f"{100 * median(run.share for run in exact):#.3g}%",
                median(run.rounds for run in near),
                f"{median(run.seconds for run in near):.2f} s",
                f"{kernel_seconds(near[0]):.1f} s",
                sum(run.is_wrong for run in near + exact),
            ]
        )
    heading = ["Table", "Full run", "Gap 0.01", "Gap 0", "Rounds", "Python", "Lean", "Wrong"]
    return table(heading, rows)


def script_gap(losses: NDArray[np.bool_]) -> float:
    lower, upper = bonferroni(errors := losses.sum(axis=0), len(losses))
    return upper[errors.argmin()] - np.delete(lower, errors.argmin()).min()


def certify_gap(losses: NDArray[np.bool_]) -> float:
    return float(riskproof.certify(losses, losses=True).excess_risk)


def fixed(
    gap_of: Callable[[NDArray[np.bool_]], float], losses: NDArray[np.bool_], gap: float
) -> int:
    size = 100
    while gap_of(losses[:size]) > gap:
        size += size // 20
        assert size <= len(losses)
    return size * losses.shape[1]


def race(losses: NDArray[np.generic], gap: float) -> riskproof.Result:
    examples, candidates = losses.shape
    return riskproof.race(
        lambda k, rows: losses[rows, k], range(candidates), np.arange(examples), gap, losses=True
    )


def compare(name: str, population: NDArray[np.bool_], gap: float) -> list[str]:
    runs = []
    for seed in range(RUNS):
        losses = np.random.default_rng(seed).choice(population, POOL)
        spent = race(losses, gap).evaluations
        runs.append([fixed(script_gap, losses, gap), fixed(certify_gap, losses, gap), spent])
    *others, spent = medians = list(map(median, zip(*runs, strict=True)))
    return [name, str(gap), *(f"{n:,}" for n in medians), *(f"{n / spent:.1f}" for n in others)]


def is_wrong(seed: int) -> bool:
    """Whether a race certifies one of three candidates that are just over 0.05 behind a fourth."""
    losses = np.random.default_rng(seed).random((4, 2000)) < [[0.2501]] * 3 + [[0.2]]
    result = riskproof.race(
        lambda k, rows: losses[k, rows], range(4), np.arange(2000), 0.05, losses=True, seed=seed
    )
    return result.selected != "3" and result.excess_risk < 0.0501


class Question:
    def __init__(self, number: int) -> None:
        self.text, self.answer = f"question {number}", number % 4


def checks(name: str, examples: object) -> list[str]:
    """The time of a race that ends at once, without a log and with one."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for log in None, f"{folder}/race.log":
            start = time.process_time()
            riskproof.race(lambda k, rows: [k] * len(rows), [0, 1], examples, losses=True, log=log)
            times.append(f"{time.process_time() - start:.1f} s")
    return [name, *times]


def main() -> None:
    own = {
        "`examples/digits.csv`": digits(),
        "Made up, risks 0.200 to 0.202": sweep(np.linspace(0.2, 0.202, 10)),
    }
    print(benchmark_table({name: losses.astype(float) for name, losses in own.items()}))
    print()
    rows = [
        compare("`examples/digits.csv`, 12 models", digits(), 0.005),
        compare("50 made-up models, risks 0.10 to 0.40", sweep(np.linspace(0.1, 0.4, 50)), 0.01),
        compare(
            "10 made-up models, risks 0.200 to 0.202", sweep(np.linspace(0.2, 0.202, 10)), 0.02
        ),
    ]
    heading = ["Data", "Gap", "Script", "`certify`", "Race", "Script / race", "`certify` / race"]
    print(table(heading, rows))
    print()
    for examples in 500, 5000:
        scores, start = np.random.default_rng(0).random((examples, 200)), time.process_time()
        spent, seconds = race(scores, 0).evaluations, time.process_time() - start
        print(f"A race of 200 candidates and {spent:,} results: {seconds:.1f} s.")
    print(f"Wrong in {sum(map(is_wrong, range(1000)))} of 1,000 races.")
    questions = list(map(Question, range(10**6)))
    rows = [
        checks("Short strings", [question.text for question in questions]),
        checks("Dicts of two fields", list(map(vars, questions))),
        checks("Rows of 20 floats", np.random.default_rng(0).random((10**6, 20))),
        checks("Plain objects with two attributes", questions),
    ]
    print()
    print(table(["Examples", "Copies", "Copies and the log's fingerprint"], rows))


if __name__ == "__main__":
    if paths := list(map(Path, sys.argv[1:])):
        given = {path.stem: 1 - np.loadtxt(path, delimiter=",", skiprows=1) for path in paths}
        print(benchmark_table(given))
    else:
        main()
