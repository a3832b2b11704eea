"""The verb `gate`, which says whether each candidate meets some requirements."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from riskproof.api.certifying import certify
from riskproof.api.docstrings import with_arguments_of
from riskproof.api.judging import Scales, judge
from riskproof.api.loading import Request
from riskproof.api.proving import check_in_kernel
from riskproof.common.hints import ArrayLike
from riskproof.common.settings import Settings
from riskproof.common.validation import Number
from riskproof.inputs.reading import Match, Missing, Unit
from riskproof.inputs.schema import MetricName
from riskproof.kinds.requirements import GateResult


@with_arguments_of(certify)
def gate(
    data: Any,
    *,
    require: str | Sequence[str],
    baseline: str | None = None,
    scale: Scales | None = None,
    allow_undecided: bool = False,
    delta: Number = "0.05",
    tried: int | None = None,
    anytime: bool = False,
    verify: bool = False,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    range: tuple[Number, Number] | None = None,
    metric: MetricName | None = None,
    positive: object = None,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    id: str | Sequence[str] | None = None,
    candidate: str | Sequence[str] | None = None,
    value: str | None = None,
    human: str | ArrayLike | None = None,
    ignore: str | Sequence[str] | None = None,
    only: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    where: Mapping[str, object] | None = None,
    missing: Missing | None = None,
    repeats: str | None = None,
    by: str | ArrayLike | None = None,
    cluster: str | ArrayLike | None = None,
    cluster_size: int | None = None,
    examples: int | None = None,
    unit: Unit | None = None,
    places: int | None = None,
    match: Match | None = None,
    shuffled: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> GateResult:
    """Say of each candidate whether it meets some requirements: passed, failed or undecided.

    With probability at least 1 - δ, every candidate that passed meets them all, and none that
    failed does. Call `require()` on the result to raise an error unless all passed. The
    arguments that are shared with `certify` mean the same.

    Args:
        data: A path or several; a mapping, frame or 2-D array; a lazy frame; or fitted estimators.
            It must have a result for each example, so a leaderboard will not do.
        require: One requirement or several, such as "precision >= 0.9", "refused <= 2%",
            "correct >= baseline - 0.02", "cost <= 1.1 * baseline" or "p95(latency) <= 4".
        baseline: The candidate that `baseline` stands for in a requirement. It gets no verdict.
        scale: For each column that is not from 0 to 1, its least and greatest possible values,
            fixed beforehand. A quantile needs none.
        allow_undecided: Have `require()` raise an error only if a candidate failed.
        metric: Leave it out, as each requirement names its own metric.
        by: The group of each example: a column's name, or an array. Every group must meet each
            requirement. "label" groups by the true label.

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> rows = {"id": range(500), "correct": [1] * 460 + [0] * 40, "refused": [0] * 497 + [1] * 3}
    >>> result = gate(rows, require=["correct >= 0.85", "refused <= 2%"])
    >>> result.verdict, [row.observed for row in result.candidates[0].requirements]
    ('passed', [Decimal('0.92'), Decimal('0.006')])
    """
    request = Request.of(data, locals())
    settings = Settings.read("auto", delta, "0", tried, anytime)
    certificate, found = judge(request, settings, require, baseline, scale)
    result = GateResult.of(certificate, counted=True, notes=found.notes)
    result = structs.replace(result, allow_undecided=bool(allow_undecided))
    return check_in_kernel(result) if verify else result
