"""A comparison together with what happened in this run."""

from riskproof import limits
from riskproof.errors import RiskTooHigh
from riskproof.kinds.comparison.record import Certificate
from riskproof.outcome import Outcome
from riskproof.text import counted, quoted


class Comparison(Outcome, Certificate, frozen=True, kw_only=True):
    """What `compare` returns. It prints as the report."""

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()

    def require(self, max_regression: limits.Number) -> None:
        """A release gate: raise `RiskTooHigh` unless no candidate can be more than this worse."""
        limit = limits.proportion("max_regression", max_regression)
        if failing := [c for c in self.candidates if c.gain_lower < limit.copy_negate()]:
            worst = min(failing, key=lambda candidate: candidate.gain_lower)
            others = f" (and {counted(len(failing) - 1, 'other')})" * (len(failing) > 1)
            raise RiskTooHigh(
                f"{quoted(worst.name)}{others} may be {worst.gain_lower.copy_negate():f} worse "
                f"than {quoted(self.baseline.name)}, and at most {limit:f} is allowed"
            )
