"""The requirements and the objective of a threshold. What no theorem covers is refused here."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from riskproof.errors import InputError
from riskproof.inputs.schema import Range
from riskproof.kinds.requirements.objective import Objective
from riskproof.kinds.thresholds.anchors import anchors_for
from riskproof.kinds.thresholds.confusion import METRICS, Metric
from riskproof.messages.text import quoted
from riskproof.requirements import Measure, Requirement


class Goal(NamedTuple):
    """A least value for a metric, with the weights of the walk that tests it."""

    metric: Metric
    target: Decimal
    anchors: Mapping[float, int]


def goals_of(requirements: Sequence[Requirement], scale: Range | None) -> list[Goal]:
    """A goal for each requirement."""
    if not requirements:
        raise InputError("give at least one requirement, such as 'precision >= 0.9'")
    goals: dict[str, Goal] = {}
    for requirement in requirements:
        metric = _metric(requirement.measure)
        text = quoted(requirement)
        if requirement.uses_baseline:
            raise InputError(f"a threshold is held to a number, and {text} names a baseline")
        if not requirement.at_least:
            raise InputError(f"a higher {metric.name} is better, so write >= in {text}")
        if not 0 < requirement.offset < 1:
            raise InputError(
                f"the target of {text} must be above 0 and below 1, such as 0.9 or 90%; no sample "
                "can show that a metric is 1"
            )
        if metric.name in goals:
            raise InputError(f"{metric.name} has two targets; each would cost a part of delta")
        anchors = anchors_for(metric, requirement.offset, scale)
        goals[metric.name] = Goal(metric, requirement.offset, anchors)
    return list(goals.values())


def maximized(objective: Objective) -> Metric:
    """The metric by which one of the thresholds that passed is selected."""
    metric = _metric(objective.measure)
    if not objective.maximize:
        raise InputError(f"a higher {metric.name} is better, so give --maximize {metric.name}")
    return metric


def _metric(measure: Measure) -> Metric:
    """The metric of a threshold that a measure names."""
    if not measure.built_in or measure.name not in METRICS:
        raise InputError(
            f"{quoted(measure)} is no metric of a threshold; those are {', '.join(METRICS)}"
        )
    return METRICS[measure.name]
