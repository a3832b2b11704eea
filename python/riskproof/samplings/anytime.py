"""Independent examples, looked at as often as one likes."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from riskproof.bounds.digests import Digest
from riskproof.bounds.statistics import Statistic
from riskproof.samplings.sample import Histograms, each_layer
from riskproof.samplings.sampling import DRAWS, Sampling, Stratum
from riskproof.text import counted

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

    def digest(self, histograms: Histograms, statistic: type[Statistic]) -> Digest:
        layers = each_layer(histograms)
        first_few = Stratum(1, min(layers[0].examples, self.sample.examples))
        return self._digest(layers, [first_few], statistic)

    def description(self) -> str:
        examples = counted(self.sample.examples, "example")
        return f"{examples} so far, and the result holds whenever you stop"

    def assumption(self) -> str:
        return (
            f"{DRAWS}, new ones are only added at the end, and all candidates were fixed before "
            "the first look."
        )
