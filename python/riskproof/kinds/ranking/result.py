"""A ranking together with what happened in this run."""

from riskproof.kinds.ranking.record import Certificate
from riskproof.outcome import Outcome


class Ranking(Outcome, Certificate, frozen=True, kw_only=True):
    """What `rank` returns. It prints as the report."""

    verified: bool = False
    counted: bool = False
    radius_checked: bool = False
    notes: tuple[str, ...] = ()
