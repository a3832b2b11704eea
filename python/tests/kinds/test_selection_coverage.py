"""How often a report is false, and that each count would notice a share of δ that is too large."""

import numpy as np
import pytest

import riskproof
from riskproof.kinds.selection import premises

EXAMPLES, CANDIDATES, RUNS = 200, 12, 25
SHAPE = EXAMPLES, CANDIDATES
RISKS = np.linspace(0.3, 0.301, CANDIDATES)
"""So close that any candidate may win, and the best is ruled out as often as can be."""


def independent(random):
    return random.random(SHAPE) < RISKS, RISKS


def correlated(random):
    shared = random.random((EXAMPLES, 1))
    return np.where(random.random(SHAPE) < 0.5, shared, random.random(SHAPE)) < RISKS, RISKS


def duplicated(random):
    return np.repeat(independent(random)[0][:, ::2], 2, axis=1), np.repeat(RISKS[::2], 2)


def skewed(random):
    """Mostly near 0, with a long tail."""
    return random.beta(0.2, 0.6 / RISKS - 0.2, SHAPE), RISKS / 3


def seldom_fractional(random):
    """Most samples have only 0 and 1."""
    halves = random.random(SHAPE) < 1e-4
    return np.where(halves, 0.5, independent(random)[0]), RISKS + 1e-4 * (0.5 - RISKS)


def failures(draw, delta, keep):
    """After each run, how many reports have had a false interval, and how many a false comparison.

    Only the `keep` best and the truly best are listed: a choice that is made after looking.
    """
    random, intervals, pairs = np.random.default_rng(0), 0, 0
    for _ in range(RUNS):
        losses, risks = draw(random)
        kept = np.union1d(np.argsort(losses.sum(axis=0))[:keep], [0])
        result = riskproof.certify(losses[:, kept], losses=True, delta=delta, tried=CANDIDATES)
        risks = risks[kept]
        held = (c.lower <= r <= c.upper for c, r in zip(result.candidates, risks, strict=True))
        intervals += not all(held)
        pairs += not (
            risks[int(result.selected)] - risks.min() <= result.excess_risk
            and min(risks[int(name)] for name in result.contenders) == risks.min()
        )
        yield {"interval_shares": intervals, "pair_shares": pairs}


@pytest.mark.parametrize("keep", [CANDIDATES, 3])
@pytest.mark.parametrize("draw", [independent, correlated, duplicated, skewed, seldom_fractional])
def test_each_half_of_delta_covers_and_would_not_unshared(draw, keep, monkeypatch):
    delta = 0.4
    allowed = delta / 2 * RUNS
    assert all(max(found.values()) <= allowed for found in failures(draw, delta, keep))
    for shares in ("interval_shares", "pair_shares"):
        with monkeypatch.context() as patch:
            patch.setattr(premises, shares, lambda _: 1)
            assert any(found[shares] > allowed for found in failures(draw, delta, keep))
