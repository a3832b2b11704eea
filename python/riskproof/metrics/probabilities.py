"""The metrics of a classifier's probabilities that are a mean over the examples."""

from fractions import Fraction

from riskproof.inputs.schema import USUAL_POSITIVE
from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.units import Units
from riskproof.text import quoted


class BrierScore(Metric):
    """The mean squared error of the probability of the positive class."""

    units = Units(best=Fraction(0), worst=Fraction(1))

    def __init__(self, measured: Measured) -> None:
        super().__init__(measured)
        self.name = "Brier score"
        if measured.reading.positive != USUAL_POSITIVE:
            self.name += f" for {quoted(measured.reading.positive)}"

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.reading.metric == "brier"
