"""A comparison together with what happened in this run."""

from collections.abc import Sequence
from typing import ClassVar

from riskproof import limits
from riskproof.kinds.comparison.record import Certificate
from riskproof.kinds.gates import gate_limit
from riskproof.outcome import BaseResult
from riskproof.reports.content import Findings, Gate


class Comparison(BaseResult, Certificate, frozen=True, kw_only=True):
    """What `compare` returns. It prints as the report."""

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()

    GATE: ClassVar[str | None] = "max_regression"

    def require(self, max_regression: limits.Number) -> None:
        """A release gate: raise `RiskTooHigh` unless no candidate can be more than this worse."""
        self._require(max_regression)

    def gate(self, limit: limits.Number) -> Gate:
        """Whether `require(limit)` passes, and why."""
        from riskproof.kinds.comparison.report import gate

        return gate(self, gate_limit(self, "max_regression", limit, baseline=self.baseline.name))

    def _findings(self) -> Findings:
        from riskproof.kinds.comparison.report import findings

        return findings(self)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.comparison.report import columns

        return columns(self)
