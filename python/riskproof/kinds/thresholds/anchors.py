"""The thresholds at which a run of tests can start, and their weights in δ.

They follow from the requirement and the declared scale, and never from the data. A certificate
does not store them, so changing a number here would break every one that was saved.
"""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from riskproof.common.doubles import HIGHEST, LOWEST
from riskproof.inputs.schema import Range
from riskproof.kinds.thresholds.confusion import Metric


def _fractions(text: str) -> list[Fraction]:
    """The numbers in a text, exactly."""
    return [Fraction(word) for word in text.split()]


_ABOVE_HALF = _fractions(".6 .7 .8 .85 .9 .93 .95 .97 .98 .99 .995 .998 .999 .9999 .99999 .999999")
LADDER = sorted([*(1 - rung for rung in _ABOVE_HALF), Fraction(1, 2), *_ABOVE_HALF, Fraction(1)])
"""Probabilities, at about even steps of their log-odds."""
OFF_SCALE = _fractions(
    "-1000 -100 -10 -4 -2 -1 -.5 -.2 -.05 -.01 "
    "1.5 2 3 4 6 8 12 20 35 50 70 80 90 99 300 1e3 1e4 1e6"
)
"""For scores that are no probabilities and have no scale: margins, logits, percentages, counts."""

LEAST_WEIGHT = 200
BELL_HEIGHT = 1_000_000
BELL_WIDTH = 3
"""In rungs of the ladder."""
RUNGS_ABOVE_TARGET = 2
"""If scores are calibrated, precision is easiest to show at a threshold equal to its target. Real
scores are often too confident, and weight is carried downward, so the bell stands a little higher.
"""


@lru_cache
def anchors_for(metric: Metric, target: Decimal, scale: Range | None) -> Mapping[float, int]:
    """Each anchor's weight. A monotone metric has one anchor, where its walk starts."""
    if metric.is_monotone:
        return {LOWEST if metric.walks_up else HIGHEST: 1}
    low, high = map(Fraction, scale or (0, 1))
    centre = _centre(metric, Fraction(target))
    weights: Counter[float] = Counter()
    for place, rung in enumerate(LADDER):
        bell = BELL_HEIGHT // (BELL_WIDTH**2 + (place - centre) ** 2) ** 2
        weights[float(low + rung * (high - low))] += LEAST_WEIGHT + bell
    if scale is None:
        weights.update(dict.fromkeys(map(float, OFF_SCALE), LEAST_WEIGHT))
    return dict(sorted(weights.items()))


def _centre(metric: Metric, target: Fraction) -> int:
    """The rung that gets the most weight. Accuracy and F1 are best near one half."""
    if metric.name != "precision":
        return LADDER.index(Fraction(1, 2))
    below_target = sum(rung < target for rung in LADDER)
    return below_target + RUNGS_ABOVE_TARGET
