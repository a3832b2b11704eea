"""Examples in groups that weigh equally."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from riskproof import limits
from riskproof.bounds.summaries import Total
from riskproof.errors import InputError
from riskproof.samplings.sample import Counts, each_layer
from riskproof.samplings.sampling import FIXED, Sampling, Stratum
from riskproof.text import counted, quoted

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test


class Groups(Sampling):
    """Independent draws from each of some groups. A risk is the mean of the groups' risks."""

    name = "groups"
    needs = ("layers",)
    has_groups = True

    def check_listed(self, candidates: int) -> None:
        limits.layers(candidates, [group.examples for group in self.groups], clustered=False)

    def check_counts(self, candidate: Counts) -> None:
        super().check_counts(candidate)
        name = quoted(candidate.name)
        if candidate.histogram is None:
            raise InputError(f"with groups, {name} must have a histogram")
        # No claim is drawn from this total, so nothing else would test it.
        if candidate.errors != sum(each.loss().most for each in each_layer(candidate.histogram)):
            raise InputError(f"with groups, the errors of {name} must be its histograms' total")

    @cached_property
    def strata(self) -> Sequence[Stratum]:
        sizes = [group.examples for group in self.groups]
        common = math.lcm(*sizes)
        return [Stratum(common // size, size, common // size) for size in sizes]

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import WeightedBets

        return WeightedBets(self.sample, self.weight, self.heaviest, units=self.sample.examples)

    def total(self, candidate: Counts) -> Total:
        assert candidate.histogram is not None
        totals = [histogram.loss() for histogram in each_layer(candidate.histogram)]
        weighted = list(zip(self.strata, totals, strict=True))
        return Total(
            sum(stratum.times * total.least for stratum, total in weighted),
            sum(stratum.times * total.most for stratum, total in weighted),
        )

    def description(self) -> str:
        one, many = self._nouns()
        groups = f"{len(self.groups):,} {many if len(self.groups) > 1 else one}"
        examples = counted(self.sample.examples, "example")
        return f"{examples} in {groups}, and each {one} weighs equally"

    def assumption(self) -> str:
        one, _ = self._nouns()
        return f"The examples are independent draws, each from its own {one}, and {FIXED}."

    def _nouns(self) -> tuple[str, str]:
        """What one group is called, and what several are."""
        reading = self.sample.reading
        return ("class", "classes") if reading and reading.by_class else ("group", "groups")
