"""The jobs that `run.py` starts, each in a process of its own: data makers and the peer scripts.

Imports are inside the functions, so that each job pays only for its own.
"""

import sys
from typing import Any

WORDS = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]


def predictions(rows: int, columns: int) -> tuple[Any, Any]:
    """Ten classes, and candidates whose error rates run from 5% to 30%."""
    import numpy as np

    random = np.random.default_rng(0)
    labels = random.integers(0, 10, rows, dtype=np.int8)
    rates = np.linspace(0.05, 0.3, columns)
    guesses = [np.where(random.random(rows) < rate, (labels + 1) % 10, labels) for rate in rates]
    return labels, np.column_stack(guesses)


def write(path: str, rows: str, columns: str, kind: str) -> None:
    import polars as pl

    labels, guesses = predictions(int(rows), int(columns))
    table = {"label": labels} | {f"model{k}": guess for k, guess in enumerate(guesses.T)}
    words = pl.Series(WORDS, dtype=pl.Enum(WORDS))
    pl.DataFrame(
        {name: words.gather(c) if kind == "words" else c for name, c in table.items()}
    ).write_csv(path)


def bonferroni(errors: Any, examples: int) -> Any:
    """What a user would write: Clopper-Pearson intervals with a hand-made correction."""
    from statsmodels.stats.proportion import proportion_confint

    return proportion_confint(errors, examples, alpha=0.05 / len(errors), method="beta")


def polars(path: str) -> None:
    import polars as pl

    query = pl.scan_csv(path).select(pl.len(), (pl.exclude("label") != pl.col("label")).sum())
    examples, *errors = query.collect(engine="streaming").row(0)
    print(bonferroni(errors, examples))


def pandas(path: str) -> None:
    import pandas as pd

    table = pd.read_csv(path)
    labels = table.pop("label").to_numpy()
    print(bonferroni((table.to_numpy() != labels[:, None]).sum(axis=0), len(table)))


def arrays(rows: str, columns: str) -> None:
    """Print the median seconds of riskproof and of NumPy, after a run that does the imports."""
    import statistics
    import timeit

    import riskproof

    labels, guesses = predictions(int(rows), int(columns))
    for job in (
        lambda: riskproof.certify(guesses, label=labels),
        lambda: bonferroni((guesses != labels[:, None]).sum(axis=0), len(labels)),
    ):
        print(f"{statistics.median(timeit.repeat(job, number=1, repeat=4)[1:]):.4f}")


if __name__ == "__main__":
    jobs = {"write": write, "polars": polars, "pandas": pandas, "arrays": arrays}
    jobs[sys.argv[1]](*sys.argv[2:])
