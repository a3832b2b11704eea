"""Examples in groups that weigh equally."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from riskproof.bounds.summaries import Total
from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import counted, quoted, quoted_list
from riskproof.samplings.sample import Counts, SamplingName, each_stratum
from riskproof.samplings.sampling import FIXED, Sampling, StratumShape

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test

NAMED_GROUPS = 10
"""A verdict names at most so many. The certificate has them all."""


class Groups(Sampling):
    """Independent draws from each of some groups. A risk is the mean of the groups' risks."""

    name: ClassVar[SamplingName] = "groups"
    needs: ClassVar[tuple[str, ...]] = ("layers",)
    has_groups = True
    reweighs = True

    def check_listed(self, candidates: int) -> None:
        validation.strata(candidates, [group.examples for group in self.groups], clustered=False)

    def check_counts(self, candidate: Counts) -> None:
        super().check_counts(candidate)
        name = quoted(candidate.name)
        if candidate.histogram is None:
            raise InputError(f"with groups, {name} must have a histogram")
        # No claim is drawn from this total, so nothing else would test it.
        total = sum(each.loss().most for each in self.of_groups(candidate.histogram))
        if candidate.errors != total:
            raise InputError(f"with groups, the errors of {name} must be its histograms' total")

    @cached_property
    def shapes(self) -> Sequence[StratumShape]:
        sizes = [group.examples for group in self.groups]
        common = math.lcm(*sizes)
        return [StratumShape(common // size, size, common // size) for size in sizes]

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import WeightedBets

        return WeightedBets(self.sample, self.weight, self.heaviest, units=self.sample.examples)

    def total(self, candidate: Counts) -> Total:
        assert candidate.histogram is not None
        totals = [histogram.loss() for histogram in each_stratum(candidate.histogram)]
        weighted = list(zip(self.shapes, totals, strict=True))
        return Total(
            sum(shape.times * total.least for shape, total in weighted),
            sum(shape.times * total.most for shape, total in weighted),
        )

    def description(self) -> str:
        examples = counted(self.sample.examples, "example")
        return f"{examples} in {self._number()}, and each {self.group_noun()} weighs equally"

    def assumption(self) -> str:
        noun = self.group_noun()
        return f"The examples are independent draws, each from its own {noun}, and {FIXED}."

    def population(self) -> str:
        listed = quoted_list([group.name for group in self.groups], NAMED_GROUPS)
        return f"over the {self._number()} in the sample ({listed})"

    def group_noun(self) -> str:
        reading = self.sample.reading
        return "class" if reading and reading.by_class else "group"

    def _number(self) -> str:
        """The number of groups in words, such as "3 groups"."""
        if self.group_noun() == "class" and len(self.groups) > 1:
            return f"{len(self.groups):,} classes"
        return counted(len(self.groups), self.group_noun())
