"""Reading people's grades of some rows beside a judge's grades of all."""

import numpy as np
import pandas as pd
import pytest
from loaded import load_losses

from riskproof import InputError
from riskproof.common.validation import BILLION
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Measure

ROWS = np.arange(40)
ONE = pd.DataFrame({"id": ROWS, "judge": ROWS % 3 / 2, "expert": [1, None, 0.25, None] * 10})
TWO = pd.concat([ONE.assign(model="a"), ONE[::-1].assign(model="b", expert=[0, None] * 20)])
HUMAN = {"human": "expert", "scores": True}


@pytest.fixture(autouse=True)
def undealt(monkeypatch):
    """Keep the grades as they were read, and do not deal them into blocks."""
    monkeypatch.setattr("riskproof.inputs.count.results.as_judged", lambda losses, _: losses)


def graded(data, reading=None, **options):
    return load_losses(data, reading, **HUMAN | options)


def test_the_grades_are_aligned_by_example_and_open_where_nobody_graded():
    losses, reading = graded(TWO.reset_index(drop=True), missing="unknown")
    found = losses.human
    assert found.labelled.tolist() == [[True, False] * 20, [False, True] * 20]
    assert (found.judge[1] == (1 - ONE["judge"].to_numpy()) * BILLION).all()
    assert (found.human[0][0, :4] / BILLION).tolist() == [0, 0, 0.75, 0]
    assert (found.human[1][0, :4] / BILLION).tolist() == [0, 1, 0.75, 1]
    reading.check()


def test_the_grades_may_be_an_array_on_the_judges_scale():
    options = {"human": 10 * ONE["expert"].to_numpy(), "range": (0, 10)}
    found = graded({"score": 10 * ONE["judge"].to_numpy()}, **options)[0].human
    assert (found.human[1] == graded(ONE)[0].human.human[1]).all()


def test_with_no_judge_the_graded_rows_are_the_sample():
    for data, options in [(ONE.drop(columns="judge"), {}), (ONE, {"value": "expert"})]:
        losses, reading = graded(data, **options)
        assert (losses.examples, losses.errors, losses.human) == (20, {"expert": 7.5}, None)
        reading.check()


def test_of_several_measures_the_grades_go_with_the_judges():
    wanted = Reading(measures=(Measure("cost"), Measure("judge", "scores")))
    with pytest.raises(InputError, match="name that in a requirement"):
        load_losses(ONE.assign(cost=0.5), wanted, human="expert")
    losses, reading = load_losses(ONE.assign(cost=0.5), wanted, human="expert", value="judge")
    assert [each.human is not None for each in losses.measures] == [False, True]
    for place in (0, 1):
        reading.of_measure(place).check()


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (ONE.assign(expert=[3, None] * 20), {}, "column 'expert': '3.0' is not from 0 to 1"),
        (ONE.assign(judge=[1, None] * 20), {}, "missing-results"),
        (ONE.drop(columns="judge").assign(expert=None), {}, "no row with a grade"),
        (ONE.rename(columns={"judge": "a"}).assign(b=1), {}, "could be the result"),
        (pd.concat([ONE, ONE], ignore_index=True), {"repeats": "average"}, "cannot be averaged"),
        (ONE, {"where": {"expert": 1}}, "by their results"),
        (ONE, {"human": "person"}, "no column 'person'"),
    ],
)
def test_grades_that_cannot_be_read_are_refused(data, options, words):
    with pytest.raises(InputError, match=words):
        graded(data, **options)
