"""The default report: its paired bounds against direct computation, and its coverage."""

import numpy as np
import pytest
from scipy import optimize, stats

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


@pytest.mark.parametrize(("tried", "pairs"), [(8, 7), (20, 20 * 19)])
def test_the_paired_bound_is_the_product_of_two_exact_limits(tried, pairs):
    losses, alpha = similar(0, 3000, 8), 0.025 / (2 * pairs)
    result = riskproof.certify(losses, losses=True, tried=tried)
    winner, leads = losses[:, int(result.selected)], {result.selected: 0}
    for name, rival in enumerate(losses.T):
        better, differ = (winner & ~rival).sum(), (winner ^ rival).sum()
        if differ and stats.binom.cdf(better, differ, 0.5) > alpha:
            leads[str(name)] = limit(differ, 3000, alpha) * (2 * limit(better, differ, alpha) - 1)
    assert (result.method, set(result.contenders)) == ("exact+paired", set(leads))
    assert 1 < len(leads) < 8
    assert 0 <= float(result.excess_risk) - max(leads.values()) < 3e-6
    assert 0 <= float(result.winner.upper) - limit(winner.sum(), 3000, 0.025 / (2 * tried)) < 2e-6


def test_identical_candidates_still_have_a_gap():
    result = riskproof.certify(np.zeros((1000, 2)), losses=True)
    assert float(result.excess_risk) == pytest.approx(1 - 0.0125 ** (1 / 1000), abs=1e-6)


def test_pairing_beats_intervals_on_similar_candidates():
    losses = similar(1, 5000, 16, own=0.002)
    paired, exact = (riskproof.certify(losses, losses=True, method=m) for m in ("auto", "exact"))
    assert 2 * paired.excess_risk < exact.excess_risk


def bet(differences, stakes, level):
    """The bound from the wealth itself, with no power sums."""
    logs = np.log1p(-np.outer(stakes, differences)).sum(axis=1)

    def surplus(u):
        exponents = logs - len(differences) * np.log1p(-stakes * u)
        return np.logaddexp.reduce(exponents) - np.log(len(stakes)) - level

    return optimize.brentq(surplus, -1, 1)


@pytest.mark.parametrize(("examples", "noise"), [(300, 0.05), (3000, 0.05), (3000, 0.5)])
def test_the_betting_bound_is_safe_and_close_to_the_wealths_own(examples, noise):
    losses = graded(2, examples, 2, noise)
    result = riskproof.certify(losses, losses=True)
    differences = losses[:, int(result.selected)] - losses[:, 1 - int(result.selected)]
    stakes = 0.9 * 0.6 ** np.arange({300: 4, 3000: 6}[examples])
    direct = max(bet(differences, stakes, np.log(40)), 0)
    assert result.method == "kl+paired"
    assert direct <= result.excess_risk <= direct * 1.02 + 1e-6


def test_exact_refuses_fractional_losses():
    with pytest.raises(riskproof.InputError, match="fractional"):
        riskproof.certify(graded(0, 50, 2), losses=True, method="exact")


@pytest.mark.parametrize(
    ("losses", "method"),
    [(similar(0, 50, 1), "exact"), (graded(0, 50, 1), "kl"), (graded(0, 50, 3), "kl+paired")],
)
def test_auto_goes_by_the_kind_of_input(losses, method):
    assert riskproof.certify(losses, losses=True).method == method


def test_the_estimate_is_labelled_and_about_right():
    losses = similar(3, 2000, 4)
    result = riskproof.certify(losses, losses=True)
    [line] = [line for line in str(result).splitlines() if line.startswith("Estimate")]
    copies = int(line.split()[2].replace(",", "")) // 2000
    gaps = [
        riskproof.certify(np.tile(losses, (n, 1)), losses=True).excess_risk
        for n in (copies - 1, copies)
    ]
    assert "no guarantee" in line
    assert gaps[1] <= result.excess_risk / 2 < gaps[0]


def tied(random):
    hard = random.random((200, 1)) < 0.3
    return hard & (random.random((200, 6)) < 0.5), [0.15] * 6


def duplicated(random):
    return np.repeat(random.random((200, 2)) < [0.2, 0.24], 3, axis=1), [0.2] * 3 + [0.24] * 3


def correlated(random):
    risks = np.linspace(0.2, 0.23, 6)
    shared = random.random((200, 1))
    return np.where(random.random((200, 6)) < 0.8, shared, random.random((200, 6))) < risks, risks


def independent(random):
    risks = np.linspace(0.3, 0.36, 6)
    return random.random((200, 6)) < risks, risks


def fractional(random):
    losses, risks = correlated(random)
    return losses * random.uniform(0.5, 1, (200, 1)), 0.75 * risks


def failures(draw, runs, delta, keep=None):
    """How many reports make any false claim. `keep` lists only so many, picked after looking."""
    random, count = np.random.default_rng(0), 0
    for _ in range(runs):
        losses, risks = draw(random)
        kept = (
            np.argsort(losses.sum(axis=0), kind="stable")[:keep] if keep else np.arange(len(risks))
        )
        result = riskproof.certify(losses[:, kept], losses=True, delta=delta, tried=len(risks))
        risks = np.asarray(risks)[kept]
        count += not (
            all(c.lower <= r <= c.upper for c, r in zip(result.candidates, risks, strict=True))
            and risks[int(result.selected)] - risks.min() <= result.excess_risk
            and min(risks[int(name)] for name in result.contenders) == risks.min()
        )
    return count


@pytest.mark.parametrize("draw", [tied, duplicated, correlated, independent, fractional])
@pytest.mark.parametrize("keep", [None, 3])
def test_the_whole_report_covers(draw, keep):
    assert failures(draw, 60, "0.4", keep) <= 0.4 * 60


def test_the_coverage_check_can_fail(monkeypatch):
    monkeypatch.setattr("riskproof.kinds.selection.evidence.Plan.interval_shares", 1)
    assert failures(independent, 60, "0.4") > 0.4 * 60
