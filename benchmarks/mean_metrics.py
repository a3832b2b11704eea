"""The Brier score and pass@K beside a script: `python benchmarks/mean_metrics.py`.

Prints a Markdown table, as `in_memory.py` does. The scripts give Student's intervals, which are
approximate, with Bonferroni's correction, and compare no candidates.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from in_memory import Case, row
from measure import table
from scipy import special, stats

import riskproof

CANDIDATES, ATTEMPTS, K = 10, 10, 5


def intervals(values: Any) -> object:
    """`values` has a row for each example, and a column for each candidate."""
    level = 1 - 0.05 / values.shape[1]
    return stats.t.interval(level, len(values) - 1, values.mean(), values.sem())


def brier_peer(frame: Any) -> object:
    return intervals(frame.drop(columns="label").sub(frame["label"], axis=0) ** 2)


def pass_peer(frame: Any) -> object:
    counts = frame.groupby(["id", "model"])["passed"].agg(["size", "sum"])
    failing = special.comb(counts["size"] - counts["sum"], K) / special.comb(counts["size"], K)
    return intervals(1 - pd.Series(failing, counts.index).unstack())


def cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for examples in (2_000, 1_000_000):
        frame = pd.DataFrame(rng.random((examples, CANDIDATES))).add_prefix("model ")
        frame["label"] = rng.random(examples) < frame["model 0"]
        ours = partial(riskproof.certify, frame, metric="brier")
        yield f"Brier score, {examples:,} x {CANDIDATES}", ours, partial(brier_peer, frame)
    for examples in (200, 20_000):
        levels = [[f"model {k}" for k in range(CANDIDATES)], range(examples), range(ATTEMPTS)]
        index = pd.MultiIndex.from_product(levels, names=["model", "id", "attempt"])
        frame = index.to_frame(index=False).assign(passed=rng.random(len(index)) < 0.2)
        ours = partial(riskproof.certify, frame, repeats=f"pass@{K}")
        yield (
            f"pass@{K} of {ATTEMPTS}, {examples:,} x {CANDIDATES}",
            ours,
            partial(pass_peer, frame),
        )


if __name__ == "__main__":
    heading = ["Data", "riskproof, ms / MB", "Peer, ms", "Speed-up"]
    print(table(heading, [row(*case) for case in cases()]))
