"""Values that are known only to lie in an interval, because a result behind them is missing.

They are losses, or differences of two, in billionths. A bin of them is (low, high, count, least,
most): so many values lie from `low` to `high`, and their sum from `least` to `most`. That is true
whatever the missing results were. Bins may overlap, so a value counts in the first that holds its
whole interval.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskproof.common.validation import BILLION

Integers: TypeAlias = NDArray[np.int64]

FINEST_WIDTH = BILLION // 256
"""Of the grid on which intervals are tallied. It doubles until the bins are few enough."""


class Intervals(NamedTuple):
    """The intervals that hold the unknown values of several statistics."""

    rows: Integers
    """The statistic that each belongs to."""
    lows: Integers
    highs: Integers
    times: int = 1
    """How many values each stands for."""

    def sums(self) -> Integers:
        """Three rows: the count, the least sum and the greatest sum that each adds to a bin."""
        sums: Integers = np.stack([np.ones_like(self.lows), self.lows, self.highs])
        return self.times * sums


@dataclass(frozen=True)
class UnknownTally:
    """For each statistic, a bin for each pair of grid points that some intervals round out to."""

    table: Integers = field(default_factory=lambda: np.zeros((6, 0), np.int64))
    """A column for each bin: its statistic's row, and its five numbers. They go by row."""

    @classmethod
    def of(cls, tiles: Iterable[Intervals]) -> "UnknownTally":
        """The tally of some intervals."""
        tally = cls()
        for tile in tiles:
            tally = tally.plus(cls(np.vstack([tile.rows, tile.lows, tile.highs, tile.sums()])))
        return tally

    @classmethod
    def stack(cls, tallies: Sequence["UnknownTally"], sizes: Sequence[int]) -> "UnknownTally":
        """The rows of several, one after another. `sizes` are their numbers of rows."""
        table = np.hstack([tally.table for tally in tallies])
        first_rows = np.cumsum(sizes) - sizes
        table[0] += np.repeat(first_rows, [tally.table.shape[1] for tally in tallies])
        return cls(table)

    def __bool__(self) -> bool:
        return bool(self.table.size)

    def plus(self, other: "UnknownTally") -> "UnknownTally":
        """The tally of the intervals of both."""
        if not other:
            return self
        return UnknownTally(_on_grid(np.hstack([self.table, other.table]), FINEST_WIDTH))

    def counts(self, rows: int) -> Integers:
        """How many values each of so many statistics has."""
        counts = np.zeros(rows, np.int64)
        np.add.at(counts, self.table[0], self.table[3])
        return counts

    def bins(self, row: int, most_bins: int) -> tuple[tuple[int, int, int, int, int], ...]:
        """A statistic's bins on the finest grid that gives at most so many. The coarsest grid
        still keeps three kinds of difference apart: at most 0, at least 0, and of either sign."""
        if not self:
            return ()
        start, stop = np.searchsorted(self.table[0], [row, row + 1])
        table = self.table[:, start:stop]
        width = FINEST_WIDTH
        while table.shape[1] > most_bins and width < BILLION:
            width *= 2
            table = _on_grid(table, width)
        return tuple(map(tuple, table[1:].T.tolist()))


def _on_grid(table: Integers, width: int) -> Integers:
    """Merge the bins of a row whose ends round outward to the same multiples of `width`.

    The narrowest on the grid come first. Any other bin that holds a value is wider there than the
    value's own, so its own is the first.
    """
    rows = table[0]
    starts = table[1] // width
    stops = -(-table[2] // width)
    points = 2 * BILLION // width + 1
    keys = (rows * points + stops - starts) * points + starts
    order = np.argsort(keys)
    firsts = np.unique(keys[order], return_index=True)[1]
    table = table[:, order]
    return np.vstack(
        [
            table[0, firsts],
            np.minimum.reduceat(table[1], firsts),
            np.maximum.reduceat(table[2], firsts),
            np.add.reduceat(table[3:], firsts, axis=1),
        ]
    )


def recounted(tiles: Iterable[Intervals], ranges: Sequence[Sequence[tuple[int, int]]]) -> Integers:
    """The count, least sum and greatest sum in the bins with these ends, by statistic and bin."""
    ends = np.zeros((len(ranges), max(map(len, ranges)), 2), np.int64)  # (0, 0) holds no interval
    for row, own in enumerate(ranges):
        ends[row, : len(own)] = own
    found = np.zeros((*ends.shape[:2], 3), np.int64)
    for tile in tiles:
        sums = tile.sums().T
        uncounted = np.ones(len(tile.rows), bool)
        for place in range(ends.shape[1]):
            low, high = ends[tile.rows, place].T
            held = uncounted & (low <= tile.lows) & (tile.highs <= high)
            np.add.at(found[:, place], tile.rows[held], sums[held])
            uncounted &= ~held
    return found
