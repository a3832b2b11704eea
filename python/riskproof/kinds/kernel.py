"""What a search must allow for in Lean's kernel: its rounding, and its time."""

from collections.abc import Sequence
from decimal import Decimal

from riskproof.bounds import covering, tails
from riskproof.bounds.rates import RateSummary
from riskproof.bounds.stratified import StratifiedSummary
from riskproof.bounds.summaries import Bins, Ternary, as_bins
from riskproof.bounds.witnesses import (
    MAX_ALL_STEPS,
    MAX_STEPS,
    Corrected,
    Exact,
    Share,
    Stretches,
    UpperBound,
    WorstCase,
)
from riskproof.samplings.testing import Test

WRITING_MARGINS = 2
"""The margins for rounding that a new certificate leaves. One that is searched again leaves just
one, and so passes where floats round differently."""


def depth(*log_inv_alphas: Decimal) -> int:
    """The depth of every continued fraction in a certificate whose tests are at these levels."""
    return tails.depth(float(min(log_inv_alphas)))


def steps(summary: StratifiedSummary | None, upper_bound: UpperBound) -> int:
    """How many steps the kernel takes over a bound. Only an exact test takes any."""
    if isinstance(upper_bound, Share) and isinstance(summary, RateSummary):
        return steps(covering.of_share(summary, upper_bound), upper_bound.limit)
    if isinstance(upper_bound, Corrected):
        return steps(summary, upper_bound.limit)
    if isinstance(upper_bound, Stretches) and len(upper_bound.stretches) > Stretches.FREE:
        return Stretches.STEPS * len(upper_bound.stretches)
    plain = summary and summary.plain
    if isinstance(upper_bound, Exact) and isinstance(plain, Ternary):
        return upper_bound.steps(plain)
    if isinstance(upper_bound, WorstCase) and summary and plain:
        return upper_bound.steps(as_bins(plain, summary.strata[0].examples))
    return 0


def are_quick(counts: Sequence[int]) -> bool:
    """Whether the kernel can soon take these numbers of steps."""
    return max(counts, default=0) <= MAX_STEPS and sum(counts) <= MAX_ALL_STEPS


class Budget:
    """The steps that are left for one certificate's exact tests."""

    STEPS = MAX_ALL_STEPS

    def __init__(self, test: Test, margins: int) -> None:
        self._test = test
        self._margins = margins
        self._spare = self.STEPS

    def affords(self, summary: StratifiedSummary, bound: Decimal) -> bool:
        """Whether it is one histogram, and there are steps enough for its exact test of a bound."""
        if not isinstance(summary.plain, Bins):
            return False
        return WorstCase(bound, 0, 0).steps(summary.plain) <= min(self._spare, MAX_STEPS)

    def tightened(
        self,
        summary: StratifiedSummary,
        upper_bound: UpperBound,
        log_inv_alpha: Decimal,
        needed: Decimal = Decimal(1),
    ) -> UpperBound:
        """The bound of an exact test, if that is better, is at most the bound `needed`, and there
        are steps enough."""
        found = self._test.tightened(
            summary, upper_bound, log_inv_alpha, self._margins, self._spare
        )
        if found.bound > needed:
            return upper_bound
        self._spare -= steps(summary, found)
        return found
