"""The plain digests that the kernel tests for a limit on a rate, or on the gap between two.

Each covers a statistic from above, as `Formal/Certificate/Quantity.lean` asks.
"""

import math
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds.digests import Digest, Layer
from riskproof.bounds.rates import HIT, MISS, GapDigest, RateDigest, Tabled
from riskproof.bounds.rounding import decimal
from riskproof.bounds.summaries import Binary, Bins, Ternary
from riskproof.bounds.witnesses import Limit, Share, Stretches
from riskproof.limits import BILLION

PLACES = 9
"""Those of a mean that is tested, so that it is a whole number on the scale of the bins."""
NEUTRAL = Decimal("0.75")
"""The mean of a contrast at the true rates."""
BINS_A_SIDE = 12
FLOAT_ERROR = 1e-14
"""More than the error of a sum of four products, as a part of the sum of their sizes."""


def whole_units(rate: RateDigest) -> Digest | None:
    """The digest of just the units that count, if they are independent draws that each count in
    full, and are misses, hits or ties. An unknown result is taken at its worst."""
    if not rate.may_drop_units:
        return None
    [cells], whole = rate.cells, rate.scale
    counts = Counter[tuple[int, int]]()
    for cell in cells:
        counts[cell.most[MISS], cell.least[HIT]] += cell.units
    counts.pop((0, 0), None)
    misses, hits = counts.pop((whole, 0), 0), counts.pop((0, whole), 0)
    ties = counts.pop((whole // 2, whole // 2), 0) if whole % 2 == 0 else 0
    if counts or not misses + ties + hits:
        return None
    summary = Ternary(misses, ties, hits) if ties else Binary(misses, misses)
    return Digest((Layer(1, misses + ties + hits, summary),))


def filled(rate: RateDigest, share: Decimal) -> Digest:
    """The digest of the units as losses, in which all but a miss or a hit counts as `share`."""
    coefficients = np.array([[[1 - float(share), -float(share)]]])
    return _covering(rate, coefficients, share)[0]


def contrasts(gap: GapDigest, bound: Decimal, ends: Sequence[Decimal]) -> list[Digest]:
    """For each stretch between two of the second rate's `ends`, the digest of the most that the
    contrast can be there, if the first rate is high enough to reach the `bound`."""
    difference, seconds = float(2 * Fraction(bound) - 1), np.array(ends, float)
    corners = []
    for firsts in (seconds + difference, seconds + max(difference, 0)):
        reach = gap.miss_weight * (1 - np.minimum(firsts, seconds)) + gap.hit_weight * seconds
        at_ends = (np.array(gap.coefficients(firsts, seconds)) / (4 * reach)).T
        corners += [at_ends[:-1], at_ends[1:]]
    return _covering(gap, np.stack(corners, axis=1), NEUTRAL)


def stretch_ends(upper: Limit, lower: Limit, stretches: int) -> list[Decimal]:
    """The ends of so many equal stretches, which span what two limits leave open of a rate."""
    low = (1 - Fraction(lower.bound)) * BILLION // 1
    high = max(-(-Fraction(upper.bound) * BILLION // 1), low)
    return [decimal(low + (high - low) * k // stretches, PLACES) for k in range(stretches + 1)]


def of_share(rate: RateDigest, limit: Share) -> Digest:
    """The digest on which a rate's limit is tested."""
    return whole_units(rate) or filled(rate, limit.share)


def of_stretches(gap: GapDigest, limit: Stretches) -> list[tuple[Decimal, Decimal, Digest]]:
    """The ends of each stretch of a gap's limit, and the digest on which it is tested."""
    ends = stretch_ends(limit.upper, limit.lower, len(limit.stretches))
    digests = contrasts(gap, limit.bound, ends)
    return [(*pair, digest) for pair, digest in zip(pairwise(ends), digests, strict=True)]


def _covering(table: Tabled, coefficients: NDArray[np.float64], centre: Decimal) -> list[Digest]:
    """Digests of `centre` plus the greatest of some sums of a unit's values, kept within 0 to 1.

    The `coefficients` are indexed by digest, sum and value.
    """
    middle, layers = math.ceil(Fraction(centre) * BILLION), []
    for layer, cells in zip(table.layers, table.cells, strict=True):
        least, most = (np.array([cell[end] for cell in cells]) / table.scale for end in (1, 2))
        weights = coefficients[:, :, None, :]
        terms = np.maximum(weights * least, weights * most)
        # The coefficients are themselves rounded, by a part of 1 and not of their own size.
        sums = (terms + FLOAT_ERROR * most).sum(axis=3).max(axis=1)
        values = np.clip(middle + np.ceil(sums * BILLION).astype(np.int64), 0, BILLION)
        units = np.array([cell.units for cell in cells], np.int64)
        layers.append([layer._replace(summary=_binned(row, units, middle)) for row in values])
    return [Digest(each) for each in zip(*layers, strict=True)]


def _binned(values: NDArray[np.int64], units: NDArray[np.int64], middle: int) -> Bins:
    """A histogram of so many units of each value. Bins are narrowest near the `middle`, where most
    units lie, and a few values each get their own."""
    if len(values) <= 2 * BINS_A_SIDE:
        atoms = Counter[int]()
        for value, count in zip(values.tolist(), units.tolist(), strict=True):
            atoms[value] += count
        return Bins(BILLION, tuple((v, v, n, v * n, v * n) for v, n in sorted(atoms.items())))
    order = values.argsort()
    values, units = values[order], units[order]
    squares = np.arange(BINS_A_SIDE) ** 2
    below = middle - (middle - values[0]) * squares // BINS_A_SIDE**2
    above = middle + 1 + (values[-1] - middle) * squares // BINS_A_SIDE**2
    starts = np.unique(values.searchsorted(np.concatenate([[0], below, above])))
    starts = starts[starts < len(values)]
    lasts = np.append(starts[1:], len(values)) - 1
    counts, sums = np.add.reduceat(units, starts), np.add.reduceat(units * values, starts)
    rows = np.column_stack([values[starts], values[lasts], counts, sums, sums]).tolist()
    return Bins(BILLION, tuple(map(tuple, rows)))
