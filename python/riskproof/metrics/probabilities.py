"""The metrics of a classifier's probabilities that are a mean over the examples."""

from fractions import Fraction

from riskproof.messages.text import quoted
from riskproof.metrics.metric import Measured, Metric
from riskproof.metrics.units import Units


class BrierScore(Metric):
    """The mean squared error of the probability of the positive class."""

    name = "Brier score"
    units = Units(best=Fraction(0), worst=Fraction(1))

    @classmethod
    def describes(cls, measured: Measured) -> bool:
        return measured.reading.metric == "brier"

    @property
    def phrase(self) -> str:
        subject = f"for the class {quoted(self.measured.reading.positive)}"
        parts = self.noun, subject, self.measured.sampling.population(), self.rows
        return " ".join(filter(None, parts))
