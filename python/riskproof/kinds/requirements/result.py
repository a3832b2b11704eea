"""A certificate of requirements together with what happened in this run."""

from collections.abc import Sequence
from typing import ClassVar

from riskproof.errors import RiskTooHigh, Undecided
from riskproof.kinds.requirements.record import Certificate, Verdict, overall
from riskproof.results.outcome import BaseResult
from riskproof.results.reports.content import Findings


class GateResult(BaseResult, Certificate, frozen=True, kw_only=True):
    """The verdicts on some requirements, as `gate` returns them, and `choose` among candidates.

    Its frame has a row for each requirement of each candidate in each group: `name`, `requirement`,
    `verdict`, `candidate_verdict` and perhaps `group`; and `observed`, `lower`, `upper`, `target`,
    `value` and `baseline`, all in the requirement's own units.

    Attributes:
        candidates: Each one's `name` and `verdict`, and a row for each of its `requirements`.
        requirements: The requirements, as text.
        baseline: The baseline's name, if there is one.
        objective: After `choose`, what was sought, such as "minimize cost".
        selected: After `choose`, the best of the candidates that passed, or None if none did.
        allow_undecided: Whether `require` lets an undecided candidate through.
    """

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()
    allow_undecided: bool = False

    _UNSAVED: ClassVar[tuple[str, ...]] = (*BaseResult._UNSAVED, "allow_undecided")

    @property
    def verdict(self) -> Verdict:
        """The verdict on all: "passed" if each passed, "failed" if one did, else "undecided"."""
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
