"""What a search must allow for in Lean's kernel: its rounding, and its time."""

from collections.abc import Sequence
from decimal import Decimal

from riskproof.bounds import covering, tails
from riskproof.bounds.digests import Digest
from riskproof.bounds.rates import RateDigest
from riskproof.bounds.summaries import Bins, Ternary, as_bins
from riskproof.bounds.witnesses import (
    MAX_ALL_STEPS,
    MAX_STEPS,
    Corrected,
    Exact,
    Limit,
    Share,
    Stretches,
    WorstCase,
)
from riskproof.samplings.testing import Test

WRITING_MARGINS = 2
"""A certificate that is searched again gets one, and so passes where floats round differently."""


def depth(*levels: Decimal) -> int:
    """That of every continued fraction in a certificate with these levels."""
    return tails.depth(float(min(levels)))


def steps(digest: Digest | None, limit: Limit) -> int:
    """How many the kernel takes over an exact test. Any other takes none."""
    if isinstance(limit, Share) and isinstance(digest, RateDigest):
        return steps(covering.of_share(digest, limit), limit.limit)
    if isinstance(limit, Corrected):
        return steps(digest, limit.limit)
    if isinstance(limit, Stretches) and len(limit.stretches) > Stretches.FREE:
        return Stretches.STEPS * len(limit.stretches)
    summary = digest and digest.plain
    if isinstance(limit, Exact) and isinstance(summary, Ternary):
        return limit.steps(summary)
    if isinstance(limit, WorstCase) and digest and summary:
        return limit.steps(as_bins(summary, digest.layers[0].examples))
    return 0


def are_quick(counts: Sequence[int]) -> bool:
    """Whether the kernel can soon take these numbers of steps."""
    return max(counts, default=0) <= MAX_STEPS and sum(counts) <= MAX_ALL_STEPS


class Budget:
    """The steps that are left for one certificate's exact tests."""

    def __init__(self, test: Test, margins: int) -> None:
        self._test, self._margins, self._spare = test, margins, MAX_ALL_STEPS

    def affords(self, digest: Digest, bound: Decimal) -> bool:
        """Whether it is one histogram, and there are steps enough for its exact test of a bound."""
        if not isinstance(digest.plain, Bins):
            return False
        return WorstCase(bound, 0, 0).steps(digest.plain) <= min(self._spare, MAX_STEPS)

    def tightened(
        self, digest: Digest, limit: Limit, level: Decimal, needed: Decimal = Decimal(1)
    ) -> Limit:
        """The limit of an exact test, if that is better, is at most the bound `needed`, and there
        are steps enough."""
        found = self._test.tightened(digest, limit, level, self._margins, self._spare)
        if found.bound > needed:
            return limit
        self._spare -= steps(digest, found)
        return found
