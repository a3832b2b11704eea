"""The script that `gate` replaces: `python benchmarks/gate_peer.py PATH`.

It makes a one-sided paired t-test and two exact binomial tests for each candidate, with a
Bonferroni correction for the candidates. It does not check its input.
"""

import sys

import polars as pl
from scipy import stats


def gate(table: pl.DataFrame) -> dict[str, bool]:
    """Whether each candidate passes."""
    models = table.sort("id").partition_by("model", as_dict=True)
    baseline = models.pop(("prod",))["correct"].to_numpy()
    passed = {}
    for (name,), own in models.items():
        counts = (own["refused"].sum(), 0.02), ((own["latency"] > 4).sum(), 0.05)
        tests = [stats.binomtest(k, len(own), share, alternative="less") for k, share in counts]
        correct = own["correct"].to_numpy()
        tests.append(stats.ttest_rel(correct, baseline - 0.02, alternative="greater"))
        passed[name] = all(test.pvalue <= 0.05 / len(models) for test in tests)
    return passed


if __name__ == "__main__":
    path = sys.argv[1]
    print(gate(pl.read_csv(path) if path.endswith(".csv") else pl.read_parquet(path)))
