"""How often the claims are false under each sampling, beside a twin that fails too often."""

from decimal import Decimal

import numpy as np
import pytest
from kinds.corners import VERBS, binary, ids
from scipy import stats

import riskproof
from riskproof.bounds.alpha import log_inv_alpha
from riskproof.kinds.comparison import claims as comparison
from riskproof.kinds.ranking import claims as ranking
from riskproof.kinds.ranking import search as ranking_search
from riskproof.kinds.selection import premises

RUNS = 40


def is_true(result, risks):
    """Whether every claim holds, if the candidate named k has the risk `risks[k]`."""
    own = [(c, risks[int(c.name)]) for c in result.candidates]
    if result.kind == "comparison":
        baseline = risks[int(result.baseline.name)]
        return all(c.gain_lower <= baseline - risk <= c.gain_upper for c, risk in own)
    if result.kind == "ranking":
        return all(
            c.best_rank <= 1 + (risks < risk).sum() and (risks <= risk).sum() <= c.worst_rank
            for c, risk in own
        )
    return (
        all(c.lower <= risk <= c.upper for c, risk in own)
        and risks[int(result.selected)] - risks.min() <= result.excess_risk
        and min(risks[int(name)] for name in result.contenders) == risks.min()
    )


def failure_rate(kind, draw, risks, runs=RUNS, **options):
    return np.mean([not is_true(VERBS[kind](draw(seed), **options), risks) for seed in range(runs)])


@pytest.mark.parametrize("scale", [1, 1 / 3], ids=["binary", "graded"])
def test_gains_cover_and_would_not_with_delta_unshared(scale, monkeypatch):
    risks = np.linspace(0.2, 0.4, 8)
    setting = "comparison", lambda seed: scale * binary(300, risks, seed), scale * risks
    assert failure_rate(*setting, delta=0.2) <= 0.2
    monkeypatch.setattr(comparison, "shares", lambda _: 1)
    assert failure_rate(*setting, runs=15, delta=0.2) > 0.4


@pytest.mark.parametrize(
    "risks",
    [np.full(8, 0.3), np.linspace(0.3, 0.301, 8), np.repeat([0.1, 0.6], 4)],
    ids=["ties", "near ties", "two tiers"],
)
def test_ranks_cover_and_would_not_with_delta_unshared(risks, monkeypatch):
    setting = "ranking", lambda seed: binary(300, risks, seed), risks
    assert failure_rate(*setting, delta=0.2) <= 0.2
    for module in (ranking, ranking_search):
        monkeypatch.setattr(module, "pairs", lambda _: 1)
    assert failure_rate(*setting, runs=15, delta=0.2) > 0.4


GROUPS = ids(20, 60, 600)
GROUP_RISKS = np.array([[0.6, 0.2], [0.3, 0.5], [0.1, 0.3]])
"""The two tie over the groups, and the first is far better over the rows."""


def grouped(seed):
    return np.random.default_rng(seed).random((len(GROUPS), 2)) < GROUP_RISKS[GROUPS]


@pytest.mark.parametrize("kind", VERBS)
def test_the_mean_over_groups_is_covered_and_would_not_be_by_the_rows(kind):
    setting = kind, grouped, np.full(2, 1 / 3)
    assert failure_rate(*setting, delta=0.2, by=GROUPS) <= 0.2
    assert failure_rate(*setting, runs=5, delta=0.2) > 0.4


def test_the_winner_is_covered_in_every_group_and_would_not_be_unshared(monkeypatch):
    groups, risks = ids(*[10, 40, 160] * 4), np.linspace(0.2, 0.6, 12)

    def rate(runs):
        failures = 0
        for seed in range(runs):
            losses = np.random.default_rng(seed).random((len(groups), 2)) < risks[groups, None]
            result = riskproof.certify(losses, losses=True, by=groups, delta=0.5)
            failures += not all(g.lower <= risks[int(g.name)] <= g.upper for g in result.groups)
        return failures / runs

    assert rate(RUNS // 2) <= 0.5 * 0.2
    monkeypatch.setattr(premises, "log_inv_alpha", lambda *_: log_inv_alpha(2, Decimal("0.1")))
    assert rate(RUNS // 4) > 0.3


def documents(seed):
    """Documents of 1, 4 or 40 rows, of which the larger are harder. Each candidate has a rate of
    its own in each, which lies around that one's risk."""
    random = np.random.default_rng(seed)
    kinds = random.choice(len(SIZES), 60, p=CHANCES)
    clusters, risks = ids(*SIZES[kinds]), DOCUMENT_RISKS[kinds]
    rates = random.beta(risks, 1 - risks, (2, len(kinds))).T
    return random.random((len(clusters), 2)) < rates[clusters], clusters


SIZES, CHANCES = np.array([1, 4, 40]), np.array([0.5, 0.3, 0.2])
DOCUMENT_RISKS = np.array([0.1, 0.2, 0.5])


@pytest.mark.parametrize("cap", [None, 40], ids=["per cluster", "per example"])
@pytest.mark.parametrize("kind", VERBS)
def test_clusters_are_covered_and_would_not_be_as_rows(kind, cap):
    risks = np.full(2, np.average(DOCUMENT_RISKS, weights=CHANCES * (SIZES if cap else 1)))
    results = (
        VERBS[kind](losses, delta=0.1, cluster=clusters, cluster_size=cap)
        for losses, clusters in map(documents, range(RUNS))
    )
    assert np.mean([not is_true(result, risks) for result in results]) <= 0.1
    assert failure_rate(kind, lambda seed: documents(seed)[0], risks, runs=15, delta=0.1) > 0.3


def ever_false(kind, risk, looks, **options):
    """The exact chance of a false claim at some look, when just one of two errs on each row.

    The first errs with probability `risk`. Claims are false when it has erred too seldom or too
    often, and each row moves those two edges by at most one, so one call follows each edge.
    """
    risks, alive, edges = np.array([risk, 1 - risk]), np.ones(1), [-1, -1]
    for rows in range(1, looks + 1):
        alive = np.convolve(alive, stats.bernoulli.pmf([0, 1], risk))
        for side in (0, 1):
            wrong = np.arange(rows) < edges[side] + 1
            losses = np.column_stack([wrong ^ bool(side), wrong ^ (not side)])
            seldom = (edges[side] + 1) / rows < risks[side]
            edges[side] += seldom and not is_true(VERBS[kind](losses, **options), risks)
        alive[: edges[0] + 1] = alive[rows - edges[1] :] = 0
    return 1 - alive.sum()


@pytest.mark.parametrize("risk", [0.5, 0.49], ids=["tie", "near tie"])
@pytest.mark.parametrize("kind", VERBS)
def test_a_look_after_every_row_is_covered_only_at_any_time(kind, risk):
    # In a tie, only a selection's intervals can be false, and they have half of δ.
    allowed = 0.1 if (kind, risk) == ("selection", 0.5) else 0.2
    assert 0 < ever_false(kind, risk, 50, delta=0.2, anytime=True) <= allowed
    assert ever_false(kind, risk, 50, delta=0.2) > allowed
