"""Bisection for searches that follow one another, and whose answers lie close together."""

from bisect import bisect_left
from collections.abc import Callable

WIDENING = 4
"""Each step away from the last answer is so many times as long as the one before."""


class Bisection:
    """Each search looks near the answer of the last one, which saves most of its tests."""

    def __init__(self) -> None:
        self._last: int | None = None

    def first(self, holds: Callable[[int], bool], start: int, stop: int) -> int:
        """The place from which a condition holds, or `stop` if it holds nowhere before that."""
        low, high = start, stop
        if self._last is not None:
            low = high = min(max(self._last, start), stop)
            step = 1
            while low > start and holds(low - 1):
                low, high = max(low - step, start), low - 1
                step *= WIDENING
            while high < stop and not holds(high):
                low, high = high + 1, min(high + step, stop)
                step *= WIDENING
        self._last = bisect_left(range(stop), True, low, high, key=holds)
        return self._last
