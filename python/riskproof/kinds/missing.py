"""What a report says of results that are missing, and were read as unknown."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from riskproof.bounds.statistics import Difference
from riskproof.bounds.summaries import Histogram
from riskproof.kinds.counts import Counted
from riskproof.kinds.shown import observed_difference, scored_on
from riskproof.metrics.units import percentage
from riskproof.reports.content import Entry
from riskproof.samplings import Sampling
from riskproof.samplings.sample import Histograms
from riskproof.text import counted

ROUNDING = Fraction(1, 10**8)
"""Rounding to billionths, even of means of means, leaves less than this of a mean loss open."""


class Observed(NamedTuple):
    """The range of an observed mean, over all that the unknown results could be."""

    least: Fraction
    most: Fraction

    @property
    def width(self) -> Fraction:
        return self.most - self.least


class Unknown:
    """The unknown results of a certificate's candidates. It is false if there are none."""

    def __init__(self, sampling: Sampling, candidates: Sequence[Counted]) -> None:
        self._sampling = sampling
        reading = sampling.sample.reading
        declared = reading is not None and reading.missing == "unknown"
        self._of_means = reading is not None and reading.means
        self._lacking = {c.name: c for c in candidates if declared and self._has_some(c)}

    def __bool__(self) -> bool:
        return bool(self._lacking)

    def _has_some(self, candidate: Counted) -> bool:
        if self._of_means or isinstance(
            candidate.errors, int
        ):  # a leaderboard's rate may just be rounded
            return self._open_share(candidate) == 1
        return self._open_share(candidate) > ROUNDING

    def _open_share(self, candidate: Counted) -> Fraction:
        """The part of its examples that its total loss leaves open, whatever they weigh."""
        return _open_total(candidate) / scored_on(self._sampling.sample, candidate)

    def risk(self, candidate: Counted) -> Observed:
        """A candidate's mean loss."""
        most = self._sampling.observed(candidate)
        if candidate.name not in self._lacking:
            return Observed(most, most)
        return Observed(self._sampling.least_observed(candidate), most)

    def difference(self, first: Counted, second: Counted, histograms: Histograms) -> Observed:
        """The mean of one candidate's loss less another's, which has these histograms."""
        if self._sampling.is_dealt:
            own, other = self.risk(first), self.risk(second)
            return Observed(own.least - other.most, own.most - other.least)
        if first.name not in self._lacking and second.name not in self._lacking:
            mean = observed_difference(self._sampling, histograms)
            return Observed(mean, mean)
        digest = self._sampling.digest(histograms, Difference)
        total = digest.total()
        return Observed(
            *(Fraction(2 * end, digest.weight) - 1 for end in (total.least, total.most))
        )

    def entry(self, effect: str) -> Entry:
        """How many results are unknown. `effect` says what they do to the bounds."""
        worst = max(self._lacking.values(), key=self._open_share)
        examples = counted(scored_on(self._sampling.sample, worst), "example")
        number = f"{float(_open_total(worst)):,.2f}".rstrip("0").removesuffix(".")
        share, lacking = percentage(self._open_share(worst)), len(self._lacking)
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
        """For a frame: by how much each observed risk could be lower."""
        return {"unknown": [float(self.risk(c).width) for c in candidates]} if self else {}

    def did_best(self) -> str:
        """What is said of the candidate with the lowest observed risk."""
        return "did best with unknown results at their worst" if self else "did best"


def observed_in(histogram: Histogram) -> Observed:
    """The mean of the losses that a histogram counts."""
    total, examples = histogram.loss(), histogram.examples
    least = total.least if histogram.unknown else total.most
    return Observed(Fraction(least, examples), Fraction(total.most, examples))


def _open_total(candidate: Counted) -> Fraction:
    return Fraction(candidate.errors) - Fraction(candidate.fewest_errors)
