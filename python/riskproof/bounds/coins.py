"""Bounds that come from Chernoff's bound or from binomial tails."""

import math
from fractions import Fraction

import numpy as np

from riskproof.bounds import tails
from riskproof.bounds.precision import Found, rounded_up
from riskproof.bounds.tails import Floats
from riskproof.bounds.witnesses import HALF, Binomial, Kl, TwoLimits


def from_totals(heads: Floats, others: Floats, log_inv_alpha: float, depth: int | None) -> Found:
    """Binomial bounds, or without a `depth` Chernoff's."""
    odds = tails.upper_log_odds(heads, others, log_inv_alpha, depth)
    high = odds > 0
    nearer_end = tails.probability(-np.abs(odds))
    means = np.where(high, -others, heads) / (heads + others)
    # A tiny level is met at the mean itself, and the kernel refuses a bound that is below it.
    offsets = np.maximum(np.where(high, -nearer_end, nearer_end), means + 1e-14 * np.abs(means))
    distances = offsets - means
    test = Kl if depth is None else Binomial
    return Found(
        distances,
        lambda i: test(rounded_up(high.item(i), 1, offsets.item(i), distances.item(i))),
    )


def sign_tests(
    ones: Floats, halves: Floats, zeros: Floats, log_inv_alpha: float, depth: int
) -> Found:
    """The bound 1/2, where the zeros outnumber the ones by enough."""
    passed = tails.rules_out_fair_coin(ones, zeros, log_inv_alpha, depth)
    distances = (zeros - ones) / (2 * (ones + halves + zeros))
    return Found(np.where(passed, distances, np.inf), lambda _: Binomial(HALF))


def two_limits(
    ones: Floats, halves: Floats, zeros: Floats, log_inv_alpha: float, depth: int
) -> Found:
    """A bound on how often two candidates differ, times one on the lead where they do."""
    differing = ones + zeros
    examples = ones + halves + zeros
    rates = from_totals(differing, halves, log_inv_alpha + math.log(2), depth)
    odds = tails.upper_log_odds(ones, zeros, log_inv_alpha + math.log(2), depth)
    leads = (differing / examples + rates.distances) * np.tanh(odds / 2)
    distances = (leads - (ones - zeros) / examples) / 2

    def upper_bound(i: int) -> TwoLimits:
        rate = rates.upper_bound(i).bound
        share = Fraction(1, 2) - Fraction(tails.probability(-odds[i]).item())
        bound = Fraction(1, 2) + Fraction(rate) * share
        return TwoLimits(rounded_up(bound.numerator, bound.denominator, 0, distances[i]), rate)

    # Where the lead is not positive, the sign test does as well.
    return Found(np.where(odds > 0, distances, np.inf), upper_bound)
