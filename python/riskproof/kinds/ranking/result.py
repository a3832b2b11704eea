"""A ranking together with what happened in this run."""

from collections.abc import Sequence

from riskproof.kinds.ranking.record import Certificate
from riskproof.outcome import BaseResult
from riskproof.reports.content import Findings


class Ranking(BaseResult, Certificate, frozen=True, kw_only=True):
    """What `rank` returns. It prints as the report."""

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
    on_trust: tuple[str, ...] = ()

    def _findings(self) -> Findings:
        from riskproof.kinds.ranking.report import findings

        return findings(self)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.ranking.report import columns

        return columns(self)
