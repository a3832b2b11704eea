"""A race on a benchmark together with what happened in this run."""

from collections.abc import Sequence
from decimal import Decimal

from riskproof.kinds.benchmark.record import Certificate
from riskproof.outcome import BaseResult
from riskproof.reports.content import Findings


class BenchmarkResult(BaseResult, Certificate, frozen=True, kw_only=True):
    """What a race with `benchmark=True` returns. It prints as the report."""

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()
    replayed: bool = False
    """Whether the race evaluated nothing, as its log had every result."""
    wanted_gap: Decimal | None = None
    """The gap that the race was to reach."""

    def _findings(self) -> Findings:
        from riskproof.kinds.benchmark.report import findings

        return findings(self, self.wanted_gap, self.replayed)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.benchmark.report import columns

        return columns(self)
