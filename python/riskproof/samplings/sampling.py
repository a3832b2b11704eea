"""The base class of the samplings."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from riskproof.bounds.statistics import Loss, Statistic
from riskproof.bounds.stratified import StratifiedSummary, Stratum
from riskproof.bounds.summaries import Binary, Histogram, Summary, Ternary, Total, exact
from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.messages.text import counted, quoted
from riskproof.samplings.sample import (
    Counts,
    Histograms,
    Sample,
    SamplingName,
    StratumSize,
    each_stratum,
)

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test

IMPOSSIBLE = Total(1, 0)

DRAWS = "The examples are independent draws from the population of interest"
FIXED = "all candidates were fixed before seeing them"


class StratumShape(NamedTuple):
    """The shape of one stratum of a summary."""

    cap: int
    """The most that one of its units weighs."""
    examples: int
    times: int = 1
    """What each of its examples weighs."""


class Resized(NamedTuple):
    """A sample like a pilot's, of another size."""

    keys: dict[str, Any]
    """The keys of the certificate that change."""
    sizes: Sequence[int]
    """The examples in each stratum, or in the whole sample if it has none."""
    steps: Sequence[int]
    """For each of those, how many examples come together."""


class Sampling(ABC):
    """How a certificate's examples were drawn: their weights, their test, and the words for it.

    The defaults are those of examples that each weigh 1. Making one costs nothing. All but `check`
    may assume that the certificate has passed it.
    """

    name: ClassVar[SamplingName]
    needs: ClassVar[tuple[str, ...]] = ()
    """The optional keys that its certificates must have."""
    allows: ClassVar[tuple[str, ...]] = ()
    """The other optional keys that they may have."""
    is_plain: ClassVar[bool] = False
    """Whether the examples are a fixed number of IID draws, as every method and theorem allows."""
    looks_again: ClassVar[bool] = False
    """Whether the result holds whenever one stops."""
    has_groups: ClassVar[bool] = False
    """Whether each stratum has a risk of its own."""
    reweighs: ClassVar[bool] = False
    """Whether examples weigh unequally, so that only histograms give a candidate's mean loss."""
    is_dealt: ClassVar[bool] = False
    """Whether the test sees blocks of examples, whose mean is not quite the observed figure."""
    is_given_sizes: ClassVar[bool] = False
    """Whether clusters weigh by their sizes with no cap, which only a recount can ask for."""
    is_benchmark: ClassVar[bool] = False
    """Whether the examples are themselves the population, which only one kind is about."""
    counts_cells: ClassVar[bool] = False
    """Whether its histograms have the cells of a rate, in place of bins."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample

    # Well-formedness

    def check(self) -> None:
        """Refuse a certificate whose keys do not describe a sample of this sampling."""
        sample = self.sample
        present = {
            "layers": bool(sample.layers),
            "strata": bool(sample.strata),
            "blocks": sample.blocks is not None,
            "clusters": sample.clusters is not None,
            "cluster_size": sample.cluster_size is not None,
            "pool": sample.pool is not None,
        }
        for key, is_present in present.items():
            if is_present and key not in (*self.needs, *self.allows):
                raise InputError(f"the sampling {self.name} has no {key}")
            if not is_present and key in self.needs:
                raise InputError(f"the sampling {self.name} needs the key {key}")
        if sample.reading and sample.reading.cluster_size != sample.cluster_size:
            raise InputError("the cluster_size of the reading must be that of the certificate")
        if sample.pool is not None:
            validation.whole("the pool", sample.pool, sample.examples, validation.MAX_EXAMPLES)
        if sample.layers:
            validation.whole("the number of layers", len(sample.layers), 1, validation.MAX_GROUPS)
            total = sum(validation.examples(stratum.examples) for stratum in sample.layers)
            names = {stratum.name for stratum in sample.layers}
            if total != sample.examples or len(names) < len(sample.layers):
                raise InputError("the layers must have different names, and add up to the examples")

    def check_listed(self, candidates: int) -> None:
        """Refuse more candidates than the kernel can take in these strata."""
        return  # a sample without strata has no such limit

    def check_counts(self, candidate: Counts) -> None:
        """Refuse a candidate's counts that this sampling cannot give."""
        if self._lacks(candidate) and not self.looks_again:
            name = quoted(candidate.name)
            raise InputError(f"{name} lacks some examples, as only the sampling anytime allows")

    # Weights

    @cached_property
    def shapes(self) -> Sequence[StratumShape]:
        """The shape of each stratum in a summary of the whole sample."""
        return [StratumShape(1, self.sample.examples)]

    @cached_property
    def weight(self) -> int:
        """The weight of the whole sample."""
        return sum(shape.times * shape.examples for shape in self.shapes)

    @cached_property
    def heaviest(self) -> int:
        """The most that one independent unit weighs."""
        return max(shape.cap for shape in self.shapes)

    @property
    def examples_per_unit(self) -> float:
        """The mean number of examples in an independent unit."""
        return self.sample.examples / (self.sample.clusters or self.sample.examples)

    @property
    def groups(self) -> tuple[StratumSize, ...]:
        """The strata that have risks of their own."""
        return self.sample.layers if self.has_groups else ()

    @property
    def histograms(self) -> int | None:
        """How many histograms a statistic has, if they are a list."""
        return len(self.sample.layers) or None

    def of_groups(self, histograms: Histograms) -> tuple[Histogram, ...]:
        """The histograms of a statistic that are each of one group."""
        return each_stratum(histograms)[: len(self.groups)]

    @cached_property
    def test(self) -> Test:
        """The test that fits these units. It needs NumPy, so it is imported late."""
        from riskproof.samplings.testing import Gaffke

        return Gaffke(self.sample, self.weight)

    def resized(self, examples: int) -> Resized:
        """A sample of about so many examples, with the same shares in its strata."""
        whole = self.sample.examples
        parts = [stratum.examples for stratum in self.sample.layers] or [whole]
        steps = self._steps()
        sizes = [
            step * max(part * examples // (whole * step), 1)
            for part, step in zip(parts, steps, strict=True)
        ]
        names = [stratum.name for stratum in self.sample.layers]
        strata = tuple(map(StratumSize, names, sizes))
        return Resized({"examples": sum(sizes), "layers": strata}, sizes, steps)

    def _steps(self) -> list[int]:
        """For each stratum, how many examples come together."""
        return [1] * max(len(self.sample.layers), 1)

    # What the counts say

    def plain(self, summary: Summary) -> StratifiedSummary:
        """A summary of the whole sample, as the only stratum of a stratified one."""
        return StratifiedSummary((Stratum(self.heaviest, self.weight, summary),))

    def unknown(self) -> StratifiedSummary:
        """The summary that says nothing."""
        return self.plain(Total(0, self.weight))

    def summarize(self, histograms: Histograms, statistic: type[Statistic]) -> StratifiedSummary:
        """What histograms say. It is impossible if they count other examples than there are."""
        return self._summarize(each_stratum(histograms), self.shapes, statistic)

    def _summarize(
        self,
        histograms: Sequence[Histogram],
        shapes: Sequence[StratumShape],
        statistic: type[Statistic],
    ) -> StratifiedSummary:
        """The summary of histograms that should have these shapes."""
        if [each.examples for each in histograms] != [each.examples for each in shapes]:
            return self.plain(IMPOSSIBLE)
        return self._of_histograms(histograms, shapes, statistic)

    def _of_histograms(
        self,
        histograms: Sequence[Histogram],
        shapes: Sequence[StratumShape],
        statistic: type[Statistic],
    ) -> StratifiedSummary:
        """The summary of histograms that do have these shapes."""
        strata = (
            Stratum(cap, examples, statistic.summary(histogram), times)
            for histogram, (cap, examples, times) in zip(histograms, shapes, strict=True)
        )
        return StratifiedSummary(tuple(strata))

    def total(self, candidate: Counts) -> Total:
        """The range of a candidate's weighted total loss. An example that it lacks adds 0 to 1."""
        most = exact(candidate.errors) + self._lacks(candidate)
        return Total(exact(candidate.fewest_errors), most)

    def total_for_kernel(self, candidate: Counts) -> Total:
        """The range that Lean is given, and selects by."""
        return self.total(candidate)

    def observed(self, candidate: Counts) -> Fraction:
        """A candidate's mean loss on its own examples, or the most that it could be."""
        lacks = self._lacks(candidate)
        return Fraction(self.total(candidate).most - lacks, self.weight - lacks)

    def least_observed(self, candidate: Counts) -> Fraction:
        """The least that its mean loss on its own examples could be."""
        return Fraction(self.total(candidate).least, self.weight - self._lacks(candidate))

    def has_value(self, candidate: Counts) -> bool:
        """Whether it has an observed risk, as only a rate may not."""
        return True

    def observed_in(self, histogram: Histogram) -> Total | None:
        """The range of the observed risk in the one group that a histogram counts."""
        total = histogram.loss()
        examples = histogram.examples
        least = total.least if histogram.unknown else total.most
        return Total(Fraction(least, examples), Fraction(total.most, examples))

    def open_total(self, candidate: Counts) -> Fraction:
        """How many examples' worth of its results are left open, whatever they weigh."""
        return Fraction(candidate.errors) - Fraction(candidate.fewest_errors)

    def variance(self, candidate: Counts) -> float:
        """About the most that one unit adds to the variance of its risk, for estimates."""
        risk = float(self.observed(candidate))
        return risk * (1 - risk)

    def _lacks(self, candidate: Counts) -> int:
        """How many of the sample's examples a candidate has no result for."""
        return self.sample.examples - (candidate.examples or self.sample.examples)

    def losses(self, candidate: Counts) -> StratifiedSummary:
        """The summary of its losses. With no histogram, an exact method takes them to be 0 or 1."""
        if candidate.histogram is not None:
            return self.summarize(candidate.histogram, Loss)
        total = self.total(candidate)
        lacks = self._lacks(candidate)
        if lacks:
            own = Binary(int(total.least), int(total.most) - lacks)
            return StratifiedSummary((Stratum(1, self.weight - lacks, own),))
        nothing_known = total == Total(0, self.weight)
        if self.sample.method.startswith("exact") and not nothing_known:
            return self.plain(Binary(int(total.least), int(total.most)))
        return self.plain(total)

    def fits(self, summary: StratifiedSummary, total: Total) -> bool:
        """False if no sample has this summary, and a weighted sum in this range."""
        return summary.possible() and (summary.weight < self.weight or summary.meets(total))

    def unlike_losses(self, candidate: Counts) -> Iterator[str]:
        """Describe how a candidate's histogram contradicts its counts, though `fits` passes it."""
        return iter(())

    def unlike_differences(
        self, differences: Histograms | None, first: Counts, second: Counts
    ) -> Iterator[str]:
        """Describe how two candidates' differences contradict their counts, if they do."""
        return iter(())

    def fits_between(self, summary: StratifiedSummary, first: Total, second: Total) -> bool:
        """False if no two losses with these totals have differences with this summary."""
        ends = self.weight + first.least - second.most, self.weight + first.most - second.least
        if not self.fits(summary, Total(*(Fraction(end, 2) for end in ends))):
            return False
        plain = summary.plain
        if isinstance(plain, Ternary):
            return plain.ones <= first.most and first.least + plain.zeros <= self.weight
        return True

    # The report's words

    def description(self) -> str:
        """What the sample is."""
        return counted(self.sample.examples, "example")

    @abstractmethod
    def assumption(self) -> str:
        """What the theorem assumes of the sample, as a sentence."""

    def population(self) -> str:
        """What a verdict adds to its metric, if a risk is not the mean over all examples."""
        return ""

    def group_noun(self) -> str:
        """The name for one of the parts that weigh equally, if it `reweighs`."""
        return "group"

    def fresh_examples(self) -> str:
        """What an estimate calls the examples of another such sample."""
        return "fresh examples"
