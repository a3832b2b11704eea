"""A certificate of requirements together with what happened in this run."""

from collections.abc import Sequence
from typing import ClassVar

from riskproof.errors import RiskTooHigh, Undecided
from riskproof.kinds.requirements.record import Certificate, Verdict, overall
from riskproof.outcome import BaseResult
from riskproof.reports.content import Findings


class GateResult(BaseResult, Certificate, frozen=True, kw_only=True):
    """What `gate` returns, and `choose` among candidates. It prints as the report."""

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()
    allow_undecided: bool = False
    """Whether `require` lets an undecided candidate through."""

    _UNSAVED: ClassVar[tuple[str, ...]] = (*BaseResult._UNSAVED, "allow_undecided")

    @property
    def verdict(self) -> Verdict:
        """It is "passed" if every candidate passed, "failed" if one failed, else "undecided"."""
        return overall([candidate.verdict for candidate in self.candidates])

    def require(self) -> None:
        """A release gate: raise unless every candidate passed or, after `choose`, unless one did.

        Raises:
            RiskTooHigh: A candidate failed.
            Undecided: None failed, but one is undecided, and `allow_undecided` is not set. It is a
                kind of `RiskTooHigh`.
        """
        from riskproof.kinds.requirements import choice
        from riskproof.kinds.requirements.report import reason

        if self.objective is not None:
            if self.selected is None:
                raise RiskTooHigh(choice.reason(self))
            return
        if self.verdict == "failed":
            raise RiskTooHigh(reason(self, "failed"))
        if self.verdict == "undecided" and not self.allow_undecided:
            raise Undecided(reason(self, "undecided"))

    def _findings(self) -> Findings:
        from riskproof.kinds.requirements import choice, report

        return report.findings(self) if self.objective is None else choice.findings(self)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.requirements.report import columns

        return columns(self)
