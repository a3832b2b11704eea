"""Summaries in, upper bounds with their witnesses out.

Every summary must be possible. A bound fails with probability at most alpha, and the search
adds `margins` margins to log(1/alpha).
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from riskproof.bounds import bets, coins, gaffke, tails, worst_case
from riskproof.bounds.precision import Found, with_margin
from riskproof.bounds.rounding import decimal
from riskproof.bounds.summaries import Binary, Bins, Moments, Summary, Ternary
from riskproof.bounds.witnesses import PLACES, TRIVIAL, Hoeffding, UpperBound

CACHE_CELLS = 2**16
"""A batch has about this many pairs of bins, so that its arrays fit the processor's cache."""


def cheap_bounds(
    summaries: Sequence[Summary],
    examples: int,
    log_inv_alpha: Decimal | float,
    margins: int,
    depth: int | None = None,
) -> list[UpperBound]:
    """Each summary's best bound among those that the kernel checks in constant time.

    The kernel's binomial tails must be at least `depth` deep, by default as `tails.depth` says.
    """
    depth = depth or tails.depth(float(log_inv_alpha))
    aim = with_margin(float(log_inv_alpha), margins)
    places: dict[Summary, int] = {}
    order = [places.setdefault(summary, len(places)) for summary in summaries]
    distinct = list(places)
    groups = defaultdict(list)
    for place, summary in enumerate(distinct):
        groups[type(summary), _width(summary)].append(place)
    upper_bounds: list[UpperBound] = [TRIVIAL] * len(distinct)
    for (_, width), group in groups.items():
        size = CACHE_CELLS // width**2 + 1
        for start in range(0, len(group), size):
            batch = group[start : start + size]
            with np.errstate(all="ignore"):
                found = _found([distinct[place] for place in batch], examples, aim, depth)
            best = np.argmin([test.distances for test in found], axis=0).tolist()
            for row, (place, test) in enumerate(zip(batch, best, strict=True)):
                upper_bound = found[test].upper_bound(row)
                if upper_bound.bound < 1:
                    upper_bounds[place] = upper_bound
    return [upper_bounds[place] for place in order]


def _width(summary: Summary) -> int:
    """A power of two that is at least the number of a summary's bins, by which it is batched."""
    if isinstance(summary, Bins):
        return max(8, 1 << (len(summary.bins) - 1).bit_length())
    return 4


def _found(batch: list[Any], examples: int, log_inv_alpha: float, depth: int) -> list[Found]:
    """What each test gives on summaries of one type. The first test always gives something."""
    kind = type(batch[0])
    if kind is Moments:
        return [bets.from_moments(batch, examples, log_inv_alpha)]
    if kind is Ternary:
        return _found_for_ternary(batch, examples, log_inv_alpha, depth)
    if kind is Bins:
        return _found_for_bins(batch, examples, log_inv_alpha)
    heads, others = np.array([(s.most, examples - s.most) for s in batch], dtype=float).T
    return [coins.from_totals(heads, others, log_inv_alpha, depth if kind is Binary else None)]


def _found_for_ternary(
    batch: list[Ternary], examples: int, log_inv_alpha: float, depth: int
) -> list[Found]:
    """What each test gives on differences of 0-1 losses."""
    counts = np.array([(s.ones, s.halves, s.zeros) for s in batch]).T.copy()
    ones, halves, zeros = counts.astype(float)
    values = np.broadcast_to([[2], [1], [0]], counts.shape)
    bins = np.stack([values, values, counts, values * counts, values * counts])
    return [
        Found((zeros + halves / 2) / examples, lambda _: TRIVIAL),
        coins.sign_tests(ones, halves, zeros, log_inv_alpha, depth),
        *bets.Chords(np.full(len(batch), 2), bins, examples).upper_bounds(log_inv_alpha),
        coins.two_limits(ones, halves, zeros, log_inv_alpha, depth),
    ]


def _found_for_bins(batch: list[Bins], examples: int, log_inv_alpha: float) -> list[Found]:
    """What each test gives on histograms."""
    width = max(len(s.bins) for s in batch)
    empty_bin = (0, 0, 0, 0, 0)
    padded = (s.bins + (empty_bin,) * (width - len(s.bins)) for s in batch)
    cells = np.fromiter(chain.from_iterable(chain.from_iterable(padded)), np.int64)
    bins = cells.reshape(-1, width, 5).T.copy()
    scales = np.array([s.scale for s in batch])
    most = bins[4].sum(axis=0)
    rest = examples * scales - most
    return [
        coins.from_totals(most / scales, rest / scales, log_inv_alpha, None),
        *bets.Chords(scales, bins, examples).upper_bounds(log_inv_alpha),
    ]


def binomial_bounds(
    counts: Sequence[tuple[int, int]], log_inv_alpha: Decimal, margins: int
) -> list[UpperBound]:
    """Clopper and Pearson's bound for each number of ones, among each number of values."""
    ones, values = np.array(counts, float).reshape(-1, 2).T
    aim = with_margin(float(log_inv_alpha), margins)
    depth = tails.depth(float(log_inv_alpha))
    with np.errstate(all="ignore"):
        found = coins.from_totals(ones, values - ones, aim, depth)
    upper_bounds = map(found.upper_bound, range(len(counts)))
    return [upper_bound if upper_bound.bound < 1 else TRIVIAL for upper_bound in upper_bounds]


def sign_bounds(
    summaries: Sequence[Ternary], log_inv_alpha: Decimal, margins: int
) -> list[UpperBound]:
    """The bound 1/2 where the sign test gives it, and otherwise 1."""
    counts = np.array([(s.ones, s.halves, s.zeros) for s in summaries], float).reshape(-1, 3)
    ones, halves, zeros = counts.T
    aim = with_margin(float(log_inv_alpha), margins)
    depth = tails.depth(float(log_inv_alpha))
    with np.errstate(all="ignore"):
        found = coins.sign_tests(ones, halves, zeros, aim, depth)
    passed = np.isfinite(found.distances).tolist()
    return [found.upper_bound(row) if passes else TRIVIAL for row, passes in enumerate(passed)]


def exact_bound(
    summary: Ternary | Bins,
    known: UpperBound,
    log_inv_alpha: Decimal | float,
    margins: int,
    most_steps: int = 10**5,
) -> UpperBound:
    """Gaffke's exact bound, unless `known` is as good or it takes over `most_steps` steps."""
    aim = with_margin(float(log_inv_alpha), margins)
    if isinstance(summary, Bins):
        return worst_case.tightened(summary, known, aim, most_steps)
    with np.errstate(all="ignore"):
        return gaffke.tightened(summary, known, aim, most_steps)


def hoeffding_radius(examples: int, log_inv_alpha: Decimal, margins: int) -> int:
    """Just above sqrt(log(1/alpha) / 2m), in units of `10**-PLACES`."""
    square = math.ceil(Fraction(log_inv_alpha) * 100**PLACES / (2 * examples))
    return math.isqrt(square) + 4 * margins


def hoeffding_bounds(
    summaries: Sequence[Summary], examples: int, log_inv_alpha: Decimal, margins: int
) -> list[UpperBound]:
    """Each summary's greatest mean, plus Hoeffding's radius."""
    radius = hoeffding_radius(examples, log_inv_alpha, margins)

    def upper_bound(summary: Summary) -> UpperBound:
        units = -(-summary.total(examples).most * 10**PLACES // examples) + radius
        bound = decimal(units)
        return Hoeffding(bound) if bound < 1 else TRIVIAL

    known = {summary: upper_bound(summary) for summary in set(summaries)}
    return [known[summary] for summary in summaries]
