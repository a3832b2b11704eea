"""Bounds from bets, for weighted units, for ratios and for looking again.

Where stakes are fixed beforehand, each gets a part of the failure probability, so the best may be
picked after looking. Saved certificates name their stake and not the list, so those of `for_units`
and `for_any_time` may never change.
"""

import math
from collections.abc import Sequence
from decimal import ROUND_DOWN, Context, Decimal
from typing import NamedTuple

import numpy as np

from riskproof.bounds.precision import log_error, with_margin
from riskproof.bounds.rounding import decimal
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import as_bins
from riskproof.bounds.tails import Floats
from riskproof.bounds.witnesses import TRIVIAL, Bet, UpperBound

NEWTON_STEPS = 40
CERTAIN = 32.0
"""-log(1 - u) at which a bound is taken to be 1."""
CACHE_CELLS = 2**17
_SHORT = Context(prec=2, rounding=ROUND_DOWN)
_SHARE = Context(prec=4, rounding=ROUND_DOWN)
SIZES = [_SHORT.plus(decimal(9 * 6**power, power + 1)) for power in range(42)]
"""0.9, 0.54 and so on, to below one in the most examples that there can be."""


class Stake(NamedTuple):
    """The fraction of the wealth that is bet on the heaviest unit, and its share of δ."""

    size: Decimal
    share: Decimal


def for_units(units: int) -> list[Stake]:
    """The stakes for a fixed number n of units, each with its share of δ.

    Those above about 1/√n serve most bounds. The smaller, for rare events, get less.
    """
    sizes = [size for size in SIZES if size * units >= 2] or SIZES[:1]
    main = min(max(2 * (units.bit_length() - 1) // 3 - 1, 2), len(sizes))
    rare = len(sizes) - main
    shares = [_SHARE.divide(85 if rare else 100, 100 * main)] * main
    shares += [_SHARE.divide(15, 100 * rare) for _ in range(rare)]
    return list(map(Stake, sizes, shares))


def for_any_time(share: Decimal) -> list[Stake]:
    """The stakes for a result that holds at any time, whose shares of δ add up to `share`.

    The larger stakes get more, since they decide a matter soonest.
    """
    return [
        Stake(size, _SHARE.divide(_SHARE.multiply(2, share), (power + 2) * (power + 3)))
        for power, size in enumerate(SIZES)
    ]


def for_ratio(units: int) -> list[Stake]:
    """Stakes to search among. All bound one p-value, so each has the whole failure probability.

    Neighbours differ by a fifth, so the nearest to the best widens a margin by under 1%.
    """
    sizes = [Decimal("0.9999"), Decimal("0.99"), Decimal("0.95"), Decimal("0.88")]
    while sizes[-1] * units > 1:
        sizes.append(_SHARE.multiply(sizes[-1], Decimal("0.8")))
    return [Stake(size, Decimal(1)) for size in sizes]


def staked_bounds(
    summaries: Sequence[StratifiedSummary],
    stakes: Sequence[Stake],
    heaviest: int,
    log_inv_alpha: Decimal,
    margins: int,
) -> list[UpperBound]:
    """The bound that the best of the stakes gives on each summary."""
    distinct = list(dict.fromkeys(summaries))
    points = [_points(summary, heaviest) for summary in distinct]
    order = sorted(range(len(distinct)), key=lambda place: len(points[place]))
    sizes = np.array([stake.size for stake in stakes], dtype=float)
    log_inv_alphas = np.array(
        [with_margin(float(log_inv_alpha) - math.log(stake.share), margins) for stake in stakes]
    )
    found: dict[StratifiedSummary, UpperBound] = {}
    while order:
        width = len(points[order[-1]])
        batch = order[-(CACHE_CELLS // (width * len(stakes)) + 1) :]
        del order[-len(batch) :]
        padded = [
            points[place] + [(1.0, 0.0, 0.0, 0.0)] * (width - len(points[place])) for place in batch
        ]
        with np.errstate(all="ignore"):
            reaches = _reaches(np.array(padded).T[..., None], sizes, log_inv_alphas)
        for place, reach, best in zip(
            batch, reaches.min(axis=1), reaches.argmin(axis=1), strict=True
        ):
            digits = math.ceil(-math.expm1(-reach) * (1 + 1e-15) * 10**18)
            bet = Bet(decimal(digits, 18), stakes[best].size)
            found[distinct[place]] = bet if reach < CERTAIN else TRIVIAL
    return [found[summary] for summary in summaries]


def _points(
    stratified: StratifiedSummary, heaviest: int
) -> list[tuple[float, float, float, float]]:
    """The points at which a bet's wealth is bounded.

    For each end of a bin: its distance below 1, its stake over the heaviest unit's, how many units
    the chord puts there, and how many times the kernel uses its logarithm.
    """
    points = []
    for cap, examples, summary, times in stratified.strata:
        histogram = as_bins(summary, examples)
        part = cap / heaviest
        units = times / cap
        scale = histogram.scale
        for low, high, count, _, most in histogram.bins:
            excess = max(most - count * low, 0) if low < high else 0
            width = max(high - low, 1)
            raised = excess / width * units
            lowered = (count * width - excess) / width * units
            points.append(((scale - low) / scale, part, lowered, count * units + raised))
            if excess:
                points.append(((scale - high) / scale, part, raised, raised))
    return points


def _reaches(points: Floats, sizes: Floats, log_inv_alphas: Floats) -> Floats:
    """For each summary and stake, a v = -log(1 - u) at which the wealth is seen to be enough.

    The logarithm of the wealth is convex in v, so Newton's method closes in from above.
    """
    rooms, parts, counts, uses = points
    stakes = parts * sizes
    room = (counts * stakes * rooms).sum(axis=0) / (counts * stakes).sum(axis=0)
    reach = np.minimum(-np.log(room), CERTAIN)
    safe = np.full(reach.shape, np.inf)
    for _ in range(NEWTON_STEPS):
        odds = np.exp(reach)
        # Near u = 0 a float holds u better than it does 1 / (1 - u).
        change = stakes * np.where(reach < 1, rooms - 1 + rooms * np.expm1(reach), rooms * odds - 1)
        logarithms = np.log1p(change)
        error = log_error(logarithms) + 1e-15 * stakes * (rooms < 1)
        surplus = (counts * logarithms - uses * error).sum(axis=0) - log_inv_alphas
        safe = np.where(surplus >= 0, np.minimum(safe, reach), safe)
        slope = (counts * stakes * rooms * odds / (1 + change)).sum(axis=0)
        step = np.nan_to_num((surplus - 1e-8 * log_inv_alphas) / slope, nan=0.0)
        reach = np.clip(reach - step, 0, CERTAIN)
        if ((surplus >= 0) & (surplus < 2e-8 * log_inv_alphas) | (reach == CERTAIN)).all():
            break
    return safe
