"""Limits on a mean loss, from blocks whose values are that loss with a correction added."""

from collections.abc import Sequence
from decimal import Decimal

import riskproof.lean.source as source
from riskproof.bounds.digests import Digest, Layer
from riskproof.bounds.rounding import ONE, decimal, units
from riskproof.bounds.summaries import Total
from riskproof.bounds.witnesses import TRIVIAL, Corrected, Limit
from riskproof.samplings.sample import Sample
from riskproof.samplings.testing import GaffkeOnBlocks, Test


class CorrectedTest(Test):
    """Gaffke's test of blocks whose mean is half the risk plus 1/4. Its limits are on the risk.

    The same map takes the mirror's mean to one less the risk, and a difference's to (1 + D) / 2.
    """

    general = True

    def __init__(self, sample: Sample, weight: int) -> None:
        super().__init__(sample, weight)
        self._of_blocks = GaffkeOnBlocks(sample, weight)

    def limits(
        self, digests: Sequence[Digest], level: Decimal, margins: int, depth: int | None = None
    ) -> list[Limit]:
        return list(map(_on_risk, self._of_blocks.limits(digests, level, margins, depth)))

    def tightened(
        self, digest: Digest, limit: Limit, level: Decimal, margins: int, steps: int
    ) -> Limit:
        if not isinstance(limit, Corrected):
            return limit
        return _on_risk(self._of_blocks.tightened(digest, limit.limit, level, margins, steps))

    def evidence(self, digest: Digest | None, limit: Limit, depth: int) -> str:
        if digest is None:
            digest, limit = Digest((Layer(1, self._weight, Total(0, self._weight)),)), TRIVIAL
        return f".corrected {source.digest(digest)} {source.limit(limit, depth)}"

    def _term(self) -> str:
        return self._of_blocks._term()


def _on_risk(limit: Limit) -> Limit:
    """A limit on the blocks' mean, as one on the risk. The kernel takes only those above zero."""
    bound = max(2 * units(limit) - ONE // 2, 1)
    return Corrected(decimal(bound), limit) if bound < ONE else TRIVIAL
