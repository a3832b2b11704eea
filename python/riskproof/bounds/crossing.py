"""Searching for the least bound that passes a test whose statistic depends on the bound."""

import math
from decimal import Decimal
from typing import Generic, TypeVar

from riskproof.bounds.covering import PLACES
from riskproof.bounds.rounding import decimal

Proof = TypeVar("Proof")

MAX_ROUNDS = 14
TOLERANCE = 2e-3
"""The search ends within about this part of the margin."""
TOP: int = 10**PLACES


class Crossing(Generic[Proof]):
    """One search, by the secant method within a bracket. Many take their rounds together.

    Try `bound`, and `report` by how much the test's own bound was above what it has to be.
    """

    def __init__(self, observed: float, slope: float) -> None:
        """`slope` is about how fast that shortfall falls as the bound rises."""
        self.best: tuple[Decimal, Proof] | None = None
        """The least bound that has passed, with the bounds that show it."""
        self._start = min(math.ceil(observed * TOP), TOP - 1)
        self._trying = self._start
        self._failed = self._start - 1
        self._passed = TOP
        self._slope = slope / TOP
        self._last: tuple[int, float] | None = None
        self._rounds = 0
        self.is_done = slope <= 0

    @property
    def bound(self) -> Decimal:
        """The next bound to try."""
        return decimal(self._trying, PLACES)

    def report(self, shortfall: float, proof: Proof) -> None:
        """Take the outcome of trying `bound`, which passed unless the shortfall is positive."""
        here = self._trying
        if shortfall <= 0:
            self._passed = here
            self.best = self.bound, proof
        else:
            self._failed = here
        if self._last is not None:
            last, last_shortfall = self._last
            secant = (last_shortfall - shortfall) / (here - last)
            self._slope = secant if secant > 0 else self._slope / 4
        self._last = here, shortfall
        self._rounds += 1

        crossing = min(here + shortfall / self._slope, self._passed)
        close = max(TOLERANCE * (crossing - self._start), 1)
        is_near = self.best is not None and self._passed - crossing <= close
        if is_near or self._passed - self._failed <= close or self._rounds == MAX_ROUNDS:
            self.is_done = True
            return
        # A round number is the same on machines whose floats differ a little.
        step = 10 ** max(math.floor(math.log10(close / 4)), 0)
        self._trying = step * math.ceil((crossing + close / 3) / step)
        if not self._failed < self._trying < self._passed:
            self._trying = (self._failed + self._passed) // 2
