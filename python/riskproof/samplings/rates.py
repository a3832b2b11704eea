"""Any sampling, when the risk is a rate of misses among misses and hits, and not a mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from riskproof.bounds.rates import GapSummary, RateSummary
from riskproof.bounds.statistics import Difference, Loss, Statistic
from riskproof.bounds.stratified import StratifiedSummary, Stratum
from riskproof.bounds.summaries import Cell, Histogram, Total, exact
from riskproof.common.validation import BILLION
from riskproof.errors import InputError
from riskproof.inputs.ratios import Ratio
from riskproof.messages.text import quoted
from riskproof.samplings.sample import Counts, Histograms, each_stratum
from riskproof.samplings.sampling import Sampling, StratumShape

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test

NEVER_SELECTED = 3
"""The rate by which a candidate that has none is selected: no η makes it the equal of any."""


class Rates(Sampling):
    """The part of a sampling that is special to a ratio metric.

    Mixed into a sampling, whose units and words it keeps. Each histogram has `cells`, and a
    candidate's `errors` are its misses.
    """

    is_plain = False
    counts_cells = True

    def __init__(self, of_means: Sampling, ratio: Ratio) -> None:
        super().__init__(of_means.sample)
        self._of_means = of_means
        self._ratio = ratio
        self._rates: dict[Histograms, StratifiedSummary] = {}

    def check(self) -> None:
        if self.is_dealt or self.is_given_sizes:
            raise InputError(f"the sampling {self.name} is not for the metric {self._ratio.noun}")
        self._of_means.check()

    def check_counts(self, candidate: Counts) -> None:
        if candidate.histogram is None or self._lacks(candidate):
            raise InputError(
                f"for its {self._ratio.noun}, {quoted(candidate.name)} must have a histogram of "
                "every example"
            )
        self._of_means.check_counts(candidate)

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.rate_testing import RateTest

        return RateTest(self.sample, self.weight, self._of_means.test)

    # What the counts say

    def summarize(self, histograms: Histograms, statistic: type[Statistic]) -> StratifiedSummary:
        """What histograms say. They must count every example, even at any time."""
        return self._summarize(each_stratum(histograms), self.shapes, statistic)

    def _of_histograms(
        self,
        histograms: Sequence[Histogram],
        shapes: Sequence[StratumShape],
        statistic: type[Statistic],
    ) -> StratifiedSummary:
        return self._of_cells(tuple(each.table() for each in histograms), shapes, statistic)

    def _of_cells(
        self,
        cells: tuple[tuple[Cell, ...], ...],
        shapes: Sequence[StratumShape],
        statistic: type[Statistic],
    ) -> StratifiedSummary:
        """The summary of a rate, or of the gap between two, from each stratum's cells."""
        shape = tuple(Stratum(cap, size, Total(0, size), times) for cap, size, times in shapes)
        rules = 1, self._ratio.hit_weight, self._of_means.test.drops_neutral_units
        if not statistic.signed:
            return RateSummary(shape, cells, BILLION, *rules)
        gap = GapSummary(shape, cells, BILLION, *rules)
        return gap.of_same_units() if self._ratio.same_units else gap

    def unknown(self) -> StratifiedSummary:
        cells = tuple((Cell(each.examples, (0,) * 4, (BILLION,) * 4),) for each in self.shapes)
        return self._of_cells(cells, self.shapes, Difference)

    def losses(self, candidate: Counts) -> StratifiedSummary:
        assert candidate.histogram is not None
        if candidate.histogram not in self._rates:
            self._rates[candidate.histogram] = self.summarize(candidate.histogram, Loss)
        return self._rates[candidate.histogram]

    def has_value(self, candidate: Counts) -> bool:
        return self.losses(candidate).observed() is not None

    def total(self, candidate: Counts) -> Total:
        """The observed rate, times the weight of the sample."""
        if not self.has_value(candidate):
            return Total(0, NEVER_SELECTED * self.weight)
        return self.losses(candidate).total()

    def observed(self, candidate: Counts) -> Fraction:
        return Fraction(self.losses(candidate).total().most, self.weight)

    def least_observed(self, candidate: Counts) -> Fraction:
        return Fraction(self.losses(candidate).total().least, self.weight)

    def observed_in(self, histogram: Histogram) -> Total | None:
        return self._summarize([histogram], [StratumShape(1, histogram.examples)], Loss).observed()

    def open_total(self, candidate: Counts) -> Fraction:
        assert candidate.histogram is not None
        cells = [cell for each in each_stratum(candidate.histogram) for cell in each.table()]
        total = 0
        for cell in cells:
            widths = (most - least for least, most in zip(cell.least, cell.most, strict=True))
            total += cell.units * max(widths)
        units = sum(cell.units for cell in cells)
        return Fraction(total * self.sample.examples, units * BILLION)

    def variance(self, candidate: Counts) -> float:
        summary = self.losses(candidate)
        assert isinstance(summary, RateSummary)
        counted = sum(total.most for total in summary.counts())
        return super().variance(candidate) * float(self.weight / counted) if counted else 1.0

    # Contradictions. Lean is given none of these totals.

    def fits(self, summary: StratifiedSummary, total: Total) -> bool:
        return summary.possible()

    def fits_between(self, summary: StratifiedSummary, first: Total, second: Total) -> bool:
        return summary.possible()

    def unlike_losses(self, candidate: Counts) -> Iterator[str]:
        assert candidate.histogram is not None
        name = quoted(candidate.name)
        histograms = each_stratum(candidate.histogram)
        if not self.losses(candidate).possible():
            yield f"the histogram of {name} does not count every example"
        elif self.sample.clusters is None:  # a cluster's mean is rounded
            misses = [each.loss() for each in histograms]
            counted = sum(each.least for each in misses), sum(each.most for each in misses)
            if counted != (exact(candidate.fewest_errors), exact(candidate.errors)):
                yield f"the histogram of {name} does not fit its errors"

    def unlike_differences(
        self, differences: Histograms | None, first: Counts, second: Counts
    ) -> Iterator[str]:
        if differences is None:
            return
        for candidate, places in (first, (0, 1)), (second, (2, 3)):
            assert candidate.histogram is not None
            own = [Cell.merged(each.table()) for each in each_stratum(candidate.histogram)]
            joint = [each.table() for each in each_stratum(differences)]
            if own != [Cell.merged(cell.at(places) for cell in cells) for cells in joint]:
                both = f"{quoted(first.name)} and {quoted(second.name)}"
                yield f"the differences of {both} do not fit their histograms"
                return


_MIXED: dict[type[Sampling], type[Rates]] = {}


def for_ratio(of_means: Sampling, ratio: Ratio) -> Sampling:
    """The same sampling, for a risk that is one less this ratio."""
    plain = type(of_means)
    if plain not in _MIXED:
        _MIXED[plain] = type(f"{plain.__name__}Rates", (Rates, plain), {})
    return _MIXED[plain](of_means, ratio)
