"""A certificate of thresholds together with what happened in this run."""

from collections.abc import Sequence

from riskproof.errors import RiskTooHigh
from riskproof.kinds.thresholds.record import Certificate
from riskproof.results.outcome import BaseResult
from riskproof.results.reports.content import Findings


class ThresholdResult(BaseResult, Certificate, frozen=True, kw_only=True):
    """The best threshold that meets some requirements, as `choose` returns it with `thresholds`.

    Its frame has a row for each point of each scorer's curve: `name`, `threshold`, `passed`, and
    the observed value of each metric, from 0 to 1.

    Attributes:
        threshold: The rule that is certified is `scores >= threshold`. It is None if none passed.
        selected: The name of the scorer that has that threshold.
        requirements: The requirements, as text.
        objective: What was sought, such as "maximize recall".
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
