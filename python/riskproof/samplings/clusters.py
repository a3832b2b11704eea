"""Examples in clusters, given the clusters' sizes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from riskproof import limits
from riskproof.bounds.digests import Digest
from riskproof.bounds.statistics import Statistic
from riskproof.bounds.summaries import Total
from riskproof.errors import InputError
from riskproof.samplings.sample import Counts, Histograms, each_layer
from riskproof.samplings.sampling import FIXED, IMPOSSIBLE, Resized, Sampling, Stratum
from riskproof.text import counted

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test


class ClustersGivenSizes(Sampling):
    """Clusters that are independent given their sizes. Each weighs as many as its examples.

    A layer has the clusters of much the same size, and is named by the largest. Clusters that all
    have one size are plain independent draws, so each counts once and Gaffke's test applies.
    """

    name = "clusters"
    needs = ("layers", "clusters")

    def check(self) -> None:
        """The bounds rest on the layers' names, so these must fit the number that is reported."""
        super().check()
        fewest = most = 0
        for name, examples in ((layer.name, layer.examples) for layer in self.sample.layers):
            if not re.fullmatch("[1-9][0-9]{0,9}", name) or int(name) > examples:
                raise InputError("a layer of clusters must be named by its largest one's size")
            fewest += -(-examples // int(name))
            most += examples - int(name) + 1
        limits.whole("the number of clusters in these layers", self._clusters, fewest, most)

    def check_listed(self, candidates: int) -> None:
        limits.layers(candidates, [layer.examples for layer in self.sample.layers], clustered=True)

    @property
    def _clusters(self) -> int:
        assert self.sample.clusters is not None
        return self.sample.clusters

    @cached_property
    def _common_size(self) -> int | None:
        """The size of every cluster, if they all have the same."""
        largest, *others = self._steps()
        return largest if not others and largest * self._clusters == self.sample.examples else None

    def _steps(self) -> list[int]:
        return [int(layer.name) for layer in self.sample.layers]

    @cached_property
    def strata(self) -> Sequence[Stratum]:
        if self._common_size:
            return [Stratum(1, self._clusters)]
        return [Stratum(int(layer.name), layer.examples) for layer in self.sample.layers]

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import Gaffke, WeightedBets

        if self._common_size:
            return Gaffke(self.sample, self.weight)
        return WeightedBets(self.sample, self.weight, self.heaviest, units=self._clusters)

    def resized(self, examples: int) -> Resized:
        keys, sizes, steps = super().resized(examples)
        clusters = self._clusters * sum(sizes) // self.sample.examples
        return Resized({**keys, "clusters": clusters}, sizes, steps)

    def digest(self, histograms: Histograms, statistic: type[Statistic]) -> Digest:
        if not self._common_size:
            return super().digest(histograms, statistic)
        once_each = each_layer(histograms)[0].of_clusters(self._common_size)
        return self.plain(IMPOSSIBLE) if once_each is None else super().digest(once_each, statistic)

    def total(self, candidate: Counts) -> Total:
        total, size = super().total(candidate), self._common_size
        if size in (None, 1):
            return total
        return Total(Fraction(total.least, size), Fraction(total.most, size))

    def description(self) -> str:
        examples = counted(self.sample.examples, "example")
        clusters = counted(self._clusters, "cluster")
        return f"{examples} in {clusters}, which are the independent units"

    def assumption(self) -> str:
        return (
            "The clusters are independent draws, given their sizes, though the examples within "
            f"one may depend on each other, and {FIXED}."
        )

    def fresh_examples(self) -> str:
        return "fresh examples, in clusters like these,"
