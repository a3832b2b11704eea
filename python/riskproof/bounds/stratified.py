"""A statistic's sample, as strata of units of similar weight. A plain sample has one stratum.

`Formal/Certificate/Tests/Digest.lean` has the same notion.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from riskproof.bounds.summaries import Summary, Total, as_bins


class Stratum(NamedTuple):
    """One stratum: units none of which weighs more than `cap`, and a summary of their values."""

    cap: int
    examples: int
    summary: Summary
    times: int = 1
    """What each of the summary's values weighs."""


@dataclass(frozen=True)
class StratifiedSummary:
    """What a certificate says of one statistic: a summary of its values in each stratum."""

    strata: tuple[Stratum, ...]

    @property
    def weight(self) -> int:
        """The weight of the whole sample."""
        return sum(stratum.times * stratum.examples for stratum in self.strata)

    @property
    def plain(self) -> Summary | None:
        """The summary of the only stratum, or None if there are several."""
        return self.strata[0].summary if len(self.strata) == 1 else None

    def mirror(self) -> "StratifiedSummary":
        """The summary of one less each value."""
        mirrored = [
            Stratum(cap, examples, summary.mirror(examples), times)
            for cap, examples, summary, times in self.strata
        ]
        return StratifiedSummary(tuple(mirrored))

    def total(self) -> Total:
        """The range of the weighted sum."""
        totals = [(times, summary.total(examples)) for _, examples, summary, times in self.strata]
        least = sum(times * total.least for times, total in totals)
        most = sum(times * total.most for times, total in totals)
        return Total(least, most)

    def observed(self) -> Total | None:
        """The range of the observed value. Only a rate can have none."""
        total = self.total()
        return Total(Fraction(total.least, self.weight), Fraction(total.most, self.weight))

    def mean(self) -> Fraction:
        """The middle of the range of the weighted mean."""
        total = self.total()
        return Fraction(total.least + total.most, 2 * self.weight)

    def lead(self) -> float:
        """About how many standard errors the greatest mean lies below 1/2. The spread within a bin
        is left out, so finer bins would give no more."""
        total = square = 0.0
        for _, examples, summary, times in self.strata:
            described = as_bins(summary, examples)
            share = times / self.weight
            for _, _, count, _, most in described.bins:
                part = share * (count / 2 - most / described.scale)
                total += part
                square += part**2 / max(count, 1)
        return total / math.sqrt(square) if square else 0.0

    def possible(self) -> bool:
        """False if no sample has this summary."""
        return all(
            examples > 0 and summary.possible(examples) for _, examples, summary, _ in self.strata
        )

    def meets(self, total: Total) -> bool:
        """False if no sample with this summary has a weighted sum in that range."""
        own = self.total()
        return total.least <= own.most and own.least <= total.most and self.possible()
