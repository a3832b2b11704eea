"""The fallback procedure: a walk over the thresholds that carries weight while its tests pass."""

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds import tails
from riskproof.bounds.precision import with_margin
from riskproof.kinds.thresholds.cells import Cells
from riskproof.kinds.thresholds.confusion import Confusion, Counts, worst_between
from riskproof.kinds.thresholds.goals import Goal

MAX_RUN = 250
"""A run stops after so many stretches, to spare the kernel. Only a metric that stays within a hair
of its target over most of a huge sample needs more."""
STEPS = np.unique(np.geomspace(1, 2**31, 200).astype(np.int64)) - 1
"""How many cells a stretch may reach beyond its first. All are tried at once."""


def whole_log_inv_alpha(shares: int, delta: Decimal) -> float:
    """log(shares / δ): the log(1/alpha) of a test that has all the weight of its walk."""
    return math.log(shares) - math.log(delta)


class Tester:
    """The binomial test of one goal, at any part of its share of δ."""

    def __init__(self, goal: Goal, shares: int, delta: Decimal, margins: int) -> None:
        self.goal = goal
        self.weight = sum(goal.anchors.values())
        self._log_inv_alpha = whole_log_inv_alpha(shares, delta)
        self._margins = margins
        target = Fraction(goal.target)
        self.odds = float(goal.metric.hit_weight * (1 - target) / target)
        """The most misses for each hit that the target allows."""
        self.fewest_hits = self._log_inv_alpha / math.log1p(self.odds)
        """With fewer hits no test passes, even with all the weight and no miss."""

    def passes(self, confusion: Confusion[Counts], carried: int) -> NDArray[np.bool_]:
        """Whether each of these counts shows that the target is met, with this weight."""
        metric = self.goal.metric
        misses = metric.misses(confusion).astype(float)
        hits = metric.hits(confusion).astype(float)
        if not carried or not (misses < self.odds * hits).any():
            return np.zeros(len(hits), dtype=bool)
        # The kernel's continued fraction is at least this deep, and so at least as sharp.
        log_inv_alpha = with_margin(
            self._log_inv_alpha + math.log(self.weight / carried), self._margins
        )
        return tails.rules_out(
            misses, hits, math.log(self.odds), log_inv_alpha, tails.depth(log_inv_alpha)
        )

    def carried(self, start: float, reached: float) -> int:
        """The weight of the anchors from the start of a run to a threshold."""
        low, high = sorted([start, reached])
        return sum(weight for anchor, weight in self.goal.anchors.items() if low <= anchor <= high)


class Span(NamedTuple):
    """The cells from `low` to `high`."""

    low: int
    high: int


def runs(cells: Cells, tester: Tester) -> Iterator[list[Span]]:
    """Each run of stretches that pass. One starts at each anchor that no earlier run reached."""
    walks_up = tester.goal.metric.walks_up
    direction = 1 if walks_up else -1
    first_untested = 0 if walks_up else len(cells) - 1
    anchors = np.array(sorted(tester.goal.anchors, reverse=not walks_up))
    # One call rules out the many anchors that fail even with all the weight.
    could_pass = tester.passes(cells.confusion(cells.edges.searchsorted(anchors)), tester.weight)
    for anchor in anchors[could_pass].tolist():
        cell = cells.containing(anchor)
        if direction * (cell - first_untested) < 0:
            continue
        run: list[Span] = []
        while 0 <= cell < len(cells) and len(run) < MAX_RUN:
            entered = cells.lowest(cell) if walks_up else cells.highest(cell)
            last = _reach(cells, tester, cell, tester.carried(anchor, entered))
            if last is None:
                break
            run.append(Span(min(cell, last), max(cell, last)))
            cell = last + direction
        first_untested = cell
        if run:
            yield run


def _reach(cells: Cells, tester: Tester, first: int, carried: int) -> int | None:
    """About the farthest cell that one test covers from `first`. None if even that one fails."""
    walks_up = tester.goal.metric.walks_up
    steps = STEPS[: STEPS.searchsorted(len(cells)) + 1]
    lasts = np.clip(first + steps if walks_up else first - steps, 0, len(cells) - 1)
    lenient = np.minimum(first, lasts)
    strict = np.maximum(first, lasts)
    worst = worst_between(cells.confusion(lenient), cells.confusion(strict))
    reached = lasts[tester.passes(worst, carried)]
    return int(reached[-1]) if len(reached) else None
