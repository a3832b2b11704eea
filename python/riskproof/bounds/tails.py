"""Upper confidence bounds on a mean, in floating point and for many counts at once.

The function that is inverted is the upper bound on a tail that the kernel evaluates
(`Formal/Certificate/Tests`): Chernoff's, and for coins also Stirling's formula times a
continued fraction. Callers add a margin to log(1/alpha), which covers the rounding on both sides.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

TWO_PI_BELOW = 6.283183
TOLERANCE = 1e-7
NEWTON_STEPS = 30
CERTAIN = 45.0  # log-odds at which a bound is one to every printed place


def depth(log_inv_alpha: float) -> int:
    """Half the steps that take the continued fraction to about six digits at this level."""
    squared_deviation = max(
        2 * log_inv_alpha - math.log(4 * math.pi * log_inv_alpha), 0.1 * log_inv_alpha
    )
    return min(max(math.ceil(24 / squared_deviation), 2), 100)


def upper_log_odds(heads: Floats, tails: Floats, log_inv_alpha: float, steps: int | None) -> Floats:
    """The log-odds at which so few heads have probability at most alpha, or infinity.

    With `steps`, the counts are those of a coin. Without, they are totals of any loss in [0, 1].
    """
    found = np.full(len(heads), np.inf)
    tossed = tails > 0
    k, j = heads[tossed], tails[tossed]
    with np.errstate(all="ignore"):
        floor = np.log(k / j)
        excess = np.minimum(log_inv_alpha + np.sqrt(2 * log_inv_alpha * k * j / (k + j)), j / 2)
        odds = np.log((k + excess) / (j - excess))
        # Newton's method aims just past log(1/alpha). Only points seen to reach it are kept.
        safe = np.full(len(k), np.inf)
        unsafe = floor
        for step in range(100):
            surprise, slope = _surprise(k, j, odds, steps)
            safe = np.where(surprise >= log_inv_alpha, np.minimum(safe, odds), safe)
            unsafe = np.where(surprise < log_inv_alpha, np.maximum(unsafe, odds), unsafe)
            short = log_inv_alpha + TOLERANCE - surprise
            done = (np.abs(short) < TOLERANCE) | ((odds == CERTAIN) & (short > 0))
            if done.all():
                break
            guess = np.maximum(odds + np.minimum(short / slope, 4), (odds + floor) / 2)
            if step >= NEWTON_STEPS:  # near the mean the slope is too rough, so bisect
                middle = (unsafe + safe) / 2
                guess = np.where(np.isfinite(middle), middle, guess)
            odds = np.where(done, odds, np.minimum(guess, CERTAIN))
    found[tossed] = safe
    return found


def rules_out(
    heads: Floats, tails: Floats, log_odds: float, log_inv_alpha: float, steps: int
) -> NDArray[np.bool_]:
    """Whether so few heads have probability at most alpha at the bias with these log-odds."""
    with np.errstate(all="ignore"):
        surprise, _ = _surprise(heads, tails, np.full_like(heads, log_odds), steps)
    return (heads < math.exp(log_odds) * tails) & (surprise >= log_inv_alpha)


def rules_out_fair_coin(
    heads: Floats, tails: Floats, log_inv_alpha: float, steps: int
) -> NDArray[np.bool_]:
    """Whether so few heads have probability at most alpha at the bias 1/2."""
    return rules_out(heads, tails, 0, log_inv_alpha, steps)


def probability(log_odds: Floats) -> Floats:
    """The inverse of the log-odds, with full relative precision near zero."""
    return np.exp(-np.logaddexp(0, -log_odds))


def _surprise(k: Floats, j: Floats, odds: Floats, steps: int | None) -> tuple[Floats, Floats]:
    """A lower bound on -log P(at most k heads in k + j), and its slope in the log-odds."""
    n = k + j
    p = probability(odds)
    q = probability(-odds)
    excess = j * p - k * q  # n p - k
    log_tails = np.where(excess < j / 2, np.log1p(-excess / j), np.log(n * q / j))
    chernoff = -j * log_tails - np.where(k > 0, k * np.log1p(excess / k), 0)
    if steps is None:
        return chernoff, excess
    r = np.arange(2 * steps)[::-1, np.newaxis]
    numerators = (r + 1) * np.maximum(k - r, 0) * q
    denominators = excess + (r + 1) * (1 + q)
    fraction = np.zeros_like(p)
    for numerator, denominator in zip(numerators, denominators, strict=True):
        fraction = numerator / (denominator + fraction)
    slope = excess + fraction
    factor = math.log(TWO_PI_BELOW) + np.log(k / (n * j) * (slope / p) ** 2)
    stirling = factor / 2 + 5 * k / (60 * k**2 + 2) + 5 * j / (60 * j**2 + 2) - 1 / (12 * n)
    return chernoff + np.where(factor > 0, np.maximum(stirling, 0), 0), slope
