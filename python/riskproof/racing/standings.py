"""Who leads a race, and which rivals are not yet within the gap of it.

These are the certificate's bets, in floats and on running counts. They only steer the race.
"""

import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds.stakes import Stake
from riskproof.common.validation import BILLION
from riskproof.losses.chunks import as_bounds
from riskproof.racing.results import Floats, Integers, Results

CELLS = 64
"""A difference is split between the two nearest points of a grid of so many cells."""
_POINTS = np.linspace(-1, 1, CELLS + 1)


class Standings:
    """Running estimates of how far each candidate could be ahead of a race's leader."""

    def __init__(self, results: Results, stakes: Sequence[Stake], log_inv_alpha: Decimal) -> None:
        count = len(results.course.candidates)
        self._results = results
        self.leader = 0
        self.sizes: Integers = np.zeros(count, np.int64)
        """How many of the first examples have been counted for each candidate."""
        self._stakes = np.array([stake.size for stake in stakes], float)
        self._log_inv_alphas = np.array(
            [float(log_inv_alpha) - math.log(stake.share) for stake in stakes]
        )
        self._losses = [np.empty((2, 0), np.int32) for _ in range(count)]
        """Two rows for each candidate: the least and the most that each of its losses can be."""
        self._totals = np.zeros(count, np.int64)
        self._counts = np.zeros((count, CELLS + 1))
        """Of the leader's loss less each candidate's."""

    @property
    def shared(self) -> Integers:
        """How many examples each candidate shares with the leader."""
        return self.sizes.clip(max=int(self.sizes[self.leader]))

    def advance(self, sizes: Integers) -> None:
        """Count the results up to these sizes. The leader is whom the certificate would select."""
        compared = self.shared
        grown = np.flatnonzero(sizes > self.sizes).tolist()
        if not grown:
            return
        runs = [self._results.values(k, self.sizes[k], sizes[k]) for k in grown]
        losses = np.vstack(as_bounds(self._results.as_losses(np.concatenate(runs))))
        edges = [0, *accumulate(map(len, runs))]
        for k, (start, stop) in zip(grown, pairwise(edges), strict=True):
            self._losses[k] = np.concatenate([self._losses[k], losses[:, start:stop]], axis=1)
        self._totals[grown] += np.add.reduceat(losses[1], edges[:-1], dtype=np.int64)
        self.sizes = np.maximum(self.sizes, sizes)
        leader = int((self._totals - self.sizes * BILLION).argmin())
        if leader != self.leader:
            self.leader = leader
            compared[:] = 0
            self._counts[:] = 0
        shared = self.shared
        for k in np.flatnonzero(shared > compared).tolist():
            new = slice(compared[k], shared[k])
            differences = self._losses[leader][1, new] - self._losses[k][0, new]
            points = (differences + BILLION) * (CELLS / 2 / BILLION)
            cells = np.minimum(points.astype(np.intp), CELLS - 1)
            self._counts[k] += np.bincount(cells, cells + 1 - points, CELLS + 1)
            self._counts[k] += np.bincount(cells + 1, points - cells, CELLS + 1)

    def beyond(self, gap: float) -> NDArray[np.bool_]:
        """The rivals that could still beat the leader by more than this."""
        gains = np.log1p(self._stakes * ((1 - _POINTS[:, None]) / (1 - gap) - 1))
        wealth = np.einsum("kp,ps->ks", self._counts, gains)  # `@` would wake idle threads
        found: NDArray[np.bool_] = np.asarray((wealth < self._log_inv_alphas).all(axis=1))
        found[self.leader] = False
        return found

    def threats(self) -> Floats:
        """Bernstein's estimate of how far each candidate could beat the leader."""
        mean, variance = self._moments()
        rate = self._log_inv_alphas.min() / np.maximum(self.shared, 1)
        return np.asarray(mean + np.sqrt(2 * rate * variance) + rate)

    def forecast(self, pool: int, log_inv_alpha: float, luck: float) -> Floats:
        """Roughly how far each candidate could still beat the leader after the whole pool, by an
        exact test at this level, if the rest favours the leader by `luck` standard errors."""
        mean, variance = self._moments()
        drift = np.sqrt(variance * (1 / np.maximum(self.shared, 1) - 1 / pool))
        quantile = -NormalDist().inv_cdf(max(math.exp(-log_inv_alpha), sys.float_info.min))
        margin = np.hypot(quantile * np.sqrt(variance / pool), log_inv_alpha / pool)
        return np.asarray(mean - luck * drift + margin)

    def _moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance of the leader's loss less each candidate's."""
        shared = np.maximum(self.shared, 1)
        mean = (self._counts * _POINTS).sum(axis=1) / shared
        square = (self._counts * _POINTS**2).sum(axis=1) / shared
        return mean, np.abs(square - mean**2)

    def gap(self) -> float:
        """Roughly the least gap that no rival is beyond."""
        low, high = 0.0, 1.0
        for _ in range(16):
            middle = (low + high) / 2
            if self.beyond(middle).any():
                low = middle
            else:
                high = middle
        return high
