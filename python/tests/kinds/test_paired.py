"""The default report: its bounds against direct computation."""

import numpy as np
import pytest
from bounds import gaffke_oracle
from scipy import stats

import riskproof


def similar(seed, examples, candidates, own=0.02, shared=0.05):
    """0-1 losses that share their hard examples."""
    random = np.random.default_rng(seed)
    hard = random.random((examples, 1)) < shared
    return hard ^ (random.random((examples, candidates)) < own * np.linspace(1, 2, candidates))


def graded(seed, examples, candidates, noise=0.05):
    """Fractional losses that share each example's difficulty."""
    random = np.random.default_rng(seed)
    own = random.normal(np.linspace(0, 0.01, candidates), noise, (examples, candidates))
    return np.clip(random.beta(1, 3, (examples, 1)) + own, 0, 1)


def limit(heads, tosses, alpha):
    return 1.0 if heads == tosses else stats.beta.isf(alpha, heads + 1, tosses - heads)


def lead(differences, alpha):
    """Gaffke's exact bound on the mean of some differences."""
    values, counts = np.unique((1 + differences) / 2, return_counts=True)
    return differences.mean() + 2 * gaffke_oracle.margin(values, counts, alpha)


@pytest.mark.parametrize(("tried", "pairs"), [(8, 7), (20, 20 * 19)])
def test_the_paired_bound_is_the_exact_duels(tried, pairs):
    losses = similar(0, 3000, 8).astype(int)
    result = riskproof.certify(losses, losses=True, tried=tried)
    winner = losses[:, int(result.selected)]
    leads = {str(k): lead(winner - rival, 0.025 / pairs) for k, rival in enumerate(losses.T)}
    assert result.method == "exact+paired"
    assert set(result.contenders) == {name for name in leads if leads[name] > 0}
    assert 1 < len(result.contenders) < 8
    del leads[result.selected]
    assert 0 <= float(result.excess_risk) - max(leads.values()) < 3e-6
    assert 0 <= float(result.winner.upper) - limit(winner.sum(), 3000, 0.025 / (2 * tried)) < 2e-6


def test_identical_candidates_still_have_a_gap():
    result = riskproof.certify(np.zeros((1000, 2)), losses=True)
    assert float(result.excess_risk) == pytest.approx(1 - 0.025 ** (1 / 1000), abs=1e-6)


def test_excluding_the_unfinished_makes_a_list_incomplete_even_if_there_are_none():
    losses = similar(0, 3000, 3).astype(int)
    result = riskproof.certify(losses, losses=True, missing="exclude")
    winner, rivals = losses[:, int(result.selected)], np.delete(losses, int(result.selected), 1)
    exact = max(lead(winner - rival, 0.025 / 6) for rival in rivals.T)
    assert 0 <= float(result.excess_risk) - exact < 3e-6


def test_pairing_beats_intervals_on_similar_candidates():
    losses = similar(1, 5000, 16, own=0.002)
    paired, exact = (riskproof.certify(losses, losses=True, method=m) for m in ("auto", "exact"))
    assert 2 * paired.excess_risk < exact.excess_risk


@pytest.mark.parametrize(("examples", "noise"), [(300, 0.05), (3000, 0.05), (3000, 0.5)])
def test_fractional_bounds_are_safe_and_close_to_the_exact_duels(examples, noise):
    losses = graded(2, examples, 2, noise)
    result = riskproof.certify(losses, losses=True)
    winner = losses[:, int(result.selected)]
    differences = winner - losses[:, 1 - int(result.selected)]
    exact = lead(differences, 0.025)
    assert exact <= result.excess_risk <= max(exact + 0.16 * (exact - differences.mean()), 0)
    margin = gaffke_oracle.margin(winner, np.ones(examples), 0.025 / 4)
    assert margin <= float(result.winner.upper) - winner.mean() <= 1.16 * margin


def test_exact_describes_by_histograms_only_the_losses_that_are_fractional():
    losses = {"a": [0, 0.5, 0.5, 1], "b": [0, 1, 1, 1]}
    result = riskproof.certify(losses, losses=True, method="exact")
    assert result.method == "exact"
    assert [c.histogram and len(c.histogram.bins) for c in result.candidates] == [3, None]


@pytest.mark.parametrize("draw", [similar, graded])
@pytest.mark.parametrize(("candidates", "method"), [(1, "exact"), (3, "exact+paired")])
def test_auto_does_not_go_by_the_values(draw, candidates, method):
    assert riskproof.certify(draw(0, 50, candidates), losses=True).method == method


def test_auto_does_not_go_by_how_many_candidates_finished():
    result = riskproof.certify({"a": [0, 1, 0], "b": [0, None, 1]}, losses=True, missing="exclude")
    assert (len(result.candidates), result.method) == (1, "exact+paired")


def test_auto_compares_no_pairs_without_rows():
    assert riskproof.certify({"a": "91%", "b": "93%"}, scores=True, examples=900).method == "exact"


def test_the_estimate_is_labelled_and_about_right():
    losses = similar(3, 2000, 4)
    result = riskproof.certify(losses, losses=True)
    [line] = [line for line in str(result).splitlines() if line.startswith("Estimate")]
    enough = int(line.split()[2].replace(",", ""))
    gaps = [
        riskproof.certify(np.tile(losses, (n, 1)), losses=True).excess_risk
        for n in (max(enough // 2000 - 1, 1), -(-enough // 2000))
    ]
    assert "no guarantee" in line
    assert gaps[1] <= result.excess_risk / 2 < gaps[0]
