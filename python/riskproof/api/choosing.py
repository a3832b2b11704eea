"""The verb `choose`: the best candidate, or the best threshold, that meets some requirements."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from msgspec import structs

from riskproof.api.certifying import check_in_kernel
from riskproof.api.gating import Scales, judge
from riskproof.api.loading import Request, load_sample
from riskproof.common import validation
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Options, Reading
from riskproof.inputs.schema import Range
from riskproof.kinds.requirements import GateResult
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.thresholds import ThresholdResult
from riskproof.kinds.thresholds.confusion import METRICS
from riskproof.kinds.thresholds.goals import goals_of, maximized
from riskproof.messages.text import quoted
from riskproof.requirements import parse_measure, parse_requirement

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from riskproof.kinds.thresholds.record import Certificate
    from riskproof.losses import Losses

_NOT_FOR_THRESHOLDS = {
    "by": "no theorem covers thresholds with --by; choose one for each group, with --where",
    "cluster": "no theorem covers thresholds with --cluster; keep one random row of each cluster",
    "range": "with --thresholds, give the range of the scores as --scale COL LO HI",
    "examples": "thresholds need a score for every example, so leave out --examples",
    "human": "thresholds are tested on the labels alone, so leave out --human",
    "scores": "--thresholds sets a column against the labels, so leave out --scores",
    "losses": "--thresholds sets a column against the labels, so leave out --losses",
}
_OF_ESTIMATORS = (
    "An estimator's score is its predict_proba for the positive class. Without that method, it is "
    "its decision_function for that class, which for the first of two classes is the negation."
)


def choose(
    data: Any,
    *,
    require: str | Sequence[str],
    maximize: str | None = None,
    minimize: str | None = None,
    thresholds: str | bool = False,
    baseline: str | None = None,
    scale: Scales | None = None,
    label: str | ArrayLike | None = None,
    scores: bool = False,
    losses: bool = False,
    names: Sequence[str] | None = None,
    X: Any = None,
    y: ArrayLike | None = None,
    delta: validation.Number = "0.05",
    tried: int | None = None,
    anytime: bool = False,
    verify: bool = False,
    **options: Unpack[Options],
) -> GateResult | ThresholdResult:
    """Select the best candidate, or threshold, among those that meet some requirements.

    With probability at least 1 - δ, everything that passed meets them all. The objective is only
    observed, and is not guaranteed. If nothing passed, the result's `selected` is None, and its
    `require()` raises an error.

    Args:
        require: One requirement or several, such as "precision >= 0.9".
        maximize: The metric or column whose highest observed value wins.
        minimize: The one whose lowest does. Give one of the two.
        thresholds: Choose a threshold on the scores in this column. True takes the scores of fitted
            estimators, or every column beside the labels. The rule that is certified is
            `scores >= result.threshold`.
        scale: For each column that is not from 0 to 1, its least and greatest possible values,
            fixed beforehand. An objective needs none. Nor do thresholds, though more may pass.
        tried: How many candidates were tried on these examples, if more than `data` has. With
            `thresholds` it counts models, and not their thresholds.

    The other arguments are those of `gate`.

    >>> rows = {"label": [1] * 300 + [0] * 700, "score": [0.9] * 280 + [0.4] * 120 + [0.1] * 600}
    >>> choose(rows, thresholds="score", require="precision >= 0.9", maximize="recall").threshold
    0.75
    """
    settings = Settings.read("auto", delta, "0", tried, anytime)
    request = Request.of(data, label, scores, losses, names, X, y, options)
    result: GateResult | ThresholdResult
    if thresholds is False or thresholds is None:
        objective = _objective(maximize, minimize)
        certificate, found = judge(request, settings, require, baseline, scale, "holm", objective)
        result = GateResult.of(certificate, counted=True, notes=found.notes)
    else:
        if baseline is not None:
            raise InputError("a threshold is held to numbers, so leave out --baseline")
        objective = _objective(maximize, minimize, list(METRICS))
        result = _threshold(request, settings, thresholds, require, objective, scale)
    return check_in_kernel(result) if verify else result


def _objective(
    maximize: str | None, minimize: str | None, available: Sequence[str] | None = None
) -> Objective:
    if maximize is not None and minimize is None:
        return Objective(parse_measure(maximize, available), maximize=True)
    if minimize is not None and maximize is None:
        return Objective(parse_measure(minimize, available), maximize=False)
    raise InputError("give exactly one of --maximize and --minimize")


def _threshold(
    request: Request,
    settings: Settings,
    column: str | bool,
    require: str | Sequence[str],
    objective: Objective,
    scale: Scales | None,
) -> ThresholdResult:
    from riskproof.kinds.thresholds.search import Question, strongest

    if settings.anytime:
        raise InputError("no theorem covers thresholds with --anytime; fix the sample beforehand")
    for option, refusal in _NOT_FOR_THRESHOLDS.items():
        given = request.keywords.get(option)
        if given is not None and given is not False:
            raise InputError(refusal)
    if isinstance(column, str):
        if request.keywords.get("value") not in (None, column):
            raise InputError("--thresholds names the column of scores, so leave out --value")
        request = structs.replace(request, keywords={**request.keywords, "value": column})
    elif column is not True:
        raise InputError(
            "thresholds takes the name of a column, or True; every threshold is tried, so there "
            "is no need to list them"
        )
    texts = (
        [require] if isinstance(require, str) or not isinstance(require, Collection) else require
    )
    requirements = list(dict.fromkeys(parse_requirement(text, list(METRICS)) for text in texts))
    question = Question(requirements, objective, _scale_of(column, scale))
    # Refuse what no theorem covers before any data is read.
    goals_of(requirements, question.scale)
    maximized(objective)

    def search(found: Losses, settings: Settings, reading: Reading) -> Certificate:
        return strongest(found, question, settings, reading)

    certificate, found = load_sample(request, settings, search, None, Reading(thresholded=True))
    notes = found.notes if request.features is None else (_OF_ESTIMATORS, *found.notes)
    return ThresholdResult.of(certificate, counted=True, notes=notes)


def _scale_of(column: str | bool, scale: Scales | None) -> Range | None:
    """The declared range of the scores. Where no column is named, they are called `score`."""
    if not scale:
        return None
    name = column if isinstance(column, str) else "score"
    if not isinstance(scale, Mapping) or list(scale) != [name]:
        raise InputError(f"with --thresholds, --scale is only for the scores, {quoted(name)}")
    return Reading().updated({"range": scale[name]}).range
