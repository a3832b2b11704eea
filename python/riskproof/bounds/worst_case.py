"""Gaffke's exact test on the worst sample that fits a histogram.

That sample has all the values of each bin but one at the bin's ends, and the greatest sum that the
bin allows. `Formal/Certificate/Tests/WorstCase.lean` has the same test.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from statistics import NormalDist

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view

from riskproof.bounds.precision import rounded_up
from riskproof.bounds.summaries import Bins
from riskproof.bounds.tails import Floats
from riskproof.bounds.witnesses import UpperBound, WorstCase

TOLERANCE = 5e-4
"""The search stops this many standard errors from the least bound that passes."""
MIN_LOG_INV_ALPHA = math.log(2)
"""Below it, a bound may lie below the mean, where the search does not look."""
MAX_LOG_INV_ALPHA = 600
"""Beyond it, a p-value that passes is too small for a float."""
LEAST_GAIN = 0.005
"""A smaller share of the margin is not worth the kernel's time."""
MAX_TRIES = 12


def tightened(
    summary: Bins, known: UpperBound, log_inv_alpha: float, most_steps: int
) -> UpperBound:
    """The exact bound, or `known` if that is as good or the kernel would take too many steps."""
    if _examples(summary) > most_steps:
        return known
    floor = min(low for low, *_ in summary.bins)
    ceilings = sorted({high for low, high, *_ in summary.bins if low < high}, reverse=True)
    tests = [WorstCase(known.bound, floor, ceiling) for ceiling in (*ceilings, floor)]
    if not MIN_LOG_INV_ALPHA < log_inv_alpha < MAX_LOG_INV_ALPHA:
        return known
    if tests[0].steps(summary) > most_steps or _is_narrow(summary, tests[0]):
        return known
    ideal = _least_passing(summary, tests[0], log_inv_alpha)
    if ideal is None:
        return known
    needed = tests[0].least_bound(summary)
    found = [_just_above(max(ideal, needed), tests[0], summary)]
    if needed > ideal:
        # So near the mean, the worst sample is known only if the highest bins are rounded up.
        rougher = next(test for test in tests if test.least_bound(summary) < ideal)
        bound = _least_passing(summary, rougher, log_inv_alpha)
        if bound is not None:
            found.append(_just_above(max(bound, ideal), rougher, summary))
    best = min(found, key=lambda upper_bound: upper_bound.bound)
    return best if best.bound < known.bound and best.steps(summary) <= most_steps else known


def p_value(entries: Floats) -> float:
    """Gaffke's p-value: the chance that the positive entries eliminate all the negative ones.

    The table of the first i of one side against the first j of the other is filled in by
    diagonals. Each chance is a weighted mean of two on the diagonal before, so nothing cancels.
    """
    team = entries[entries > 0]
    opponents = -entries[entries < 0]
    if not len(team) or not len(opponents):
        return 0.0 if len(opponents) else 1.0
    team_is_shorter = len(team) <= len(opponents)
    shorter, longer = (team, opponents) if team_is_shorter else (opponents, team)
    # A fighter of no strength stands wherever a diagonal runs off the table.
    nobody = np.zeros(len(shorter) - 1)
    met = sliding_window_view(np.concatenate([nobody, longer, nobody]), len(shorter))[:, ::-1]
    total = shorter + met
    chances = np.full(len(shorter) + 1, float(team_is_shorter))
    chances[0] = not team_is_shorter
    own, previous = chances[1:], chances[:-1]
    for survives, falls in zip(shorter / total, met / total, strict=True):
        falls *= previous
        own *= survives
        own += falls
    return float(chances[-1])


def _examples(summary: Bins) -> int:
    """How many values a histogram counts."""
    return sum(count for _, _, count, _, _ in summary.bins)


def _is_narrow(summary: Bins, test: WorstCase) -> bool:
    """Whether the 1 that Gaffke's test adds outweighs the sample. A bet is then nearly exact."""
    values, counts = np.array(test.worst(summary), float).T
    squares = counts @ (values - counts @ values / counts.sum()) ** 2
    return bool(squares < ((1 - float(test.bound)) * summary.scale) ** 2 / 2)


def _least_passing(summary: Bins, test: WorstCase, log_inv_alpha: float) -> Fraction | None:
    """Nearly the least bound that passes, if that is well below the test's own."""
    values, counts = np.array([*test.worst(summary), (summary.scale, 1)]).T
    # Offsets from a value near the mean keep their precision.
    centre = Fraction(int(values @ counts) // int(counts.sum()), summary.scale)
    offsets = np.repeat(values - int(centre * summary.scale), counts) / summary.scale
    normal = NormalDist()

    def score(offset: float) -> float:
        """The p-value as a number of standard errors, which is nearly linear in the bound."""
        return -normal.inv_cdf(min(max(p_value(offsets - offset), 1e-300), 1 - 1e-16))

    needed = -normal.inv_cdf(math.exp(-log_inv_alpha))
    mean = float(offsets.mean())
    known = float(Fraction(test.bound) - centre)
    found = _crossing(score, needed, mean, known - LEAST_GAIN * (known - mean))
    return None if found is None else centre + Fraction(found)


def _crossing(
    score: Callable[[float], float], needed: float, mean: float, most: float
) -> float | None:
    """A point up to `most` whose score is just over that needed, by the secant method."""
    low = mean
    high = most
    passed = None
    last, last_score = mean, 0.0
    point = mean + 0.9 * (most - mean)
    for _ in range(MAX_TRIES):
        reached = score(point)
        if reached > needed + TOLERANCE / 100:
            high = passed = point
        else:
            low = point
        if low >= high or (passed == point and reached < needed + TOLERANCE):
            break
        missing = needed + TOLERANCE / 2 - reached
        rise = reached - last_score
        following = point + missing * (point - last) / rise if rise else math.inf
        last, last_score = point, reached
        if low < following < high:
            point = following
        else:
            point = high if passed is None else (low + high) / 2
    return passed


def _just_above(bound: Fraction, test: WorstCase, summary: Bins) -> WorstCase:
    """The same test of a short decimal just above this bound."""
    examples = _examples(summary)
    distance = abs(float(bound - summary.total(examples).most / examples))
    rounded = rounded_up(bound.numerator, bound.denominator, 1e-9 * distance, distance)
    return replace(test, bound=rounded)
