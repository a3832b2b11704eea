"""Reading several measures of one input in one scan."""

from decimal import Decimal
from fractions import Fraction

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from loaded import load_losses
from sklearn.linear_model import LogisticRegression

from riskproof import InputError
from riskproof.common.validation import BILLION
from riskproof.inputs.reading import Reading
from riskproof.inputs.refusal import UnknownMeasure
from riskproof.inputs.schema import Measure
from riskproof.lean.toolchain import PROJECT

LOGS = PROJECT / "python/tests/data/logs"
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "model": np.repeat(["old", "new"], 100),
        "id": np.tile(np.arange(100), 2),
        "topic": np.tile(np.arange(100) % 2, 2),
        "label": np.tile(RNG.integers(0, 2, 100), 2),
        "prediction": RNG.integers(0, 2, 200),
        "probability": RNG.random(200).round(2),
        "correct": RNG.integers(0, 2, 200),
        "latency": RNG.integers(1, 80, 200) / 10,
    }
)
NEW = TABLE[TABLE["model"] == "new"]
CORRECT = Measure("correct", "scores")
LATENCY = Measure("latency", range=(Decimal(0), Decimal(10)))
SLOW = Measure("latency", cut=Decimal(4), real=True)
EXPECTED = {
    CORRECT: (NEW["correct"] == 0).sum(),
    Measure("Correct"): NEW["correct"].sum(),
    LATENCY: NEW["latency"].sum() / 10,
    SLOW: (NEW["latency"] > 4).sum(),
    Measure("latency", "scores", cut=Decimal(4)): (NEW["latency"] < 4).sum(),
    Measure("latency", real=True): 0,
    Measure("accuracy", "scores"): (NEW["prediction"] != NEW["label"]).sum(),
    Measure("precision", "scores"): (NEW["prediction"] > NEW["label"]).sum(),
    Measure("brier"): ((NEW["probability"] - NEW["label"]) ** 2).sum(),
}


def read(data, *measures, **options):
    return load_losses(data, Reading(measures=measures), **options)


def test_each_measure_has_its_own_losses_and_reading(tmp_path):
    for model, rows in TABLE.groupby("model"):
        rows.drop(columns="model").to_csv(tmp_path / f"{model}.csv", index=False)
    for data in (TABLE, tmp_path):
        losses, reading = read(data, *EXPECTED, by="topic")
        totals = [float(each.errors["new"]) for each in losses.measures]
        assert totals == pytest.approx(list(EXPECTED.values()))
        assert all(list(each.strata) == ["0", "1"] for each in losses.measures)
        stored = msgspec.json.decode(msgspec.json.encode(reading), type=Reading)
        stored.check()
        again = load_losses(data, stored)[0]
        assert [each.errors for each in again.measures] == [e.errors for e in losses.measures]
    for place, own in enumerate(losses.measures):
        reading.of_measure(place).check()
        assert load_losses(data, reading.of_measure(place))[0].errors == own.errors


def test_a_schema_must_count_the_measures_that_the_reading_names():
    reading = read(TABLE, CORRECT, SLOW)[1]
    changes = [{"name": "cost"}, {"name": "accuracy"}, {"cut": Decimal(5)}, {"cells": "scores"}]
    for other in (msgspec.structs.replace(SLOW, **change) for change in changes):
        with pytest.raises(InputError, match="does not agree"):
            msgspec.structs.replace(reading, measures=(CORRECT, other)).check()


def test_the_numbers_of_an_unscaled_column_are_kept():
    reals = read(TABLE, SLOW)[0].reals
    assert reals.mean("new") == pytest.approx(NEW["latency"].mean())
    for share in (0.07, 0.5, 0.95):
        assert reals.quantile("new", share) == sorted(NEW["latency"])[round(100 * share) - 1]
    repeated = {"id": [1, 2, 2, 2], "latency": [9, 1, 2, 6]}
    losses = read(repeated, SLOW, repeats="average")[0]
    assert float(losses.errors["latency"]) == pytest.approx(4 / 3)
    assert losses.reals.values["latency"].tolist() == [9, 3]
    assert [losses.reals.quantile("latency", share) for share in (0.5, 0.51)] == [6, 9]


def test_a_missing_result_is_the_bad_end_of_each_measure_or_excludes_from_all():
    holed = TABLE.assign(latency=TABLE["latency"].mask(TABLE.index == 100))
    with pytest.raises(InputError, match="missing-results"):
        read(holed, CORRECT, SLOW)
    excluded = read(holed, CORRECT, SLOW, missing="exclude")[0].measures
    assert [list(each.errors) for each in excluded] == [["old"], ["old"]]
    slow = read(holed, SLOW, missing="error")[0]
    assert slow.errors["new"] == (NEW["latency"][1:] > 4).sum() + 1
    assert slow.reals.mean("new") == pytest.approx(NEW["latency"][1:].mean())


def test_a_wide_table_has_its_metrics_or_its_cells():
    wide = TABLE.pivot(index=["id", "label"], columns="model", values="prediction").reset_index()
    found = read(wide, Measure("accuracy", "scores"), Measure("precision", "scores"))[0].measures
    assert [each.errors["new"] for each in found] == list(EXPECTED.values())[6:8]
    scores = 10 * TABLE.pivot(index="id", columns="model", values="correct")
    losses, reading = read(scores, Measure("score", "scores"), range=(0, 10))
    assert losses.errors["new"] == EXPECTED[CORRECT]
    assert reading.measures[0].range == (0, 10)


def test_a_logs_metrics_and_usage_are_measures():
    log = LOGS / "inspect/scorers"
    plain, reading = load_losses(log)
    [metric] = reading.schema[0].counted
    seconds = Measure("seconds", real=True)
    losses = read(log, Measure(metric, "scores"), seconds)[0]
    assert losses.errors == plain.errors
    assert all(losses.measures[1].reals.mean(name) > 0 for name in plain.errors)
    with pytest.raises(UnknownMeasure) as caught:
        read(log, Measure("speed"))
    assert {metric, "seconds"} <= set(caught.value.offered)


@pytest.mark.parametrize(
    ("measure", "options", "words"),
    [
        (Measure("speed"), {}, "no column or metric 'speed'; it has 'accuracy', .*'latency'"),
        (Measure("latency"), {}, "declare the scale with scale="),
        (Measure("precision"), {}, "a higher 'precision' is better"),
        (Measure("f1", "scores", cut=Decimal(1)), {}, "no scale or quantile"),
        (CORRECT, {"where": {"correct": 1}}, "by their results"),
        (SLOW, {"by": "latency"}, "groups made by those"),
        (CORRECT, {"ignore": "correct"}, "another role"),
        (CORRECT, {"metric": "f1"}, "each requirement names its own"),
    ],
)
def test_a_measure_that_cannot_be_read_is_refused(measure, options, words):
    with pytest.raises(InputError, match=words):
        read(TABLE, measure, **options)


def test_scaled_losses_give_a_weighted_difference():
    losses = read(TABLE, LATENCY, by="topic")[0].scaled({"new": Fraction(10, 11)})
    old = TABLE[TABLE["model"] == "old"]
    for own, rows in [(losses, slice(None)), (losses.strata["1"], slice(1, None, 2))]:
        expected = (old["latency"][rows].sum() - NEW["latency"][rows].sum() * 10 / 11) / 10
        tally = own.tally("old", ["new"])
        total, slack = int(tally.sums.sum()), int(tally.slack[0])
        assert 0 < abs(total - expected * BILLION) < slack * own.examples
        everything = {"new": [(-BILLION, BILLION)]}
        assert own.recounts(everything, "old") == [([(own.examples, total)], slack)]


@pytest.mark.parametrize("names", [["a"], ["a", "b"]])
def test_estimators_give_classes_and_probabilities_at_once(names):
    X, y = NEW[["latency"]], NEW["label"]
    model = LogisticRegression().fit(X, y)
    wanted = Measure("accuracy", "scores"), Measure("brier")
    errors, brier = read(dict.fromkeys(names, model), *wanted, X=X, label=y)[0].measures
    assert errors.errors == dict.fromkeys(names, (model.predict(X) != y).sum())
    expected = ((model.predict_proba(X)[:, 1] - y) ** 2).sum()
    assert float(brier.errors["a"]) == pytest.approx(expected)


def test_a_duration_is_not_read_in_a_unit_that_nobody_chose():
    with pytest.raises(InputError, match="not a plain, finite number"):
        read(pa.table({"latency": pa.array([1, 2], pa.duration("ms"))}), SLOW)
