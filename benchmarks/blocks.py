"""Blocks beside the usual approximations: `python benchmarks/blocks.py [SECTION]...`.

The sections are `widths`, `coverage` and `speed`. Needs the `bench` extra. The peers are DeLong's
interval for AUC, PPI++ for a human's score, and the normal interval for a mean over groups. None of
them guarantees anything at a finite size.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import norm, rankdata

import riskproof

Z = norm.ppf(0.975)
Array = NDArray[Any]
Interval = tuple[float, float]


class Sample(NamedTuple):
    """One candidate's results, how riskproof is to read them, and the peer's interval on them."""

    values: Array
    options: dict[str, Any]
    peer: Callable[[], Interval]

    def ours(self, *, verify: bool = False) -> Interval:
        winner = riskproof.certify({"score": self.values}, verify=verify, **self.options).winner
        return float(1 - winner.upper), float(1 - winner.lower)


def around(centre: float, variance: float) -> Interval:
    return centre - Z * variance**0.5, centre + Z * variance**0.5


def delong(scores: Array, positive: Array) -> Interval:
    ranks = rankdata(scores)
    above = (ranks[positive] - rankdata(scores[positive])) / (~positive).sum()
    below = (ranks[~positive] - rankdata(scores[~positive])) / positive.sum()
    return around(above.mean(), above.var(ddof=1) / len(above) + below.var(ddof=1) / len(below))


def ppi(judge: Array, human: Array) -> Interval:
    """PPI++: the weight of the judge is the one that makes the estimated variance least."""
    graded = ~np.isnan(human)
    truth, own, others = human[graded], judge[graded], judge[~graded]
    weight = np.cov(truth, own)[0, 1] / ((1 + len(own) / len(others)) * judge.var(ddof=1))
    weight = min(max(weight, 0), 1)
    residuals = truth - weight * own
    variance = residuals.var() / len(own) + weight**2 * others.var() / len(others)
    return around(residuals.mean() + weight * others.mean(), variance)


def normal(values: Array, group: Array) -> Interval:
    sizes = np.bincount(group)
    means = np.bincount(group, values) / sizes
    return around(means.mean(), (means * (1 - means) / sizes).sum() / len(sizes) ** 2)


def of_scores(scores: Array, positive: Array) -> Sample:
    return Sample(scores, {"label": positive, "metric": "auc"}, partial(delong, scores, positive))


def of_grades(judge: Array, human: Array) -> Sample:
    return Sample(judge, {"human": human, "scores": True}, partial(ppi, judge, human))


def scored(seed: int, sizes: tuple[int, int], auc: float, *, in_order: bool = False) -> Sample:
    positive = np.repeat([True, False], sizes)
    scores = np.random.default_rng(seed).normal(positive * 2**0.5 * norm.ppf(auc))
    order = scores.argsort() if in_order else slice(None)
    return of_scores(scores[order], positive[order])


def tied(seed: int) -> Sample:
    """Three scores, with a true AUC of 0.76."""
    random, chances = np.random.default_rng(seed), ([0.1, 0.3, 0.6], [0.5, 0.3, 0.2])
    scores = np.concatenate([random.choice([0.1, 0.5, 0.9], 200, p=p) for p in chances])
    return of_scores(scores, np.repeat([True, False], 200))


def graded(seed: int, humans: int, rows: int, truth: float, passes: tuple[float, float]) -> Sample:
    """The judge passes wrong answers and right ones with these chances."""
    random = np.random.default_rng(seed)
    right = random.random(rows) < truth
    judge = random.random(rows) < np.take(passes, right)
    return of_grades(judge * 1.0, np.where(np.arange(rows) < humans, right, np.nan))


def grouped(
    seed: int, sizes: tuple[int, ...], rates: tuple[float, ...], *, in_order: bool = False
) -> Sample:
    group = np.repeat(np.arange(len(sizes)), sizes)
    right = np.random.default_rng(seed).random(len(group)) < np.take(rates, group)
    order = right.argsort() if in_order else slice(None)
    return Sample(right[order], {"by": group[order], "scores": True}, partial(normal, right, group))


GOOD, LENIENT, USELESS = (0.18, 0.87), (0.3, 0.98), (0.5, 0.5)
WIDTHS: dict[str, Callable[[int], Sample]] = {
    "AUC 0.90, 2,000 of each class": partial(scored, sizes=(2000, 2000), auc=0.9),
    "AUC 0.92, 250 positives in 6,187": partial(scored, sizes=(250, 5937), auc=0.92),
    "AUC 0.90, 30,000 of each class": partial(scored, sizes=(30_000, 30_000), auc=0.9),
    "150 graded of 1,500": partial(graded, humans=150, rows=1500, truth=0.7, passes=GOOD),
    "400 graded of 4,000": partial(graded, humans=400, rows=4000, truth=0.7, passes=GOOD),
    "Groups of 1,000, 80% and 80%": partial(grouped, sizes=(1000, 1000), rates=(0.8, 0.8)),
    "Groups of 1,000, 95% and 5%": partial(grouped, sizes=(1000, 1000), rates=(0.95, 0.05)),
    "Groups of 300 and 2,700, 75% and 97%": partial(grouped, sizes=(300, 2700), rates=(0.75, 0.97)),
}
COVERED: dict[str, tuple[Callable[[int], Sample], float]] = {
    "A lenient judge": (partial(graded, humans=100, rows=1000, truth=0.56, passes=LENIENT), 0.56),
    "A useless judge": (partial(graded, humans=100, rows=1000, truth=0.56, passes=USELESS), 0.56),
    "30 graded, 95% right": (partial(graded, humans=30, rows=1000, truth=0.95, passes=GOOD), 0.95),
    "Tied scores": (tied, 0.76),
    "A class of five": (partial(scored, sizes=(5, 500), auc=0.85), 0.85),
    "Scores in random order": (partial(scored, sizes=(75, 75), auc=0.7), 0.7),
    "The same, sorted": (partial(scored, sizes=(75, 75), auc=0.7, in_order=True), 0.7),
    "Groups in random order": (partial(grouped, sizes=(130, 195), rates=(0.9, 0.6)), 0.75),
    "The same, sorted by result": (
        partial(grouped, sizes=(130, 195), rates=(0.9, 0.6), in_order=True),
        0.75,
    ),
}
TIMED: dict[str, Callable[[int], Sample]] = {
    "AUC": lambda rows: scored(0, (rows // 2, rows // 2), 0.9),
    "A tenth graded": lambda rows: graded(0, rows // 10, rows, 0.7, GOOD),
    "Two groups": lambda rows: grouped(0, (rows // 4, 3 * rows // 4), (0.8, 0.9)),
}


def widths(runs: int = 20) -> None:
    print("| Sample | Width, in points | Peer's | Ratio |\n|---|---|---|---|")
    for name, draw in WIDTHS.items():
        samples = [draw(seed) for seed in range(runs)]
        ours, peer = 100 * np.diff([(each.ours(), each.peer()) for each in samples]).mean(axis=0)
        print(f"| {name} | {ours[0]:.2f} | {peer[0]:.2f} | {ours[0] / peer[0]:.2f} |")


def coverage(runs: int = 400) -> None:
    print("| Sample | Covered | Peer's |\n|---|---|---|")
    for name, (draw, truth) in COVERED.items():
        ends = np.array([(each.ours(), each.peer()) for each in map(draw, range(runs))])
        ours, peer = ((ends[..., 0] <= truth) & (truth <= ends[..., 1])).mean(axis=0)
        print(f"| {name} | {ours:.1%} | {peer:.1%} |")


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """The least of three runs."""
    times = []
    for _ in range(3):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def speed() -> None:
    print("| Work | Rows | CPU seconds | Peer's | With the kernel, in wall seconds |")
    print("|---|---|---|---|---|")
    for name, draw in TIMED.items():
        for rows in (4_000, 1_000_000):
            sample = draw(rows)
            proved = seconds(partial(sample.ours, verify=True), time.perf_counter)
            ours, peer = seconds(sample.ours), seconds(sample.peer)
            print(f"| {name} | {rows:,} | {ours:.3f} | {peer:.4f} | {proved:.1f} |")


if __name__ == "__main__":
    SECTIONS = {section.__name__: section for section in (widths, coverage, speed)}
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
        print()
