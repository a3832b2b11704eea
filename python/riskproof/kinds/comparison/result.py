"""A comparison together with what happened in this run."""

from collections.abc import Sequence
from typing import ClassVar

from riskproof import limits
from riskproof.kinds.comparison.record import Certificate
from riskproof.kinds.gates import gate_limit
from riskproof.outcome import Outcome
from riskproof.reports.content import Findings, Gate
from riskproof.text import counted, quoted


class Comparison(Outcome, Certificate, frozen=True, kw_only=True):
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
        most = gate_limit(self, "max_regression", limit)
        failing = sum(c.gain_lower < most.copy_negate() for c in self.candidates)
        worst = min(self.candidates, key=lambda candidate: candidate.gain_lower)
        name, baseline = quoted(worst.name), quoted(self.baseline.name)
        regression = f"{worst.gain_lower.copy_abs():f} worse than {baseline}"
        if failing:
            finding = f"{name} may be {regression}"
        else:
            subject = "every candidate" if self.candidates[1:] else name
            extent = (
                f"at most {regression}" if worst.gain_lower < 0 else f"no worse than {baseline}"
            )
            finding = f"{subject} is {extent}"
        reason = f"{finding}, and at most {most:f} is allowed (on the loss scale from 0 to 1)"
        if failing > 1:
            reason += f"; {counted(failing - 1, 'other')} failed too"
        return Gate(not failing, reason)

    def _findings(self) -> Findings:
        from riskproof.kinds.comparison.report import findings

        return findings(self)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.comparison.report import columns

        return columns(self)
