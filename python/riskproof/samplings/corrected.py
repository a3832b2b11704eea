"""Bounds on a mean loss, from blocks whose values are that loss with a correction added."""

from collections.abc import Sequence
from decimal import Decimal

import riskproof.lean.source as source
from riskproof.bounds.rounding import ONE, decimal, units
from riskproof.bounds.stratified import StratifiedSummary, Stratum
from riskproof.bounds.summaries import Total
from riskproof.bounds.witnesses import TRIVIAL, Corrected, UpperBound
from riskproof.samplings.sample import Sample
from riskproof.samplings.testing import GaffkeOnBlocks, Test


class CorrectedTest(Test):
    """Gaffke's test of blocks whose mean is half the risk plus 1/4. Its bounds are on the risk.

    The same map takes the mirror's mean to one less the risk, and a difference's to (1 + D) / 2.
    """

    general = True

    def __init__(self, sample: Sample, weight: int) -> None:
        super().__init__(sample, weight)
        self._of_blocks = GaffkeOnBlocks(sample, weight)

    def upper_bounds(
        self,
        summaries: Sequence[StratifiedSummary],
        log_inv_alpha: Decimal,
        margins: int,
        depth: int | None = None,
    ) -> list[UpperBound]:
        found = self._of_blocks.upper_bounds(summaries, log_inv_alpha, margins, depth)
        return [_on_risk(upper_bound) for upper_bound in found]

    def tightened(
        self,
        summary: StratifiedSummary,
        upper_bound: UpperBound,
        log_inv_alpha: Decimal,
        margins: int,
        steps: int,
    ) -> UpperBound:
        if not isinstance(upper_bound, Corrected):
            return upper_bound
        return _on_risk(
            self._of_blocks.tightened(summary, upper_bound.limit, log_inv_alpha, margins, steps)
        )

    def evidence(
        self, summary: StratifiedSummary | None, upper_bound: UpperBound, depth: int
    ) -> str:
        if summary is None:
            summary = StratifiedSummary((Stratum(1, self._weight, Total(0, self._weight)),))
            upper_bound = TRIVIAL
        bound = source.upper_bound(upper_bound, depth)
        return f".corrected {source.stratified_summary(summary)} {bound}"

    def _term(self) -> str:
        return self._of_blocks._term()


def _on_risk(upper_bound: UpperBound) -> UpperBound:
    """A bound on the blocks' mean, as one on the risk. The kernel takes only those above zero."""
    bound = max(2 * units(upper_bound) - ONE // 2, 1)
    return Corrected(decimal(bound), upper_bound) if bound < ONE else TRIVIAL
