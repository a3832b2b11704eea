"""Summaries in, upper limits with their witnesses out.

Every summary must be possible. A limit fails with probability at most exp(-level), and the search
adds `margins` margins to the level.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from riskproof.bounds import bets, coins, duel, tails, worst_case
from riskproof.bounds.precision import Found, with_margin
from riskproof.bounds.rounding import decimal
from riskproof.bounds.summaries import Binary, Bins, Moments, Summary, Ternary
from riskproof.bounds.witnesses import PLACES, TRIVIAL, Hoeffding, Limit

CACHE_CELLS = 2**16
"""A batch has about this many pairs of bins, so that its arrays fit the processor's cache."""


def cheap_limits(
    summaries: Sequence[Summary],
    examples: int,
    level: Decimal | float,
    margins: int,
    depth: int | None = None,
) -> list[Limit]:
    """Each summary's best limit among those that the kernel checks in constant time.

    The kernel's binomial tails must be at least `depth` deep, by default `tails.depth(level)`.
    """
    depth, aim = depth or tails.depth(float(level)), with_margin(float(level), margins)
    places: dict[Summary, int] = {}
    order = [places.setdefault(summary, len(places)) for summary in summaries]
    distinct, groups = list(places), defaultdict(list)
    for place, summary in enumerate(distinct):
        width = max(8, 1 << (len(summary.bins) - 1).bit_length()) if type(summary) is Bins else 4
        groups[type(summary), width].append(place)
    limits: list[Limit] = [TRIVIAL] * len(distinct)
    for (_, width), group in groups.items():
        size = CACHE_CELLS // width**2 + 1
        for batch in (group[start : start + size] for start in range(0, len(group), size)):
            with np.errstate(all="ignore"):
                found = _found([distinct[place] for place in batch], examples, aim, depth)
            best = np.argmin([test.distances for test in found], axis=0).tolist()
            for row, (place, test) in enumerate(zip(batch, best, strict=True)):
                if (limit := found[test].limit(row)).bound < 1:
                    limits[place] = limit
    return [limits[place] for place in order]


def _found(batch: list[Any], examples: int, level: float, depth: int) -> list[Found]:
    """What each test gives on summaries of one type. The first test always gives something."""
    kind = type(batch[0])
    if kind is Moments:
        return [bets.from_moments(batch, examples, level)]
    if kind is Ternary:
        counts = np.array([(s.ones, s.halves, s.zeros) for s in batch]).T.copy()
        ones, halves, zeros = counts.astype(float)
        values = np.broadcast_to([[2], [1], [0]], counts.shape)
        bins = np.stack([values, values, counts, values * counts, values * counts])
        return [
            Found((zeros + halves / 2) / examples, lambda _: TRIVIAL),
            coins.sign_tests(ones, halves, zeros, level, depth),
            *bets.Chords(np.full(len(batch), 2), bins, examples).limits(level),
            coins.two_limits(ones, halves, zeros, level, depth),
        ]
    if kind is Bins:
        width = max(len(s.bins) for s in batch)
        padded = (s.bins + ((0,) * 5,) * (width - len(s.bins)) for s in batch)
        cells = np.fromiter(chain.from_iterable(chain.from_iterable(padded)), np.int64)
        bins, scales = cells.reshape(-1, width, 5).T.copy(), np.array([s.scale for s in batch])
        most = bins[4].sum(axis=0)
        return [
            coins.from_totals(most / scales, (examples * scales - most) / scales, level, None),
            *bets.Chords(scales, bins, examples).limits(level),
        ]
    heads, others = np.array([(s.most, examples - s.most) for s in batch], dtype=float).T
    return [coins.from_totals(heads, others, level, depth if kind is Binary else None)]


def binomial_limits(counts: Sequence[tuple[int, int]], level: Decimal, margins: int) -> list[Limit]:
    """Clopper and Pearson's limit for each number of ones, among each number of values."""
    ones, values = np.array(counts, float).reshape(-1, 2).T
    aim, depth = with_margin(float(level), margins), tails.depth(float(level))
    with np.errstate(all="ignore"):
        found = coins.from_totals(ones, values - ones, aim, depth)
    limits = map(found.limit, range(len(counts)))
    return [limit if limit.bound < 1 else TRIVIAL for limit in limits]


def sign_limits(summaries: Sequence[Ternary], level: Decimal, margins: int) -> list[Limit]:
    """The limit 1/2 where the sign test gives it, and otherwise 1."""
    counts = np.array([(s.ones, s.halves, s.zeros) for s in summaries], float).reshape(-1, 3)
    ones, halves, zeros = counts.T
    aim, depth = with_margin(float(level), margins), tails.depth(float(level))
    with np.errstate(all="ignore"):
        found = coins.sign_tests(ones, halves, zeros, aim, depth)
    passed = np.isfinite(found.distances).tolist()
    return [found.limit(row) if passes else TRIVIAL for row, passes in enumerate(passed)]


def exact_limit(
    summary: Ternary | Bins,
    known: Limit,
    level: Decimal | float,
    margins: int,
    most_steps: int = 10**5,
) -> Limit:
    """The duel's own limit, unless `known` is as good or it takes over `most_steps` steps."""
    aim = with_margin(float(level), margins)
    if isinstance(summary, Bins):
        return worst_case.tightened(summary, known, aim, most_steps)
    with np.errstate(all="ignore"):
        return duel.tightened(summary, known, aim, most_steps)


def hoeffding_radius(examples: int, level: Decimal, margins: int) -> int:
    """Just above sqrt(level / 2m), in units of `10**-PLACES`."""
    square = math.ceil(Fraction(level) * 100**PLACES / (2 * examples))
    return math.isqrt(square) + 4 * margins


def hoeffding_limits(
    summaries: Sequence[Summary], examples: int, level: Decimal, margins: int
) -> list[Limit]:
    """Each summary's greatest mean, plus Hoeffding's radius."""
    radius = hoeffding_radius(examples, level, margins)

    def limit(summary: Summary) -> Limit:
        units = -(-summary.total(examples).most * 10**PLACES // examples) + radius
        bound = decimal(units)
        return Hoeffding(bound) if bound < 1 else TRIVIAL

    return list(map({summary: limit(summary) for summary in set(summaries)}.__getitem__, summaries))
