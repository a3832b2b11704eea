"""A verdict names the metric and the population that its theorem is about, in every form."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import riskproof
from riskproof import certify, compare, metrics, rank
from riskproof.metrics.units import RISING_PERCENT

DATA = Path(__file__).parents[1] / "data"
VERBS = [certify, partial(compare, baseline="a"), rank]
RIGHT = (np.random.default_rng(0).random((2, 200)) < [[0.7], [0.9]]).astype(int)


def long(column, cells=RIGHT, **others):
    """A row for each of two models and 200 examples."""
    table = {"model": ["a"] * 200 + ["b"] * 200, "id": [*range(200)] * 2, column: cells.ravel()}
    return table | {name: np.tile(values, 2) for name, values in others.items()}


def wide(cells=RIGHT):
    return dict(zip("ab", cells, strict=True))


def verdict(result):
    return " ".join(str(result).partition("\n\n")[0].split()[1:])


def plot_texts(result):
    figure = result.plot()
    return [figure.get_supxlabel(), *(axes.get_xlabel() for axes in figure.axes)]


SCORES, LOSSES = {"scores": True}, {"losses": True}
NAMED = [
    ("accuracy", wide() | {"label": [1] * 200}, {}),
    ("accuracy", long("is_correct"), {}),
    ("mean 'passed'", long("passed"), {}),
    ("mean 'win'", long("win"), SCORES | {"value": "win"}),
    ("mean 'refused'", long("refused"), LOSSES | {"value": "refused"}),
    ("mean 'rating'", long("rating", 1 + 4 * RIGHT), SCORES | {"value": "rating", "range": (1, 5)}),
    ("mean score", long("score"), SCORES),
    ("mean score", wide(), SCORES),
    ("error rate", wide(), LOSSES),
    ("error rate", long("wrong"), {}),
    ("error rate", long("loss"), LOSSES),
    ("mean loss", long("loss", RIGHT / 3), LOSSES),
]


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize(("noun", "data", "options"), NAMED, ids=[noun for noun, *_ in NAMED])
def test_the_verdict_names_the_metric(verb, noun, data, options):
    result = verb(data, **options)
    assert noun in verdict(result)
    assert ("accuracy" in str(result)) == (noun == "accuracy")


def test_only_wrong_answers_are_called_errors():
    assert "errors in" in " ".join(str(certify(long("correct"))).split())
    assert "error" not in str(certify(long("win"), scores=True, value="win"))


def test_a_log_has_its_metric():
    result = certify(DATA / "logs/inspect/epochs")
    [metric] = result.reading.schema[0].counted
    assert f"mean '{metric}'" in verdict(result)


def test_a_race_does_not_call_its_scores_accuracy():
    folder = DATA / "released/format-2"
    assert "its mean score is" in verdict(certify(folder / "race.log", anytime=True))


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize(("scale", "noun"), [(1, "error rate"), (0.5, "mean loss")])
def test_unknown_results_do_not_change_the_metric(verb, scale, noun):
    cells = scale * RIGHT.astype(float)
    cells[1, :3] = np.nan
    assert noun in verdict(verb(wide(cells), losses=True, missing="unknown"))


CHOSEN = long("win", lang=["en", "fr"] * 100)
OF_CHOSEN = {"scores": True, "value": "win", "where": {"lang": "fr"}}
PHRASE = "mean 'win' on the rows where 'lang' is 'fr'"


@pytest.mark.parametrize("verb", VERBS)
def test_the_verdict_and_the_plot_name_the_rows(verb):
    result = verb(CHOSEN, **OF_CHOSEN)
    assert PHRASE in verdict(result) and PHRASE in plot_texts(result)
    assert "confidence, on the rows where 'lang' is 'fr', all of these" in result.to_markdown()


def test_a_plan_names_the_metric_and_keeps_its_keys():
    estimate = riskproof.plan(CHOSEN, gap=0.02, **OF_CHOSEN)
    assert f"within 2 points of the best in {PHRASE}" in " ".join(str(estimate).split())
    assert list(json.loads(estimate.to_json()))[-2:] == ["notes", "estimate"]


@pytest.mark.parametrize("verb", VERBS)
def test_the_verdict_names_the_groups(verb):
    result = verb(long("correct", task=["sums", "words"] * 100), by="task")
    phrase = "mean per-group accuracy over the 2 groups in the sample ('sums', 'words')"
    assert phrase in verdict(result) and phrase in plot_texts(result)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("verb", VERBS)
def test_a_metric_and_a_condition_stay_text_in_every_form(verb, tmp_path):
    name = "<b>|*$\\frac{$ ::x"
    data = long(name, lang=[name, "fr"] * 100)
    result = verb(data, scores=True, value=name, where={"lang": name})
    assert " ::x" not in str(result)
    bare = re.sub(r"\\.|\*\*[A-Za-z ]+:\*\*|<!-- -->", "~", result.to_markdown())
    assert not re.search(r"[<>*$]", bare)
    tables = [block.splitlines() for block in bare.split("\n\n") if block.startswith("|")]
    assert [len({line.count("|") for line in table}) for table in tables] == [1, 1]
    result.save_report(tmp_path / "r.html")
    for html in ((tmp_path / "r.html").read_text("utf-8"), result._repr_html_()):
        assert "&lt;b&gt;" in html and "<b>" not in html


@pytest.mark.parametrize("verb", VERBS)
def test_a_new_metric_needs_only_its_class(verb, monkeypatch):
    class WinRate(metrics.Metric):
        name = "win rate"
        units = RISING_PERCENT

        @classmethod
        def describes(cls, measured):
            return measured.is_named("win")

    monkeypatch.setattr(metrics, "METRICS", (WinRate, *metrics.METRICS))
    result = verb(long("win"), scores=True, value="win")
    assert "win rate" in verdict(result) and "win rate" in " ".join(plot_texts(result))


def test_a_gate_has_the_units_and_digits_of_its_report():
    result = certify(long("correct"))
    [bound] = re.findall(r"at least [\d.]+%", verdict(result))
    assert result.gate("0.055").reason.endswith(f"{bound}, and the gate asks for at least 94.5%")
    comparison = compare(long("correct"), baseline="b")
    most = re.search(r"by \S+ to (\S+) points", verdict(comparison))[1]
    assert comparison.gate("0.01").reason == (
        f"'a' may be {most} points worse than 'b' in accuracy, and the gate allows 1 point"
    )


CERTIFIED, COMPARED = certify(long("correct")), compare(long("correct"), baseline="b")


@given(st.decimals("-0.001", "0.001", places=9) | st.just(Decimal(0)))
def test_a_gates_numbers_agree_with_its_verdict(room):
    upper, regression = CERTIFIED.winner.upper, -COMPARED.candidates[0].gain_lower
    gate = CERTIFIED.gate(upper + room)
    shown, asked = map(Fraction, re.findall(r"([\d.]+)%", gate.reason))
    assert gate.passed == (shown >= asked) == (room >= 0)
    assert shown <= 100 * (1 - upper) and asked == 100 * (1 - upper - room)
    gate = COMPARED.gate(regression + room)
    shown, allowed = map(Fraction, re.findall(r"([\d.]+) points", gate.reason))
    assert gate.passed == (shown <= allowed) == (room >= 0)
    assert shown >= 100 * regression and allowed == 100 * (regression + room)
