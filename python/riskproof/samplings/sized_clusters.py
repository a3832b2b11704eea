"""Clusters that each weigh as much as their examples."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from riskproof.bounds.statistics import Statistic
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Total
from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import counted
from riskproof.samplings.clusters import Clusters, ClustersAtAnyTime
from riskproof.samplings.sample import Counts, Histograms, SamplingName, each_stratum
from riskproof.samplings.sampling import IMPOSSIBLE, Resized, StratumShape

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test


class _BySize(Clusters):
    """Clusters in strata. A stratum has those of much the same size, and is named by the largest.

    Its histograms count each example, with the mean loss of the example's cluster.
    """

    def check(self) -> None:
        """Refuse strata whose names do not fit the number of clusters. The bounds rest on them."""
        super().check()
        fewest = most = 0
        for stratum in self.sample.layers:
            name, examples = stratum.name, stratum.examples
            if not re.fullmatch("[1-9][0-9]{0,9}", name) or int(name) > examples:
                raise InputError("a layer of clusters must be named by its largest one's size")
            fewest += -(-examples // int(name))
            most += examples - int(name) + 1
        validation.whole("the number of clusters in these layers", self.clusters, fewest, most)

    def check_listed(self, candidates: int) -> None:
        sizes = [stratum.examples for stratum in self.sample.layers]
        validation.strata(candidates, sizes, clustered=True)

    def _steps(self) -> list[int]:
        return [int(stratum.name) for stratum in self.sample.layers]

    @cached_property
    def shapes(self) -> Sequence[StratumShape]:
        return [StratumShape(int(stratum.name), stratum.examples) for stratum in self.sample.layers]

    def resized(self, examples: int) -> Resized:
        keys, sizes, steps = super().resized(examples)
        clusters = self.clusters * sum(sizes) // self.sample.examples
        return Resized({**keys, "clusters": clusters}, sizes, steps)


class CappedClusters(_BySize):
    """A fixed number of IID clusters, whose sizes have a cap that was fixed beforehand.

    A risk is per example: a cluster's expected total loss, over its expected size.
    """

    name: ClassVar[SamplingName] = "capped-clusters"
    needs = ("layers", "clusters", "cluster_size")

    def check(self) -> None:
        super().check()
        validation.whole("cluster_size", self._cap, self.heaviest, validation.MAX_EXAMPLES)

    @property
    def _cap(self) -> int:
        assert self.sample.cluster_size is not None
        return self.sample.cluster_size

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import Ratio

        return Ratio(self.sample, self.weight, self._cap)

    def description(self) -> str:
        return f"{super().description()}, and each example weighs equally"

    def _draws(self) -> str:
        largest = counted(self._cap, "example")
        return (
            f"{super()._draws()} No cluster in that population has more than {largest}, and that "
            "cap was fixed before seeing the sample."
        )

    def population(self) -> str:
        return f"over all examples (in clusters of at most {self._cap:,})"


class CappedClustersAtAnyTime(ClustersAtAnyTime, CappedClusters):
    """A growing sequence of IID clusters, whose sizes have a cap. A risk is per example."""

    name = "capped-clusters+anytime"

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import RatioAtAnyTime

        return RatioAtAnyTime(self.sample, self.weight, self._cap)


class ClustersGivenSizes(_BySize):
    """Clusters that are independent given their sizes. Only saved certificates have this sampling.

    A risk is the mean over the sampled clusters of the risk at each one's size, weighted by size.
    Clusters that all have one size are plain independent draws, so each counts once and Gaffke's
    test applies.
    """

    name = "clusters"
    needs = ("layers", "clusters")
    is_given_sizes = True

    @cached_property
    def _common_size(self) -> int | None:
        """The size of every cluster, if they all have the same."""
        largest, *others = self._steps()
        return largest if not others and largest * self.clusters == self.sample.examples else None

    @cached_property
    def shapes(self) -> Sequence[StratumShape]:
        return [StratumShape(1, self.clusters)] if self._common_size else super().shapes

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import Gaffke, WeightedBets

        if self._common_size:
            return Gaffke(self.sample, self.weight)
        return WeightedBets(self.sample, self.weight, self.heaviest, units=self.clusters)

    def summarize(self, histograms: Histograms, statistic: type[Statistic]) -> StratifiedSummary:
        if not self._common_size:
            return super().summarize(histograms, statistic)
        once_each = each_stratum(histograms)[0].of_clusters(self._common_size)
        if once_each is None:
            return self.plain(IMPOSSIBLE)
        return super().summarize(once_each, statistic)

    def total(self, candidate: Counts) -> Total:
        total = super().total(candidate)
        size = self._common_size
        if size in (None, 1):
            return total
        return Total(Fraction(total.least, size), Fraction(total.most, size))

    def _draws(self) -> str:
        return (
            "The clusters are independent draws, given their sizes, though the examples within one "
            "may depend on each other. Every true figure here is for clusters of just the sizes "
            "that were sampled, and the population's may differ: to bound that, make a new "
            "certificate."
        )

    def population(self) -> str:
        return "given the sampled clusters' sizes"
