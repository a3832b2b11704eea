"""The gap that a pilot's counts would give on another number of examples. No theorem backs it."""

import math
from bisect import bisect_left
from itertools import accumulate, pairwise

from msgspec.structs import replace

from riskproof.bounds.rates import Tabled
from riskproof.bounds.statistics import Difference
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Histogram, as_bins
from riskproof.bounds.witnesses import MAX_STEPS
from riskproof.kinds.kernel import WRITING_MARGINS
from riskproof.kinds.sample import Statistics
from riskproof.kinds.selection.premises import Premises
from riskproof.kinds.selection.record import Certificate
from riskproof.losses import Losses
from riskproof.samplings import sampling_of
from riskproof.samplings.sample import each_stratum

LEAST_BINS = 6
SIZES = sorted({n * 10**power for n in range(1, 101) for power in range(8)})
"""The numbers of two significant digits, up to the most examples that there can be."""


class Projection:
    """The differences between a pilot's winner and each rival, to be scaled."""

    def __init__(self, pilot: Certificate, losses: Losses) -> None:
        premises = Premises(pilot)
        candidates = pilot.candidates
        rivals = [p for p, c in enumerate(candidates) if c is not premises.winner]
        rivals.sort(key=lambda position: premises.total(candidates[position]).most)
        found = Statistics.of(losses, Difference(pilot.selected)).laddered(rivals, LEAST_BINS)
        self._pilot = pilot
        self._log_inv_alpha = premises.pair_log_inv_alpha
        self._differences = list(dict.fromkeys(found.values()))
        summaries = [premises.sampling.summarize(each, Difference) for each in self._differences]
        self._luck = list(map(_luck, summaries))
        self.has_unknown = any(h.unknown for each in self._differences for h in each_stratum(each))
        self.floor = 2 * max(map(_greatest_mean, summaries)) - 1
        """The most that a rival could lead by in the pilot. No more examples close that gap."""

    def examples(self, gap: float, *, lucky: bool) -> int | None:
        """The fewest that reach a gap, if any do. With `lucky`, part of each lead was luck."""
        place = bisect_left(SIZES, True, key=lambda size: self._reaches(gap, size, lucky))
        return SIZES[place] if place < len(SIZES) else None

    def _reaches(self, gap: float, examples: int, lucky: bool) -> bool:
        """Whether so many examples like the pilot's would show this gap."""
        keys, sizes, steps = sampling_of(self._pilot).resized(examples)
        sampling = sampling_of(replace(self._pilot, **keys))
        summaries = [
            sampling.summarize(tuple(map(scaled, each_stratum(each), sizes, steps)), Difference)
            for each in self._differences
        ]
        found = sampling.test.upper_bounds(summaries, self._log_inv_alpha, WRITING_MARGINS)
        for summary, upper_bound, luck in zip(summaries, found, self._luck, strict=True):
            allowed = (1 + gap - (luck if lucky else 0)) / 2
            if upper_bound.bound > allowed:
                exact = sampling.test.tightened(
                    summary, upper_bound, self._log_inv_alpha, WRITING_MARGINS, MAX_STEPS
                )
                if exact.bound > allowed:
                    return False
        return True


def _greatest_mean(summary: StratifiedSummary) -> float:
    """The most that a summary's mean could be."""
    return float(summary.total().most / summary.weight)


def _luck(stratified: StratifiedSummary) -> float:
    """One standard error of the winner's lead, or the whole lead if that is less."""
    if isinstance(stratified, Tabled):
        return max(1 - 2 * _greatest_mean(stratified), 0) / max(stratified.lead(), 1)
    mean = _greatest_mean(stratified)
    variance = 0.0
    for cap, examples, summary, times in stratified.strata:
        histogram = as_bins(summary, examples)
        bins = [(n, most / n / histogram.scale) for _, _, n, _, most in histogram.bins if n]
        squares = sum(n * (value - mean) ** 2 for n, value in bins)
        variance += cap * times / stratified.weight**2 * squares
    return max(min(2 * math.sqrt(variance), 1 - 2 * mean), 0)


def scaled(histogram: Histogram, examples: int, unit: int) -> Histogram:
    """A histogram with the same shares of so many examples, in multiples of `unit`."""
    sizes = [b[2] for b in (*histogram.bins, *histogram.unknown)] + [c[0] for c in histogram.cells]
    counted = accumulate(sizes, initial=0)
    ratio = examples // unit / histogram.examples
    counts = [end - start for start, end in pairwise(round(n * ratio) for n in counted)]
    if histogram.cells:
        cells = zip(counts, histogram.cells, strict=True)
        return replace(histogram, cells=tuple((unit * n, *cell[1:]) for n, cell in cells if n))
    known_counts = counts[: len(histogram.bins)]
    unknown_counts = counts[len(histogram.bins) :]
    bins = (
        (low, high, unit * n, unit * (total * n // count))
        for (low, high, count, total), n in zip(histogram.bins, known_counts, strict=True)
        if n
    )
    unknown = (
        (low, high, unit * n, unit * (least * n // count), unit * (most * n // count))
        for (low, high, count, least, most), n in zip(
            histogram.unknown, unknown_counts, strict=True
        )
        if n
    )
    return Histogram(tuple(bins), histogram.slack, tuple(unknown))
