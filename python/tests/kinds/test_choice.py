"""`choose` among candidates: the choice, its report and its status."""

import json

import numpy as np
import pandas as pd
import pytest

import riskproof
from riskproof.cli import main

ITEMS = np.arange(500)
MODELS = {"large": (0.95, 9.0), "medium": (0.9, 3.0), "small": (0.81, 1.0), "tiny": (0.5, 0.1)}
RESULTS = pd.concat(
    pd.DataFrame({"model": name, "id": ITEMS, "correct": 1 * (500 * rate > ITEMS), "cost": cost})
    for name, (rate, cost) in MODELS.items()
)


@pytest.fixture
def choose(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    RESULTS.to_csv("results.csv", index=False)

    def run(*options):
        status = main(["choose", "results.csv", *options])
        return status, " ".join(capsys.readouterr().out.split())

    return run


def test_the_cheapest_that_passed_is_chosen_and_its_cost_is_not_guaranteed(choose, unproved):
    status, report = choose("--require", "correct >= 0.8", "--minimize", "cost", "--out", "c.json")
    assert status == 0
    assert "Choose medium. With 95% confidence, it meets the requirement correct >= 0.8" in report
    assert "small not passed 0 of 1" in report
    assert "lowest observed cost, 3. That figure is not guaranteed" in report
    verified = riskproof.verify("c.json", data="results.csv")
    assert "Choose medium." in verified.to_text()
    verified.require()


def test_the_json_has_the_choice_and_every_verdict(choose):
    _, printed = choose("--require", "correct >= 0.8", "--maximize", "correct", "--json")
    fields = json.loads(printed)
    assert fields["selected"] == "large"
    assert [c["verdict"] for c in fields["candidates"]] == ["passed"] * 2 + ["undecided"] * 2


def test_if_none_passed_the_nearest_is_named_with_what_it_lacks(choose):
    requirements = "--require", "correct >= 0.8", "--require", "p95(cost) <= 2"
    status, report = choose(*requirements, "--minimize", "cost")
    assert status == 4
    assert "Nearest It is small. For correct >= 0.8, correct is observed at 0.810" in report
    assert "examples would show it" in report
    assert "For p95(cost)" not in report


def test_in_python_nothing_is_raised_until_it_is_required():
    result = riskproof.choose(RESULTS, require="correct >= 0.99", minimize="cost")
    assert result.selected is None
    with pytest.raises(riskproof.RiskTooHigh, match="the nearest is 'large'"):
        result.require()
