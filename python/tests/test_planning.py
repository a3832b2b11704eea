"""Estimating from a pilot how many examples a gap takes."""

import json

import numpy as np
import pytest
from kinds.corners import binary, graded, samplings

import riskproof
from riskproof.cli import main
from riskproof.lean.toolchain import PROJECT

DIGITS = PROJECT / "examples/digits.csv"


@pytest.mark.parametrize("sampling", ["independent", "groups", "clusters", "capped clusters"])
@pytest.mark.parametrize("losses", [binary(300), graded(300)], ids=["binary", "graded"])
def test_copies_of_the_pilot_need_what_is_estimated_if_the_leads_hold(
    losses, sampling, monkeypatch
):
    monkeypatch.setattr("riskproof.inputs.count.blocks.MAX_DEALT", 0)  # the pilot is too small
    losses = np.column_stack([losses, losses[::-1, 0]])
    options = samplings(300)[sampling]
    copies = options | {
        name: np.concatenate([options[name] + 300 * n * (name == "cluster") for n in range(8)])
        for name in options.keys() & {"by", "cluster"}
    }
    gap = riskproof.certify(np.tile(losses, (8, 1)), losses=True, **copies).excess_risk
    estimate = riskproof.plan(losses, losses=True, gap=gap, **options)
    assert estimate.examples_if_leads_hold in (2400, 2500)


def test_the_estimate_allows_for_a_lead_that_was_luck():
    """Four candidates tie, so a pilot's winner leads by luck alone."""
    reached = []
    for seed in range(30):
        estimate = riskproof.plan(binary(200, [0.2] * 4, seed), losses=True, gap=0.03)
        reached.append(
            [
                riskproof.certify(binary(m, [0.2] * 4, 100 + seed), losses=True).excess_risk <= 0.03
                for m in (estimate.examples, estimate.examples_if_leads_hold)
            ]
        )
    cautious, hopeful = np.mean(reached, axis=0)
    assert hopeful < 0.6 < 0.8 <= cautious


def test_resampled_digits_reach_the_gap_with_far_fewer_than_the_worst_case():
    table = np.loadtxt(DIGITS, int, delimiter=",", skiprows=1)
    wrong, random = table[:, 2:] != table[:, [1]], np.random.default_rng(0)

    def reached(examples):
        samples = (random.choice(wrong, examples) for _ in range(30))
        return np.mean([riskproof.certify(s, losses=True).excess_risk <= 0.007 for s in samples])

    estimate = riskproof.plan(DIGITS, gap=0.007)
    assert 50 * estimate.examples < riskproof.plan(tried=12, gap=0.007).examples
    assert reached(estimate.examples // 3) < 0.5 < 0.85 < reached(estimate.examples)


def test_identical_candidates_need_enough_to_rule_out_a_rare_difference():
    needed = np.log(0.025) / np.log(1 - 0.001)
    assert 0 <= riskproof.plan(np.zeros((5, 2)), losses=True, gap=0.001).examples - needed < 100


def test_more_candidates_and_more_confidence_take_more_examples():
    plain, *harder = (
        riskproof.plan(binary(300), losses=True, gap=0.01, **options).examples
        for options in ({}, {"tried": 30}, {"delta": 0.001})
    )
    assert plain < min(harder)


def test_the_command_says_that_it_is_an_estimate(capsys):
    arguments = ["plan", str(DIGITS), "--gap", "0.007", "--exclude", "tree*"]
    assert main(arguments) == 0
    report = " ".join(capsys.readouterr().out.split())
    assert main([*arguments, "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert (fields["estimate"], fields["tried"], fields["pilot_examples"]) == (True, 12, 1200)
    assert report.startswith(f"Estimate About {fields['examples']:,} fresh examples")
    assert "no guarantee" in report
    assert f"about {fields['examples_if_leads_hold']:,} would do" in report


def test_the_command_without_a_pilot_gives_the_guarantee(capsys):
    assert main(["plan", "--tried", "100", "--gap", "0.02", "--json"]) == 0
    assert capsys.readouterr().out == (
        '{\n "examples": 41471,\n "tried": 100,\n "gap": "0.02",\n "delta": "0.05",\n'
        ' "realizable": false\n}\n'
    )


@pytest.mark.parametrize(
    ("pilot", "options", "message"),
    [
        (None, {}, "give a pilot table, or"),
        (None, {"tried": 3, "losses": True}, "none was given"),
        (binary(50), {"losses": True, "realizable": True}, "no pilot"),
        (binary(50), {"losses": True, "tried": 2}, "tried is 2"),
        (binary(50), {"losses": True, "gap": 0}, "above 0"),
        (np.eye(2), {"losses": True, "gap": "1e-6"}, "over 1,000,000,000"),
        (binary(50)[:, :1], {"losses": True}, "two or more candidates"),
        ({"a": "91%", "b": "93%"}, {"scores": True, "examples": 900}, "on each example"),
    ],
)
def test_what_cannot_be_planned_is_refused(pilot, options, message):
    with pytest.raises(riskproof.InputError, match=message):
        riskproof.plan(pilot, **{"gap": 0.01} | options)
