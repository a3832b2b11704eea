"""The scripts that riskproof replaces: `python benchmarks/peers.py SCRIPT KIND PATH`.

`polars` and `pandas` print the best candidate and intervals; `compare` and `rank` run paired
t-tests. All make a Bonferroni correction, and none checks its input. Imports are inside the
functions, so each pays only for its own.
"""

import sys
from typing import Any


def bonferroni(errors: Any, examples: int) -> Any:
    """Clopper-Pearson intervals."""
    from statsmodels.stats.proportion import proportion_confint

    return proportion_confint(errors, examples, alpha=0.05 / len(errors), method="beta")


def report_errors(names: list[str], errors: list[int], examples: int) -> None:
    print(names[errors.index(min(errors))], bonferroni(errors, examples))


def report_means(names: list[str], means: Any, deviations: Any, examples: int) -> None:
    """Student's intervals, which are only approximate."""
    from scipy.stats import t

    level = 1 - 0.05 / len(names)
    print(names[means.argmax()], t.interval(level, examples - 1, means, deviations / examples**0.5))


def polars(kind: str, path: str) -> None:
    import polars as pl

    table = pl.scan_csv(path) if path.endswith(".csv") else pl.scan_parquet(path)
    if kind == "long":
        query = table.group_by("model").agg(pl.len(), errors=(1 - pl.col("correct")).sum())
        found = query.collect(engine="streaming")
        report_errors(found["model"].to_list(), found["errors"].to_list(), found["len"][0])
    elif kind == "scores":
        query = table.select(pl.len(), pl.all().mean(), pl.all().std().name.suffix("_std"))
        found = query.collect(engine="streaming")
        means, deviations = found.to_numpy()[0, 1:].reshape(2, -1)
        report_means(found.columns[1 : len(means) + 1], means, deviations, found["len"][0])
    else:
        wrong = pl.exclude("id", "label").ne_missing(pl.col("label"))
        found = table.select(pl.len(), wrong.sum()).collect(engine="streaming")
        examples, *errors = found.row(0)
        report_errors(found.columns[1:], errors, examples)


def pandas(kind: str, path: str) -> None:
    import pandas as pd

    table = pd.read_csv(path) if path.endswith(".csv") else pd.read_parquet(path)
    if kind == "long":
        found = table.groupby("model")["correct"].agg(["size", "sum"])
        errors = found["size"] - found["sum"]
        report_errors(list(errors.index), errors.to_list(), found["size"].iloc[0])
    elif kind == "scores":
        report_means(list(table), table.mean().to_numpy(), table.std().to_numpy(), len(table))
    else:
        errors = pandas_errors(table)
        report_errors(list(errors.index), errors.to_list(), len(table))


def pandas_errors(table: Any) -> Any:
    return table.drop(columns=["id", "label"], errors="ignore").ne(table["label"], axis=0).sum()


def score_columns(kind: str, path: str) -> Any:
    import pandas as pd

    table = pd.read_csv(path)
    if kind != "scores":
        table = table.drop(columns="label").eq(table["label"], axis=0)
    return table.to_numpy(float)


def compare(kind: str, path: str) -> None:
    """Each candidate's gain over the first."""
    from scipy.stats import ttest_rel

    scores = score_columns(kind, path)
    level = 1 - 0.05 / (scores.shape[1] - 1)
    print(ttest_rel(scores[:, 1:], scores[:, :1]).confidence_interval(level))


def rank(kind: str, path: str) -> None:
    """The number of pairs that differ."""
    from scipy.stats import ttest_rel

    scores = score_columns(kind, path)
    count = scores.shape[1]
    tests = (ttest_rel(scores[:, k + 1 :], scores[:, k : k + 1]) for k in range(count - 1))
    print(sum((test.pvalue < 0.1 / (count * (count - 1))).sum() for test in tests))


if __name__ == "__main__":
    scripts = {script.__name__: script for script in (polars, pandas, compare, rank)}
    scripts[sys.argv[1]](*sys.argv[2:])
