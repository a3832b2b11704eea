"""Bounds from a constant bet, alone or sharpened by two tails, for many histograms at once.

A stake s at the bound u multiplies the wealth by 1 + s (u - x) / (1 - u). That is
(p - x) / (p - u), for a pole p above 1. With the pole fixed, the bound has a closed form. So the
search is over the pole's height p - 1, and only its last steps hold the stake fixed.

The last axis of every array runs over the summaries. Values and bounds are offsets from a centre
near the mean, which keeps their precision at any sample size.
"""

from collections.abc import Sequence
from decimal import Context, Decimal
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds.precision import Found, blur, log_error, rounded_up
from riskproof.bounds.rounding import decimal
from riskproof.bounds.summaries import Moments
from riskproof.bounds.tails import TWO_PI_BELOW, Floats
from riskproof.bounds.witnesses import HALF, Bet, SharpenedBet

Integers: TypeAlias = NDArray[np.int64]

BISECTIONS = 12
ZOOMS = (0.3, 0.08, 0.02)
"""The spacing of each round of heights that the tails try, on a logarithmic scale."""
STAKE_DIGITS = 4
MOMENT_STAKES = [decimal(9 * 6**power, power + 1) for power in range(20)]
"""A certificate with moments averaged the wealth over some of these, so one of them is as good."""

_CONTEXT = Context(prec=40)  # not the caller's, which may be too coarse


class _Tail(NamedTuple):
    """The values at or beyond a point."""

    point: Floats
    """On the bins' scale."""
    offset: Floats
    room: Floats
    """From the point up to 1."""
    size: Floats


class Chords:
    """Histograms, each replaced by values at its bins' ends, weighted as the chord weighs them."""

    def __init__(self, scales: Integers, bins: Integers, examples: int) -> None:
        """`bins` is indexed by field, bin and summary."""
        low, high, count, _, most = bins
        self._examples = examples
        self._scales = scales
        excess = np.where(low < high, np.maximum(most - count * low, 0), 0)
        total = (count * low + excess).sum(axis=0)
        self._centres = np.minimum((total + examples // 2) // examples, scales)
        self._mean = (total - self._centres * examples) / (scales * examples)
        self._top = (scales - self._centres) / scales

        ends = low
        self._weights = count.astype(float)
        self._uses = count.astype(float)
        if excess.any():
            raised = excess / np.maximum(high - low, 1)
            lowered = np.where(excess > 0, (count * (high - low) - excess) / (high - low), count)
            ends = np.vstack([low, high])
            self._weights = np.vstack([lowered, raised])
            self._uses = np.vstack([count + raised, raised])  # by the kernel, of each logarithm
        self._values = (ends - self._centres) / scales
        self._rooms = (scales - ends) / scales

        starts = np.vstack([low, scales])
        self._above = self._tails(starts, 1 + ((low >= starts[:, None]) * count).sum(axis=1))
        self._below = self._tails(high, ((high <= high[:, None]) * count).sum(axis=1))

    def _tails(self, points: Integers, counts: Integers) -> Floats:
        """The fields of a `_Tail` at each of these points, which have so many values."""
        offsets = points - self._centres
        rooms = self._scales - points
        return np.stack([points, offsets / self._scales, rooms / self._scales, counts])

    def upper_bounds(self, log_inv_alpha: float) -> list[Found]:
        """The best bet, and the best bet with tails."""
        height = self._best_height(log_inv_alpha)
        bound = self._bound(height, self._growth(height) - log_inv_alpha)
        bets = self._found(height, bound, log_inv_alpha, None)
        # The value 1 that Gaffke's test adds makes the best stake smaller.
        height = height + np.maximum(self._top - bound, 0) / (1 + log_inv_alpha)
        bound = bound - (bound - self._mean) / (3 + log_inv_alpha)
        each = np.arange(len(height))
        for zoom in ZOOMS:
            both_tails = self._best_tails(height, bound)
            heights = height * np.exp(zoom * np.arange(-4, 5))[:, None]
            surplus = self._growth(heights) - log_inv_alpha
            # The gain depends on the bound through floors, so the bound may swing between two.
            swings = [bound]
            for _ in range(3):
                swings.append(
                    self._bound(heights, surplus + _gain(heights, swings[-1], *both_tails))
                )
            bounds = np.fmin(np.maximum(swings[-2], swings[-1]), self._top)
            best = np.argmin(bounds, axis=0)
            height = heights[best, each]
            bound = bounds[best, each]
        return [bets, self._found(height, bound, log_inv_alpha, both_tails)]

    def _growth(self, heights: Floats) -> Floats:
        """The logarithm of the wealth, were the bound at the centre."""
        logarithms = np.log1p(self._values / -(self._top + heights)[..., None, :])
        return np.asarray(np.einsum("...ij,ij->...j", logarithms, self._weights))

    def _bound(self, heights: Floats, surplus: Floats) -> Floats:
        """The bound that uses up a surplus of growth over the level."""
        return np.asarray(-(self._top + heights) * np.expm1(surplus / self._examples))

    def _best_height(self, log_inv_alpha: float) -> Floats:
        """The height at which each summary's bet gives the least bound.

        The bound is convex in the height, so bisect on the sign of its slope.
        """
        low = np.log(1e-14 * (self._top - self._mean))
        step = (np.log(1e8) - low) / 2
        for _ in range(BISECTIONS):
            height = np.exp(low + step)
            pull = np.einsum("ij,ij->j", self._values / (height + self._rooms), self._weights)
            falling = self._growth(height) + self._examples * np.log1p(pull / self._examples)
            low = low + step * (falling > log_inv_alpha)
            step = step / 2
        return np.asarray(np.exp(low + step))

    def _best_tails(self, height: Floats, bound: Floats) -> tuple[_Tail, _Tail]:
        """For each summary, the upper and the lower tail that sharpen its bet most."""
        above = _Tail(*self._above[:, :, None])
        below = _Tail(*self._below[:, None])
        factors = _factor(height, bound, above, below, 0.0).reshape(-1, len(height))
        upper, lower = np.divmod(np.argmax(factors, axis=0), self._below.shape[1])
        each = np.arange(len(height))
        return _Tail(*self._above[:, upper, each]), _Tail(*self._below[:, lower, each])

    def _found(
        self,
        height: Floats,
        bound: Floats,
        log_inv_alpha: float,
        both_tails: tuple[_Tail, _Tail] | None,
    ) -> Found:
        """Round the stake, and find by Newton's method a bound that is seen to pass with it."""
        room = np.maximum(self._top - bound, 0)
        bold = room > height
        lesser = np.maximum(
            np.minimum(room, height) / (room + height), np.where(bold, 1e-12, 1e-24)
        )
        shift = 10 ** (STAKE_DIGITS - 1 - np.floor(np.log10(lesser)))
        lesser = np.round(lesser * shift) / shift
        stake = np.where(bold, 1 - lesser, lesser)
        kept = np.where(bold, lesser, 1 - lesser)

        safe = np.full(len(bound), np.inf)
        aim = 1e-6 if both_tails is None else 1e-4
        for _ in range(8):
            room = self._top - bound
            winnings = stake / room * self._rooms
            change = stake / room * (bound - self._values)
            logarithms = np.where(change < -0.5, np.log(kept + winnings), np.log1p(change))
            surplus = (self._weights * logarithms - self._uses * log_error(logarithms)).sum(axis=0)
            if both_tails:
                surplus += self._sure_gain(room * kept / stake, bound, *both_tails)
            surplus -= log_inv_alpha
            safe = np.where((surplus >= 0) & (room > 0), np.minimum(safe, bound), safe)
            moving = ((surplus < 0) | (surplus > 2 * aim)) & np.isfinite(surplus)
            if not moving.any():
                break
            slope = (self._weights * winnings / (kept + winnings)).sum(axis=0)
            bound = np.where(moving, bound - room * np.expm1((surplus - aim) / slope), bound)
            aim *= 3  # the tails' gain has jumps, which an exact aim could straddle forever
        distances = safe - self._mean

        def upper_bound(i: int) -> Bet | SharpenedBet:
            place = self._centres.item(i), self._scales.item(i), safe.item(i), distances.item(i)
            share = Decimal(f"{lesser.item(i):.{STAKE_DIGITS}g}")
            share = _CONTEXT.subtract(1, share) if bold[i] else share
            if both_tails is None:
                return Bet(rounded_up(*place), share)
            above, below = both_tails
            return SharpenedBet(rounded_up(*place), share, int(above.point[i]), int(below.point[i]))

        return Found(np.where(distances > 0, distances, np.inf), upper_bound)

    def _sure_gain(self, height: Floats, bound: Floats, above: _Tail, below: _Tail) -> Floats:
        """A gain that holds wherever rounding puts the bound, which can move a floor either way."""
        nearest = np.minimum(above.offset - bound, bound - below.offset)
        doubt = 8 * blur(bound, np.abs(bound - self._mean)) / np.abs(nearest) + 1e-13
        gain = _gain(height, bound, above, below, doubt)
        # The kernel takes the logarithm of 1 - s apart from the rest.
        kept = np.log1p((self._top - bound) / height)
        return np.where(doubt < 0.01, gain - doubt - 1e-7 * (1 + kept + np.abs(gain)), -np.inf)


def _gain(
    height: Floats, bound: Floats, above: _Tail, below: _Tail, doubt: Floats | float = 0.0
) -> Floats:
    """What the tails add to the logarithm of the wealth."""
    factor = _factor(height, bound, above, below, doubt)
    return np.log(np.sqrt(factor) * height / (height + above.room + above.offset - bound))


def _factor(
    height: Floats, bound: Floats, above: _Tail, below: _Tail, doubt: Floats | float
) -> Floats:
    """(a + b)² times the lesser spread, or 0 unless the tails lie on either side of the bound."""
    a = (above.offset - bound) / (height + above.room)
    b = (bound - below.offset) / (height + below.room)
    a = np.where(a > 0, a, np.nan)
    b = np.where((b > 0) & (below.size > 0), b, np.nan)
    spread = np.minimum(
        _spread(below.size - 1, b * (1 - doubt) / a), _spread(above.size - 1, a * (1 - doubt) / b)
    )
    return np.asarray(np.fmax((a + b) ** 2 * np.maximum(TWO_PI_BELOW * spread, 1), 0))


def _spread(count: Floats, ratio: Floats) -> Floats:
    peak = np.floor(count * ratio)
    return np.asarray(peak * count / (peak + np.maximum(count, 1)))


def from_moments(summaries: Sequence[Moments], examples: int, log_inv_alpha: float) -> Found:
    """Bets whose wealth is bounded by power sums. The bound is never below 1/2."""
    sums = np.array([(s.sum, s.squares, s.cubes, s.fourths) for s in summaries], dtype=float)
    stakes = np.array(MOMENT_STAKES, dtype=float)
    weights = np.array([stakes, stakes**2 / 2, stakes**3 / 3, stakes**4 / (4 * (1 - stakes))])
    rounding = 1e-14 * np.abs(sums) @ weights
    needed = np.maximum(log_inv_alpha + sums @ weights + rounding, 0) / examples
    leads = -np.expm1(-needed - 2 * log_error(needed)) / stakes
    best = leads.argmin(axis=1)
    lead = leads.min(axis=1)
    distances = (lead - sums[:, 0] / examples) / 2

    def upper_bound(i: int) -> Bet:
        bound = rounded_up(1, 2, lead[i] / 2, min(distances[i], lead[i])) if lead[i] else HALF
        return Bet(bound, MOMENT_STAKES[best[i]])

    return Found(distances, upper_bound)
