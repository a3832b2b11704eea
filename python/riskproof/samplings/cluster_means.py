"""Clusters as IID units, each of which weighs the same."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from riskproof.bounds.summaries import Histogram, Total, exact
from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import quoted
from riskproof.samplings.clusters import Clusters, ClustersAtAnyTime
from riskproof.samplings.sample import Counts, SamplingName, each_stratum
from riskproof.samplings.sampling import Resized, StratumShape

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test


class ClusterMeans(Clusters):
    """A fixed number of IID clusters. A risk is the expected mean loss of one cluster.

    A histogram counts each cluster's mean once, so Gaffke's test applies as it does to examples.
    """

    name: ClassVar[SamplingName] = "cluster-means"
    needs = ("clusters",)
    reweighs = True

    def check(self) -> None:
        super().check()
        validation.whole("the number of clusters", self.clusters, 1, self.sample.examples)

    def check_counts(self, candidate: Counts) -> None:
        super().check_counts(candidate)
        name = quoted(candidate.name)
        if candidate.histogram is None:
            raise InputError(f"with clusters that weigh equally, {name} must have a histogram")
        if each_stratum(candidate.histogram)[0].examples != self.clusters:
            raise InputError(f"the histogram of {name} must count each cluster once")
        # No claim is drawn from the total over the examples, so nothing else would test it. It is
        # the sum of the means, and up to 1 more for each example after a cluster's first.
        means = self.total(candidate)
        further = self.sample.examples - self.clusters
        too_few = exact(candidate.errors) < means.least
        if too_few or exact(candidate.fewest_errors) > means.most + further:
            raise InputError(f"the errors of {name} do not fit the means of its clusters")

    @cached_property
    def shapes(self) -> Sequence[StratumShape]:
        return [StratumShape(1, self.clusters)]

    def total(self, candidate: Counts) -> Total:
        assert isinstance(candidate.histogram, Histogram)
        return candidate.histogram.loss()

    def resized(self, examples: int) -> Resized:
        clusters = max(self.clusters * examples // self.sample.examples, 1)
        return Resized({"examples": examples, "clusters": clusters}, [clusters], [1])

    def description(self) -> str:
        return f"{super().description()}, and each cluster weighs equally"

    def population(self) -> str:
        return "(each cluster weighing equally)"

    def group_noun(self) -> str:
        return "cluster"


class ClusterMeansAtAnyTime(ClustersAtAnyTime, ClusterMeans):
    """A growing sequence of IID clusters, each of which weighs the same."""

    name = "cluster-means+anytime"

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import BetsAtAnyTime

        return BetsAtAnyTime(self.sample, self.weight)
