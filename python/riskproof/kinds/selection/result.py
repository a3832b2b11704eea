"""A selection together with what happened in this run."""

from collections.abc import Sequence
from decimal import Decimal
from typing import ClassVar

from riskproof.common.validation import Number
from riskproof.kinds.gates import gate_limit
from riskproof.kinds.selection.record import Certificate
from riskproof.results.outcome import GatedResult
from riskproof.results.reports.content import Findings, Gate


class Result(GatedResult, Certificate, frozen=True, kw_only=True):
    """The candidate that was selected, with bounds on the true risk of each.

    `certify`, `race`, `bound` and `certify_robust` return it. Its frame has a row for each
    candidate: `name`, `errors`, `selected` and `contender`; the risk `observed`, `lower` and
    `upper`, on the loss scale; and the `metric`, as `value`, `value_lower` and `value_upper`.

    Attributes:
        selected: The winner's name.
        excess_risk: The most by which its true risk is above the best.
        contenders: The names of the candidates that could be the best.
        candidates: Each one's `name` and `errors`, and the bounds `lower` and `upper` on its risk.
        groups: With `by`, bounds on the winner's risk in each group.
        replayed: Whether a race evaluated nothing, as its log had every result.
        wanted_gap: The gap that a race was to reach.
    """

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()
    replayed: bool = False
    wanted_gap: Decimal | None = None

    GATE: ClassVar[str] = "max_risk"

    def require(self, max_risk: Number) -> None:
        """A release gate: raise `RiskTooHigh` unless the winner's upper bound is at most this."""
        self._require(max_risk)

    def gate(self, limit: Number) -> Gate:
        """The verdict of `require(limit)`, as an object with `passed` and `reason`."""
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
