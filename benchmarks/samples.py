"""The benchmark's data: `python benchmarks/samples.py KIND ROWS CANDIDATES PATH`.

Candidates err on 5% to 30% of the examples, and mostly on the same hard ones.
"""

import sys
import uuid

import numpy as np
import polars as pl
from numpy.typing import NDArray

WORDS = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]


def predictions(rows: int, candidates: int, classes: int = 10) -> tuple[NDArray, NDArray]:
    """The labels, and a column of predictions for each candidate."""
    random, dtype = np.random.default_rng(0), np.min_scalar_type(-2 * classes)
    labels, ease = random.integers(0, classes, rows, dtype), random.random(rows, np.float32)
    columns = []
    for rate in random.permutation(np.linspace(0.05, 0.3, candidates)):
        wrong = random.random(rows, np.float32) < np.where(ease < 0.4, 2.2 * rate, 0.2 * rate)
        columns.append((labels + wrong * random.integers(1, classes, rows, dtype)) % classes)
    return labels, np.array(columns).T


def wide(rows: int, candidates: int, classes: list[str] | None = None) -> pl.DataFrame:
    labels, guesses = predictions(rows, candidates, len(classes or WORDS))
    table = {"label": labels} | {f"model{k}": column for k, column in enumerate(guesses.T)}
    names = pl.Series(classes)
    return pl.DataFrame({name: names.gather(c) if classes else c for name, c in table.items()})


def ids(rows: int) -> pl.Series:
    random = np.random.default_rng(1)
    return pl.Series("id", [str(uuid.UUID(bytes=random.bytes(16))) for _ in range(rows)])


def phrases(rows: int, candidates: int) -> pl.DataFrame:
    """An id column and 1,000 classes of varied length, some with commas and so with quotes."""
    random = np.random.default_rng(2)
    classes = [
        random.choice([" ", ", "]).join(random.choice(WORDS, random.integers(1, 5))) + f" {n}"
        for n in range(1000)
    ]
    table = wide(rows, candidates, classes).insert_column(0, ids(rows))
    unanswered = pl.Series(random.random(rows) < 0.01)
    return table.with_columns(model0=pl.when(~unanswered).then("model0"))


def scores(rows: int, candidates: int) -> pl.DataFrame:
    """Fractions with all the digits of a float."""
    random = np.random.default_rng(0)
    ease, skills = random.normal(size=rows), random.normal(1, 0.3, candidates)
    logits = (ease + skill + random.normal(size=rows) for skill in skills)
    return pl.DataFrame({f"model{k}": 1 / (1 + np.exp(-x)) for k, x in enumerate(logits)})


def long(rows: int, candidates: int) -> pl.DataFrame:
    """A row for each candidate and example, one candidate after another."""
    right = (pl.exclude("label") == pl.col("label")).cast(pl.Int8)
    table = wide(rows, candidates).select(right).insert_column(0, ids(rows))
    return table.unpivot(index="id", variable_name="model", value_name="correct")


def documents(rows: int, candidates: int) -> pl.DataFrame:
    """Examples in clusters of about ten, and of unequal size."""
    numbers = np.sort(np.random.default_rng(3).integers(0, rows // 10, rows))
    return wide(rows, candidates).insert_column(0, pl.Series("document", numbers))


def release(examples: int, models: int) -> pl.DataFrame:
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


def release_in_languages(examples: int, models: int) -> pl.DataFrame:
    """The same, with every model numbered and the examples in four groups."""
    languages = pl.Series(["en", "fr", "de", "es"])
    frame = release(examples, models).with_columns(pl.col("model").replace("prod", "model0"))
    return frame.with_columns(language=languages.gather(frame["id"] % len(languages)))


def chances(rows: int, candidates: int) -> pl.DataFrame:
    """Probabilities of the positive class, which a third of the labels are."""
    random = np.random.default_rng(0)
    labels = random.random(rows) < 1 / 3
    shared = random.normal(3 * labels - 2)
    logits = (shared + random.normal(0, noise, rows) for noise in np.linspace(0.3, 1, candidates))
    columns = {f"model{k}": 1 / (1 + np.exp(-x)) for k, x in enumerate(logits)}
    return pl.DataFrame({"label": labels.astype(int), **columns})


def flags(rows: int, candidates: int) -> pl.DataFrame:
    """The same classifiers' predictions."""
    return chances(rows, candidates).select((pl.all() > 0.5).cast(pl.Int8))


KINDS = {
    "digits": wide,
    "words": lambda rows, candidates: wide(rows, candidates, WORDS),
    "phrases": phrases,
    "scores": scores,
    "long": long,
    "documents": documents,
    "release": release_in_languages,
    "chances": chances,
    "flags": flags,
}

if __name__ == "__main__":
    kind, rows, candidates, path = sys.argv[1:]
    frame = KINDS[kind](int(rows), int(candidates))
    frame.write_csv(path) if path.endswith(".csv") else frame.write_parquet(path)
