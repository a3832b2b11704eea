"""What `choose` does when its candidates are the thresholds on a classifier's scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from riskproof.api.judging import Scales, listed
from riskproof.api.loading import Request, load_sample
from riskproof.common.settings import Settings
from riskproof.errors import InputError
from riskproof.inputs.reading import Reading
from riskproof.inputs.schema import Range
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.thresholds import ThresholdResult
from riskproof.kinds.thresholds.confusion import METRICS
from riskproof.kinds.thresholds.goals import goals_of, maximized
from riskproof.messages.text import quoted
from riskproof.requirements import parse_requirement

if TYPE_CHECKING:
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


def choose_threshold(
    request: Request,
    settings: Settings,
    column: str | bool,
    require: str | Sequence[str],
    objective: Objective,
    scale: Scales | None,
) -> ThresholdResult:
    """The best threshold on a column of scores, or on all if `column` is True, that passes."""
    from riskproof.kinds.thresholds.search import Question, strongest

    _refuse_uncovered(request, settings)
    request = _with_column(request, column)
    parsed = [parse_requirement(text, list(METRICS)) for text in listed(require)]
    requirements = list(dict.fromkeys(parsed))
    question = Question(requirements, objective, _scale_of(column, scale))
    # Refuse what no theorem covers before any data is read.
    goals_of(requirements, question.scale)
    maximized(objective)

    def search(found: Losses, settings: Settings, reading: Reading) -> Certificate:
        return strongest(found, question, settings, reading)

    certificate, found = load_sample(request, settings, search, None, Reading(thresholded=True))
    notes = found.notes if request.features is None else (_OF_ESTIMATORS, *found.notes)
    return ThresholdResult.of(certificate, counted=True, notes=notes)


def _refuse_uncovered(request: Request, settings: Settings) -> None:
    """Refuse the options that make no sense for thresholds, or that no theorem covers."""
    if settings.anytime:
        raise InputError("no theorem covers thresholds with --anytime; fix the sample beforehand")
    for option, refusal in _NOT_FOR_THRESHOLDS.items():
        given = request.keywords.get(option)
        if given is not None and given is not False:
            raise InputError(refusal)


def _with_column(request: Request, column: str | bool) -> Request:
    """The request for the scores in this column."""
    if column is True:
        return request
    if not isinstance(column, str):
        raise InputError(
            "thresholds takes the name of a column, or True; every threshold is tried, so there "
            "is no need to list them"
        )
    if request.keywords.get("value") not in (None, column):
        raise InputError("--thresholds names the column of scores, so leave out --value")
    return structs.replace(request, keywords={**request.keywords, "value": column})


def _scale_of(column: str | bool, scale: Scales | None) -> Range | None:
    """The declared range of the scores. Where no column is named, they are called `score`."""
    if not scale:
        return None
    name = column if isinstance(column, str) else "score"
    if not isinstance(scale, Mapping) or list(scale) != [name]:
        raise InputError(f"with --thresholds, --scale is only for the scores, {quoted(name)}")
    return Reading().updated({"range": scale[name]}).range
