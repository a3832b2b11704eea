"""The exact risk of the one-sample classifier, in floating point. Nothing here is proved.

Each coordinate of a new example votes for or against its label. The classifier errs if fewer than
half vote for it, and half of the time if exactly half do.
"""

import math
from bisect import bisect_left
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riskproof.robust.inputs import Floats

HALF = Fraction(1, 2)
SPREAD = 19
"""By Hoeffding's inequality, under 1e-313 of a binomial lies over 19√n to one side of its mean."""
TIE = 1e-10
"""A risk within this relative distance of a level is taken to equal it."""


def expected_risk(dim: int, tau: Fraction) -> float:
    """The risk, averaged over the training example. Each vote is then right with 1/2 + 2τ²."""
    return float(_error(dim, np.zeros(1, int), dim, HALF + 2 * tau**2)[0])


def risk(dim: int, tau: Fraction, agreeing: int) -> float:
    """The risk when this many of the learned weights agree with θ."""
    votes, masses = _binomial(agreeing, HALF + tau)
    return float((masses * _error(dim, votes, dim - agreeing, HALF - tau)).sum())


def chance_of_risk_above(dim: int, tau: Fraction, level: float) -> float:
    """The probability of a training example whose risk exceeds `level`."""
    agreeing, masses = _binomial(dim, HALF + tau)
    # The risk falls as more weights agree.
    good = bisect_left(agreeing, True, key=lambda a: risk(dim, tau, int(a)) <= level * (1 + TIE))
    return float(masses[:good].sum())


def _error(dim: int, right: NDArray[Any], others: int, chance: Fraction) -> Floats:
    """The probability of an error, given `right` right votes and `others` still to be cast."""
    votes, masses = _binomial(others, chance)
    fewer = np.append(0.0, masses.cumsum())
    below, up_to = (
        fewer.take(bound - right - votes[0], mode="clip")
        for bound in ((dim + 1) // 2, dim // 2 + 1)
    )
    return np.asarray((below + up_to) / 2)


def _binomial(trials: int, chance: Fraction) -> tuple[NDArray[Any], Floats]:
    """The values of a binomial that are not negligible, and their probabilities."""
    mean = math.floor(trials * chance)
    if chance in (0, 1):
        return np.array([mean]), np.ones(1)
    width = math.ceil(SPREAD * math.sqrt(trials)) + 1
    values = np.arange(max(mean - width, 0), min(mean + width, trials) + 1)
    ratios = (trials - values[:-1]) / values[1:] * float(chance / (1 - chance))
    logarithms = np.append(0.0, np.log(ratios).cumsum())
    with np.errstate(under="ignore"):
        masses = np.exp(logarithms - logarithms.max())
        return values, masses / masses.sum()
