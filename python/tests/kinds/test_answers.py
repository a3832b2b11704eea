"""The answers of each kind and sampling, against direct computation."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from bounds import gaffke_oracle
from kinds.corners import VERBS, binary, ids, samplings
from scipy import stats

import riskproof
from riskproof.bounds import stakes
from riskproof.samplings import sampling_of

CASES = Path(__file__).parents[1] / "data/cases"


def wins(result):
    return {(int(c.name), int(win.rival)) for c in result.candidates for win in c.wins}


def sign_tests(losses):
    """The p-value of each ordered pair, from the least."""
    better = (1 - losses).T @ losses
    pairs = [(a, b) for a in range(len(better)) for b in range(len(better)) if a != b]
    tails = stats.binom.cdf(better.T, better + better.T, 0.5)
    return sorted((tails[pair], pair) for pair in pairs)


@pytest.mark.parametrize("tried", [12, 15])
def test_ranks_are_those_of_holms_procedure_on_sign_tests(tried):
    pairs, gained = tried * (tried - 1), 0
    for seed in range(10):
        losses = binary(400, np.linspace(0.1, 0.5, 12), seed)
        ordered = set()
        for p, pair in sign_tests(losses):
            if p > 0.05 / (pairs - len(ordered)):
                break
            ordered.add(pair)
            gained += p > 0.05 / pairs
        result = riskproof.rank(losses, losses=True, tried=tried)
        assert wins(result) == ordered
        assert [(c.best_rank, c.worst_rank) for c in result.candidates] == [
            (1 + sum(b == k for _, b in ordered), 12 - sum(a == k for a, _ in ordered))
            for k in range(12)
        ]
    assert gained


@pytest.mark.parametrize("tried", [3, 10])
def test_gains_are_the_exact_duels(tried):
    losses = binary(500, (0.1, 0.2, 0.35))
    result = riskproof.compare(losses, losses=True, baseline="1", tried=tried)
    for candidate in result.candidates:
        gain = losses[:, 1] - losses[:, int(candidate.name)]
        for sign, end in ((1, candidate.gain_upper), (-1, candidate.gain_lower)):
            values, counts = np.unique((1 + sign * gain) / 2, return_counts=True)
            margin = 2 * gaffke_oracle.margin(values, counts, 0.025 / (tried - 1))
            assert 0 <= sign * (float(end) - gain.mean()) - margin < 3e-6
    assert [c.verdict for c in result.candidates] == ["better", "worse"]


def evidence(values, weights, fixed, bound):
    """The most that a stake wins, unit by unit, times its share."""
    returns = weights / weights.max() * ((1 - values) / (1 - bound) - 1)
    return max(float(share) * np.prod(1 + float(size) * returns) for size, share in fixed)


@pytest.mark.parametrize("sampling", ["groups", "capped", "capped at any time", "anytime"])
def test_a_staked_limit_is_where_the_wealth_is_just_enough(sampling):
    losses, alpha = binary(600)[:, 1], 0.025
    if sampling == "groups":
        groups = ids(30, 170, 400)
        options, alpha = {"by": groups}, 0.8 * alpha
        units = losses, 1 / np.bincount(groups)[groups], stakes.for_units(600)
    elif sampling.startswith("capped"):
        sizes, anytime = np.repeat([1, 3, 5], [150, 100, 30]), sampling != "capped"
        options = {"cluster": ids(*sizes), "cluster_size": 5, "anytime": anytime}
        tried = stakes.for_any_time(1) if anytime else stakes.for_ratio(len(sizes))
        units = np.bincount(ids(*sizes), losses) / sizes, sizes, tried
    else:
        options, units = {"anytime": True}, (losses, np.ones(600), stakes.for_any_time(1))
    winner = riskproof.certify(losses[:, None], losses=True, **options).winner
    values, *rest = units
    for sample, bound in ((values, float(winner.upper)), (1 - values, 1 - float(winner.lower))):
        assert evidence(sample, *rest, bound - 2e-6) < 1 / alpha <= evidence(sample, *rest, bound)


@pytest.mark.parametrize("sampling", samplings(1))
def test_skipping_the_pairs_with_little_lead_loses_no_win(sampling, monkeypatch):
    losses = binary(900, np.linspace(0.1, 0.6, 20)) * np.random.default_rng(1).random((900, 1))
    pruned = riskproof.rank(losses, losses=True, **samplings(900)[sampling])
    monkeypatch.setattr("riskproof.kinds.ranking.search.REACH", 0)
    assert wins(pruned) == wins(riskproof.rank(losses, losses=True, **samplings(900)[sampling]))
    monkeypatch.setattr("riskproof.kinds.ranking.search.REACH", 100)
    assert wins(pruned) > wins(riskproof.rank(losses, losses=True, **samplings(900)[sampling]))


def test_clusters_of_one_and_copies_of_a_row_change_nothing():
    losses = binary(100)
    plain = riskproof.compare(losses, losses=True, baseline="0")
    for size in (1, 7):
        copies, clusters = np.repeat(losses, size, axis=0), np.arange(100 * size) // size
        result = riskproof.compare(copies, losses=True, baseline="0", cluster=clusters)
        assert (result.clusters, result.witness) == (100, plain.witness)


def test_by_label_gives_balanced_accuracy_and_each_recall():
    label = np.repeat(["common", "rare"], [900, 100])
    careful = np.where(np.arange(1000) < 200, "rare", np.roll(label, 5))
    table = {"label": label, "majority": ["common"] * 1000, "careful": careful}
    result = riskproof.certify(table, by="label")
    assert (riskproof.certify(table).selected, result.selected) == ("majority", "careful")
    recalls = []
    for group in result.groups:
        wrong = (careful != label)[label == group.name]
        exact = stats.binomtest(wrong.sum(), len(wrong)).proportion_ci(1 - 0.2 * 0.05 / 4)
        assert 0 <= exact.low - float(group.lower) < 2e-6
        assert 0 <= float(group.upper) - exact.high < 2e-6
        recalls.append(1 - wrong.mean())
    assert [group.name for group in result.groups] == ["common", "rare"]
    assert 1 - sampling_of(result).observed(result.winner) == pytest.approx(np.mean(recalls))
    assert result.winner.lower < 1 - np.mean(recalls) < result.winner.upper
    assert result.worst_group.name == "common"


def test_weighing_the_tasks_equally_changes_the_winner():
    assert riskproof.certify(CASES / "tasks.csv", scores=True, ignore="task").selected == "a"
    assert riskproof.certify(CASES / "tasks.csv", scores=True, by="task").selected == "b"


def test_a_regressed_model_fails_the_gate():
    result = riskproof.compare(CASES / "regressed.csv", scores=True, baseline="prod")
    [new] = result.candidates
    assert new.verdict == "worse"
    with pytest.raises(
        riskproof.RiskTooHigh, match=r"'new' may be [\d.]+ points worse than 'prod'"
    ):
        result.require(max_regression="0.01")
    result.require(max_regression=-new.gain_lower)


TOTALS = {"0": "91%", "1": "93%"}


@pytest.mark.parametrize("kind", VERBS)
@pytest.mark.parametrize(
    "options",
    [
        {"by": ids(30, 30), "cluster": ids(20, 40)},
        {"by": ids(30, 30), "anytime": True},
    ],
    ids=["groups of clusters", "groups at any time"],
)
def test_samplings_that_no_theorem_covers_together_are_refused(kind, options):
    with pytest.raises(riskproof.InputError, match="no theorem covers"):
        VERBS[kind](binary(60), **options)


@pytest.mark.parametrize("method", ["kl", "hoeffding"])
@pytest.mark.parametrize("options", [{"by": ids(60)}, {"cluster": ids(60)}, {"anytime": True}])
def test_the_textbook_methods_take_only_independent_rows(method, options):
    with pytest.raises(riskproof.InputError, match="no theorem covers the method"):
        riskproof.certify(binary(60), losses=True, method=method, **options)


@pytest.mark.parametrize("kind", VERBS)
@pytest.mark.parametrize("options", [{"by": "task"}, {"cluster": "task"}, {"anytime": True}])
def test_totals_take_only_independent_rows(kind, options):
    board = {"model": ["0", "1"], "task": ["x", "x"], "error": ["9%", "7%"]}
    with pytest.raises(riskproof.InputError, match=r"totals|leaderboard|each example"):
        VERBS[kind](board, examples=900, value="error", **options)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TOTALS, {"examples": 900}, "for totals, use rank"),
        (binary(60)[:, :1], {}, "'1' is not a candidate"),
        (binary(60), {"exclude": "1"}, "'1' was left out"),
        (binary(60), {"only": "1"}, "no candidate to compare"),
        (binary(60), {"tried": 2}, "tried is 2"),
    ],
)
def test_a_comparison_needs_rows_a_baseline_and_another(data, options, message):
    with pytest.raises(riskproof.InputError, match=message):
        VERBS["comparison"](data, **options)


@pytest.mark.parametrize("verb", [riskproof.certify, partial(riskproof.compare, baseline="prod")])
def test_a_gate_is_refused_where_the_report_is_on_another_scale(verb):
    result = verb({"prod": [1.0] * 500, "new": [3.0] * 500}, losses=True, range=(0, 60))
    for gate in (result.gate, result.require):
        with pytest.raises(riskproof.InputError, match="these results are on the range 0 to 60"):
            gate(0.1)
