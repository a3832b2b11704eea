"""A selection together with what happened in this run."""

from collections.abc import Sequence
from decimal import Decimal
from typing import ClassVar

from riskproof import limits
from riskproof.kinds.gates import gate_limit
from riskproof.kinds.selection.record import Certificate
from riskproof.outcome import BaseResult
from riskproof.reports.content import Findings, Gate


class Result(BaseResult, Certificate, frozen=True, kw_only=True):
    """A selection, as `certify`, `race`, `bound` or `certify_robust` makes. It prints as a report.

    It has the fields of its `Certificate`, and those of `BaseResult`, which are never saved.
    """

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()
    replayed: bool = False
    """Whether a race evaluated nothing, as its log had every result."""
    wanted_gap: Decimal | None = None
    """The gap that a race was to reach."""

    GATE: ClassVar[str | None] = "max_risk"

    def require(self, max_risk: limits.Number) -> None:
        """A release gate: raise `RiskTooHigh` unless the winner's upper bound is at most this."""
        self._require(max_risk)

    def gate(self, limit: limits.Number) -> Gate:
        """Whether `require(limit)` passes, and why."""
        from riskproof.kinds.selection.report import gate

        return gate(self, gate_limit(self, "max_risk", limit, only=self.selected))

    def _findings(self) -> Findings:
        from riskproof.kinds.selection.report import findings

        found = findings(self, self.wanted_gap)
        if self.replayed:
            nothing_new = "Nothing was evaluated in this call: every result is from the log."
            return found._replace(verdict=f"{found.verdict} {nothing_new}")
        return found

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.selection.report import columns

        return columns(self)
