"""The columns of a result's frame that are in its report's units."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from riskproof.metrics import Metric
from riskproof.metrics.units import Exact

Columns: TypeAlias = dict[str, Sequence[object]]


def value_columns(metric: Metric, risks: Sequence[Exact | None]) -> Columns:
    """The metric's name, and its value at each observed risk. None stands for no value."""
    return {
        "metric": [metric.noun] * len(risks),
        "value": [math.nan if risk is None else _value(metric, risk) for risk in risks],
    }


def interval_columns(metric: Metric, lower: Sequence[Exact], upper: Sequence[Exact]) -> Columns:
    """Bounds on the metric, from these bounds on the risk."""
    if metric.units.rising:
        lower, upper = upper, lower
    return {
        "value_lower": [_value(metric, risk) for risk in lower],
        "value_upper": [_value(metric, risk) for risk in upper],
    }


def gain_column(metric: Metric, gains: Sequence[Exact | None]) -> list[float]:
    """Differences of risks in the metric's units. They keep their sign."""
    size = metric.units.size
    return [math.nan if gain is None else _plain(metric, size(gain)) for gain in gains]


def _value(metric: Metric, risk: Exact) -> float:
    """The metric's value at a risk, as a plain number."""
    return _plain(metric, metric.units.value(risk))


def _plain(metric: Metric, shown: Fraction) -> float:
    """A figure of a report as a plain number: 97.5% is 0.975."""
    return float(shown / 100 if metric.units.percent else shown)
