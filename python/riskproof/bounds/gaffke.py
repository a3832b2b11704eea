"""Gaffke's exact test of a `Ternary`, in logarithms so that nothing underflows.

The p-value is the chance that the values above the bound eliminate those below it, one random
contest at a time. One side has a single value. How many of that side fall before a run of equal
values on the other side is gone has a negative binomial law, and the other side has two runs.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from riskproof.bounds.precision import log_error, rounded_up
from riskproof.bounds.summaries import Ternary
from riskproof.bounds.tails import Floats
from riskproof.bounds.witnesses import HALF, Exact, UpperBound

TOLERANCE = 1e-6


def tightened(
    summary: Ternary, known: UpperBound, log_inv_alpha: float, most_steps: int
) -> UpperBound:
    """The exact bound, or `known` if that is as good or the kernel would take too many steps."""
    ones, zeros = summary.ones, summary.zeros
    examples = ones + summary.halves + zeros
    centre = round((2 * ones + summary.halves) / examples)
    half = (1 - centre) / 2
    mean = (ones - zeros + (1 - centre) * examples) / (2 * examples)
    top = 1 - centre / 2

    def surprise(offset: float) -> float:
        return _surprise(summary, centre / 2 + offset, offset - half, top - offset)

    # Bounds are offsets from the centre, which is 0, 1/2 or 1.
    low = mean + 1e-24
    high = min(float(Fraction(known.bound) - Fraction(centre, 2)), top - 1e-12 * (top - mean))
    if low < half < high and ones < most_steps:
        low, high = (low, half) if surprise(half) >= log_inv_alpha else (half, high)
    if low >= high or (ones + 1 if high > half else zeros) > most_steps:
        return known
    offset = _least_passing(surprise, low, high, log_inv_alpha)
    if offset is None:
        return known
    exact = Exact(rounded_up(centre, 2, offset, offset - mean))
    usable = exact.bound < known.bound and exact.bound != HALF
    return exact if usable and exact.steps(summary) <= most_steps else known


def _least_passing(
    surprise: Callable[[float], float], low: float, high: float, log_inv_alpha: float
) -> float | None:
    """Nearly the least offset from `low` to `high` that passes, or None if none does.

    It uses false position (the Illinois variant) on the surprise's root, which is nearly linear.
    """
    aim = math.sqrt(log_inv_alpha + TOLERANCE)
    reached = surprise(high)
    if reached < log_inv_alpha:
        return None
    over = math.sqrt(reached) - aim
    under = math.sqrt(surprise(low)) - aim
    side = 0
    if under >= 0:
        return low
    for _ in range(60):
        middle = low + (high - low) * under / (under - over)
        if not low < middle < high:
            break
        reached = surprise(middle)
        if reached < log_inv_alpha:
            low = middle
            under = math.sqrt(reached) - aim
            if side < 0:
                over /= 2
            side = -1
        elif reached < log_inv_alpha + 2 * TOLERANCE:
            return middle
        else:
            high = middle
            over = math.sqrt(reached) - aim
            if side > 0:
                under /= 2
            side = 1
    return high


def _surprise(summary: Ternary, bound: float, lead: float, room: float) -> float:
    """A lower bound on -log T. `lead` is the bound less 1/2, and `room` is 1 less the bound."""
    ones = summary.ones + 1
    halves = summary.halves
    zeros = summary.zeros
    # At 1/2 the halves stand aside, and the shorter sum serves.
    if lead > 0 or (lead == 0 and ones <= zeros):
        steps = ones
        runs = [(halves, lead / room), (zeros, bound / room)]
        first, second = (_falls(count, odds, steps) for count, odds in runs)
        terms = first + np.logaddexp.accumulate(second)[::-1]
    elif zeros:
        # One less the chance that the zeros win would lose every digit, so sum upper tails.
        steps = zeros
        runs = [(halves, abs(lead) / bound), (ones, room / bound)]
        first, second = (
            np.append(_falls(count, odds, steps), _all_fall(count, odds, steps))
            for count, odds in runs
        )
        terms = first + np.logaddexp.accumulate(second[::-1])
    else:
        return 0.0
    counts, odds = np.array(runs).T
    error = counts @ log_error(np.log1p(odds)) + 1e-13 * steps**1.5
    return max(-_log_sum(terms) - float(error), 0.0)


def _falls(count: int, odds: float, steps: int) -> Floats:
    """The log-probability that a run removes 0, 1, … of the other side before it is gone.

    Each of its `count` members wins a fight at these odds.
    """
    i = np.arange(steps - 1.0)
    ratios = np.log((count + i) / (i + 1) * (odds / (1 + odds)))
    return np.cumsum(np.append(-count * math.log1p(odds), ratios))


def _all_fall(count: int, odds: float, steps: int) -> float:
    """The log-probability that it removes `steps` or more: a binomial tail, cut where it is nil."""
    fights = count + steps - 1
    spread = math.sqrt(steps) + 2
    if not (count and odds):
        return -math.inf
    if fights * odds / (1 + odds) > steps + 10 * spread:
        return 0.0
    i = np.arange(min(fights, steps + 40 * spread))
    terms = np.cumsum(np.log((fights - i) / (i + 1) * odds))[steps - 1 :]
    return _log_sum(terms) - fights * math.log1p(odds)


def _log_sum(terms: Floats) -> float:
    """The logarithm of a sum, from the logarithms of its terms."""
    peak = terms.max()
    return float(peak + np.log(np.exp(terms - peak).sum()))
