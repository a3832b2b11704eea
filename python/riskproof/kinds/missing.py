"""What a report says of results that were read as unknown, and of values that do not exist."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from riskproof.bounds.statistics import Difference
from riskproof.bounds.summaries import Histogram
from riskproof.kinds.counts import Counted
from riskproof.kinds.shown import observed_difference, scored_on
from riskproof.messages.text import counted, quoted, quoted_list
from riskproof.metrics import Metric
from riskproof.metrics.units import percentage
from riskproof.results.reports.content import Entry
from riskproof.samplings import Sampling
from riskproof.samplings.sample import Histograms

ROUNDING = Fraction(1, 10**8)
"""Rounding to billionths, even of means of means, leaves less than this of a mean loss open."""


class Observed(NamedTuple):
    """The range of an observed mean, over all that the unknown results could be."""

    least: Fraction
    most: Fraction

    @property
    def figure(self) -> Fraction | None:
        """The one figure that a frame gives: the least, or None if there is no value."""
        return self.least if self.least <= self.most else None

    @property
    def width(self) -> Fraction:
        """The length of the range, which is 0 if it is empty."""
        return max(self.most - self.least, Fraction(0))


NO_RISK = Observed(Fraction(1), Fraction(0))
NO_DIFFERENCE = Observed(Fraction(0), Fraction(-1))
"""Empty ranges, for a candidate that has no observed value."""


class Unknown:
    """The unknown results of a certificate's candidates. It is false if there are none."""

    def __init__(self, sampling: Sampling, candidates: Sequence[Counted]) -> None:
        self._sampling = sampling
        reading = sampling.sample.reading
        declared = reading is not None and reading.missing == "unknown"
        self._of_means = reading is not None and reading.means
        self._lacking = {c.name: c for c in candidates if declared and self._has_some(c)}
        self._candidates = candidates

    def __bool__(self) -> bool:
        return bool(self._lacking)

    @property
    def allows_estimates(self) -> bool:
        """Whether more examples would narrow every bound, so that their number can be estimated."""
        return not self and all(map(self._sampling.has_value, self._candidates))

    def _has_some(self, candidate: Counted) -> bool:
        """Whether a candidate has unknown results, and not just rounded ones."""
        # A leaderboard's rate may just be rounded.
        if self._of_means or isinstance(candidate.errors, int):
            return self._open_share(candidate) == 1
        return self._open_share(candidate) > ROUNDING

    def _open_share(self, candidate: Counted) -> Fraction:
        """The part of its examples that its total loss leaves open, whatever they weigh."""
        return self._sampling.open_total(candidate) / scored_on(self._sampling.sample, candidate)

    def risk(self, candidate: Counted) -> Observed:
        """A candidate's mean loss."""
        if not self._sampling.has_value(candidate):
            return NO_RISK
        most = self._sampling.observed(candidate)
        if candidate.name not in self._lacking:
            return Observed(most, most)
        return Observed(self._sampling.least_observed(candidate), most)

    def difference(self, first: Counted, second: Counted, histograms: Histograms) -> Observed:
        """The mean of one candidate's loss less another's, which has these histograms."""
        if not (self._sampling.has_value(first) and self._sampling.has_value(second)):
            return NO_DIFFERENCE
        if self._sampling.is_dealt:
            own = self.risk(first)
            other = self.risk(second)
            return Observed(own.least - other.most, own.most - other.least)
        if first.name not in self._lacking and second.name not in self._lacking:
            mean = observed_difference(self._sampling, histograms)
            return Observed(mean, mean)
        summary = self._sampling.summarize(histograms, Difference)
        total = summary.total()
        least = Fraction(2 * total.least, summary.weight) - 1
        most = Fraction(2 * total.most, summary.weight) - 1
        return Observed(least, most)

    def entry(self, effect: str) -> Entry:
        """How many results are unknown. `effect` says what they do to the bounds."""
        worst = max(self._lacking.values(), key=self._open_share)
        examples = counted(scored_on(self._sampling.sample, worst), "example")
        number = f"{float(self._sampling.open_total(worst)):,.2f}".rstrip("0").removesuffix(".")
        share = percentage(self._open_share(worst))
        lacking = len(self._lacking)
        amount = f"{share} of the results of {worst.name} are unknown"
        if lacking > 1:
            amount = (
                f"{lacking:,} candidates have unknown results. The largest share is that of "
                f"{worst.name}: {share}"
            )
        text = (
            f"{amount}, the equivalent of {number} of its {examples}. The bounds hold whatever "
            f"they were, and an observed figure that depends on them is a range. {effect}"
        )
        return Entry("Missing", text)

    def columns(self, candidates: Sequence[Counted]) -> dict[str, Sequence[object]]:
        """A frame's column that says by how much each observed risk could be lower."""
        return {"unknown": [float(self.risk(c).width) for c in candidates]} if self else {}

    def did_best(self) -> str:
        """What is said of the candidate with the lowest observed risk."""
        return "did best with unknown results at their worst" if self else "did best"


def observed_in(sampling: Sampling, histogram: Histogram) -> Observed:
    """The risk in the one group that a histogram counts."""
    seen = sampling.observed_in(histogram)
    return NO_RISK if seen is None else Observed(Fraction(seen.least), Fraction(seen.most))


def without_value(sampling: Sampling, metric: Metric, candidates: Sequence[Counted]) -> list[Entry]:
    """What a report says of the candidates that have no observed value."""
    names = [candidate.name for candidate in candidates if not sampling.has_value(candidate)]
    if not names:
        return []
    subject = f"Each of {quoted_list(names)}" if len(names) > 1 else quoted(names[0])
    text = (
        f"{subject} has no {metric.name} on these examples, as {metric.lacking}. It still counts "
        "as tried, and its true value could be any."
    )
    return [Entry("No value", text)]
