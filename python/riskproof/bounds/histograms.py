"""Choosing a few bins from a fine tally, and checking stored bins against the data."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from riskproof.bounds.summaries import Histogram
from riskproof.losses.unknown import UnknownTally

CACHE_CELLS = 2**15
LADDER = ((10, 32), (100, 6), (None, 2))
"""The leading 10 statistics get 32 bins, the rest of the leading 100 get 6, and any others 2. A bin
costs the kernel about 2 ms, and only the leaders' decide the figures that a report leads with."""


class Tally(Protocol):
    """The numbers of a `riskproof.losses.Tally`."""

    bottom: int
    width: int
    counts: NDArray[np.int64]
    sums: NDArray[np.int64]
    slack: NDArray[np.uint8]
    unknown: UnknownTally


class Losses(Protocol):
    """What a recount asks of `riskproof.losses.Losses`."""

    def size(self, name: str, versus: str | None) -> int: ...

    def recounts(
        self, ranges: Mapping[str, Sequence[tuple[int, int]]], versus: str | None
    ) -> list[tuple[list[tuple[int, int]], int]]: ...

    def unknown_recounts(
        self, ranges: Mapping[str, Sequence[tuple[int, int]]], versus: str | None
    ) -> list[list[tuple[int, int, int]]]: ...


def merged(tally: Tally, rows: Sequence[int], most_bins: int) -> list[Histogram]:
    """A histogram of at most `most_bins` bins for each of these rows, and twice as many more
    for its unknown values, which vary at both ends."""
    if not tally.unknown:
        return _known(tally, rows, most_bins)
    occupied = [row for row in rows if tally.counts[row].any()]
    known = dict(zip(occupied, _known(tally, occupied, most_bins), strict=True))
    return [
        Histogram(
            bins=known[row].bins if row in known else (),
            slack=int(tally.slack[row]),
            unknown=tally.unknown.bins(row, 2 * most_bins),
        )
        for row in rows
    ]


def _known(tally: Tally, rows: Sequence[int], most_bins: int) -> list[Histogram]:
    """The histograms of the known values of rows that each have some."""
    size = CACHE_CELLS // tally.counts.shape[1] + 1
    batches = (list(rows[start : start + size]) for start in range(0, len(rows), size))
    return [histogram for batch in batches for histogram in _merged(tally, batch, most_bins)]


def _merged(tally: Tally, rows: list[int], most_bins: int) -> list[Histogram]:
    """The histograms of one batch of rows.

    Start with one bin a row, and keep making the split that most cuts the chord's variance. The
    rows' occupied cells lie end to end, and a bin is a run of them.
    """
    counts = tally.counts[rows]
    row, cell = np.nonzero(counts)
    count = counts[row, cell]
    total = tally.sums[rows][row, cell]
    # The sum leaves a cell's values less room, and none if they all lie on the grid.
    low = tally.bottom + cell * tally.width
    high = np.minimum(low + tally.width - 1, total - (count - 1) * low)
    low = np.maximum(low, total - (count - 1) * high)
    # These may wrap around, which leaves their differences within a row right.
    counted, summed = (np.append(0, np.cumsum(column)) for column in (count, total))
    before = np.roll(high, 1)
    gap = (low - before).astype(float)
    opens = np.diff(row, prepend=-1) > 0
    firsts = np.flatnonzero(opens)
    for _ in range(most_bins - 1):
        edges = np.append(np.flatnonzero(opens), len(row))
        starts, ends = edges[:-1], edges[1:]
        fields = low[starts], high[ends - 1], counted[starts], counted[ends]
        bottom, top, count_from, count_to, sum_from, sum_to = np.repeat(
            [*fields, summed[starts], summed[ends]], ends - starts, axis=1
        )
        left = counted[:-1] - count_from
        right = count_to - counted[:-1]
        gain = (top - before).astype(float) * (summed[:-1] - sum_from - left * bottom)
        gain += (low - bottom).astype(float) * (right * top - (sum_to - summed[:-1]))
        # The chord is exact on two values, but the blocks need them apart.
        gain += np.minimum(left, right) * gap**2 / 4
        gain[opens] = 0
        best = np.flatnonzero((gain == np.maximum.reduceat(gain, firsts)[row]) & ~opens)
        if not len(best):
            break
        opens[best[np.diff(row[best], prepend=-1) > 0]] = True
    edges = np.append(np.flatnonzero(opens), len(row))
    columns = low[opens], high[edges[1:] - 1], np.diff(counted[edges]), np.diff(summed[edges])
    bins = zip(*(column.tolist() for column in columns), strict=True)
    sizes = np.bincount(row[opens]).tolist()
    slacks = tally.slack[rows].tolist()
    return [
        Histogram(tuple(islice(bins, n)), slack) for n, slack in zip(sizes, slacks, strict=True)
    ]


def untrue(
    histograms: Mapping[str, Histogram], losses: Losses, versus: str | None = None
) -> list[str]:
    """The candidates whose histogram is not exactly true of the data, or has too little slack.

    Each is of the candidate's loss, or of `versus`'s loss less that, and has passed its `check`.
    """
    if not histograms:
        return []
    ranges = {name: [b[:2] for b in histogram.bins] for name, histogram in histograms.items()}
    recounts = losses.recounts(ranges, versus)
    misstated = _untrue_of_unknown(histograms, losses, versus)
    # No bin of known values counts an unknown one, so leaving one out falls short of the size.
    wrong = []
    for (name, histogram), (found, slack) in zip(histograms.items(), recounts, strict=True):
        has_other_bins = [each[2:] for each in histogram.bins] != found or name in misstated
        has_other_size = histogram.examples != losses.size(name, versus)
        if has_other_bins or has_other_size or histogram.slack < slack:
            wrong.append(name)
    return wrong


def _untrue_of_unknown(
    histograms: Mapping[str, Histogram], losses: Losses, versus: str | None
) -> set[str]:
    """The candidates with a bin of unknown values that is not exactly true of the data."""
    claimed = {name: each.unknown for name, each in histograms.items() if each.unknown}
    if not claimed:
        return set()
    ranges = {name: [b[:2] for b in bins] for name, bins in claimed.items()}
    recounts = zip(claimed.items(), losses.unknown_recounts(ranges, versus), strict=True)
    return {name for (name, bins), found in recounts if [b[2:] for b in bins] != found}
