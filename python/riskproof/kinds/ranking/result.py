"""A ranking together with what happened in this run."""

from collections.abc import Sequence

from riskproof.kinds.ranking.record import Certificate
from riskproof.results.outcome import BaseResult
from riskproof.results.reports.content import Findings


class Ranking(BaseResult, Certificate, frozen=True, kw_only=True):
    """Each candidate's best and worst possible rank, as `rank` returns them.

    Its frame has a row for each candidate: `name`, `errors`, `best_rank` and `worst_rank`; the risk
    `observed`, on the loss scale; and the `metric`, as `value`.

    Attributes:
        candidates: Each one's `name`, `errors`, `best_rank` and `worst_rank`, where 1 is the best.
    """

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
