"""What a search must allow for in Lean's kernel: its rounding, and its time."""

from collections.abc import Sequence
from decimal import Decimal

from riskproof.bounds import covering, tails
from riskproof.bounds.digests import Digest
from riskproof.bounds.rates import RateDigest
from riskproof.bounds.summaries import Ternary
from riskproof.bounds.witnesses import MAX_ALL_STEPS, MAX_STEPS, Exact, Limit, Share, Stretches

WRITING_MARGINS = 2
"""A certificate that is searched again gets one, and so passes where floats round differently."""


def depth(*levels: Decimal) -> int:
    """That of every continued fraction in a certificate with these levels."""
    return tails.depth(float(min(levels)))


def steps(digest: Digest | None, limit: Limit) -> int:
    """How many the kernel takes over an exact test. Any other takes none."""
    if isinstance(limit, Share) and isinstance(digest, RateDigest):
        return steps(covering.of_share(digest, limit), limit.limit)
    if isinstance(limit, Stretches) and len(limit.stretches) > Stretches.FREE:
        return Stretches.STEPS * len(limit.stretches)
    summary = digest and digest.plain
    return limit.steps(summary) if isinstance(limit, Exact) and isinstance(summary, Ternary) else 0


def are_quick(counts: Sequence[int]) -> bool:
    """Whether the kernel can soon take these numbers of steps."""
    return max(counts, default=0) <= MAX_STEPS and sum(counts) <= MAX_ALL_STEPS
