"""The evaluations that certify a gap: `python benchmarks/racing.py`. Needs the `bench` extra.

Rows are drawn with replacement from each table. A fixed design scores every candidate, and stops at
the first size that is enough, on a ladder of steps of 5%. No user could know that size beforehand.
"""

import tempfile
import time
from collections.abc import Callable
from statistics import median

import numpy as np
from measure import table
from numpy.typing import NDArray
from peers import bonferroni
from tightness import digits

import riskproof

RUNS = 21
POOL = 200_000


def sweep(risks: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Made-up models that find the same examples hard: their noises have correlation 0.7."""
    rng = np.random.default_rng(0)
    noise = 0.7**0.5 * rng.normal(size=(5000, 1)) + 0.3**0.5 * rng.normal(size=(5000, len(risks)))
    return noise.argsort(axis=0).argsort(axis=0) < risks * len(noise)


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


if __name__ == "__main__":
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
