"""The metrics that are the mean of some score or loss, under the name that the input gives it."""

from fractions import Fraction

from riskproof.messages.text import quoted, quoted_list
from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.units import FALLING_PERCENT, RISING_PERCENT, Units


class MeanScore(Metric):
    """The mean of values of which higher is better."""

    def __init__(self, measured: Measured) -> None:
        super().__init__(measured)
        self.name = _mean_of(measured, "score", "scores?")
        self.units = RISING_PERCENT
        if measured.reading.range:
            low, high = map(Fraction, measured.reading.range)
            self.units = Units(best=high, worst=low)

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.reading.cells == "scores"


class MeanLoss(Metric):
    """The mean of values of which lower is better."""

    def __init__(self, measured: Measured) -> None:
        super().__init__(measured)
        self.name = _mean_of(measured, "loss", "loss(es)?")
        low, high = map(Fraction, measured.reading.range or (0, 1))
        is_rate = measured.binary and not measured.reading.range
        self.units = FALLING_PERCENT if is_rate else Units(best=low, worst=high)

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.reading.cells in (None, "losses")


def _mean_of(measured: Measured, word: str, same_word: str) -> str:
    """The name of a column's mean.

    Such as "mean 'refused'". `word` stands in if the value has no name, or several.
    """
    columns = measured.columns
    if not columns or measured.is_named(same_word):
        return f"mean {word}"
    if len(columns) == 1:
        return f"mean {quoted(columns[0])}"
    return f"mean {word} ({quoted_list(columns)})"
