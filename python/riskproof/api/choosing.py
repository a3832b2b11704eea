"""The verb `choose`: the best candidate, or the best threshold, that meets some requirements."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack, overload

from riskproof.api.docstrings import with_arguments_of
from riskproof.api.gating import gate
from riskproof.api.judging import Scales, judge
from riskproof.api.loading import InputOptions, Request
from riskproof.api.proving import check_in_kernel
from riskproof.api.thresholding import choose_threshold
from riskproof.common.hints import ArrayLike
from riskproof.common.settings import Settings
from riskproof.common.validation import Number
from riskproof.errors import InputError
from riskproof.inputs.reading import Match, Missing, Unit
from riskproof.inputs.schema import MetricName
from riskproof.kinds.requirements import GateResult
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.thresholds import ThresholdResult
from riskproof.kinds.thresholds.confusion import METRICS
from riskproof.requirements import parse_measure


class _ChoiceOptions(InputOptions, total=False):
    """The keywords of `choose` that have no bearing on the type of its result."""

    maximize: str | None
    minimize: str | None
    baseline: str | None
    scale: Scales | None
    delta: Number
    tried: int | None
    anytime: bool
    verify: bool


@overload
def choose(
    data: Any,
    *,
    require: str | Sequence[str],
    thresholds: Literal[False] = ...,
    **options: Unpack[_ChoiceOptions],
) -> GateResult: ...
@overload
def choose(
    data: Any,
    *,
    require: str | Sequence[str],
    thresholds: str | Literal[True],
    **options: Unpack[_ChoiceOptions],
) -> ThresholdResult: ...
@overload
def choose(
    data: Any,
    *,
    require: str | Sequence[str],
    thresholds: str | bool,
    **options: Unpack[_ChoiceOptions],
) -> GateResult | ThresholdResult: ...
@with_arguments_of(gate)
def choose(
    data: Any,
    *,
    require: str | Sequence[str],
    maximize: str | None = None,
    minimize: str | None = None,
    thresholds: str | bool = False,
    baseline: str | None = None,
    scale: Scales | None = None,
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
) -> GateResult | ThresholdResult:
    """Select the best candidate, or threshold, among those that meet some requirements.

    With probability at least 1 - δ, everything that passed meets them all. The objective is only
    observed, and is not guaranteed. If nothing passed, the result's `selected` is None, and its
    `require()` raises an error. The arguments that are shared with `gate` mean the same.

    Args:
        maximize: The metric or column whose highest observed value wins.
        minimize: The one whose lowest does. Give one of the two.
        thresholds: Choose a threshold on the scores in this column. True takes the scores of fitted
            estimators, or every column beside the labels. The rule that is certified is
            `scores >= result.threshold`.
        scale: For each column that is not from 0 to 1, its least and greatest possible values,
            fixed beforehand. An objective needs none. Nor do thresholds, though more may pass.
        tried: How many candidates were tried on these examples, if more than `data` has. With
            `thresholds` it counts models, and not their thresholds.

    Returns:
        A `ThresholdResult` with `thresholds`, and otherwise a `GateResult`.

    Raises:
        InputError: The data or an argument is malformed or ambiguous.
        LeanUnavailable: `verify` is set and Lean could not be set up.

    >>> rows = {"label": [1] * 300 + [0] * 700, "score": [0.9] * 280 + [0.4] * 120 + [0.1] * 600}
    >>> choose(rows, thresholds="score", require="precision >= 0.9", maximize="recall").threshold
    0.75
    """
    request = Request.of(data, locals())
    settings = Settings.read("auto", delta, "0", tried, anytime)
    result: GateResult | ThresholdResult
    if thresholds is False or thresholds is None:
        objective = _objective(maximize, minimize)
        certificate, found = judge(request, settings, require, baseline, scale, "holm", objective)
        result = GateResult.of(certificate, counted=True, notes=found.notes)
    else:
        if baseline is not None:
            raise InputError("a threshold is held to numbers, so leave out --baseline")
        objective = _objective(maximize, minimize, list(METRICS))
        result = choose_threshold(request, settings, thresholds, require, objective, scale)
    return check_in_kernel(result) if verify else result


def _objective(
    maximize: str | None, minimize: str | None, available: Sequence[str] | None = None
) -> Objective:
    """What is to be maximized or minimized, which must be among the `available` metrics."""
    if maximize is not None and minimize is None:
        return Objective(parse_measure(maximize, available), maximize=True)
    if minimize is not None and maximize is None:
        return Objective(parse_measure(minimize, available), maximize=False)
    raise InputError("give exactly one of --maximize and --minimize")
