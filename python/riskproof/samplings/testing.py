"""The tests that turn summaries into upper bounds: one for each case of Lean's `Sampling`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from typing import ClassVar

import riskproof.lean.source as source
from riskproof.bounds import search, stakes
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Bins, Ternary
from riskproof.bounds.witnesses import MAX_STEPS, UpperBound
from riskproof.lean.source import number
from riskproof.samplings.sample import Sample

POOL_SHARE = Decimal("0.3")
"""At any time, the part of each statistic's share that is kept for Gaffke's test on a pool."""


class Test(ABC):
    """A way to bound the mean of a statistic. Each bound fails with chance at most alpha."""

    allows_hoeffding: ClassVar[bool] = False
    """Whether the kernel accepts a bound that Hoeffding's inequality draws from a total."""
    general: ClassVar[bool] = False
    """Whether the risks are no plain means, so that Lean's general kinds check them."""
    drops_neutral_units: ClassVar[bool] = False
    """Whether the kernel lets a summary leave out the units that say nothing of the mean tested."""

    def __init__(self, sample: Sample, weight: int) -> None:
        self._sample = sample
        self._weight = weight

    @abstractmethod
    def upper_bounds(
        self,
        summaries: Sequence[StratifiedSummary],
        log_inv_alpha: Decimal,
        margins: int,
        depth: int | None = None,
    ) -> list[UpperBound]:
        """Each summary's best bound among those that the kernel checks in constant time."""

    def signs(
        self, summaries: Sequence[StratifiedSummary], log_inv_alpha: Decimal, margins: int
    ) -> list[UpperBound]:
        """Bounds that are at most 1/2 wherever any is."""
        return self.upper_bounds(summaries, log_inv_alpha, margins)

    def tightened(
        self,
        summary: StratifiedSummary,
        upper_bound: UpperBound,
        log_inv_alpha: Decimal,
        margins: int,
        steps: int,
    ) -> UpperBound:
        """The bound of Gaffke's exact test, if that applies, is better, and takes the kernel at
        most so many steps."""
        plain = summary.plain
        for_gaffke = self._gaffke_log_inv_alpha(summary, log_inv_alpha)
        if for_gaffke is None or not isinstance(plain, Ternary | Bins):
            return upper_bound
        return search.exact_bound(plain, upper_bound, for_gaffke, margins, min(steps, MAX_STEPS))

    def _gaffke_log_inv_alpha(
        self, summary: StratifiedSummary, log_inv_alpha: Decimal
    ) -> float | None:
        """The log(1/alpha) at which Gaffke's test applies to a summary, if it does."""
        return None

    def kind(self, name: str) -> str:
        """The Lean namespace in which this kind of certificate is checked."""
        return f"General{name}" if self.general else name

    def evidence(
        self, summary: StratifiedSummary | None, upper_bound: UpperBound, depth: int
    ) -> str:
        """An `Evidence` in Lean. With no summary, it shows only the bound 1."""
        if summary is None:
            return source.NO_EVIDENCE
        bound = source.upper_bound(upper_bound, depth)
        return f".mean {source.stratified_summary(summary)} {bound}"

    def terms(self, delta: Decimal | None = None) -> dict[str, str]:
        """The fields that a certificate of any kind has in Lean."""
        terms = {
            "sampling": self._term(),
            "delta": number(delta or self._sample.delta),
            "tried": number(self._sample.tried),
        }
        if not self.general:
            terms["examples"] = number(self._weight)
        return terms

    @abstractmethod
    def _term(self) -> str:
        """A `Sampling` in Lean."""


class Gaffke(Test):
    """Gaffke's test and the bounds on its p-value, for a fixed number of IID units."""

    allows_hoeffding = True
    drops_neutral_units = True

    def upper_bounds(
        self,
        summaries: Sequence[StratifiedSummary],
        log_inv_alpha: Decimal,
        margins: int,
        depth: int | None = None,
    ) -> list[UpperBound]:
        plain = [summary.strata[0].summary for summary in summaries]
        if self._sample.method == "hoeffding":
            return search.hoeffding_bounds(plain, self._weight, log_inv_alpha, margins)
        return search.cheap_bounds(plain, self._weight, log_inv_alpha, margins, depth)

    def signs(
        self, summaries: Sequence[StratifiedSummary], log_inv_alpha: Decimal, margins: int
    ) -> list[UpperBound]:
        """Bounds that are at most 1/2 wherever any is.

        On differences of 0-1 losses, the sign test is exact and quickest.
        """
        plain = [stratified.plain for stratified in summaries]
        counts = [summary for summary in plain if isinstance(summary, Ternary)]
        if len(counts) < len(summaries):
            return self.upper_bounds(summaries, log_inv_alpha, margins)
        return search.sign_bounds(counts, log_inv_alpha, margins)

    def _gaffke_log_inv_alpha(self, summary: StratifiedSummary, log_inv_alpha: Decimal) -> float:
        return float(log_inv_alpha)

    def _term(self) -> str:
        return ".independent"


class GaffkeOnBlocks(Gaffke):
    """Gaffke's test, for a fixed number of independent blocks that share a mean."""

    drops_neutral_units = False

    def _term(self) -> str:
        return f".blocks {number(self._weight)}"


class _Bets(Test):
    """Bets on units of unequal weights. A stake is that on a unit which weighs `heaviest`."""

    def __init__(
        self, sample: Sample, weight: int, heaviest: int, tried: Sequence[stakes.Stake]
    ) -> None:
        super().__init__(sample, weight)
        self._heaviest = heaviest
        self._stakes = tried

    def upper_bounds(
        self,
        summaries: Sequence[StratifiedSummary],
        log_inv_alpha: Decimal,
        margins: int,
        depth: int | None = None,
    ) -> list[UpperBound]:
        return stakes.staked_bounds(summaries, self._stakes, self._heaviest, log_inv_alpha, margins)


class WeightedBets(_Bets):
    """Bets with fixed stakes, for so many independent units whose weights are fixed too."""

    def __init__(self, sample: Sample, weight: int, heaviest: int, units: int) -> None:
        super().__init__(sample, weight, heaviest, stakes.for_units(units))

    def _term(self) -> str:
        return f".weighted {_listed(self._stakes)} {number(self._heaviest)}"


class Ratio(_Bets):
    """Gaffke's test of a ratio, for a fixed number of IID clusters of at most `cap` examples.

    Every bet bounds its p-value, so the best stake may be picked after looking.
    """

    def __init__(self, sample: Sample, weight: int, cap: int) -> None:
        super().__init__(sample, weight, cap, stakes.for_ratio(sample.clusters or 1))

    def _term(self) -> str:
        return f".sized {number(self._heaviest)}"


class RatioAtAnyTime(_Bets):
    """Bets that hold at every look, for IID clusters of at most `cap` examples."""

    def __init__(self, sample: Sample, weight: int, cap: int) -> None:
        super().__init__(sample, weight, cap, stakes_at_any_time(pooled=False))

    def _term(self) -> str:
        return f".sizedAnytime {_listed(self._stakes)} {number(self._heaviest)}"


class BetsAtAnyTime(Test):
    """Bets that hold at every look, and Gaffke's test once a fixed pool has been used up."""

    def __init__(self, sample: Sample, weight: int) -> None:
        super().__init__(sample, weight)
        self._pool = sample.pool or 0
        self._stakes = stakes_at_any_time(pooled=bool(self._pool))

    def upper_bounds(
        self,
        summaries: Sequence[StratifiedSummary],
        log_inv_alpha: Decimal,
        margins: int,
        depth: int | None = None,
    ) -> list[UpperBound]:
        found = stakes.staked_bounds(summaries, self._stakes, 1, log_inv_alpha, margins)
        whole = [place for place, summary in enumerate(summaries) if summary.weight == self._pool]
        if whole:
            plain = [summaries[place].strata[0].summary for place in whole]
            others = search.cheap_bounds(
                plain, self._weight, _pool_log_inv_alpha(log_inv_alpha), margins
            )
            for place, other in zip(whole, others, strict=True):
                found[place] = min(found[place], other, key=lambda upper_bound: upper_bound.bound)
        return found

    def _gaffke_log_inv_alpha(
        self, summary: StratifiedSummary, log_inv_alpha: Decimal
    ) -> float | None:
        return _pool_log_inv_alpha(log_inv_alpha) if summary.weight == self._pool else None

    def _term(self) -> str:
        share = POOL_SHARE if self._pool else 0
        return f".anytime {_listed(self._stakes)} {self._pool:d} {number(share)}"


def stakes_at_any_time(*, pooled: bool) -> list[stakes.Stake]:
    """The stakes of `BetsAtAnyTime`. With a pool, they leave a share for Gaffke's test."""
    return stakes.for_any_time(1 - POOL_SHARE if pooled else Decimal(1))


def _pool_log_inv_alpha(log_inv_alpha: Decimal) -> float:
    """The log(1/alpha) of Gaffke's test on a pool, which has only `POOL_SHARE` of alpha."""
    return float(log_inv_alpha) - math.log(POOL_SHARE)


def _listed(fixed: Sequence[stakes.Stake]) -> str:
    """A list of stakes in Lean."""
    return "[" + ", ".join(f"⟨{number(size)}, {number(share)}⟩" for size, share in fixed) + "]"
