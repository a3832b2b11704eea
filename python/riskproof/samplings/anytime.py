"""Independent examples, looked at as often as one likes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from riskproof.bounds.statistics import Statistic
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Histogram, exact
from riskproof.messages.text import counted, quoted
from riskproof.samplings.sample import Counts, Histograms, each_stratum
from riskproof.samplings.sampling import DRAWS, Sampling, StratumShape

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test


class AnyTime(Sampling):
    """A growing sequence of independent draws. A statistic may be counted on any first few."""

    name = "anytime"
    allows = ("pool",)
    looks_again = True

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import BetsAtAnyTime

        return BetsAtAnyTime(self.sample, self.weight)

    def summarize(self, histograms: Histograms, statistic: type[Statistic]) -> StratifiedSummary:
        strata = each_stratum(histograms)
        first_few = StratumShape(1, min(strata[0].examples, self.sample.examples))
        return self._summarize(strata, [first_few], statistic)

    # Lean takes a histogram of any first few examples, as a bound from those is true. But the
    # report shows the candidate's own `examples` and `errors` beside that bound.

    def unlike_losses(self, candidate: Counts) -> Iterator[str]:
        histogram = candidate.histogram
        name = quoted(candidate.name)
        if not isinstance(histogram, Histogram):
            return
        own = candidate.examples or self.sample.examples
        total = histogram.loss()
        if histogram.examples != own:
            examples = counted(histogram.examples, "example")
            yield f"the histogram of {name} has {examples}, not {own:,}"
        elif total.most < exact(candidate.fewest_errors) or total.least > exact(candidate.errors):
            yield f"the histogram of {name} does not fit its errors"

    def unlike_differences(
        self, differences: Histograms | None, first: Counts, second: Counts
    ) -> Iterator[str]:
        shared = min(each.examples or self.sample.examples for each in (first, second))
        if isinstance(differences, Histogram) and differences.examples != shared:
            yield (
                f"the differences of {quoted(first.name)} and {quoted(second.name)} have "
                f"{counted(differences.examples, 'example')}, but the two share {shared:,}"
            )

    def description(self) -> str:
        examples = counted(self.sample.examples, "example")
        return f"{examples} so far, and the result holds whenever you stop"

    def assumption(self) -> str:
        return (
            f"{DRAWS}, new ones are only added at the end, and all candidates were fixed before "
            "the first look."
        )
