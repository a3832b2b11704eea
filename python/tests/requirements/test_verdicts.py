"""The verdicts and limits of `gate` are the right ones, and are wrong no more often than δ."""

from decimal import Decimal

import numpy as np
import pytest
from release_tables import REQUIRE, by_holm, long_table, ones, release, verdicts
from scipy import stats
from sklearn import metrics

import riskproof
from riskproof import InputError, RiskTooHigh, Undecided


def rows(data, require, **options):
    return riskproof.gate(data, require=require, **options).candidates[0].requirements


def test_each_candidate_has_its_verdict_and_the_worst_decides():
    result = riskproof.gate(release(), require=REQUIRE, baseline="prod")
    assert verdicts(result) == {"good": "passed", "bad": "failed", "close": "undecided"}
    with pytest.raises(RiskTooHigh, match="'bad' failed 'refused <= 5%'") as raised:
        result.require()
    assert not isinstance(raised.value, Undecided)

    options = {"require": REQUIRE, "baseline": "prod", "exclude": "bad"}
    with pytest.raises(Undecided, match="'close' is undecided on 'refused <= 5%'"):
        riskproof.gate(release(), **options).require()
    allowed = riskproof.gate(release(), **options, allow_undecided=True)
    assert (allowed.verdict, allowed.require()) == ("undecided", None)


@pytest.mark.parametrize("tried", [1, 3])
def test_a_pass_takes_one_tail_however_many_requirements_there_are(tried):
    table = {"id": range(500), "refused": ones(12, 500), "correct": ones(440, 500)}
    for require in ["refused <= 5%"], ["refused <= 5%", "correct >= 0.8", "correct <= 0.99"]:
        row = rows(table, require, tried=tried)[0]
        upper = stats.beta.isf(0.05 / tried, 13, 488)
        lower = stats.beta.ppf(0.05 / tried / len(require), 12, 489)
        assert 0 <= float(row.upper) - upper < 2e-6
        assert 0 <= lower - float(row.lower) < 2e-6


@pytest.mark.parametrize(("questions", "verdict"), [(800, "passed"), (700, "undecided")])
def test_equally_good_models_pass_two_points_on_800_questions(questions, verdict):
    old = 1 - ones(questions // 20, questions)
    table = long_table({"old": {"correct": old}, "new": {"correct": old[::-1]}})
    require = ["correct >= baseline - 0.02", "correct >= 0.5"]
    assert riskproof.gate(table, require=require, baseline="old").verdict == verdict


@pytest.mark.parametrize("factor", ["0.5", "1", "1.1"])
@pytest.mark.parametrize("comparison", [">=", "<="])
def test_a_figure_against_the_baseline_is_in_the_columns_units(comparison, factor):
    random = np.random.default_rng(1)
    old, new = random.uniform(2, 9, (2, 400)).round(2)
    table = long_table({"old": {"rating": old}, "new": {"rating": new}})
    difference = float(new.mean() - float(factor) * old.mean())
    for gap, verdict in (1, "passed"), (-1, "failed"):
        offset = round(difference + (gap if comparison == "<=" else -gap), 2)
        require = f"rating {comparison} {factor} * baseline {'+-'[offset < 0]} {abs(offset)}"
        [row] = rows(table, require, baseline="old", scale={"rating": (1, 10)})
        assert (row.verdict, row.target) == (verdict, Decimal(str(offset)))
        assert row.lower < row.observed < row.upper
        found = list(map(float, (row.observed, row.value, row.baseline)))
        assert found == pytest.approx([difference, new.mean(), old.mean()], abs=1e-6)


def test_a_quantile_counts_the_examples_strictly_beyond_its_target():
    table = {"id": range(1000), "seconds": [4.0] * 960 + [1e9] * 30 + [-7.0] * 10}
    found = rows(table, ["p95(seconds) <= 4", "p5(seconds) >= 4", "median(seconds) <= 3.99"])
    assert [(row.verdict, row.lower, row.observed, row.upper, row.target) for row in found] == [
        ("passed", 4, 4, 4, 4),
        ("passed", 4, 4, 4, 4),
        ("failed", 4, 4, 4, Decimal("3.99")),
    ]


def test_every_group_must_meet_each_requirement():
    language = ["en"] * 900 + ["fr"] * 100
    table = {"id": range(1000), "language": language, "correct": [1] * 950 + [0] * 50}
    table["seconds"] = [1] * 900 + [2] * 100
    assert riskproof.gate(table, require="correct >= 0.9").verdict == "passed"
    found = rows(table, ["correct >= 0.9", "p90(seconds) <= 3"], by="language")
    assert [(row.group, row.verdict, row.observed) for row in found] == [
        *[("en", "passed", 1), ("fr", "failed", 0.5)],
        *[("en", "passed", 1), ("fr", "passed", 2)],
    ]
    [alone] = rows(table, "correct >= 0.9", where={"language": "fr"})
    assert alone.lower == found[1].lower


def test_unknown_results_count_against_a_pass_and_against_a_failure():
    table = {"id": range(400), "refused": [0] * 300 + [None] * 100}
    [row] = rows(table, "refused <= 10%", missing="unknown")
    assert (row.verdict, row.observed, row.lower) == ("undecided", Decimal("0.25"), 0)
    assert rows(table, "refused <= 10%", missing="error")[0].verdict == "failed"
    assert rows(table, "refused <= 35%", missing="unknown")[0].verdict == "passed"


def test_every_metric_has_scikit_learns_value():
    random = np.random.default_rng(2)
    label = (random.random(800) < 0.3).astype(int)
    guess = np.where(random.random(800) < 0.9, label, 1 - label)
    scorers = {
        "accuracy": metrics.accuracy_score,
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "specificity": lambda y, p: metrics.recall_score(y, p, pos_label=0),
        "f1": metrics.f1_score,
    }
    table = {"label": label, "forest": guess, "never": 0 * label}
    result = riskproof.gate(table, require=[f"{name} >= 0.7" for name in scorers])
    forest, never = result.candidates
    observed = [float(row.observed) for row in forest.requirements]
    assert observed == pytest.approx([score(label, guess) for score in scorers.values()])
    assert (forest.verdict, never.verdict) == ("passed", "failed")
    assert (never.requirements[1].observed, never.requirements[1].verdict) == (None, "undecided")


def test_holm_hands_on_the_share_of_one_that_passed():
    refusals = {"clear": 5, "near": 38, "far": 70}
    table = long_table({name: {"refused": ones(n, 1000)} for name, n in refusals.items()})
    assert (
        stats.binom.cdf(38, 1000, 0.052) < 0.05 / 2 and stats.binom.cdf(38, 1000, 0.052) > 0.05 / 3
    )
    at_gate = riskproof.gate(table, require="refused <= 5.2%")
    assert verdicts(at_gate) == {"clear": "passed", "near": "undecided", "far": "failed"}
    result = by_holm(table, "refused <= 5.2%")
    assert verdicts(result) == {"clear": "passed", "near": "passed", "far": "undecided"}
    assert result.candidates[1].requirements[0].upper == Decimal("0.052")


def test_at_the_boundary_a_pass_is_as_likely_as_delta_allows_and_no_more():
    """One requirement is just unmet, and the other is met with room. The chances are exact."""

    def verdict(refusals):
        table = {"id": range(300), "refused": ones(refusals, 300), "correct": [1] * 300}
        return riskproof.gate(table, require=["correct >= 0.5", "refused <= 10%"]).verdict

    most = int(stats.binom.ppf(0.05, 300, 0.1)) - 1
    assert [verdict(most), verdict(most + 1)] == ["passed", "undecided"]
    fewest = int(stats.binom.isf(0.05 / 2, 300, 0.1)) + 1
    assert [verdict(fewest - 1), verdict(fewest)] == ["undecided", "failed"]


def paired(random):
    old, worse = random.random(200) < 0.8, random.random(200) < 0.125
    table = long_table({"old": {"correct": 1.0 * old}, "new": {"correct": 1.0 * (old & ~worse)}})
    return [
        riskproof.gate(table, require="correct >= baseline - 0.0999", baseline="old", delta=0.3)
    ]


def clustered(random):
    """The rows of a cluster are copies, so a test of rows would pass far too often."""
    table = {"id": range(600), "user": np.arange(600) // 20}
    table["refused"] = np.repeat(1.0 * (random.random(30) < 0.3), 20)
    return [riskproof.gate(table, require="refused <= 0.2999", cluster="user", delta=0.3)]


def looked_at_again(random):
    seconds = random.random(160)
    tables = ({"id": range(size), "seconds": seconds[:size]} for size in (40, 160))
    return [
        riskproof.gate(t, require="p70(seconds) <= 0.6999", anytime=True, delta=0.3) for t in tables
    ]


def holm(random):
    """Once the fit ones have passed, the two that just miss share all of δ."""
    rates = {"a": 0.0, "b": 0.0, "c": 0.3, "d": 0.3}
    table = long_table({k: {"refused": 1.0 * (random.random(100) < p)} for k, p in rates.items()})
    found = by_holm(table, "refused <= 0.2999", delta="0.3")
    return found.candidates[2:]


@pytest.mark.parametrize("trial", [paired, clustered, looked_at_again, holm])
def test_a_requirement_that_is_just_unmet_seldom_passes(trial):
    random, runs = np.random.default_rng(3), 25
    wrong = sum(any(each.verdict == "passed" for each in trial(random)) for _ in range(runs))
    assert wrong <= stats.binom.isf(0.01, runs, 0.3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": []}, "number of requirements must be from 1"),
        (
            {"require": "corect >= 0.8"},
            r"did you mean 'correct'(?s:.*)\^{6}\nThe input has: correct",
        ),
        ({"require": "correct => 0.8"}, r"\^\^\nThe input has: correct, refused, latency"),
        ({"require": "correct >= 80"}, "no candidate could meet"),
        ({"require": "refused <= 2"}, "any candidate meets .*2% is 0.02"),
        ({"require": "latency <= 0.5"}, r"not from 0 to 1.*scale=\{COL: \(LO, HI\)\}"),
        ({"require": "latency <= 5%", "scale": {"latency": (0, 60)}}, "has a percentage"),
        ({"require": "refused <= 5%", "scale": {"latncy": (0, 60)}}, "no requirement names"),
        ({"require": "latency <= 5", "scale": {"latency": (60, 0)}}, "low end first"),
        ({"require": "correct >= baseline"}, "needs a baseline"),
        ({"require": "correct >= 0.5", "baseline": "old"}, "'old' is not a candidate"),
        ({"require": "correct >= 0.5", "baseline": "prod", "only": "prod"}, "but the baseline"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        riskproof.gate(release(60), **options)


def test_more_rows_than_the_kernel_takes_are_refused():
    table = {"id": range(800), "topic": [f"t{k % 400}" for k in range(800)], "refused": [0] * 800}
    with pytest.raises(InputError, match="6 requirements in 400 groups are too many"):
        riskproof.gate(table, require=[f"refused <= {k}%" for k in range(1, 7)], by="topic")


def test_no_theorem_covers_a_multiple_of_a_rate():
    table = {"label": [0, 1, 1, 0], "old": [0, 1, 0, 0], "new": [0, 1, 1, 1]}
    with pytest.raises(InputError, match="no theorem covers"):
        riskproof.gate(table, require="recall >= 0.9 * baseline", baseline="old")
