"""The bound on a fixed benchmark's mean difference, from the examples of its first rounds.

`Formal/Concentration/Thinning` proves it, and `Formal/Certificate/Benchmark/Test.lean` is this test
in the kernel's arithmetic. A saved certificate depends on `draw`, `rates` and `histogram`, so none
of them can change.
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION, ROUNDS

CELLS = 16
"""A histogram has a bin for zero, and at most so many on each side of it."""
COMPOUNDINGS = 1024
"""The kernel takes `exp(y)` to be `(1 + y / n) ** n` for this `n`, which is a little less."""
LEAST_FACTOR = 1e-6
"""A rate is not used if the worst difference would have a smaller factor: floats lose digits."""
MARGIN = 1e-7
"""Of the sizes of all the logarithms. It covers the rounding of floats, and of the kernel."""

Bin = tuple[int, int, int, int]
"""The least and the greatest of some differences in billionths, their number, and their sum."""


class Draw(NamedTuple):
    """The examples, in the order of their rounds."""

    order: NDArray[np.int64]
    """The index of the example at each place."""
    rounds: NDArray[np.int64]
    """Its round."""


def draw(seed: int, examples: int) -> Draw:
    """Give each example a round below `ROUNDS`, independently and uniformly."""
    # Unlike a `Generator`, this gives the same numbers under every version of NumPy.
    rounds = np.random.RandomState(seed).randint(ROUNDS, size=examples, dtype=np.int64)
    order = rounds.argsort(kind="stable")
    return Draw(order, rounds[order])


def rates(examples: int) -> list[Decimal]:
    """The rates that share δ: 0.7 and its halves.

    A rival that is `x` behind on `N` examples is soonest put out at a rate of about `16 / (N x)`.
    """
    halvings = max(examples // 24, 1).bit_length()
    return [Decimal(f"{7 * 5**j}e-{j + 1}") for j in range(halvings)]


def histogram(differences: NDArray[np.int64]) -> tuple[Bin, ...]:
    """The bins of some differences in billionths, from the lowest."""
    if len(differences) == 0:
        return ()
    ordered = np.sort(differences)
    cells = np.sign(ordered) * -(-np.abs(ordered) // (BILLION // CELLS))
    _, starts, counts = np.unique(cells, return_index=True, return_counts=True)
    columns = (
        ordered[starts],
        ordered[starts + counts - 1],
        counts,
        np.add.reduceat(ordered, starts),
    )
    return tuple(zip(*(column.tolist() for column in columns), strict=True))


class UpperBound(NamedTuple):
    """An upper bound on the mean difference over the whole benchmark."""

    bound: float
    """It is infinite if the round is too early for every rate."""
    rate: int
    """The place in the list of the rate that gives it."""


class Test:
    """The test of a benchmark of so many examples, at the level alpha for each rate."""

    def __init__(self, examples: int, log_inv_alpha: Decimal, margins: int) -> None:
        self._examples = examples
        self._log_inv_alpha = float(log_inv_alpha)
        self._margin = margins * MARGIN
        self._rates = np.array(rates(examples), float)

    def upper_bound(self, bins: Sequence[Bin], last_round: int) -> UpperBound:
        """The bound from a histogram of the differences that are in by this round."""
        share = (last_round + 1) / ROUNDS
        usable = np.flatnonzero(_factors(self._rates, np.ones(1), share)[:, 0] > LEAST_FACTOR)
        if len(usable) == 0:
            return UpperBound(math.inf, 0)
        low, high, count, total = np.array(bins, float).reshape(-1, 4).T
        # The cost is convex, so a bin costs most if its values are all at its two ends.
        at_high = (total - count * low) / np.maximum(high - low, 1)
        ends = np.concatenate([low, high]) / BILLION
        weights = np.concatenate([count - at_high, at_high])
        costs = -np.log(_factors(self._rates[usable], ends, share)) * weights
        margin = self._margin * (self._log_inv_alpha + np.abs(costs).sum(axis=1) + 1)
        needed = self._log_inv_alpha + costs.sum(axis=1) + margin
        bounds = needed / (self._rates[usable] * self._examples)
        return UpperBound(float(bounds.min()), int(usable[bounds.argmin()]))


def _factors(
    rates: NDArray[np.float64], differences: NDArray[np.float64], share: float
) -> NDArray[np.float64]:
    """For each rate, the factor of each difference that is in with probability `share`."""
    exponents = COMPOUNDINGS * np.log1p(-np.outer(rates, differences) / COMPOUNDINGS)
    factors: NDArray[np.float64] = 1 + np.expm1(exponents) / share
    return factors
