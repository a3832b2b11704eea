"""Real engines count lazy frames as riskproof counts the same data in memory."""

import dask.dataframe
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from distributed import Client

from riskproof import InputError
from riskproof.reading import Reading
from riskproof.tables.load import load

RANDOM = np.random.default_rng(0)
NUMBERS = pd.DataFrame(RANDOM.integers(0, 3, (40, 3)), columns=["label", "a", "b b"])
NUMBERS["c"] = NUMBERS["a"].where(NUMBERS.index % 7 > 0)
WORDS = NUMBERS.assign(a=RANDOM.choice(["1.0", " 1", "2", "refused", "NA", None], 40))
GRADED = pd.DataFrame({"id": range(40), "a": RANDOM.random(40), "b": np.float32([0.1, 0.7] * 20)})
GRADED["c"] = GRADED["a"] > 0.5
LONG = (
    (NUMBERS == 1).astype(int).assign(id=range(40)).melt("id", var_name="model", value_name="acc")
)
LONG["task"] = np.where(LONG["id"] < 30, "x", "y")
RAGGED = LONG.drop([3, 4, 44, 50])

CASES = {
    "numbers": (NUMBERS, Reading()),
    "words": (WORDS, Reading(exclude=("c",))),
    "graded": (GRADED, Reading("scores")),
    "gaps": (GRADED.assign(a=GRADED["a"].shift()), Reading("losses", missing="error")),
    "wide repeats": (GRADED.assign(id=GRADED["id"] // 3), Reading("scores", id=("id",))),
    "long": (LONG, Reading(where=(("task", "x"),))),
    "long repeats": (pd.concat([LONG, LONG.assign(acc=0.2)[::3]]), Reading()),
    "ragged": (RAGGED, Reading(missing="error")),
    "complete only": (RAGGED, Reading(missing="exclude")),
    "leaderboard": (
        pd.DataFrame({"model": ["a", "b"], "acc": [0.91, 0.85]}),
        Reading(examples=500),
    ),
}
REFUSED = {
    "missing label in 6 rows": (NUMBERS, Reading("predictions", "c")),
    "'a' is not from 0 to 1": (NUMBERS[["a"]], Reading("scores")),
    "missing value in 1 row": (GRADED.assign(a=GRADED["a"].shift()), Reading("scores")),
    "only 20 different 'id'": (GRADED.assign(id=GRADED["id"] // 2), Reading("scores")),
    "2 of 4 lack some of the 40": (RAGGED, Reading()),
    "differ in 'task'": (LONG.assign(id=LONG["id"] % 30), Reading()),
    "no examples": (LONG, Reading(where=(("task", "z"),))),
}


@pytest.fixture(scope="module", params=["duckdb", "polars", "dask"])
def lazy(request):
    if request.param == "duckdb":
        with duckdb.connect() as connection:
            yield connection.from_df
    elif request.param == "polars":
        yield lambda frame: pl.from_pandas(frame).lazy()
    else:
        with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"):
            yield lambda frame: dask.dataframe.from_pandas(
                frame.reset_index(drop=True), npartitions=2
            )


def facts(loaded):
    counts = loaded.counts
    return (
        counts.examples,
        counts.errors,
        counts.errors_at_least,
        counts.fractional,
        loaded.candidates,
    )


@pytest.mark.parametrize("case", CASES)
def test_a_lazy_frame_gives_the_counts_of_the_frame_in_memory(lazy, case):
    frame, reading = CASES[case]
    expected, found = load(frame, reading), load(lazy(frame), reading)
    assert facts(found) == facts(expected)
    if case != "leaderboard":
        rivals = [
            dict(
                zip(
                    c.errors,
                    (c.moments if c.fractional else c.disagreements)(min(c.errors)),
                    strict=True,
                )
            )
            for c in (expected.counts, found.counts)
        ]
        assert rivals[1] == {name: pytest.approx(sums) for name, sums in rivals[0].items()}


@pytest.mark.parametrize("message", REFUSED)
def test_what_would_be_miscounted_is_refused(lazy, message):
    frame, reading = REFUSED[message]
    with pytest.raises(InputError, match=message):
        load(lazy(frame), reading)
