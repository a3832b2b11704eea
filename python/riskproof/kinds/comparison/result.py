"""A comparison together with what happened in this run."""

from collections.abc import Sequence
from typing import ClassVar

from riskproof.common.validation import Number
from riskproof.kinds.comparison.record import Certificate
from riskproof.kinds.gates import gate_limit
from riskproof.results.outcome import GatedResult
from riskproof.results.reports.content import Findings, Gate


class Comparison(GatedResult, Certificate, frozen=True, kw_only=True):
    """Bounds on each candidate's gain over a baseline, as `compare` returns them.

    Its frame has a row for each candidate but the baseline: `name`, `errors` and `verdict`; the
    risk `observed`, `gain`, `gain_lower` and `gain_upper`, on the loss scale; and the `metric`, as
    `value`, `value_gain`, `value_gain_lower` and `value_gain_upper`. A gain above 0 is better.

    Attributes:
        baseline: The baseline's `name` and `errors`.
        candidates: Each other one's `name`, `errors` and `verdict`, and the bounds `gain_lower` and
            `gain_upper` on the baseline's true risk less its own.
    """

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()

    GATE: ClassVar[str] = "max_regression"

    def require(self, max_regression: Number) -> None:
        """A release gate: raise `RiskTooHigh` unless no candidate can be more than this worse."""
        self._require(max_regression)

    def gate(self, limit: Number) -> Gate:
        """The verdict of `require(limit)`, as an object with `passed` and `reason`."""
        from riskproof.kinds.comparison.report import gate

        return gate(self, gate_limit(self, "max_regression", limit, baseline=self.baseline.name))

    def _findings(self) -> Findings:
        from riskproof.kinds.comparison.report import findings

        return findings(self)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.comparison.report import columns

        return columns(self)
