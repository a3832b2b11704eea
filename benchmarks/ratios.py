"""Precision, recall and F1 beside the bootstrap: `python benchmarks/ratios.py [SECTION]...`.

The sections are `widths`, `coverage`, `speed` in memory, and the time of the `kernel`.
"""

import itertools
import sys
import time
from functools import partial
from typing import Any

import numpy as np
from in_memory import row
from measure import table
from scipy import stats

import riskproof

RESAMPLES = 2_000
SAMPLES = 10
DRAWS = 300
OUTCOMES = np.array(list(itertools.product([0, 1], repeat=3))).T
"""Each label with two predictions."""
LAW = np.array([0.870, 0.012, 0.012, 0.006, 0.012, 0.010, 0.014, 0.064])
"""Of those outcomes. A tenth of the labels are positive."""


def classifiers(rows: int, positive: float, noises: Any, seed: int = 0) -> tuple[Any, Any]:
    """Predictions of classifiers that share most of their mistakes, and the labels."""
    rng = np.random.default_rng(seed)
    labels = (rng.random(rows) < positive).astype(np.int8)
    shared = 2.6 * labels + rng.normal(0, 0.8, rows)
    scores = (shared + rng.normal(0, noise, rows) for noise in noises)
    return {f"m{k}": (each > 1.9).astype(np.int8) for k, each in enumerate(scores)}, labels


def f1_gain(counts: Any) -> Any:
    """The second's F1 score less the first's, from counts of the eight outcomes."""

    def f1(cells: Any) -> Any:
        hits = 2 * cells[..., 1, 1]
        return hits / np.maximum(hits + cells[..., 0, 1] + cells[..., 1, 0], 1e-300)

    cube = np.reshape(counts, (*np.shape(counts)[:-1], 2, 2, 2))
    return f1(cube.sum(axis=-2)) - f1(cube.sum(axis=-1))


def bootstrap(first: Any, second: Any, labels: Any) -> Any:
    """The percentile interval. Resampling the eight counts is far quicker than resampling rows."""
    shares = np.bincount(4 * labels + 2 * first + second, minlength=8) / len(labels)
    drawn = np.random.default_rng(0).multinomial(len(labels), shares, RESAMPLES)
    return np.quantile(f1_gain(drawn), [0.025, 0.975])


def gain(first: Any, second: Any, labels: Any) -> tuple[float, float]:
    models = {"old": first, "new": second}
    [new] = riskproof.compare(models, label=labels, metric="f1", baseline="old").candidates
    return float(new.gain_lower), float(new.gain_upper)


def widths() -> str:
    rows = []
    for size, positive in (1_000, 0.1), (3_000, 0.1), (30_000, 0.1), (3_000, 0.5):
        found = []
        for seed in range(SAMPLES):
            models, labels = classifiers(size, positive, (0.45, 0.6), seed)
            found.append([np.ptp(way(*models.values(), labels)) for way in (gain, bootstrap)])
        ours, peers = 100 * np.mean(found, axis=0)
        sample = f"{size:,} rows, {positive:.0%} positive"
        rows.append([sample, f"{ours:.2f}", f"{peers:.2f}", f"{ours / peers:.2f}"])
    return table(["Difference of F1 scores", "Width, in points", "Bootstrap's", "Ratio"], rows)


def coverage() -> str:
    rng, truth, rows = np.random.default_rng(0), f1_gain(LAW), []
    for size in 100, 1_000:
        covered = np.zeros(2)
        for _ in range(DRAWS):
            labels, first, second = OUTCOMES[:, rng.choice(8, size, p=LAW)]
            intervals = (way(first, second, labels) for way in (gain, bootstrap))
            covered += [low <= truth <= high for low, high in intervals]
        rows.append([f"{size:,} rows", *(f"{each / DRAWS:.1%}" for each in covered)])
    return table(["Difference of F1 scores", "Covered", "Bootstrap's"], rows)


def precisions(models: Any, labels: Any) -> object:
    """Clopper and Pearson's intervals, with Bonferroni's correction. It compares no candidates."""
    level = 1 - 0.05 / len(models)
    counts = ((int(labels[each == 1].sum()), int(each.sum())) for each in models.values())
    return [stats.binomtest(*each).proportion_ci(level) for each in counts]


def speed() -> str:
    rows = []
    for size in 3_000, 1_000_000:
        models, labels = classifiers(size, 0.1, np.linspace(0.3, 2, 20))
        ours = partial(riskproof.certify, models, label=labels, metric="precision")
        rows.append(row(f"precision, {size:,} x 20", ours, partial(precisions, models, labels)))
        pair = models["m0"], models["m1"], labels
        rows.append(row(f"F1 of two, {size:,}", partial(gain, *pair), partial(bootstrap, *pair)))
    return table(["Data", "riskproof, ms / MB", "Peer, ms", "Speed-up"], rows)


def kernel() -> str:
    verbs = riskproof.certify, partial(riskproof.compare, baseline="m1"), riskproof.rank
    riskproof.bound(examples=10, errors=1, verify=True)
    rows = []
    for spread, noises in ("close", (0.45, 0.75)), ("spread out", (0.3, 2.3)):
        models, labels = classifiers(3_000, 0.1, np.linspace(*noises, 100))
        for metric in "recall", "f1":
            seconds = []
            for verb in verbs:
                result = verb(models, label=labels, metric=metric)
                start = time.perf_counter()
                riskproof.verify(result)
                seconds.append(f"{time.perf_counter() - start:.1f}")
            rows.append([f"{metric}, 100 {spread} candidates", *seconds])
    return table(["Seconds to verify", "`certify`", "`compare`", "`rank`"], rows)


if __name__ == "__main__":
    SECTIONS = {section.__name__: section for section in (widths, coverage, speed, kernel)}
    for name in sys.argv[1:] or SECTIONS:
        print(SECTIONS[name](), end="\n\n", flush=True)
