"""A selection together with what happened in this run."""

from riskproof import limits
from riskproof.errors import RiskTooHigh
from riskproof.kinds.selection.record import Certificate
from riskproof.outcome import Outcome
from riskproof.reports.content import Checks, Report
from riskproof.text import quoted


class Result(Outcome, Certificate, frozen=True, kw_only=True):
    """What `certify`, `bound` and `verify` return. It prints as the report.

    It has the fields of its `Certificate`, and those of `Outcome`, which are never saved.
    """

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()

    def require(self, max_risk: limits.Number) -> None:
        """A release gate: raise `RiskTooHigh` unless the winner's upper bound is at most this."""
        if self.winner.upper > (limit := limits.proportion("max_risk", max_risk)):
            raise RiskTooHigh(
                f"the risk of {quoted(self.selected)} is only shown to be at most "
                f"{self.winner.upper:f}, and {limit:f} is required"
            )

    def _report(self, checks: Checks) -> Report:
        from riskproof.kinds.selection.report import report_on

        return report_on(self, checks)
