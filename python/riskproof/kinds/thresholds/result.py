"""A certificate of thresholds together with what happened in this run."""

from collections.abc import Sequence

from riskproof.errors import RiskTooHigh
from riskproof.kinds.thresholds.record import Certificate
from riskproof.outcome import BaseResult
from riskproof.reports.content import Findings


class ThresholdResult(BaseResult, Certificate, frozen=True, kw_only=True):
    """What `choose` returns for thresholds. It prints as the report.

    The rule that it certifies is `scores >= result.threshold`.
    """

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()

    def require(self) -> None:
        """A release gate: raise `RiskTooHigh` unless some threshold passed."""
        if self.threshold is None:
            raise RiskTooHigh(f"no threshold is shown to meet {' and '.join(self.requirements)}")

    def _findings(self) -> Findings:
        from riskproof.kinds.thresholds.report import findings

        return findings(self)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.thresholds.report import columns

        return columns(self)
