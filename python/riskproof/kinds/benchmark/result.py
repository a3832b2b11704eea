"""A race on a benchmark together with what happened in this run."""

from collections.abc import Sequence
from decimal import Decimal

from riskproof.kinds.benchmark.record import Certificate
from riskproof.results.outcome import BaseResult
from riskproof.results.reports.content import Findings


class BenchmarkResult(BaseResult, Certificate, frozen=True, kw_only=True):
    """The winner of a race with `benchmark=True`, and how far it can be behind in a full run.

    Its frame has a row for each candidate: `name`, `evaluations` and `selected`; its `errors` and
    `observed` mean loss on a random sample of `examples`; and the `metric` there, as `value`.

    Attributes:
        selected: The winner's name.
        excess_risk: The most by which its mean loss on the whole benchmark is above the least.
        candidates: Each one's `name` and `evaluations`, in the order in which they were entered.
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

    def _findings(self) -> Findings:
        from riskproof.kinds.benchmark.report import findings

        return findings(self, self.wanted_gap, self.replayed)

    def _columns(self) -> dict[str, Sequence[object]]:
        from riskproof.kinds.benchmark.report import columns

        return columns(self)
