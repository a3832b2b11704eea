"""Examples in fixed strata, dealt into blocks that are independent and share a mean."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from riskproof.bounds.statistics import Statistic
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Total, exact
from riskproof.common import validation
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.messages.text import counted, quoted
from riskproof.samplings.groups import Groups
from riskproof.samplings.sample import Counts, Histograms, SamplingName, StratumSize, each_stratum
from riskproof.samplings.sampling import FIXED, IMPOSSIBLE, Resized, Sampling, StratumShape

if TYPE_CHECKING:
    from riskproof.samplings.testing import Test


class Blocks(Sampling):
    """Blocks that each have examples of every stratum. Gaffke's test is applied to their values.

    What a candidate is observed to score is worked out from all the examples. It decides which is
    selected, but no bound is drawn from it, and it need not be the mean of the blocks' values.
    """

    is_dealt = True

    @property
    def blocks(self) -> int:
        """How many blocks there are."""
        assert self.sample.blocks is not None
        return self.sample.blocks

    @property
    def dealt_from(self) -> tuple[StratumSize, ...]:
        """The strata that were dealt into blocks."""
        return self.sample.strata or self.sample.layers

    def check(self) -> None:
        super().check()
        smallest = min(validation.examples(stratum.examples) for stratum in self.dealt_from)
        validation.whole("the number of blocks", self.blocks, 1, smallest)

    @cached_property
    def shapes(self) -> Sequence[StratumShape]:
        return [StratumShape(1, self.blocks)]

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.testing import GaffkeOnBlocks

        return GaffkeOnBlocks(self.sample, self.blocks)

    def summarize(self, histograms: Histograms, statistic: type[Statistic]) -> StratifiedSummary:
        return super().summarize(each_stratum(histograms)[-1], statistic)

    def total(self, candidate: Counts) -> Total:
        """The range of its observed mean loss, times the number of blocks."""
        share = Fraction(self.blocks, self.sample.examples)
        return Total(share * exact(candidate.fewest_errors), share * exact(candidate.errors))

    def total_for_kernel(self, candidate: Counts) -> Total:
        """The range that Lean is given, and selects by.

        Lean selects by the upper ends of ranges that must hold the total of its own units. These
        hold any total, and are in the order of the observed losses.
        """
        return Total(0, self.blocks + self.total(candidate).most)

    def fits(self, summary: StratifiedSummary, total: Total) -> bool:
        return summary.possible()

    def fits_between(self, summary: StratifiedSummary, first: Total, second: Total) -> bool:
        return summary.possible()

    def resized(self, examples: int) -> Resized:
        """A sample of about so many examples, in blocks as large as these."""
        blocks = max(self.blocks * examples // self.sample.examples, 1)
        sizes = [*(stratum.examples for stratum in self.sample.layers), blocks]
        return Resized({"blocks": blocks}, sizes, [1] * len(sizes))

    def description(self) -> str:
        return f"{self._examples()}, dealt into {counted(self.blocks, 'block')}"

    def assumption(self) -> str:
        reading = self.sample.reading
        has_ids = reading is not None and any(schema.ids for schema in reading.schema)
        shuffle = f"The shuffle of their {'ids' if has_ids else 'rows'} that dealt them into blocks"
        return f"{self._draws()}. {shuffle} is unrelated to the results, and {FIXED}."

    @abstractmethod
    def _examples(self) -> str:
        """What was dealt."""

    @abstractmethod
    def _draws(self) -> str:
        """What the theorem assumes of the examples that were dealt."""


class GroupBlocks(Blocks, Groups):
    """Blocks of a few large groups. A block's value is the mean of its groups' means.

    A statistic has a histogram for each group, and then one for the blocks.
    """

    name = "group-blocks"
    needs = ("layers", "blocks")

    @property
    def histograms(self) -> int | None:
        return len(self.groups) + 1

    def summarize(self, histograms: Histograms, statistic: type[Statistic]) -> StratifiedSummary:
        sizes = [histogram.examples for histogram in self.of_groups(histograms)]
        if sizes != [group.examples for group in self.groups]:
            return self.plain(IMPOSSIBLE)
        return super().summarize(histograms, statistic)

    def total(self, candidate: Counts) -> Total:
        assert candidate.histogram is not None
        least = most = Fraction(0)
        for group, histogram in zip(self.groups, self.of_groups(candidate.histogram), strict=True):
            share = Fraction(self.blocks, len(self.groups) * group.examples)
            total = histogram.loss()
            least += share * total.least
            most += share * total.most
        return Total(least, most)

    def description(self) -> str:
        return f"{super().description()}, and each {self.group_noun()} weighs equally"

    def _examples(self) -> str:
        return f"{counted(self.sample.examples, 'example')} in {self._number()}"

    def _draws(self) -> str:
        return f"The examples are independent draws, each from its own {self.group_noun()}"


class _TwoStrata(Blocks):
    """Blocks of two strata whose names are fixed. A statistic has one histogram, of the blocks."""

    needs = ("strata", "blocks")
    stratum_names: ClassVar[tuple[str, str]]

    def check(self) -> None:
        super().check()
        names = tuple(stratum.name for stratum in self.dealt_from)
        total = sum(stratum.examples for stratum in self.dealt_from)
        if names != self.stratum_names or total != self.sample.examples:
            first, second = self.stratum_names
            raise InputError(f"the strata must be {first} and {second}, and add up to the examples")
        if self.sample.reading is None or not self.is_for(self.sample.reading):
            raise InputError(f"the sampling {self.name} is not for what the reading measures")

    @abstractmethod
    def is_for(self, reading: Reading) -> bool:
        """Whether an input that is read in this way has these strata."""

    def check_counts(self, candidate: Counts) -> None:
        super().check_counts(candidate)
        if candidate.histogram is None:
            raise InputError(f"with blocks, {quoted(candidate.name)} must have a histogram")

    def _examples(self) -> str:
        first = self.dealt_from[0]
        return f"{counted(self.sample.examples, 'example')} ({first.examples:,} {first.name})"


class ClassBlocks(_TwoStrata):
    """Blocks of the two classes, for AUC. A block's value is its share of misordered pairs."""

    name: ClassVar[SamplingName] = "class-blocks"
    stratum_names = "positive", "negative"

    def is_for(self, reading: Reading) -> bool:
        return reading.metric == "auc"

    def _draws(self) -> str:
        return "The examples are independent draws, each from its own class"


class JudgedBlocks(_TwoStrata):
    """Blocks of examples that humans graded and examples that only a judge did.

    A block's value is (1/2 + the humans' loss + a correction of mean zero) / 2.
    """

    name: ClassVar[SamplingName] = "judged-blocks"
    stratum_names = "graded", "ungraded"

    def is_for(self, reading: Reading) -> bool:
        return reading.human is not None

    @cached_property
    def test(self) -> Test:
        from riskproof.samplings.corrected import CorrectedTest

        return CorrectedTest(self.sample, self.blocks)

    def _draws(self) -> str:
        return "The examples are independent draws, and humans graded a random sample of them"
